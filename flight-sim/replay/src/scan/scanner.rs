//! Sends one frame up in strips, and gathers what comes down.

use anyhow::Result;
use dropstone::{Purpose, Stamp, StripPlace, Summary, TILE_SIDE_PX, tile_starts};
use dropstone_prior::HISTORY_SCORES;
use flight_sim_formats::{Entry, Frame, Samples, SolSource};

use super::results::{Corner, ScannedFrame, ScannedTile, ranks};
use super::survey::Surveyed;
use crate::computer::{Computer, Downlink};
use crate::record::{Basis, Pairing, Per};

pub(super) struct Scanner {
    pub computer: Computer,
    pub pairing: Pairing,
    pub per: Per,
    pub needs_prior: bool,
    /// Whether a frame's rows can all wait for one commit. Rows of pixels are too large.
    pub holds_frame: bool,
    /// As the last strip left it.
    pub summary: Summary,
    /// The tiles in the prior.
    pub prior_tiles: u32,
    /// The sol of the latest frame so far.
    pub last_sol: u32,
}

impl Scanner {
    /// Whether there is anything to score a tile against.
    pub fn can_score(&self) -> bool {
        self.prior_tiles > 0 || !self.needs_prior
    }

    /// A frame without a sol follows the latest one. `index` orders the frames of one second.
    pub fn stamp(&mut self, entry: &Entry, index: usize) -> Stamp {
        let is_dated = entry.sol_source != SolSource::NameOrder;
        let sol = if is_dated { entry.sol } else { self.last_sol.saturating_add(1) };
        self.last_sol = self.last_sol.max(sol);
        Stamp { sol, clock_s: entry.clock.unwrap_or(0), tick: index as u32 }
    }

    /// Does `purpose` to every strip, and commits what that leaves waiting.
    pub fn sweep(
        &mut self,
        frame: &Frame,
        stamp: Stamp,
        purpose: Purpose,
    ) -> Result<Vec<Downlink>> {
        if purpose == Purpose::RankAndLearn && !(self.holds_frame && self.needs_prior) {
            // All strips are ranked before any joins the prior.
            let ranked = self.sweep(frame, stamp, Purpose::Calibrate)?;
            if self.needs_prior {
                self.sweep(frame, stamp, Purpose::Learn)?;
            }
            return Ok(ranked);
        }
        let (mut strips, tops) = (Vec::new(), tile_starts(frame.height_px));
        for top_px in tops.clone() {
            let place = StripPlace { stamp, top_px, frame_height_px: frame.height_px };
            let downlink = self.send(frame, place, purpose)?;
            self.summary = downlink.summary;
            if matches!(purpose, Purpose::Learn | Purpose::RankAndLearn) {
                self.prior_tiles += downlink.summary.kept_count;
            }
            strips.push(downlink);
            if purpose != Purpose::Rank && (!self.holds_frame || strips.len() == tops.len()) {
                self.computer.commit()?;
            }
        }
        Ok(strips)
    }

    /// Fills the history of tiles with strips from all of `frames`, if it holds only the last few.
    pub fn resample(&mut self, frames: &[&Surveyed]) -> Result<()> {
        let tiles = |it: &&Surveyed| {
            tile_starts(it.shape.width_px).len() * tile_starts(it.shape.height_px).len()
        };
        let all_tiles: usize = frames.iter().map(tiles).sum();
        if all_tiles <= HISTORY_SCORES {
            return Ok(());
        }
        let mut owed = 0;
        for surveyed in frames {
            let frame = surveyed.load(self.computer.params().limits.bands)?;
            for top_px in tile_starts(frame.height_px) {
                owed += HISTORY_SCORES;
                if owed >= all_tiles {
                    owed -= all_tiles;
                    // No strip reaches this bottom, so the history of frames stays as it is.
                    let frame_height_px = frame.height_px + 1;
                    let place = StripPlace { stamp: Stamp::default(), top_px, frame_height_px };
                    self.send(&frame, place, Purpose::Calibrate)?;
                    self.computer.commit()?;
                }
            }
        }
        Ok(())
    }

    fn send(&mut self, frame: &Frame, place: StripPlace, purpose: Purpose) -> Result<Downlink> {
        let (samples, bands) = (strip(frame, place.top_px), frame.bands());
        let strip =
            dropstone::Frame::with_bands(frame.width_px, TILE_SIDE_PX, bands, samples.as_flight());
        self.computer.strip(strip.map_err(dropstone::Error::from)?, place, purpose)
    }

    /// Ranks a frame's tiles, which then join the prior if it `learns`.
    pub fn rank(
        &mut self,
        frame: &Frame,
        stamp: Stamp,
        learns: bool,
    ) -> Result<(Basis, Vec<Downlink>)> {
        let basis = if self.needs_prior { Basis::of(self.prior_tiles) } else { Basis::Model };
        if basis == Basis::EachOther {
            // The engine would compare each strip only with itself.
            self.sweep(frame, stamp, Purpose::Learn)?;
        }
        let learns = learns && basis != Basis::EachOther;
        let purpose = if learns { Purpose::RankAndLearn } else { Purpose::Rank };
        Ok((basis, self.sweep(frame, stamp, purpose)?))
    }

    pub fn record(
        &mut self,
        surveyed: &Surveyed,
        ranked_against: Basis,
        strips: &[Downlink],
    ) -> ScannedFrame {
        let (Surveyed { entries, shape, .. }, entry) = (surveyed, &surveyed.entries[0]);
        let Summary { scan, prior, .. } = strips.last().expect("a frame has a strip").summary;
        let worst = (scan.tile_count > 0).then_some(Corner { x: scan.worst_x, y: scan.worst_y });
        let (mut tiles, mut dropped, mut explanation) =
            (Vec::new(), Vec::new(), Default::default());
        for (strip, y) in strips.iter().zip(tile_starts(shape.height_px)) {
            for corner in tile_starts(shape.width_px).map(|x| Corner { x, y }) {
                let Some(row) = strip.tiles.iter().position(|it| u32::from(it.x) == corner.x)
                else {
                    dropped.push(corner);
                    continue;
                };
                let standing = self.pairing.standing(&strip.rankings[0], row);
                let crate::Standing { score, one_in, rare, resembles_sol, .. } = standing;
                tiles.push(ScannedTile { corner, score, rank: 0, one_in, rare, resembles_sol });
                if Some(corner) == worst {
                    explanation = standing.explanation;
                }
            }
        }
        let scores: Vec<_> = tiles.iter().map(|tile| Some(tile.score)).collect();
        tiles.iter_mut().zip(ranks(&scores)).for_each(|(tile, rank)| tile.rank = rank);
        let mut notes = Vec::new();
        if tiles.is_empty() {
            notes.push("every tile is black or saturated".into());
        }
        ScannedFrame {
            file: entry.name.clone(),
            stacked: entries
                .iter()
                .filter(|_| entries.len() > 1)
                .map(|it| it.name.clone())
                .collect(),
            sol: scan.place.stamp.sol,
            sol_source: entry.sol_source,
            synthetic: entry.synthetic,
            size: [shape.width_px, shape.height_px],
            bands: self.computer.params().limits.bands,
            ranked_against,
            prior_tiles: prior.targets,
            score: worst.map(|_| scan.worst.score().to_num()),
            worst: worst.map(|Corner { x, y }| [x, y]),
            explanation,
            rank: 0,
            one_in: scan.one_in,
            alarm: if self.per == Per::Frame { scan.rare != 0 } else { scan.rare_count > 0 },
            tiles,
            dropped,
            heat_map: None,
            notes,
            cost: self.computer.take_cost(),
        }
    }
}

/// A tile's height of rows from `top_px`, of each band in turn.
fn strip(frame: &Frame, top_px: u32) -> Samples {
    fn rows<S: Copy>(samples: &[S], frame: &Frame, top_px: u32) -> Vec<S> {
        let [band, start, count] =
            [frame.height_px, top_px, TILE_SIDE_PX].map(|rows| (rows * frame.width_px) as usize);
        Vec::from_iter(samples.chunks(band).map(|band| &band[start..][..count])).concat()
    }
    match &frame.samples {
        Samples::Bits8(samples) => Samples::Bits8(rows(samples, frame, top_px)),
        Samples::Bits12(samples) => Samples::Bits12(rows(samples, frame, top_px)),
    }
}
