//! Gives a scan's engine its prior, and the typical scores that calibrate its alarm.

use anyhow::{Result, ensure};
use dropstone::{Purpose, StripPlace, TILE_SIDE_PX};
use dropstone_prior::HISTORY_SCORES;

use super::cameras::Camera;
use super::scanner::Scanner;
use super::strips::{Strip, tile_count};
use super::survey::Surveyed;
use crate::rank::crops::{Crops, TILE_BATCH_ROWS};
use crate::rank::lessons::Lessons;

impl Scanner {
    /// Tiles are taught as `rank` teaches them. Without typical data, each of the prior's later frames
    /// calibrates the alarm before it joins. The earlier half score too high, against so little.
    pub(super) fn teach(
        &mut self,
        Camera { prior, typical, setup, track, .. }: &Camera,
    ) -> Result<()> {
        let calibrates_itself = typical.is_empty()
            && (self.needs_prior
                || setup.config.rare_one_in.or(setup.config.frame_rare_one_in).is_some());
        for (all, is_prior) in [(prior, true), (typical, false)] {
            ensure!(
                is_prior || all.is_empty() || self.can_score(),
                "an alarm cannot be calibrated against an empty prior"
            );
            let (tiles, frames): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.form.is_tile());
            let (count, learned) = (tiles.len(), if is_prior { tiles.len() } else { 0 });
            let crops = Crops::new(tiles, track.bands, TILE_BATCH_ROWS);
            let rows = [0..learned, learned..count];
            let lessons = Lessons::new(&crops, self.computer.params(), rows, calibrates_itself);
            lessons.teach(&crops, &mut self.computer, |_| ())?;
            self.prior_tiles += learned as u32;

            self.each_frame(&frames, |scanner, index, frame| {
                let is_fair =
                    !scanner.needs_prior || scanner.can_score() && index >= frames.len() / 2;
                let purpose = match is_prior {
                    false => Purpose::Calibrate,
                    true if calibrates_itself && is_fair => Purpose::RankAndLearn,
                    true => Purpose::Learn,
                };
                let taken = scanner.stamp(&frames[index].entries[0], frame);
                scanner.sweep(frame, taken, purpose).map(drop)
            })?;
            if !is_prior {
                self.resample(&frames)?;
            }
        }
        Ok(())
    }

    /// Fills the history of tiles with strips from all of `frames`, if it holds only the last few.
    fn resample(&mut self, frames: &[&Surveyed]) -> Result<()> {
        let all_tiles: usize = frames.iter().map(|it| tile_count(it.form)).sum();
        if all_tiles <= HISTORY_SCORES {
            return Ok(());
        }
        // This never reaches its frame's bottom, so the history of frames stays as it is.
        let place = StripPlace { frame_height_px: 2 * TILE_SIDE_PX, ..StripPlace::default() };
        let mut owed = 0;
        self.each_frame(frames, |scanner, index, frame| {
            for strip in Strip::all_of(frames[index].form) {
                owed += HISTORY_SCORES;
                if owed >= all_tiles {
                    owed -= all_tiles;
                    scanner.send(frame, &strip, place, Purpose::Calibrate)?;
                    scanner.computer.commit()?;
                }
            }
            Ok(())
        })
    }
}
