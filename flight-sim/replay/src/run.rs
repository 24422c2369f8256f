//! The engine that runs one track's frames in a replay.

use anyhow::{Context, Result, anyhow};
use dropstone::{Cause, FrameInfo, Outlines, Point};
use flight_sim_formats::Frame;

use crate::computer::Computer;
use crate::config::Input;
use crate::convert::flight_view;
use crate::mission::Mission;
use crate::record::{FrameRecord, Packet, Pairing, PriorRecord};
use crate::setup::Setup;
use crate::sizing::Sizing;
use crate::stamps::Stamps;
use crate::track::Track;

/// A track under way.
pub(crate) struct Run {
    pub computer: Computer,
    pub record: PriorRecord,
    sizing: Sizing,
    pub stamps: Stamps,
    /// The frames since the last commit.
    waiting: usize,
    /// Their results, for downlink.
    packet: Vec<u8>,
}

impl Run {
    pub fn start(setup: &Setup, track: Track, sizing: Sizing) -> Result<Self> {
        let computer = setup.start(&sizing.params, sizing.input_bytes);
        let computer = computer.with_context(|| format!("cannot start the engine for {track}"))?;
        let record = PriorRecord {
            name: track.to_string(),
            track,
            carried_on: setup.prior.is_some(),
            frames: 0,
            unnamed_frames: 0,
            rankers: Pairing::all_of(&sizing.params, &[]),
            memory: None,
        };
        Ok(Self {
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
        let bands = self.record.track.bands;
        if let Err(too_large) = self.sizing.admit(mission.form(entry, bands)) {
            return Ok(Err(too_large));
        }
        let view = flight_view(&frame.view, safety.rover(), &safety.keep_out()?)?;
        let taken = self.stamps.of(entry, entry.sol, frame);
        let info = FrameInfo { stamp: taken.stamp, view };
        let given = mission.given.as_ref().map(|given| &given[index][..]);
        let polygons = given.unwrap_or_default().iter().map(|target| &target.outline);
        let point_counts: Vec<u32> = polygons.clone().map(|outline| outline.len() as u32).collect();
        let points: Vec<Point> = polygons.flatten().copied().collect();
        let boxes = mission.input == Input::Crops;
        let outlines =
            given.map(|_| Outlines { point_counts: &point_counts, points: &points, boxes });

        let grey = (frame.bands() > bands).then(|| frame.clone().into_grey());
        let outcome =
            self.computer.frame(grey.as_ref().unwrap_or(frame).as_flight(), &info, outlines);
        if outcome.is_ok() {
            self.computer.pack_results(&mut self.packet)?;
        }
        let cost = self.computer.take_cost();
        let refusal: dropstone::Error = match outcome {
            Ok(downlink) => {
                self.stamps.learned(taken, &downlink.summary);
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
