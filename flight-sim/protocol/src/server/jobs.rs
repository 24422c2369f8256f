//! The requests that give the engine work.

use core::mem::MaybeUninit;
use core::ptr;

use dropstone_capi::{GivenOutlines, Handle, Samples, Status, StepReport};
use zerocopy::IntoBytes;

use super::{Answer, Server, call, succeeded};
use crate::message::*;
use crate::{Meter, abi};

impl Server {
    fn samples(&mut self, span: Span, bits: u32) -> Result<Samples, Status> {
        let start =
            if bits == 8 { self.list::<u8>(span)?.0 } else { self.list::<u16>(span)?.0.cast() };
        Ok(Samples { start: start.cast(), count: span.count as usize, bits })
    }

    pub(super) fn run_frame(&mut self, job: &RunFrame, meter: &mut impl Meter) -> Answer {
        let samples = self.samples(job.samples, job.bits)?;
        let (point_counts, target_count) = self.list(job.point_counts)?;
        let (points, point_count) = self.list(job.points)?;
        let boxes = (job.source == BOXES).into();
        let given = GivenOutlines { point_counts, target_count, points, point_count, boxes };
        let outlines = if job.source == SEGMENT { ptr::null() } else { &raw const given };
        // SAFETY: the lists lie in the buffer, and `job` outlives `run`, which finishes the job.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_frame(
                engine,
                &samples,
                job.width_px,
                job.height_px,
                &job.info,
                outlines,
            )
        })
    }

    pub(super) fn run_strip(&mut self, job: &RunStrip, meter: &mut impl Meter) -> Answer {
        let samples = self.samples(job.samples, job.bits)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_strip(engine, &samples, job.width_px, &job.place, job.purpose)
        })
    }

    pub(super) fn run_vectors(&mut self, job: RunVectors, meter: &mut impl Meter) -> Answer {
        let (values, count) = self.list(job.values)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_vectors(engine, values, count, job.sol, job.purpose)
        })
    }

    pub(super) fn run_crops(&mut self, job: RunCrops, meter: &mut impl Meter) -> Answer {
        let (samples, (sizes, count)) =
            (self.samples(job.samples, job.bits)?, self.list(job.sizes)?);
        // SAFETY: the lists lie in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_crops(engine, &samples, sizes, count, job.sol, job.purpose)
        })
    }

    pub(super) fn save_prior(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe { abi::dropstone_begin_save_prior(engine, start, count) })
    }

    pub(super) fn load_prior(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe { abi::dropstone_begin_load_prior(engine, start, count) })
    }

    pub(super) fn load_rock_model(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer, and the library refuses a null engine.
        call(meter, || unsafe { abi::dropstone_load_rock_model(self.engine, start, count) })
    }

    pub(super) fn load_autoencoder(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_load_autoencoder(engine, start, count)
        })
    }

    pub(super) fn load_params(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let ((start, count), mut params) = (self.list(bytes)?, MaybeUninit::uninit());
        // SAFETY: the list lies in the buffer.
        call(meter, || unsafe { abi::dropstone_read_params(start, count, params.as_mut_ptr()) })?;
        // SAFETY: the library has just written the parameters.
        call(meter, || unsafe { abi::dropstone_set_params(self.engine, params.as_ptr()) })
    }

    pub(super) fn pack_results(
        &mut self,
        bytes: Span,
        answer: &mut [u8],
        meter: &mut impl Meter,
    ) -> Answer {
        let ((start, count), mut used) = (self.list(bytes)?, 0);
        // SAFETY: the list lies in the buffer.
        call(meter, || unsafe {
            abi::dropstone_pack_results(self.engine, start, count, &mut used)
        })?;
        answer[..used].copy_from_slice(&self.buffer.as_bytes()[bytes.offset as usize..][..used]);
        Ok(used)
    }

    /// Begins a job and steps it to its end, as a cyclic task would over many cycles.
    pub(super) fn run(
        &mut self,
        meter: &mut impl Meter,
        begin: impl FnOnce(*mut Handle) -> Status,
    ) -> Answer {
        call(meter, || begin(self.engine))?;
        let (mut report, mut status, mut steps) = (StepReport::default(), Status::default(), 0);
        while report.done == 0 && status.code == 0 {
            meter.start();
            // SAFETY: the engine has just accepted a job.
            status = unsafe { abi::dropstone_step(self.engine, self.credit, &mut report) };
            meter.stop(report.stage);
            steps += 1;
            self.strike(steps);
        }
        (self.upset, self.steps) = (None, steps);
        succeeded(status)
    }
}
