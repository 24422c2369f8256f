//! Carries out requests.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::{ptr, slice};

use dropstone::wire::{copy_words, read_words};
use dropstone_capi::{
    GivenOutlines, Handle, RankingView, ResultsView, Samples, Status, StepReport,
};
use zerocopy::IntoBytes;

use crate::message::*;
use crate::{Meter, OTHER_CALLS, abi};

/// What fills the arena before the library has written to it.
const PAINT: u64 = 0xA5C3_5A3C_96E1_691E;
/// Painted words on either side of the arena, where a stray write would show.
const GUARD_WORDS: usize = 64;

const REFUSED: Status = Status { code: BAD_REQUEST, subject: 0, given: 0, limit: 0 };

/// What [`Server::serve`] did.
#[derive(Clone, Copy, Debug)]
pub struct Served {
    /// The length of the reply.
    pub reply_bytes: usize,
    /// The request's name.
    pub request: &'static str,
    /// Zero for success.
    pub status: u32,
}

/// The flight software around one engine.
#[derive(Debug, Default)]
pub struct Server {
    /// Null until [`Init`]; then it points into `arena`, which is never resized.
    engine: *mut Handle,
    arena: Vec<u64>,
    buffer: Vec<u64>,
    credit: u32,
    /// Waits for its step of the next job.
    upset: Option<Upset>,
    /// Of the last job.
    steps: u32,
}

/// The bytes of an answer, or why there is none.
type Answer = Result<usize, Status>;

impl Server {
    /// Answers one request. `reply` must hold [`MAILBOX_BYTES`](crate::MAILBOX_BYTES).
    pub fn serve(&mut self, request: &[u8], reply: &mut [u8], meter: &mut impl Meter) -> Served {
        let (outcome, answer) = reply.split_at_mut(size_of::<Outcome>());
        let (code, body) = request.split_at_checked(size_of::<u32>()).unwrap_or_default();
        macro_rules! dispatch {
            ($($type:ident($request:pat) => $answer:expr,)*) => {
                match read_words(code) {
                    $(Some($type::CODE) => {
                        let parsed = read_words::<$type>(body).ok_or(REFUSED);
                        ($type::NAME, parsed.and_then(|$request| $answer))
                    })*
                    _ => ("unknown", Err(REFUSED)),
                }
            };
        }
        let (request, answered) = dispatch! {
            Init(init) => self.init(&init, meter),
            Upload(upload) => self.upload(upload, &body[size_of::<Upload>()..]),
            RunFrame(job) => self.run_frame(&job, meter),
            RunStrip(job) => self.run_strip(&job, meter),
            RunVectors(job) => self.run_vectors(job, meter),
            RunCrops(job) => self.run_crops(job, meter),
            // SAFETY: `run` passes the engine that `init` made.
            Commit(_) => self.run(meter, |engine| unsafe { abi::dropstone_begin_commit(engine) }),
            SavePrior(SavePrior { bytes }) => self.save_prior(bytes, meter),
            LoadPrior(LoadPrior { bytes }) => self.load_prior(bytes, meter),
            LoadRockModel(LoadRockModel { bytes }) => self.load_rock_model(bytes, meter),
            LoadAutoencoder(LoadAutoencoder { bytes }) => self.load_autoencoder(bytes, meter),
            LoadParams(LoadParams { bytes }) => self.load_params(bytes, meter),
            PackResults(PackResults { bytes }) => self.pack_results(bytes, answer, meter),
            Upset(upset) => self.plan_upset(upset),
            Read(read) => self.read(read, answer, meter),
            Measure(_) => self.measure(answer),
        };
        let Status { code, subject, given, limit } = answered.err().unwrap_or_default();
        copy_words(outcome, [code, subject, given, limit].as_bytes());
        Served { reply_bytes: outcome.len() + answered.unwrap_or(0), request, status: code }
    }

    fn init(&mut self, init: &Init, meter: &mut impl Meter) -> Answer {
        *self = Self::default();
        let mut bytes = 0;
        // SAFETY: both pointers come from references.
        call(meter, || unsafe { abi::dropstone_required_bytes(&init.params, &mut bytes) })?;
        let given = bytes.try_into().unwrap_or(u32::MAX);
        let full = Status { code: HEAP_FULL, subject: 0, given, limit: init.buffer_bytes };
        self.arena = painted(bytes.div_ceil(8) + 2 * GUARD_WORDS).ok_or(full)?;
        self.buffer = painted((init.buffer_bytes as usize).div_ceil(8)).ok_or(full)?;
        self.credit = init.credit;
        let arena = self.arena.as_mut_ptr().wrapping_add(GUARD_WORDS).cast();
        // SAFETY: the arena has that many bytes, and only the engine writes to it from here on.
        call(meter, || unsafe { abi::dropstone_init(&init.params, arena, bytes, &mut self.engine) })
    }

    fn upload(&mut self, upload: Upload, numbers: &[u8]) -> Answer {
        let rest = self.buffer.as_mut_bytes().get_mut(upload.offset as usize..).ok_or(REFUSED)?;
        let place = rest.get_mut(..numbers.len()).ok_or(REFUSED)?;
        copy_units(place, numbers, upload.unit_bytes as usize);
        Ok(0)
    }

    /// The start and length of a list that lies wholly in the buffer.
    fn list<T>(&mut self, span: Span) -> Result<(*mut T, usize), Status> {
        let end = u64::from(span.offset) + u64::from(span.count) * size_of::<T>() as u64;
        if end > size_of_val(&self.buffer[..]) as u64 {
            return Err(REFUSED);
        }
        let start = self.buffer.as_mut_ptr().cast::<u8>().wrapping_add(span.offset as usize);
        Ok((start.cast(), span.count as usize))
    }

    fn samples(&mut self, span: Span, bits: u32) -> Result<Samples, Status> {
        let start =
            if bits == 8 { self.list::<u8>(span)?.0 } else { self.list::<u16>(span)?.0.cast() };
        Ok(Samples { start: start.cast(), count: span.count as usize, bits })
    }

    fn run_frame(&mut self, job: &RunFrame, meter: &mut impl Meter) -> Answer {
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

    fn run_strip(&mut self, job: &RunStrip, meter: &mut impl Meter) -> Answer {
        let samples = self.samples(job.samples, job.bits)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_strip(engine, &samples, job.width_px, &job.place, job.purpose)
        })
    }

    fn run_vectors(&mut self, job: RunVectors, meter: &mut impl Meter) -> Answer {
        let (values, count) = self.list(job.values)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_vectors(engine, values, count, job.sol, job.purpose)
        })
    }

    fn run_crops(&mut self, job: RunCrops, meter: &mut impl Meter) -> Answer {
        let (samples, (sizes, count)) =
            (self.samples(job.samples, job.bits)?, self.list(job.sizes)?);
        // SAFETY: the lists lie in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_crops(engine, &samples, sizes, count, job.sol, job.purpose)
        })
    }

    fn save_prior(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe { abi::dropstone_begin_save_prior(engine, start, count) })
    }

    fn load_prior(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe { abi::dropstone_begin_load_prior(engine, start, count) })
    }

    fn load_rock_model(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer, and the library refuses a null engine.
        call(meter, || unsafe { abi::dropstone_load_rock_model(self.engine, start, count) })
    }

    fn load_autoencoder(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let (start, count) = self.list(bytes)?;
        // SAFETY: the list lies in the buffer.
        self.run(meter, |engine| unsafe {
            abi::dropstone_begin_load_autoencoder(engine, start, count)
        })
    }

    fn load_params(&mut self, bytes: Span, meter: &mut impl Meter) -> Answer {
        let ((start, count), mut params) = (self.list(bytes)?, MaybeUninit::uninit());
        // SAFETY: the list lies in the buffer.
        call(meter, || unsafe { abi::dropstone_read_params(start, count, params.as_mut_ptr()) })?;
        // SAFETY: the library has just written the parameters.
        call(meter, || unsafe { abi::dropstone_set_params(self.engine, params.as_ptr()) })
    }

    fn pack_results(&mut self, bytes: Span, answer: &mut [u8], meter: &mut impl Meter) -> Answer {
        let ((start, count), mut used) = (self.list(bytes)?, 0);
        // SAFETY: the list lies in the buffer.
        call(meter, || unsafe {
            abi::dropstone_pack_results(self.engine, start, count, &mut used)
        })?;
        answer[..used].copy_from_slice(&self.buffer.as_bytes()[bytes.offset as usize..][..used]);
        Ok(used)
    }

    fn plan_upset(&mut self, upset: Upset) -> Answer {
        if upset.bit as usize / 64 >= self.arena_words() {
            return Err(REFUSED);
        }
        self.upset = Some(upset);
        self.strike(0);
        Ok(0)
    }

    fn strike(&mut self, steps_done: u32) {
        if let Some(Upset { bit, .. }) = self.upset.take_if(|it| it.after_steps == steps_done) {
            // SAFETY: `plan_upset` found the bit in the arena, and the engine is between calls.
            unsafe {
                *self.arena.as_mut_ptr().add(GUARD_WORDS).cast::<u8>().add(bit as usize / 8) ^=
                    1 << (bit % 8)
            }
        }
    }

    /// Begins a job and steps it to its end, as a cyclic task would over many cycles.
    fn run(&mut self, meter: &mut impl Meter, begin: impl FnOnce(*mut Handle) -> Status) -> Answer {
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

    fn read(&mut self, read: Read, answer: &mut [u8], meter: &mut impl Meter) -> Answer {
        let part: Part = zerocopy::try_transmute!(read.part).map_err(|_| REFUSED)?;
        let (mut results, mut ranking) = (ResultsView::default(), RankingView::default());
        // SAFETY: the library points each view at as many items as it says, inside the arena.
        let (bytes, unit_bytes) = unsafe {
            match part {
                Part::Buffer => 0,
                Part::Verdicts | Part::Explanations | Part::Values | Part::ErrorMaps => {
                    call(meter, || abi::dropstone_ranking(self.engine, read.which, &mut ranking))?
                }
                _ => call(meter, || abi::dropstone_results(self.engine, &mut results))?,
            };
            match part {
                Part::Summary => (bytes_of(results.summary, 1), 4),
                Part::Targets => (bytes_of(results.targets, results.target_count), 4),
                Part::LeftOut => (bytes_of(results.left_out, results.left_out_count), 4),
                Part::Points => (bytes_of(results.points, results.point_count), 2),
                Part::Tiles => (bytes_of(results.tiles, results.tile_count), 2),
                Part::ErrorMaps => (bytes_of(ranking.error_maps, ranking.error_map_bytes), 1),
                Part::Verdicts => (bytes_of(ranking.verdicts, ranking.verdict_count), 4),
                Part::Explanations => {
                    (bytes_of(ranking.explanations, ranking.explanation_count), 4)
                }
                Part::Values => (bytes_of(ranking.values, ranking.value_count), 4),
                Part::Buffer => {
                    (self.buffer.as_bytes().get(..read.which as usize).ok_or(REFUSED)?, 1)
                }
            }
        };
        let rest = bytes.get(read.offset as usize..).ok_or(REFUSED)?;
        let count = rest.len().min(READ_BYTES_MAX);
        copy_units(&mut answer[..count], &rest[..count], unit_bytes);
        Ok(count)
    }

    fn arena_words(&self) -> usize {
        self.arena.len().saturating_sub(2 * GUARD_WORDS)
    }

    fn measure(&self, answer: &mut [u8]) -> Answer {
        let written_words =
            self.arena.iter().rposition(|&word| word != PAINT).map_or(0, |at| at + 1);
        let guards =
            self.arena.iter().take(GUARD_WORDS).chain(self.arena.iter().rev().take(GUARD_WORDS));
        let used = MemoryUse {
            arena_bytes: 8 * self.arena_words() as u32,
            arena_high_water_bytes: 8 * written_words.saturating_sub(GUARD_WORDS) as u32,
            stray_words: guards.filter(|&&word| word != PAINT).count() as u32,
            buffer_bytes: 8 * self.buffer.len() as u32,
            last_job_steps: self.steps,
        };
        copy_words(answer, used.as_bytes());
        Ok(size_of::<MemoryUse>())
    }
}

fn painted(words: usize) -> Option<Vec<u64>> {
    let mut memory = Vec::new();
    memory.try_reserve_exact(words).ok()?;
    memory.resize(words, PAINT);
    Some(memory)
}

fn call(meter: &mut impl Meter, function: impl FnOnce() -> Status) -> Answer {
    meter.start();
    let status = function();
    meter.stop(OTHER_CALLS);
    succeeded(status)
}

fn succeeded(status: Status) -> Answer {
    if status.code == 0 { Ok(0) } else { Err(status) }
}

/// # Safety
/// `start` leads to `count` items without padding, which stay as they are while the bytes are used.
unsafe fn bytes_of<'a, T>(start: *const T, count: usize) -> &'a [u8] {
    // SAFETY: the caller's duty.
    unsafe { slice::from_raw_parts(start.cast(), count * size_of::<T>()) }
}
