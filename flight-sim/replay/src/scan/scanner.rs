//! Sends one frame up in strips, and gathers what comes down.

use anyhow::Result;
use dropstone::{Purpose, Stamp, StripPlace, Summary, TILE_SIDE_PX, tile_starts};
use dropstone_prior::HISTORY_SCORES;
use flight_sim_formats::{Entry, Frame, SolSource};

use super::results::{Corner, ScannedFrame, ScannedTile, ranks};
use super::strips::{Strip, tile_count};
use super::survey::Surveyed;
use crate::computer::{Computer, Downlink};
use crate::rank::fit::Shape;
use crate::record::{Basis, Pairing, Per, Standing};
use crate::stamps::Stamps;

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
    pub stamps: Stamps,
}

impl Scanner {
    /// Whether there is anything to score a tile against.
    pub fn can_score(&self) -> bool {
        self.prior_tiles > 0 || !self.needs_prior
    }

    /// A frame without a sol follows the latest one.
    pub fn stamp(&mut self, entry: &Entry, frame: &Frame) -> Stamp {
        let is_dated = entry.sol_source != SolSource::NameOrder;
        let sol = if is_dated { entry.sol } else { self.last_sol.saturating_add(1) };
        self.last_sol = self.last_sol.max(sol);
        self.stamps.of(sol, entry.clock, frame)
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
        let (mut downlinks, strips) = (Vec::new(), Strip::all_of(Shape::of(frame)));
        for strip in &strips {
            let downlink = self.send(frame, strip, strip.place(stamp), purpose)?;
            self.summary = downlink.summary;
            if matches!(purpose, Purpose::Learn | Purpose::RankAndLearn) {
                self.prior_tiles += downlink.summary.kept_count;
            }
            downlinks.push(downlink);
            if purpose != Purpose::Rank && (!self.holds_frame || downlinks.len() == strips.len()) {
                self.computer.commit()?;
            }
        }
        Ok(downlinks)
    }

    /// Fills the history of tiles with strips from all of `frames`, if it holds only the last few.
    pub fn resample(&mut self, frames: &[&Surveyed]) -> Result<()> {
        let all_tiles: usize = frames.iter().map(|it| tile_count(it.shape)).sum();
        if all_tiles <= HISTORY_SCORES {
            return Ok(());
        }
        // This never reaches its frame's bottom, so the history of frames stays as it is.
        let place = StripPlace { frame_height_px: 2 * TILE_SIDE_PX, ..StripPlace::default() };
        let mut owed = 0;
        for surveyed in frames {
            let frame = surveyed.load(self.computer.params().limits.bands)?;
            for strip in Strip::all_of(surveyed.shape) {
                owed += HISTORY_SCORES;
                if owed >= all_tiles {
                    owed -= all_tiles;
                    self.send(&frame, &strip, place, Purpose::Calibrate)?;
                    self.computer.commit()?;
                }
            }
        }
        Ok(())
    }

    fn send(
        &mut self,
        frame: &Frame,
        strip: &Strip,
        place: StripPlace,
        purpose: Purpose,
    ) -> Result<Downlink> {
        let (samples, bands) = (strip.samples(frame), frame.bands());
        let strip =
            dropstone::Frame::with_bands(strip.width_px, TILE_SIDE_PX, bands, samples.as_flight());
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
        let (mut tiles, mut dropped) = (Vec::new(), Vec::new());
        let (mut worst, mut explanation) = (None, Default::default());
        for (downlink, strip) in strips.iter().zip(Strip::all_of(*shape)) {
            for x in tile_starts(strip.width_px) {
                let corner = Corner { x: strip.left_px + x, y: strip.top_px };
                let Some(row) = downlink.tiles.iter().position(|it| u32::from(it.x) == x) else {
                    dropped.push(corner);
                    continue;
                };
                let standing = self.pairing.standing(&downlink.rankings[0], row);
                let Standing { score, one_in, rare, resembles_sol, .. } = standing;
                tiles.push(ScannedTile { corner, score, rank: 0, one_in, rare, resembles_sol });
                if [x, downlink.tiles[row].y.into()] == [scan.worst_x, scan.worst_y] {
                    (worst, explanation) = (Some(corner), standing.explanation);
                }
            }
        }
        tiles.sort_by_key(|tile| (tile.corner.y, tile.corner.x));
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
