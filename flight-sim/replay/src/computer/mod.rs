//! The flight computer as the ground sees it: jobs go up and results come down.

mod downlink;
mod executor;
mod link;

use anyhow::{Result, ensure};
use dropstone::downlink::PACKET_BYTES;
use dropstone::wire::read_words;
use dropstone::{
    Cause, CropSize, Frame, FrameInfo, Outlines, Params, Pixels, Plan, Purpose, StripPlace,
};
use flight_sim_protocol::message::{self, Part, Span};

use self::downlink::Job;
pub use self::downlink::{Downlink, Ranking};
use self::executor::Executor;
pub use self::executor::Target;
use self::link::Link;
use crate::cost::Cost;
use crate::memory::Memory;
use crate::profile::Profile;

/// How to run the flight code. None of it changes the results.
#[derive(Clone, Copy, Debug)]
pub struct Bench {
    /// Where it runs.
    pub target: Target,
    /// The units of work granted to each step.
    pub credit: u32,
    /// Whether to count instructions by function.
    pub profile: bool,
}

impl Bench {
    /// The smallest credit, and no profile.
    pub fn on(target: Target) -> Self {
        Self { target, credit: 1, profile: false }
    }
}

/// A running engine. A job that it refuses gives a [`dropstone::Error`], and it carries on.
pub struct Computer {
    link: Link,
    params: Params,
    credit: u32,
    input_bytes: usize,
    /// The one buffer holds stored bytes too, in their turn.
    buffer_bytes: usize,
}

impl Computer {
    /// Starts an engine, beside a buffer of `input_bytes` that holds each job's input in turn.
    pub fn start(bench: Bench, params: &Params, input_bytes: usize) -> Result<Self> {
        Self::start_with_room(bench, params, input_bytes, 0)
    }

    /// The same, if a prior or a model of `stored_bytes` is to pass through the buffer.
    pub(crate) fn start_with_room(
        bench: Bench,
        params: &Params,
        input_bytes: usize,
        stored_bytes: usize,
    ) -> Result<Self> {
        let link =
            Link::to(Executor::start(bench.target, bench.profile, params.limits.targets_max)?);
        let buffer_bytes = input_bytes.max(stored_bytes).max(PACKET_BYTES);
        let mut computer =
            Self { link, params: *params, credit: bench.credit, input_bytes, buffer_bytes };
        computer.reset()?;
        Ok(computer)
    }

    /// Starts the engine afresh, as after a reset of the flight computer.
    pub fn reset(&mut self) -> Result<()> {
        let buffer_bytes = self.buffer_bytes.try_into().unwrap_or(u32::MAX);
        self.link.run(&message::Init { params: self.params, buffer_bytes, credit: self.credit })?;
        self.take_cost();
        Ok(())
    }

    /// The buffer that lists of these sizes need.
    pub fn buffer_bytes_for(list_bytes: impl IntoIterator<Item = usize>) -> usize {
        list_bytes.into_iter().map(|bytes| bytes.next_multiple_of(8)).sum()
    }

    /// The engine's parameters.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// Ranks a frame's rocks, found on board or given.
    pub fn frame(
        &mut self,
        frame: Frame,
        info: &FrameInfo,
        outlines: Option<Outlines>,
    ) -> Result<Downlink> {
        let (width_px, height_px) = (frame.width_px(), frame.height_px());
        self.admit(&frame)?;
        let (samples, bits) = self.link.upload_pixels(frame.pixels())?;
        let (source, point_counts, points) = match outlines {
            None => (message::SEGMENT, Span::default(), Span::default()),
            Some(Outlines { point_counts, points, boxes }) => {
                self.params().limits.admit_outlines(point_counts.len(), points.len())?;
                let source = if boxes { message::BOXES } else { message::POLYGONS };
                (source, self.link.upload(point_counts, 4)?, self.link.upload(points, 2)?)
            }
        };
        let info = *info;
        self.link.run(&message::RunFrame {
            samples,
            bits,
            width_px,
            height_px,
            info,
            source,
            point_counts,
            points,
        })?;
        self.downlink(Job::Frame)
    }

    /// Learns or ranks the tiles of 64 rows of a frame.
    pub fn strip(&mut self, strip: Frame, place: StripPlace, purpose: Purpose) -> Result<Downlink> {
        self.admit(&strip)?;
        ensure!(strip.height_px() == dropstone::TILE_SIDE_PX, "a strip is as tall as a tile");
        let ((samples, bits), width_px) =
            (self.link.upload_pixels(strip.pixels())?, strip.width_px());
        self.link.run(&message::RunStrip {
            samples,
            bits,
            width_px,
            place,
            purpose: purpose as u32,
        })?;
        self.downlink(Job::Strip(purpose))
    }

    /// Learns or ranks rows of values.
    pub fn vectors(
        &mut self,
        values: &[i32],
        sol: u32,
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let values = self.link.upload(values, 4)?;
        self.link.run(&message::RunVectors { values, sol, purpose: purpose as u32 })?;
        (purpose != Purpose::Learn).then(|| self.downlink(Job::Batch)).transpose()
    }

    /// Learns or ranks crops.
    pub fn crops(
        &mut self,
        sizes: &[CropSize],
        pixels: Pixels,
        sol: u32,
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let ((samples, bits), sizes) =
            (self.link.upload_pixels(pixels)?, self.link.upload(sizes, 4)?);
        self.link.run(&message::RunCrops { samples, bits, sizes, sol, purpose: purpose as u32 })?;
        (purpose != Purpose::Learn).then(|| self.downlink(Job::Batch)).transpose()
    }

    /// Ends a sol.
    pub fn commit(&mut self) -> Result<()> {
        self.link.run(&message::Commit {})
    }

    /// The prior as stored bytes.
    pub fn save_prior(&mut self) -> Result<Vec<u8>> {
        let count = Plan::new(&self.params)?.saved_prior_bytes() as u32;
        self.link.run(&message::SavePrior { bytes: Span { offset: 0, count } })?;
        self.link.read(Part::Buffer, count, 1)
    }

    /// Replaces the prior.
    pub fn load_prior(&mut self, saved: &[u8]) -> Result<()> {
        let bytes = self.link.upload(saved, 1)?;
        self.link.run(&message::LoadPrior { bytes })
    }

    /// Replaces the segmenter's model.
    pub fn load_rock_model(&mut self, model: &[u8]) -> Result<()> {
        let bytes = self.link.upload(model, 1)?;
        self.link.run(&message::LoadRockModel { bytes })
    }

    /// Replaces the autoencoder.
    pub fn load_autoencoder(&mut self, model: &[u8]) -> Result<()> {
        let bytes = self.link.upload(model, 1)?;
        self.link.run(&message::LoadAutoencoder { bytes })
    }

    /// Replaces the parameters with uplinked ones.
    pub fn load_params(&mut self, stored: &[u8]) -> Result<()> {
        let bytes = self.link.upload(stored, 1)?;
        self.link.run(&message::LoadParams { bytes })?;
        self.params = Params::from_stored(stored)?;
        Ok(())
    }

    /// Adds the last frame or strip to its sol's packet, which starts empty.
    pub fn pack_results(&mut self, packet: &mut Vec<u8>) -> Result<()> {
        let mut padded = packet.clone();
        padded.resize(PACKET_BYTES, 0);
        let bytes = self.link.upload(&padded, 1)?;
        *packet = self.link.ask(&message::PackResults { bytes })?;
        Ok(())
    }

    /// Flips a bit of the arena: now, or after some steps of the next job.
    pub fn upset(&mut self, bit: u32, after_steps: u32) -> Result<()> {
        self.link.run(&message::Upset { bit, after_steps })
    }

    /// What has been lent to the library, on either target.
    pub fn usage(&mut self) -> Result<message::MemoryUse> {
        Ok(read_words(&self.link.ask(&message::Measure {})?).expect("the reply is a MemoryUse"))
    }

    /// What the library has cost since this was last asked; `None` on the host.
    pub fn take_cost(&mut self) -> Option<Cost> {
        self.link.executor.emulator().map(|emulator| Cost::of(&emulator.take_cost()))
    }

    /// The instructions by function since this was last asked, if the bench counts them.
    pub fn take_profile(&mut self) -> Option<Profile> {
        Profile::of(self.link.executor.emulator()?.take_profile())
    }

    /// The memory used so far; `None` on the host.
    pub fn memory(&mut self) -> Result<Option<Memory>> {
        let Some(footprint) = self.link.executor.emulator().map(|emulator| emulator.footprint())
        else {
            return Ok(None);
        };
        let used = self.usage()?;
        Ok(Some(Memory::of(footprint, used, &Plan::new(&self.params)?, self.input_bytes)))
    }

    /// The firmware's log since this was last asked.
    pub fn take_log(&mut self) -> Vec<String> {
        self.link.executor.emulator().map(|emulator| emulator.take_log()).unwrap_or_default()
    }

    /// Refuses what would not fit the buffer, as the engine would.
    fn admit(&self, frame: &Frame) -> Result<(), dropstone::Error> {
        let limits = &self.params.limits;
        if frame.bands() != limits.bands {
            return Err(Cause::FrameBands.with(frame.bands(), limits.bands));
        }
        limits.admit(frame.width_px(), frame.height_px())
    }

    fn downlink(&mut self, job: Job) -> Result<Downlink> {
        Downlink::read(&mut self.link, &self.params, job)
    }
}
