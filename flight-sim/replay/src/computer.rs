//! The flight computer as the ground sees it: jobs go up and results come down.

use anyhow::{Result, bail, ensure};
use dropstone::wire::{copy_words, read_words};
use dropstone::{
    Cause, CropSize, Frame, FrameInfo, Outlines, Params, Pixels, Plan, Point, Purpose, StripPlace,
    Summary, Verdict,
};
use dropstone_capi::Status;
use flight_sim_protocol::message::{
    self, Outcome, Part, READ_BYTES_MAX, Request, Span, copy_units,
};
use zerocopy::{FromBytes, Immutable, IntoBytes};

use crate::executor::{Executor, Target};
use crate::measures::{Cost, Memory, Profile};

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

/// Everything that a job left, exactly as the flight code made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Downlink {
    /// Counts and picks.
    pub summary: Summary,
    /// A frame's ranked targets.
    pub targets: Vec<dropstone::Target>,
    /// What lies on the rover or in the sky.
    pub left_out: Vec<dropstone::Target>,
    /// The vertices of both.
    pub points: Vec<Point>,
    /// The top left corner in the frame of each tile that a strip kept.
    pub tiles: Vec<Point>,
    /// One for each ranker.
    pub rankings: Vec<Ranking>,
}

/// What one ranker made of a job's rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// One for each row.
    pub verdicts: Vec<Verdict>,
    /// Row by row, in Q16.16.
    pub explanations: Vec<i32>,
    /// Row by row, if the ranker reads vectors.
    pub values: Vec<i32>,
    /// From an autoencoder: for each row and band, 64 x 64 errors.
    pub error_maps: Vec<u8>,
}

/// A running engine. A job that it refuses gives a [`dropstone::Error`], and it carries on.
pub struct Computer {
    executor: Executor,
    params: Params,
    credit: u32,
    buffer_bytes: usize,
    /// Where the next list of the job being put together goes in the buffer.
    filled_bytes: usize,
}

impl Computer {
    /// Starts an engine, beside a buffer of `buffer_bytes` that holds each job's input in turn.
    pub fn start(bench: Bench, params: &Params, buffer_bytes: usize) -> Result<Self> {
        let executor = Executor::start(bench.target, bench.profile, params.limits.targets_max)?;
        let mut computer =
            Self { executor, params: *params, credit: bench.credit, buffer_bytes, filled_bytes: 0 };
        computer.reset()?;
        Ok(computer)
    }

    /// Starts the engine afresh, as after a reset of the flight computer.
    pub fn reset(&mut self) -> Result<()> {
        let buffer_bytes = self.buffer_bytes.try_into().unwrap_or(u32::MAX);
        self.run(&message::Init { params: self.params, buffer_bytes, credit: self.credit })?;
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
        let (samples, bits) = self.upload_pixels(frame.pixels())?;
        let (source, point_counts, points) = match outlines {
            None => (message::SEGMENT, Span::default(), Span::default()),
            Some(Outlines { point_counts, points, boxes }) => {
                self.params().limits.admit_outlines(point_counts.len(), points.len())?;
                let source = if boxes { message::BOXES } else { message::POLYGONS };
                (source, self.upload(point_counts, 4)?, self.upload(points, 2)?)
            }
        };
        let info = *info;
        self.run(&message::RunFrame {
            samples,
            bits,
            width_px,
            height_px,
            info,
            source,
            point_counts,
            points,
        })?;
        self.downlink()
    }

    /// Learns or ranks the tiles of 64 rows of a frame.
    pub fn strip(&mut self, strip: Frame, place: StripPlace, purpose: Purpose) -> Result<Downlink> {
        self.admit(&strip)?;
        ensure!(strip.height_px() == dropstone::TILE_SIDE_PX, "a strip is as tall as a tile");
        let ((samples, bits), width_px) = (self.upload_pixels(strip.pixels())?, strip.width_px());
        self.run(&message::RunStrip { samples, bits, width_px, place, purpose: purpose as u32 })?;
        self.downlink()
    }

    /// Learns or ranks rows of values.
    pub fn vectors(
        &mut self,
        values: &[i32],
        sol: u32,
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let values = self.upload(values, 4)?;
        self.run(&message::RunVectors { values, sol, purpose: purpose as u32 })?;
        (purpose != Purpose::Learn).then(|| self.downlink()).transpose()
    }

    /// Learns or ranks crops.
    pub fn crops(
        &mut self,
        sizes: &[CropSize],
        pixels: Pixels,
        sol: u32,
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let ((samples, bits), sizes) = (self.upload_pixels(pixels)?, self.upload(sizes, 4)?);
        self.run(&message::RunCrops { samples, bits, sizes, sol, purpose: purpose as u32 })?;
        (purpose != Purpose::Learn).then(|| self.downlink()).transpose()
    }

    /// Ends a sol.
    pub fn commit(&mut self) -> Result<()> {
        self.run(&message::Commit {})
    }

    /// The prior as stored bytes.
    pub fn save_prior(&mut self) -> Result<Vec<u8>> {
        let count = Plan::new(&self.params)?.saved_prior_bytes() as u32;
        self.run(&message::SavePrior { bytes: Span { offset: 0, count } })?;
        self.read(Part::Buffer, count, 1)
    }

    /// Replaces the prior.
    pub fn load_prior(&mut self, saved: &[u8]) -> Result<()> {
        let bytes = self.upload(saved, 1)?;
        self.run(&message::LoadPrior { bytes })
    }

    /// Replaces the segmenter's model.
    pub fn load_rock_model(&mut self, model: &[u8]) -> Result<()> {
        let bytes = self.upload(model, 1)?;
        self.run(&message::LoadRockModel { bytes })
    }

    /// Replaces the autoencoder.
    pub fn load_autoencoder(&mut self, model: &[u8]) -> Result<()> {
        let bytes = self.upload(model, 1)?;
        self.run(&message::LoadAutoencoder { bytes })
    }

    /// Replaces the parameters with uplinked ones.
    pub fn load_params(&mut self, stored: &[u8]) -> Result<()> {
        let bytes = self.upload(stored, 1)?;
        self.run(&message::LoadParams { bytes })?;
        self.params = Params::from_stored(stored)?;
        Ok(())
    }

    /// Adds the last frame or strip to its sol's packet, which starts empty.
    pub fn pack_results(&mut self, packet: &mut Vec<u8>) -> Result<()> {
        let mut padded = packet.clone();
        padded.resize(dropstone::downlink::PACKET_BYTES, 0);
        let bytes = self.upload(&padded, 1)?;
        self.filled_bytes = 0;
        *packet = self.send(&message::PackResults { bytes })?;
        Ok(())
    }

    /// Flips a bit of the arena: now, or after some steps of the next job.
    pub fn upset(&mut self, bit: u32, after_steps: u32) -> Result<()> {
        self.send(&message::Upset { bit, after_steps }).map(drop)
    }

    /// What has been lent to the library, on either target.
    pub fn usage(&mut self) -> Result<message::MemoryUse> {
        Ok(read_words(&self.send(&message::Measure {})?).expect("the reply is a MemoryUse"))
    }

    /// What the library has cost since this was last asked; `None` on the host.
    pub fn take_cost(&mut self) -> Option<Cost> {
        self.executor.emulator().map(|emulator| Cost::of(&emulator.take_cost()))
    }

    /// The instructions by function since this was last asked, if the bench counts them.
    pub fn take_profile(&mut self) -> Option<Profile> {
        Profile::of(self.executor.emulator()?.take_profile())
    }

    /// The memory used so far; `None` on the host.
    pub fn memory(&mut self) -> Result<Option<Memory>> {
        let used = self.usage()?;
        Ok(self.executor.emulator().map(|emulator| Memory::of(emulator.footprint(), used)))
    }

    /// The firmware's log since this was last asked.
    pub fn take_log(&mut self) -> Vec<String> {
        self.executor.emulator().map(|emulator| emulator.take_log()).unwrap_or_default()
    }

    /// Refuses what would not fit the buffer, as the engine would.
    fn admit(&self, frame: &Frame) -> Result<(), dropstone::Error> {
        let limits = &self.params.limits;
        if frame.bands() != limits.bands {
            return Err(Cause::FrameBands.with(frame.bands(), limits.bands));
        }
        limits.admit(frame.width_px(), frame.height_px())
    }

    fn downlink(&mut self) -> Result<Downlink> {
        let rankings = (0..self.params().ranker_count).map(|ranker| {
            Ok(Ranking {
                verdicts: self.read(Part::Verdicts, ranker, 4)?,
                explanations: self.read(Part::Explanations, ranker, 4)?,
                values: self.read(Part::Values, ranker, 4)?,
                error_maps: self.read(Part::ErrorMaps, ranker, 1)?,
            })
        });
        Ok(Downlink {
            rankings: rankings.collect::<Result<_>>()?,
            summary: self.read(Part::Summary, 0, 4)?[0],
            targets: self.read(Part::Targets, 0, 4)?,
            left_out: self.read(Part::LeftOut, 0, 4)?,
            points: self.read(Part::Points, 0, 2)?,
            tiles: self.read(Part::Tiles, 0, 2)?,
        })
    }

    fn read<T: FromBytes + IntoBytes>(
        &mut self,
        part: Part,
        which: u32,
        unit_bytes: usize,
    ) -> Result<Vec<T>> {
        let mut wire = Vec::new();
        loop {
            let more =
                self.send(&message::Read { part: part as u32, which, offset: wire.len() as u32 })?;
            wire.extend(&more);
            if more.len() < READ_BYTES_MAX {
                break;
            }
        }
        let mut items: Vec<T> = (0..wire.len() / size_of::<T>()).map(|_| T::new_zeroed()).collect();
        copy_units(items.as_mut_bytes(), &wire, unit_bytes);
        Ok(items)
    }

    fn upload_pixels(&mut self, pixels: Pixels) -> Result<(Span, u32)> {
        Ok(match pixels {
            Pixels::Bits8(samples) => (self.upload(samples, 1)?, 8),
            Pixels::Bits12(samples) => (self.upload(samples, 2)?, 12),
        })
    }

    fn upload<T: IntoBytes + Immutable>(&mut self, items: &[T], unit_bytes: usize) -> Result<Span> {
        let span = Span { offset: self.filled_bytes as u32, count: items.len() as u32 };
        for (index, chunk) in items.as_bytes().chunks(READ_BYTES_MAX).enumerate() {
            let offset = span.offset + (index * READ_BYTES_MAX) as u32;
            let mut request = encode(&message::Upload { offset, unit_bytes: unit_bytes as u32 });
            let header_bytes = request.len();
            request.resize(header_bytes + chunk.len(), 0);
            copy_units(&mut request[header_bytes..], chunk, unit_bytes);
            self.exchange(&request)?;
        }
        self.filled_bytes += Self::buffer_bytes_for([size_of_val(items)]);
        Ok(span)
    }

    fn run(&mut self, job: &impl Request) -> Result<()> {
        self.filled_bytes = 0;
        self.send(job).map(drop)
    }

    fn send(&mut self, request: &impl Request) -> Result<Vec<u8>> {
        self.exchange(&encode(request))
    }

    fn exchange(&mut self, request: &[u8]) -> Result<Vec<u8>> {
        let mut reply = self.executor.call(request)?;
        let [code, subject, given, limit]: Outcome =
            read_words(&reply).expect("a reply has an outcome");
        ensure!(code != message::BAD_REQUEST, "the flight computer did not understand a request");
        if code == message::HEAP_FULL {
            bail!(
                "an arena of {given} bytes and an input buffer of {limit} bytes do not fit the \
                 flight computer's 16 MB: lower the limits, or use --target host"
            );
        }
        Status { code, subject, given, limit }.result()?;
        Ok(reply.split_off(size_of::<Outcome>()))
    }
}

fn encode<R: Request>(request: &R) -> Vec<u8> {
    let native = [R::CODE.as_bytes(), request.as_bytes()].concat();
    let mut wire = vec![0; native.len()];
    copy_words(&mut wire, &native);
    wire
}
