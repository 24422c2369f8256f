//! Scans whole frames: the flight code tiles and scores them, and its scores order the downlink.

mod cameras;
mod record;
mod results;
mod scanner;
mod strips;
mod survey;
mod teach;

use std::cmp::Reverse;

use anyhow::Result;
use dropstone::{Purpose, TILE_SIDE_PX};
use flight_sim_formats::Frame;

use self::cameras::{Camera, Cameras};
use self::results::ranks;
pub use self::results::{Corner, Scanned, ScannedFrame, ScannedPrior, ScannedTile};
use self::scanner::Scanner;
pub use self::survey::{Stacking, Survey};
use crate::priors::SavedPriors;
use crate::profile::Profile;
use crate::rank::Sets;
use crate::record::Per;
use crate::setup::Setup;

impl Sets<Survey> {
    /// Scans each camera's `scored` frames against its prior, or else each against those before it.
    /// `per` says which of the setup's two thresholds gives a frame its alarm. `on_frame` sees each
    /// frame, camera by camera.
    pub fn scan(
        self,
        setup: &Setup,
        per: Per,
        mut on_frame: impl FnMut(&Frame, &mut ScannedFrame) -> Result<()>,
    ) -> Result<Scanned> {
        let mut saved = SavedPriors::to_start(setup.prior.as_deref())?;
        let Cameras { all, skipped, mut notes } = Cameras::of(&self, setup, &saved)?;
        let (mut priors, mut placed, mut params, mut profiles) = (vec![], vec![], vec![], vec![]);
        for camera in &all {
            let mut scanner = Scanner::start(camera, per)?;
            let (prior, frames) = scan_camera(&mut scanner, camera, &mut on_frame)?;
            priors.push(prior);
            placed.extend(camera.scored.iter().map(|&(place, _)| place).zip(frames));
            params.push(*scanner.computer.params());
            profiles.extend(scanner.computer.take_profile());
            if setup.save_prior {
                saved.update(scanner.track, &mut scanner.computer, &mut scanner.stamps)?;
            }
        }
        placed.sort_by_key(|&(place, _)| place);
        let mut frames = Vec::from_iter(placed.into_iter().map(|(_, frame)| frame));
        notes.extend(setup.config.unused(&params));
        Ok(Scanned {
            target: setup.bench.target,
            rankers: priors[0].rankers.clone(),
            tile_px: TILE_SIDE_PX,
            alarm: priors[0].alarm.clone(),
            memory: priors.iter().filter_map(|prior| prior.memory).max_by_key(|it| it.total_bytes),
            priors,
            downlink: order(&mut frames),
            frames,
            skipped,
            left_out: self.scored.left_out.clone(),
            notes,
            profile: Profile::joined(profiles),
            saved_prior: setup.save_prior.then(|| saved.to_bytes()),
        })
    }
}

/// Each frame's rank is that among the camera's own.
fn scan_camera(
    scanner: &mut Scanner,
    camera: &Camera,
    on_frame: &mut impl FnMut(&Frame, &mut ScannedFrame) -> Result<()>,
) -> Result<(ScannedPrior, Vec<ScannedFrame>)> {
    let (setup, scored) = (&camera.setup, Vec::from_iter(camera.scored.iter().map(|it| it.1)));
    scanner.teach(camera)?;
    if setup.save_prior {
        scanner.stamps.take_back_undated(&mut scanner.computer)?;
    }
    let has_prior = !camera.prior.is_empty() || !camera.typical.is_empty() || setup.prior.is_some();
    let is_fixed = has_prior && scanner.can_score();
    scanner.computer.take_cost();

    let (mut frames, mut stamps) = (Vec::new(), Vec::new());
    scanner.each_frame(&scored, |scanner, index, frame| {
        let taken = scanner.stamp(&scored[index].entries[0], frame);
        let (basis, strips) = scanner.rank(frame, taken, !is_fixed)?;
        stamps.push(taken);
        on_frame(frame, frames.push_mut(scanner.record(scored[index], basis, &strips)))
    })?;
    let alarm = scanner.alarm();
    let ranks = ranks(&Vec::from_iter(frames.iter().map(|frame| frame.score)));
    for (frame, rank) in frames.iter_mut().zip(ranks) {
        frame.rank = rank;
        if alarm.calibrated && !frame.calibrated {
            frame.notes.push("too few typical scores had come before it to raise an alarm".into());
        }
    }
    if is_fixed && setup.save_prior {
        scanner.each_frame(&scored, |scanner, index, frame| {
            scanner.sweep(frame, stamps[index], Purpose::RankAndLearn)?;
            if scanner.summary.stale != 0 {
                let note = "it is no newer than the prior's last frame, so it was not added";
                frames[index].notes.push(note.into());
            }
            Ok(())
        })?;
    }
    let (track, rankers) = (scanner.track.clone(), vec![scanner.pairing.clone()]);
    let memory = scanner.computer.memory()?;
    Ok((ScannedPrior { name: track.to_string(), track, rankers, alarm, memory }, frames))
}

/// Gives each frame its place in the downlink, and returns their files in that order. Scores against
/// different priors do not compare, so the cameras take turns, the rarer frame first.
fn order(frames: &mut [ScannedFrame]) -> Vec<String> {
    let mut queue = Vec::from_iter(frames);
    queue.sort_by_key(|frame| (frame.score.is_none(), frame.rank, Reverse(frame.one_in)));
    queue.iter_mut().zip(1..).for_each(|(frame, rank)| frame.rank = rank);
    queue.iter().map(|frame| frame.file.clone()).collect()
}
