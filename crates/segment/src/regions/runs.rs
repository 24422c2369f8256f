//! The runs of cells that patches cover in a row, so that no pass looks at the ground between them.
//!
//! The mark of a run's first cell is its label. Unless that is flagged as the [`LAST`] cell too, the
//! next mark is its length.

use zerocopy::{Immutable, IntoBytes};

use super::Maps;
use crate::grid::Shape;

/// In a mark, flags the last cell of a run.
pub const LAST: u16 = 0x8000;

/// The bits of [`Maps::rock`] of which a rock cell has some, and no other cell any.
pub const ROCK_BITS: i8 = i8::MAX;

/// Cells of one row that a patch covers or encloses.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Where its first cell lies in a map.
    pub start: usize,
    pub length: usize,
    pub label: u16,
}

/// The runs of one row, from the left. It borrows nothing, so that each run can be changed in turn.
#[derive(Clone, Copy, Debug)]
pub struct Runs {
    next: usize,
    end: usize,
}

impl Runs {
    pub fn of_row(shape: Shape, y: usize) -> Self {
        Self { next: shape.index(0, y), end: shape.index(shape.width, y) }
    }

    #[inline(always)]
    pub fn next(&mut self, maps: &Maps) -> Option<Run> {
        let start = self.next + find(maps.rock.get(self.next..self.end)?, ROCK_BITS)?;
        let &[first, second] = maps.marks.get(start..)?.first_chunk()?;
        let length = if first & LAST != 0 { 1 } else { usize::from(second).max(1) };
        self.next = start + length;
        Some(Run { start, length, label: first & !LAST })
    }
}

/// The first of `cells` that has any of `bits`. Looks at two words at a time.
#[inline(always)]
pub fn find<T: IntoBytes + Immutable>(cells: &[T], bits: T) -> Option<usize> {
    let pattern: [u8; 4] = core::array::from_fn(|at| bits.as_bytes()[at % size_of::<T>()]);
    let hits = |word: &[u8; 4]| u32::from_ne_bytes(*word) & u32::from_ne_bytes(pattern);
    let mut rest = cells.as_bytes();
    while let ([left, right, ..], _) = rest.as_chunks() {
        if hits(left) | hits(right) != 0 {
            let both = u64::from(hits(left).to_be()) << 32 | u64::from(hits(right).to_be());
            let before = size_of_val(cells) - rest.len() + both.leading_zeros() as usize / 8;
            return Some(before / size_of::<T>());
        }
        rest = rest.get(8..)?;
    }
    let hit =
        rest.iter().enumerate().position(|(at, byte)| byte & pattern[at % size_of::<T>()] != 0)?;
    Some((size_of_val(cells) - rest.len() + hit) / size_of::<T>())
}
