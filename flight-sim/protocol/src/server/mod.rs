//! Carries out requests.

mod arena;
mod jobs;
mod read;

use alloc::vec::Vec;

use dropstone::wire::{copy_words, read_words};
use dropstone_capi::{Handle, Status};
use zerocopy::IntoBytes;

use self::arena::{Arena, painted};
use crate::message::*;
use crate::{Meter, OTHER_CALLS, abi};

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
    arena: Arena,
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
        self.arena = Arena::new(bytes).ok_or(full)?;
        self.buffer = painted((init.buffer_bytes as usize).div_ceil(8)).ok_or(full)?;
        self.credit = init.credit;
        let arena = self.arena.start().cast();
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

    fn plan_upset(&mut self, upset: Upset) -> Answer {
        if upset.bit as usize / 8 >= self.arena.bytes() {
            return Err(REFUSED);
        }
        self.upset = Some(upset);
        self.strike(0);
        Ok(0)
    }

    fn strike(&mut self, steps_done: u32) {
        if let Some(Upset { bit, .. }) = self.upset.take_if(|it| it.after_steps == steps_done) {
            // SAFETY: `plan_upset` found the bit in the arena, and the engine is between calls.
            unsafe { *self.arena.start().add(bit as usize / 8) ^= 1 << (bit % 8) }
        }
    }

    fn measure(&self, answer: &mut [u8]) -> Answer {
        let used = MemoryUse {
            arena_bytes: self.arena.bytes() as u32,
            arena_high_water_bytes: self.arena.high_water_bytes() as u32,
            stray_words: self.arena.stray_words() as u32,
            buffer_bytes: 8 * self.buffer.len() as u32,
            last_job_steps: self.steps,
        };
        copy_words(answer, used.as_bytes());
        Ok(size_of::<MemoryUse>())
    }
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
