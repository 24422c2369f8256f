//! The structs that exist only at the C boundary.

use core::ffi::c_void;

use dropstone::{Cause, Error, Point, Summary, Target, Verdict};

/// An engine, at the start of its arena.
pub struct Handle {
    _opaque: (),
}

/// The outcome of a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
#[must_use]
pub struct Status {
    /// Zero for success, else a `Cause`.
    pub code: u32,
    /// The ranker, target or volume concerned.
    pub subject: u32,
    /// The value that was refused.
    pub given: u32,
    /// The nearest value that is allowed.
    pub limit: u32,
}

impl From<Result<(), Error>> for Status {
    fn from(outcome: Result<(), Error>) -> Self {
        match outcome {
            Ok(()) => Self::default(),
            Err(Error { cause, subject, given, limit }) => {
                Self { code: cause as u32, subject, given, limit }
            }
        }
    }
}

impl Status {
    /// The same outcome for Rust callers.
    pub fn result(self) -> Result<(), Error> {
        let Self { code, subject, given, limit } = self;
        let cause = Cause::from_code(code).unwrap_or(Cause::Damaged);
        if code == 0 { Ok(()) } else { Err(Error { cause, subject, given, limit }) }
    }
}

/// Pixels: `limits.bands` bands one after another, each row by row with no gaps.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Samples {
    /// Bytes if `bits` is 8; native 16-bit words if it is 12.
    pub start: *const c_void,
    /// How many samples there are.
    pub count: usize,
    /// 8 or 12.
    pub bits: u32,
}

/// Targets that the caller has already found.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct GivenOutlines {
    /// How many vertices each target has.
    pub point_counts: *const u32,
    /// How many targets there are.
    pub target_count: usize,
    /// Every target's vertices, in order.
    pub points: *const Point,
    /// How many vertices there are in all.
    pub point_count: usize,
    /// Unless zero, some target is only a box around its rock, and so has no `shape`.
    pub boxes: u32,
}

/// What one step did.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct StepReport {
    /// The `Stage` that it worked on.
    pub stage: u32,
    /// 1 if the job is finished.
    pub done: u32,
}

/// The results of the last job. They lie in the arena, and last until the next job begins.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ResultsView {
    /// Counts and picks.
    pub summary: *const Summary,
    /// The ranked targets of a frame.
    pub targets: *const Target,
    /// How many there are.
    pub target_count: usize,
    /// What lies on the rover or in the sky.
    pub left_out: *const Target,
    /// How many there are.
    pub left_out_count: usize,
    /// The vertices of both.
    pub points: *const Point,
    /// How many there are.
    pub point_count: usize,
    /// The top left corner in the frame of each tile that a strip kept.
    pub tiles: *const Point,
    /// How many there are.
    pub tile_count: usize,
}

/// What one ranker made of the last job's rows. It lasts as long as the results do.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct RankingView {
    /// One for each row, in order.
    pub verdicts: *const Verdict,
    /// How many there are.
    pub verdict_count: usize,
    /// Row by row in Q16.16: how far each value lies above or below what the ranker expected.
    pub explanations: *const i32,
    /// How many numbers that is in all.
    pub explanation_count: usize,
    /// The rows' values, if the ranker reads vectors.
    pub values: *const i32,
    /// How many numbers that is in all.
    pub value_count: usize,
    /// From an autoencoder: for each row and band, 64 x 64 errors.
    pub error_maps: *const u8,
    /// How many bytes that is in all.
    pub error_map_bytes: usize,
}
