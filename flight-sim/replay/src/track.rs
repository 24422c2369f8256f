//! The frames that share a prior, and the engine that runs them.

use std::fmt;

use anyhow::{Context, Result, anyhow, ensure};
use dropstone::{Cause, FrameInfo, Outlines, Point};
use flight_sim_formats::Frame;
use serde::{Deserialize, Serialize};

use crate::computer::Computer;
use crate::config::{Config, Input};
use crate::convert::flight_view;
use crate::measures::Memory;
use crate::mission::Mission;
use crate::record::{FrameRecord, Pairing};
use crate::setup::Setup;
use crate::sizing::{Sizing, reads_colour};
use crate::stamps::Stamps;

/// Each has an emulator running for the whole replay.
const TRACKS_MAX: usize = 32;

/// Whose prior it is. Rocks look different to each camera, and colours compare only band by band.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Track {
    /// Such as `Navcam`.
    pub camera: String,
    /// The bands that the engine is sent.
    pub bands: u32,
}

impl fmt::Display for Track {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.bands {
            1 => write!(out, "{}", self.camera),
            bands => write!(out, "{} in {bands} bands", self.camera),
        }
    }
}

impl Track {
    /// The mission's tracks by their first frames, and each entry's place among them. A frame's
    /// track depends on no other frame, so a mission can be replayed in parts.
    pub(crate) fn all_of(config: &Config, mission: &Mission) -> Result<(Vec<Self>, Vec<usize>)> {
        let (mut tracks, mut places) = (Vec::new(), Vec::new());
        for entry in &mission.entries {
            let bands = mission.form(entry).bands;
            let likeliest = if bands == 1 { "Navcam" } else { "Mastcam" };
            let in_colour = bands > 1 && reads_colour(config, mission.input, bands)?;
            let camera = entry.shot.camera.clone().unwrap_or(likeliest.into());
            let track = Self { camera, bands: if in_colour { bands } else { 1 } };
            places.push(tracks.iter().position(|known| *known == track).unwrap_or_else(|| {
                tracks.push(track);
                tracks.len() - 1
            }));
            ensure!(tracks.len() <= TRACKS_MAX, "the frames need more than {TRACKS_MAX} priors");
        }
        Ok((tracks, places))
    }
}

/// One camera's part in a replay.
#[derive(Clone, Debug, Serialize)]
pub struct PriorRecord {
    /// As each frame's `prior` gives it.
    pub name: String,
    /// Whose it is.
    #[serde(flatten)]
    pub track: Track,
    /// Whether it began from a saved prior.
    pub carried_on: bool,
    /// The frames that ran.
    pub frames: usize,
    /// How many of them name no camera.
    pub unnamed_frames: usize,
    /// The first gives each target's score and rank.
    pub rankers: Vec<Pairing>,
    /// Measured on the PowerPC.
    pub memory: Option<Memory>,
}

/// One camera's results of one sol, as the engine packs them for downlink.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Packet {
    /// The sol.
    pub sol: u32,
    /// The name of the camera's prior.
    pub prior: String,
    /// Its size.
    pub bytes: usize,
    /// What would be sent.
    #[serde(skip)]
    pub contents: Vec<u8>,
}

/// A track under way.
pub(crate) struct Run {
    pub track: Track,
    pub computer: Computer,
    pub record: PriorRecord,
    sizing: Sizing,
    stamps: Stamps,
    /// The frames since the last commit.
    waiting: usize,
    /// Their results, for downlink.
    packet: Vec<u8>,
}

impl Run {
    pub fn start(setup: &Setup, track: Track, sizing: Sizing) -> Result<Self> {
        let computer = setup.start(&sizing.params, sizing.buffer_bytes);
        let computer = computer.with_context(|| format!("cannot start the engine for {track}"))?;
        let record = PriorRecord {
            name: track.to_string(),
            track: track.clone(),
            carried_on: setup.prior.is_some(),
            frames: 0,
            unnamed_frames: 0,
            rankers: Pairing::all_of(&sizing.params, &[]),
            memory: None,
        };
        Ok(Self {
            track,
            computer,
            record,
            sizing,
            stamps: Stamps::default(),
            waiting: 0,
            packet: Vec::new(),
        })
    }

    /// The inner error is the refusal of this frame; the outer one ends the replay.
    pub fn frame(
        &mut self,
        setup: &Setup,
        mission: &Mission,
        index: usize,
        frame: &Frame,
    ) -> Result<Result<FrameRecord>> {
        let (safety, entry) = (&setup.config.safety, &mission.entries[index]);
        let (width_px, height_px) = (frame.width_px, frame.height_px);
        if self.sizing.too_large.contains(&index) {
            return Ok(Err(anyhow!(
                "a frame of {width_px}x{height_px}x{} and its engine do not fit the flight \
                 computer's 16 MB: use --target host, or scan",
                self.track.bands
            )));
        }
        let view = flight_view(&frame.view, safety.rover(), &safety.keep_out()?)?;
        let info = FrameInfo { stamp: self.stamps.of(entry.sol, entry.clock, frame), view };
        let given = mission.given.as_ref().map(|given| &given[index][..]);
        let polygons = given.unwrap_or_default().iter().map(|target| &target.outline);
        let point_counts: Vec<u32> = polygons.clone().map(|outline| outline.len() as u32).collect();
        let points: Vec<Point> = polygons.flatten().copied().collect();
        let boxes = mission.input == Input::Crops;
        let outlines =
            given.map(|_| Outlines { point_counts: &point_counts, points: &points, boxes });

        let grey = (frame.bands() > self.track.bands).then(|| frame.clone().into_grey());
        let outcome =
            self.computer.frame(grey.as_ref().unwrap_or(frame).as_flight(), &info, outlines);
        if outcome.is_ok() {
            self.computer.pack_results(&mut self.packet)?;
        }
        let cost = self.computer.take_cost();
        let refusal: dropstone::Error = match outcome {
            Ok(downlink) => {
                self.waiting += 1;
                self.record.frames += 1;
                self.record.unnamed_frames += usize::from(entry.shot.camera.is_none());
                let record = FrameRecord::of(entry, frame, &downlink, &self.record.rankers, given);
                return Ok(Ok(FrameRecord { cost, prior: self.record.name.clone(), ..record }));
            }
            Err(error) => {
                error.downcast().with_context(|| format!("while running {}", entry.name))?
            }
        };
        let limits = self.sizing.params.limits;
        let given_id =
            given.and_then(|given| given.get(refusal.subject as usize)).map(|target| target.id);
        Ok(Err(match (refusal.cause, given_id) {
            (Cause::FrameWidth | Cause::FrameHeight, _) => anyhow!(
                "the frame is {width_px}x{height_px}, past the configured {}x{} \
                 (limits.width_max_px and limits.height_max_px)",
                limits.width_max_px,
                limits.height_max_px
            ),
            (Cause::OutlineOutside, Some(id)) => {
                anyhow!("target {id} leaves the {width_px}x{height_px} frame")
            }
            _ => refusal.into(),
        }))
    }

    /// Ends the sol if this track had frames in it, and shares the cost among them.
    pub fn commit(&mut self, sol: u32, frames: &mut [FrameRecord]) -> Result<Option<Packet>> {
        let count = std::mem::take(&mut self.waiting);
        if count == 0 {
            return Ok(None);
        }
        self.computer.commit()?;
        if let Some(commit) = self.computer.take_cost() {
            let own = frames.iter_mut().rev().filter(|frame| frame.prior == self.record.name);
            for (index, cost) in (0..count).rev().zip(own.filter_map(|frame| frame.cost.as_mut())) {
                *cost += commit.share(index, count);
            }
        }
        let contents = std::mem::take(&mut self.packet);
        Ok(Some(Packet { sol, prior: self.record.name.clone(), bytes: contents.len(), contents }))
    }
}
