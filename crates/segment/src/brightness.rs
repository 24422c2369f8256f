//! Counts to log brightness, relative to the frame's own level: exposure drops out.

use dropstone_base::{Frame, Pixels, Sample};
use dropstone_math::log2_q8;

use crate::grid::{Grid, span};

/// The brightness of a cell at the frame's level.
pub const LEVEL: i32 = 144;

/// The rise in brightness when the light doubles.
pub const OCTAVE: i32 = 48;

/// The brightness of each mean 12-bit count. Only missing data, a count of zero, gives 0.
pub type Tones = [u8; 4096];

/// More contrast than this between nearby cells, in 256ths of an octave, is scaled down to it.
const CONTRAST_MAX_Q8: i32 = 56;

/// Shadow is this far below the frame's level, in 256ths of an octave: a third of the light.
const SHADOW_Q8: i32 = 400;

/// Fills `tones` for this frame, and returns the darkest that is neither shadow nor missing.
#[inline(never)]
pub fn choose_tones(frame: &Frame, grid: &Grid, tones: &mut Tones) -> u8 {
    let (level_q8, contrast_q8) = match frame.pixels() {
        Pixels::Bits8(samples) => survey(grid, samples),
        Pixels::Bits12(samples) => survey(grid, samples),
    };
    // Stretching a frame for display scales its logarithm up, which this undoes.
    let gain_q8 = OCTAVE * 256 * CONTRAST_MAX_Q8 / (contrast_q8 as i32).max(CONTRAST_MAX_Q8);
    let tone_at = |above_q8: i32| (LEVEL + ((above_q8 * gain_q8) >> 16)).clamp(1, 255) as u8;
    for (count, tone) in (0..).zip(tones.iter_mut()) {
        *tone = tone_at(log2_q8(count) - level_q8);
    }
    tones[0] = 0;
    tone_at(-SHADOW_Q8)
}

/// The median log count and the mean contrast over a lattice of cells, missing data left out.
fn survey<S: Sample>(grid: &Grid, samples: &[S]) -> (i32, u32) {
    const SIDE: usize = 32;
    const BIN_SHIFT: u32 = 4;
    let (width, height) = (grid.shape.width, grid.shape.height);
    // A corner of a large cell is enough.
    let shift = grid.shift.min(1);
    let log_at = |x: usize, y: usize| {
        let corner = (y.min(height - 1) * grid.width_px as usize + x.min(width - 1)) << grid.shift;
        let rows = (0..1 << shift)
            .map(|row| span(samples, corner + row * grid.width_px as usize, 1 << shift));
        let sum: u32 = rows.flatten().map(|sample| sample.count()).sum();
        (sum != 0).then(|| log2_q8(sum << (12 - S::BITS) >> (2 * shift)))
    };
    let mut histogram = [0u16; 256];
    let (mut total, mut contrast) = (0, 0);
    for y in (0..SIDE).map(|row| (2 * row + 1) * height / (2 * SIDE)) {
        for x in (0..SIDE).map(|column| (2 * column + 1) * width / (2 * SIDE)) {
            if let (Some(here), Some(near)) = (log_at(x, y), log_at(x + 3, y + 3)) {
                histogram[(here >> BIN_SHIFT) as usize & 255] += 1;
                contrast += here.abs_diff(near).min(256);
                total += 1;
            }
        }
    }
    let mut below = total / 2;
    for (bin, count) in (0..).zip(histogram.iter().map(|&count| u32::from(count))) {
        if below < count {
            return (
                ((bin << BIN_SHIFT) + (below << BIN_SHIFT) / count) as i32,
                contrast / total.max(1),
            );
        }
        below -= count;
    }
    (0, 0)
}
