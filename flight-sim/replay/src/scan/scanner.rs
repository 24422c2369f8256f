//! One camera's engine, which is sent each frame in strips.

use anyhow::{Result, ensure};
use dropstone::{CropSize, Features, Purpose, SavedPrior, StripPlace, Summary, TILE_SIDE_PX};
use flight_sim_formats::{Entry, Frame};

use super::cameras::Camera;
use super::strips::{PANEL_TILES_MAX, Strip, tile_count};
use super::survey::Surveyed;
use crate::ahead::ahead;
use crate::computer::{Computer, Downlink};
use crate::config;
use crate::form::Form;
use crate::rank::task::{needs_prior, prior_for_any_ranker};
use crate::record::{Alarm, Basis, Pairing, Per};
use crate::stamps::{Stamps, Taken};
use crate::track::Track;

/// The rate per frame unless one is set. A frame's rarity is kept either way.
const FRAME_ONE_IN: u32 = 20;

pub(super) struct Scanner {
    pub computer: Computer,
    pub track: Track,
    pub pairing: Pairing,
    pub per: Per,
    pub needs_prior: bool,
    /// As the last strip left it.
    pub summary: Summary,
    /// The tiles in the prior.
    pub prior_tiles: u32,
    /// The sol of the latest frame so far.
    last_sol: u32,
    pub stamps: Stamps,
}

impl Scanner {
    /// Its memory follows the frames' bands and bits, but not their size or number.
    pub fn start(camera: &Camera, per: Per) -> Result<Self> {
        let (setup, mut params) = (&camera.setup, camera.params);
        ensure!(
            params.ranker_count == 1,
            "a scan has one ranker, and {} are set",
            params.ranker_count
        );
        params.frame_rare_one_in =
            setup.config.frame_rare_one_in.filter(|&it| it > 0).unwrap_or(FRAME_ONE_IN);
        params.prior_for_any_ranker = prior_for_any_ranker(setup);
        let (limits, row_tiles) = (&mut params.limits, PANEL_TILES_MAX as u32);
        (limits.width_max_px, limits.height_max_px) = (row_tiles * TILE_SIDE_PX, TILE_SIDE_PX);
        (limits.takes_frames, limits.targets_max) = (0, row_tiles);
        limits.sol_targets_max = limits.sol_targets_max.max(row_tiles);
        if config::check(&params)?.uses(Features::Pixels) {
            // Rows of pixels are too large for a whole frame's to wait.
            params.limits.sol_targets_max = row_tiles;
        }

        let scored = camera.scored.iter().map(|(_, frame)| frame);
        let all = camera.prior.iter().chain(&camera.typical).chain(scored);
        let sample_bytes = all.map(|frame| frame.form.sample_bytes).max().unwrap_or(1);
        let tile_bytes = (TILE_SIDE_PX * TILE_SIDE_PX * camera.track.bands) as usize * sample_bytes;
        let saved = setup.prior.as_deref().map(SavedPrior::read).transpose()?;
        Ok(Self {
            computer: setup
                .start(&params, PANEL_TILES_MAX * (tile_bytes + size_of::<CropSize>()))?,
            track: camera.track.clone(),
            pairing: Pairing::all_of(&params, &[]).remove(0),
            per,
            needs_prior: needs_prior(&params),
            summary: Summary::default(),
            prior_tiles: saved.map_or(0, |saved| saved.tally.targets),
            last_sol: camera.last_sol,
            stamps: Stamps::default(),
        })
    }

    /// The threshold as it stands.
    pub fn alarm(&self) -> Alarm {
        let (params, summary) = (self.computer.params(), &self.summary);
        match self.per {
            Per::Frame => Alarm::new(self.per, params.frame_rare_one_in, summary.history_frames),
            _ => Alarm::new(self.per, params.rare_one_in, summary.history_scores)
                .with_frames(summary.history_frames),
        }
    }

    /// Does `job` to each frame, with its index. The next are read meanwhile.
    pub fn each_frame(
        &mut self,
        frames: &[&Surveyed],
        mut job: impl FnMut(&mut Self, usize, &Frame) -> Result<()>,
    ) -> Result<()> {
        let bands = self.track.bands;
        ahead(
            frames,
            |frame| frame.load(bands),
            |loaded| loaded.enumerate().try_for_each(|(index, frame)| job(self, index, &frame?)),
        )
    }

    /// Whether there is anything to score a tile against.
    pub fn can_score(&self) -> bool {
        self.prior_tiles > 0 || !self.needs_prior
    }

    /// A frame without a sol follows the latest one.
    pub fn stamp(&mut self, entry: &Entry, frame: &Frame) -> Taken {
        let sol = if entry.is_dated() { entry.sol } else { self.last_sol.saturating_add(1) };
        self.last_sol = self.last_sol.max(sol);
        self.stamps.of(entry, sol, frame)
    }

    /// Does `purpose` to every strip, and commits what that leaves waiting.
    pub fn sweep(
        &mut self,
        frame: &Frame,
        taken: Taken,
        purpose: Purpose,
    ) -> Result<Vec<Downlink>> {
        let form = Form::of(frame);
        let holds_frame =
            tile_count(form) <= self.computer.params().limits.sol_targets_max as usize;
        if purpose == Purpose::RankAndLearn && !(holds_frame && self.needs_prior) {
            // All strips are ranked before any joins the prior.
            let ranked = self.sweep(frame, taken, Purpose::Calibrate)?;
            if self.needs_prior {
                self.sweep(frame, taken, Purpose::Learn)?;
            }
            return Ok(ranked);
        }
        let (mut downlinks, strips) = (Vec::new(), Strip::all_of(form));
        for strip in &strips {
            let downlink = self.send(frame, strip, strip.place(taken.stamp), purpose)?;
            self.summary = downlink.summary;
            if matches!(purpose, Purpose::Learn | Purpose::RankAndLearn) {
                self.stamps.learned(taken, &downlink.summary);
                self.prior_tiles += downlink.summary.kept_count;
            }
            downlinks.push(downlink);
            if purpose != Purpose::Rank && (!holds_frame || downlinks.len() == strips.len()) {
                self.computer.commit()?;
            }
        }
        Ok(downlinks)
    }

    pub fn send(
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
        taken: Taken,
        learns: bool,
    ) -> Result<(Basis, Vec<Downlink>)> {
        let basis = if self.needs_prior { Basis::of(self.prior_tiles) } else { Basis::Model };
        if basis == Basis::EachOther {
            // The engine would compare each strip only with itself.
            self.sweep(frame, taken, Purpose::Learn)?;
        }
        let learns = learns && basis != Basis::EachOther;
        let purpose = if learns { Purpose::RankAndLearn } else { Purpose::Rank };
        Ok((basis, self.sweep(frame, taken, purpose)?))
    }
}
