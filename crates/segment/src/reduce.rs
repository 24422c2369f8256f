//! Pixels to cells: the only pass over the whole frame.

use dropstone_base::{Frame, Pixels, Plain, Sample};
use zerocopy::IntoBytes;

use crate::brightness::Tones;
use crate::grid::{Grid, span, span_mut};

/// Larger cells are added up from blocks of this side.
const BLOCK_SHIFT: u32 = 2;
const BLOCK_PX: usize = 1 << BLOCK_SHIFT;

/// Fills row `y` of `brightness`. `sums` has room for a row.
pub fn reduce_row(
    frame: &Frame,
    grid: &Grid,
    tones: &Tones,
    y: usize,
    sums: &mut [u32],
    brightness: &mut [u8],
) {
    let cells = grid.shape.row_mut(brightness, y);
    match frame.pixels() {
        Pixels::Bits8(samples) => reduce(samples, grid, tones, y, sums, cells),
        Pixels::Bits12(samples) => reduce(samples, grid, tones, y, sums, cells),
    }
    grid.shape.extend_row(brightness, y);
}

#[inline(never)]
fn reduce<S: Sample + Plain>(
    samples: &[S],
    grid: &Grid,
    tones: &Tones,
    y: usize,
    sums: &mut [u32],
    cells: &mut [u8],
) {
    let (width, top) = (grid.width_px as usize, y << grid.shift);
    let tone = |sum: u32, shift: u32| tones[(sum << (12 - S::BITS) >> (2 * shift)) as usize & 4095];
    match grid.shift {
        0 => fill(cells, block_sums::<S, 1>(samples, width, top), |sum| tone(sum, 0)),
        1 => fill(cells, block_sums::<S, 2>(samples, width, top), |sum| tone(sum, 1)),
        2 => fill(cells, block_sums::<S, 4>(samples, width, top), |sum| tone(sum, 2)),
        shift => {
            let (sums, blocks_shift) = (span_mut(sums, 0, cells.len()), shift - BLOCK_SHIFT);
            sums.fill(0);
            for top in (0..1 << blocks_shift).map(|band| top + band * BLOCK_PX) {
                for (x, sum) in block_sums::<S, BLOCK_PX>(samples, width, top).enumerate() {
                    sums.get_mut(x >> blocks_shift).into_iter().for_each(|total| *total += sum);
                }
            }
            fill(cells, sums.iter().copied(), |sum| tone(sum, shift));
        }
    }
}

#[inline(always)]
fn fill(cells: &mut [u8], sums: impl Iterator<Item = u32>, tone: impl Fn(u32) -> u8) {
    cells.iter_mut().zip(sums).for_each(|(cell, sum)| *cell = tone(sum));
}

/// The sum of each square block that starts in row `top`.
#[inline(always)]
fn block_sums<S: Sample + Plain, const SIDE: usize>(
    samples: &[S],
    width: usize,
    top: usize,
) -> impl Iterator<Item = u32> {
    // A camera's first row often holds a header or a readout artefact.
    let row = |row: usize| span(samples, (top + row % SIDE).max(1) * width, width).as_chunks().0;
    let blocks = row(0).iter().zip(row(1)).zip(row(2).iter().zip(row(3)));
    blocks
        .map(|((a, b), (c, d))| add_block::<S, SIDE>(core::array::from_fn(|row| [a, b, c, d][row])))
}

/// Adds counts two to a word, unless a row is less than a word or a count must be saturated.
#[inline(always)]
fn add_block<S: Sample + Plain, const SIDE: usize>(rows: [&[S; SIDE]; SIDE]) -> u32 {
    let (mut halves, mut bits) = (0u32, 0);
    for row in rows {
        for word in row.as_bytes().as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)) {
            let bytes = (word & 0x00ff_00ff) + (word >> 8 & 0x00ff_00ff);
            halves = halves.wrapping_add(if S::BITS == 8 { bytes } else { word });
            bits |= word;
        }
    }
    if size_of::<[S; SIDE]>() >= size_of::<u32>() && (S::BITS == 8 || bits & 0xf000_f000 == 0) {
        (halves >> 16) + (halves & 0xffff)
    } else {
        rows.iter().map(|row| row.iter().map(|sample| sample.count()).sum::<u32>()).sum()
    }
}
