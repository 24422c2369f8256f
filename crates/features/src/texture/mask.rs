//! Which cells of the lattice belong to the target.

use core::ops::Range;

use dropstone_base::Point;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::lattice::{Cells, Lattice, REACH, SIDE};

/// A bit for each cell, the leftmost lowest.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Mask([u64; SIDE]);

impl Mask {
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Flips the cells to the right of `count` edges, so that a whole outline leaves those whose
    /// centres it encloses.
    pub fn draw(&mut self, lattice: &Lattice, outline: &[Point], first: usize, count: usize) {
        let place = |point: &Point| lattice.place_q8(point.x.into(), point.y.into());
        let (before, rest) = outline.split_at_checked(first).unwrap_or_default();
        let Some(mut from) = before.last().or(rest.last()).map(place) else { return };
        let next_centre = |at_q8: u32| (at_q8 + 127) >> 8;
        for to in rest.iter().take(count).map(place) {
            let ([upper_x, upper_y], [lower_x, lower_y]) =
                if from[1] <= to[1] { (from, to) } else { (to, from) };
            for row in next_centre(upper_y)..next_centre(lower_y) {
                let y = 256 * row + 128;
                let weighted_x = upper_x * (lower_y - y) + lower_x * (y - upper_y);
                let x = weighted_x / (lower_y - upper_y).max(1);
                self.0[row as usize % SIDE] ^= from_column(next_centre(x));
            }
            from = to;
        }
    }

    /// Drops the outermost cells, which show the target's edge rather than its surface.
    pub fn trim_rim(&mut self) {
        let mut above = 0;
        for y in 0..SIDE - 1 {
            let here = self.0[y];
            self.0[y] = here & here << 1 & here >> 1 & above & self.0[y + 1];
            above = here;
        }
    }

    /// The columns of row `y` that [`Self::visit`] reads.
    pub fn columns_in_reach(&self, y: usize) -> Range<usize> {
        let rows = [y.wrapping_sub(REACH), y, y + REACH].map(|y| self.0.get(y).unwrap_or(&0));
        let bits = rows[0] | rows[1] | rows[2];
        span(bits << REACH | bits >> REACH)
    }

    /// Gives `visit` each of the target's cells, amid its eight neighbours.
    #[inline(always)]
    pub fn visit(&self, cells: &Cells, mut visit: impl FnMut([[i32; 3]; 3])) {
        for y in REACH..SIDE - REACH {
            let (mut bits, rows) = (self.0[y], [y - REACH, y, y + REACH].map(|y| &cells[y]));
            while bits != 0 {
                // Adding its lowest bit clears a run.
                let later = bits & bits.wrapping_add(bits & bits.wrapping_neg());
                let run = span(bits ^ later);
                // Counting from the left neighbour lets the compiler see that no column is out of range.
                for left in
                    run.start.wrapping_sub(REACH)..run.end.wrapping_sub(REACH).min(SIDE - 2 * REACH)
                {
                    visit(rows.map(|row| [0, REACH, 2 * REACH].map(|x| row[left + x].into())));
                }
                bits = later;
            }
        }
    }
}

fn from_column(column: u32) -> u64 {
    u64::MAX.wrapping_shl(column)
}

/// From the lowest bit that is set to the highest.
fn span(bits: u64) -> Range<usize> {
    bits.trailing_zeros() as usize..SIDE - bits.leading_zeros() as usize
}
