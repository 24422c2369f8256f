//! Ridges and valleys of light, in four directions.
//!
//! A cell is a ridge by as much as it is brighter than both its neighbours along a direction, and a
//! valley likewise. The edge of a face or a shadow is neither, so the Sun's height matters little.

use dropstone_math::sqrt_u32;

use super::lattice::Cells;
use super::mask::Mask;
use super::{BITS, quotient};

/// Means over the target's cells, in octaves with [`BITS`] fraction bits.
pub struct Lines {
    /// How far a cell's tone is from the mean of its two neighbours', doubled.
    pub bend: i32,
    pub ridges: i32,
    pub valleys: i32,
    /// The lesser of ridges and valleys: a lone crack or seam has only one of them.
    pub waves: i32,
    /// How much the waves depend on direction.
    pub parallel_waves: i32,
    /// Ridges, as far as they are brighter than the target's lit faces.
    pub bright_ridges: i32,
}

impl Lines {
    #[inline(never)]
    pub fn measure(mask: &Mask, cells: &Cells, lit_q8: i32) -> Self {
        let (mut ridges, mut valleys) = ([0; 4], [0; 4]);
        let (mut count, mut bend, mut bright_ridges) = (0, 0, 0);
        mask.visit(cells, |[above, [left, here, right], below]| {
            let mut highest = 0;
            let mut across = |direction: usize, one: i32, other: i32| {
                let (rise, fall) = (here - one, here - other);
                bend += (rise + fall).abs();
                if rise | fall >= 0 {
                    ridges[direction] += rise.min(fall);
                    highest = highest.max(rise.min(fall));
                } else if rise & fall < 0 {
                    valleys[direction] -= rise.max(fall);
                }
            };
            across(0, left, right);
            across(1, above[0], below[2]);
            across(2, above[1], below[1]);
            across(3, above[2], below[0]);
            if here > lit_q8 {
                bright_ridges += highest.min(here - lit_q8);
            }
            count += 1;
        });
        let mean = |sum_q8: i32| quotient(sum_q8 << (BITS - 8), count);
        let overall = |sums: [i32; 4]| mean(sums.iter().sum::<i32>() / 4);
        let waves: [i32; 4] = core::array::from_fn(|way| ridges[way].min(valleys[way]));
        let square = |one: i32, other: i32| mean(one - other).unsigned_abs().saturating_pow(2);
        let parallel = square(waves[0], waves[2]).saturating_add(square(waves[1], waves[3]));
        Self {
            bend: mean(bend / 4),
            ridges: overall(ridges),
            valleys: overall(valleys),
            waves: overall(waves),
            parallel_waves: sqrt_u32(parallel) as i32,
            bright_ridges: mean(bright_ridges),
        }
    }
}
