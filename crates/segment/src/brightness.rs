//! Pixels to cells of log brightness, relative to the frame's own level: exposure drops out.

use dropstone_base::{Frame, Pixels, Plain, Sample};
use dropstone_math::log2_q8;
use zerocopy::IntoBytes;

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

/// Fills row `y` of `brightness`. `sums` has room for a row.
pub fn reduce_row(
    frame: &Frame,
    grid: &Grid,
    tones: &Tones,
    y: usize,
    sums: &mut [u32],
    brightness: &mut [u8],
) {
    let sums = sums.get_mut(..grid.shape.width).unwrap_or_default();
    sums.fill(0);
    let bits = match frame.pixels() {
        Pixels::Bits8(samples) => add_rows(samples, grid, y, sums),
        Pixels::Bits12(samples) => add_rows(samples, grid, y, sums),
    };
    for (cell, sum) in grid.shape.row_mut(brightness, y).iter_mut().zip(&*sums) {
        *cell = tones[(sum << (12 - bits) >> (2 * grid.shift).max(1)) as usize & 4095];
    }
    grid.shape.extend_row(brightness, y);
}

/// Adds up the pixels of each cell in row `y`, two rows at a time: a lone row counts twice.
/// Returns the bits in a sample.
fn add_rows<S: Sample + Plain>(samples: &[S], grid: &Grid, y: usize, sums: &mut [u32]) -> u32 {
    let (width, rows) = (grid.width_px as usize, 1 << grid.shift);
    for pair in 0..usize::div_ceil(rows, 2) {
        // A camera's first row often holds a header or a readout artefact.
        let row = |row: usize| span(samples, (y * rows + row.min(rows - 1)).max(1) * width, width);
        let pair = [row(2 * pair), row(2 * pair + 1)];
        match grid.shift {
            0 => add_pair::<S, 1>(pair, sums),
            1 => add_pair::<S, 2>(pair, sums),
            2 => add_pair::<S, 4>(pair, sums),
            3 => add_pair::<S, 8>(pair, sums),
            _ => add_pair::<S, 16>(pair, sums),
        }
    }
    S::BITS
}

#[inline(never)]
fn add_pair<S: Sample + Plain, const CELL_PX: usize>(rows: [&[S]; 2], sums: &mut [u32]) {
    let [upper, lower] = rows.map(|row| row.as_chunks::<CELL_PX>().0);
    for (sum, (upper, lower)) in sums.iter_mut().zip(upper.iter().zip(lower)) {
        // 12-bit counts are added two to a word, unless one of them must be saturated.
        let words = upper.as_bytes().as_chunks().0.iter().zip(lower.as_bytes().as_chunks().0);
        let (halves, bits) = words.fold((0u32, 0), |(halves, bits), (&upper, &lower)| {
            let (upper, lower) = (u32::from_ne_bytes(upper), u32::from_ne_bytes(lower));
            (halves.wrapping_add(upper).wrapping_add(lower), bits | upper | lower)
        });
        *sum += if S::BITS == 12 && CELL_PX > 1 && bits & 0xf000_f000 == 0 {
            (halves >> 16) + (halves & 0xffff)
        } else {
            upper.iter().zip(lower).map(|(upper, lower)| upper.count() + lower.count()).sum()
        };
    }
}
