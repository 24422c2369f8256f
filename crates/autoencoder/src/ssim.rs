//! Structural similarity, over 8x8 windows that lie 4 pixels apart.
//!
//! With `d = x - y`, a window's SSIM is
//! `(1 - mean(d)^2 / (mean(x)^2 + mean(y)^2 + c1)) (1 - var(d) / (var(x) + var(y) + c2))`.

use dropstone_base::limits::CROP_SIDE_PX;
use dropstone_math::{div_u64_sat, round_shift};
use dropstone_ranker::Score;

use crate::compare::Samples;
use crate::format::SAMPLE_MAX;

/// A window is 2x2 blocks.
const BLOCK_PX: usize = 4;
const BLOCKS: usize = CROP_SIDE_PX / BLOCK_PX;
const WINDOW_AREA_PX: u64 = (4 * BLOCK_PX * BLOCK_PX) as u64;

/// The windows in one band.
pub(crate) const WINDOWS: u32 = ((BLOCKS - 1) * (BLOCKS - 1)) as u32;

type BlockRow = [[[u16; BLOCK_PX]; BLOCKS]; BLOCK_PX];

/// Sums over some pixels.
#[derive(Clone, Copy, Default)]
struct Sums {
    x: i32,
    y: i32,
    /// Of `x^2 + y^2`.
    squares: u64,
    /// Of `d^2`.
    errors: u64,
}

impl Sums {
    fn of_pixel(x: u16, y: u16) -> Self {
        let error = u32::from(x.abs_diff(y));
        let [x, y] = [x, y].map(|stored| i32::from(stored) - SAMPLE_MAX as i32);
        let squares = (x * x) as u32 + (y * y) as u32;
        Self { x, y, squares: squares.into(), errors: (error * error).into() }
    }

    fn and(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
            squares: self.squares + other.squares,
            errors: self.errors + other.errors,
        }
    }

    /// Every term is taken times the square of the window's area.
    fn similarity(&self, constants: [u16; 2]) -> i64 {
        let square = |sum: i32| (i64::from(sum) * i64::from(sum)) as u64;
        let [c1, c2] = constants.map(|c| u64::from(c) * WINDOW_AREA_PX * WINDOW_AREA_PX);
        let (means, offset) = (square(self.x) + square(self.y), square(self.x - self.y));
        let luminance = one_less(offset, means + c1);
        let variances = self.squares * WINDOW_AREA_PX - means;
        let structure = one_less(self.errors * WINDOW_AREA_PX - offset, variances + c2);
        round_shift(i64::from(luminance) * i64::from(structure), Score::FRAC_NBITS)
    }
}

/// `1 - part / whole` with a score's fraction bits. `part` is at most twice `whole`.
#[inline(never)]
fn one_less(part: u64, whole: u64) -> i32 {
    let excess_bits = 32 - ((whole >> 32) as u32).leading_zeros();
    let whole = ((whole >> excess_bits) as u32).max(1);
    (1 << Score::FRAC_NBITS) - div_u64_sat(part >> excess_bits << Score::FRAC_NBITS, whole) as i32
}

/// The sum of the windows' SSIM, with a score's fraction bits.
#[inline(never)]
pub(crate) fn total(samples: &Samples, reconstructed: &Samples, constants: [u16; 2]) -> i64 {
    let [xs, ys]: [&[BlockRow; BLOCKS]; 2] =
        [zerocopy::transmute_ref!(samples), zerocopy::transmute_ref!(reconstructed)];
    // For each block of the row before, the sums over it and the block on its left.
    let mut upper_pairs = [Sums::default(); BLOCKS];
    let mut total = 0;
    for (row, (xs, ys)) in xs.iter().zip(ys).enumerate() {
        let mut left = Sums::default();
        for (column, upper) in upper_pairs.iter_mut().enumerate() {
            let mut block = Sums::default();
            for (xs, ys) in xs.iter().zip(ys) {
                for (&x, &y) in xs[column % BLOCKS].iter().zip(&ys[column % BLOCKS]) {
                    block = block.and(Sums::of_pixel(x, y));
                }
            }
            let pair = left.and(block);
            if row > 0 && column > 0 {
                total += upper.and(pair).similarity(constants);
            }
            (*upper, left) = (pair, block);
        }
    }
    total
}
