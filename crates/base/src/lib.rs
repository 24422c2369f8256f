//! What every stage of dropstone shares: frames, outlines, batches, limits and the arena.
#![cfg_attr(not(test), no_std)]
#![deny(unsafe_code)]

mod arena;
mod batch;
mod frame;
pub mod limits;
mod multiply_add;
mod outline;
mod sort;
mod zones;

pub use arena::{ARENA_ALIGN, Carver, Plain};
pub use batch::{Batch, Crop, Layout, Row};
pub use frame::{Frame, FrameError, Pixels, Sample};
pub use multiply_add::{multiply_add, multiply_add_high, multiply_add_wide};
pub use outline::{Point, Region, Window, enclosed_px};
pub use sort::{sort_by_key, sort_part_by_key};
pub use zones::{Zone, ZoneMap};

/// Stands for the sol of a row that has none.
pub const UNKNOWN_SOL: u32 = 0xFFFF_FFFF;

/// Whether a stage has more units of work to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Progress {
    /// Call again.
    Pending,
    /// The stage's output is complete.
    Done,
}

impl Progress {
    /// `Done` if `finished`, else `Pending`.
    pub fn done_if(finished: bool) -> Self {
        if finished { Self::Done } else { Self::Pending }
    }

    /// Whether the stage's output is complete.
    pub fn is_done(self) -> bool {
        self == Self::Done
    }
}

/// Copies as much of `source` as fits. `copy_from_slice` alone would keep a panic path.
#[inline]
pub fn copy<T: Copy>(target: &mut [T], source: &[T]) {
    let count = target.len().min(source.len());
    target[..count].copy_from_slice(&source[..count]);
}
