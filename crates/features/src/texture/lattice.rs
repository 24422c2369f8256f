//! Square cells over a target, about as many whatever its size.
//!
//! Cells come in few sizes and are counted from the frame's corner, so an outline that is drawn a
//! little differently mostly keeps the same cells, and its values.

use dropstone_base::{Frame, Sample, Window};
use dropstone_math::{I8F24, exp2, log2_q8, sqrt_u32};

use super::mask::Mask;
use super::tones::{TONE_MAX, Tones};
use crate::window;

/// The most cells that a target's bounds are worth.
const CELLS: u32 = 1280;

/// The significant bits of a cell's side, which is rounded up: 1, 1.5, 2, 3, 4, 6... pixels.
const STEP_BITS: u32 = 2;

/// How far a cell is from the neighbours that it is compared with.
pub const REACH: usize = 2;

/// The most cells along a side, with a border of [`REACH`] at each end.
pub const SIDE: usize = 64;
const INNER_SIDE: u32 = (SIDE - 2 * REACH) as u32;

/// The pixels read along each side of a ring around the target.
const RING_SIDE: i32 = 16;

/// This part of the surroundings' light is added to every cell, or shadows and the noise in them
/// would be the strongest texture of all.
const VEIL_ONE_IN: u32 = 4;

/// Each cell's light against the surroundings, in 256ths of an octave.
pub type Cells = [[i16; SIDE]; SIDE];

#[derive(Clone, Copy, Debug, Default)]
pub struct Lattice {
    bounds: Window,
    /// A cell's side in 256ths of a pixel.
    step_q8: u32,
    /// The column and row of the first cell inside the border, counted from the frame's corner.
    first: [u32; 2],
}

impl Lattice {
    /// `bounds` lie inside a frame.
    pub fn over(bounds: Window) -> Self {
        let Window { width_px, height_px, .. } = bounds;
        let by_area = sqrt_u32(width_px * height_px * ((1 << 16) / CELLS));
        // The bounds may start and end within a cell.
        let by_length = (width_px.max(height_px) << 8).div_ceil(INNER_SIDE - 1);
        let least_q8 = by_area.max(by_length).max(256);
        let spare_bits = u32::MAX >> (least_q8.leading_zeros() + STEP_BITS);
        let step_q8 = (least_q8 + spare_bits) & !spare_bits;
        let first = [bounds.x, bounds.y].map(|start_px| (start_px << 8) / step_q8.max(1));
        Self { bounds, step_q8, first }
    }

    /// The pixels in so many cells.
    pub fn area_px(&self, cells: u32) -> u32 {
        cells.saturating_mul((self.step_q8 >> 7).saturating_pow(2)) / 4
    }

    /// Where a pixel's centre lies, in 256ths of a cell from the border's outer corner.
    pub fn place_q8(&self, x: u32, y: u32) -> [u32; 2] {
        [(x, self.first[0]), (y, self.first[1])].map(|(at, first)| {
            let from_origin = ((2 * at + 1) << 15) / self.step_q8.max(1);
            from_origin.saturating_sub(first << 8).min(INNER_SIDE << 8) + 256 * REACH as u32
        })
    }

    /// Fills the cells within reach of the mask, each from four of its pixels.
    #[inline(never)]
    pub fn read<S: Sample>(
        &self,
        frame: &Frame,
        samples: &[S],
        mask: &Mask,
        tones: &mut Tones,
        cells: &mut Cells,
    ) {
        let (width_px, height_px) = (frame.width_px(), frame.height_px());
        let level_q8 = self.surroundings_q8(frame, samples, tones);
        // Sums of four pixels, with four more bits for the veil's sake.
        let mantissa_q30 = exp2(I8F24::from_bits((level_q8 & 255) << 16)).to_bits() as u32;
        let level = mantissa_q30 >> (24 - (level_q8 >> 8 & 15));
        let veil = level / VEIL_ONE_IN;
        let zero_q8 = log2_q8(level + veil);
        let columns: [[u16; 2]; SIDE] =
            core::array::from_fn(|x| self.taps(self.first[0], x, width_px));
        for (y, row) in cells.iter_mut().enumerate() {
            let needed = mask.columns_in_reach(y);
            let (Some(row), Some(taps)) = (row.get_mut(needed.clone()), columns.get(needed)) else {
                continue;
            };
            let [upper, lower] = self
                .taps(self.first[1], y, height_px)
                .map(|line| window::run(samples, width_px, (0, line.into()), width_px));
            read_row([upper, lower], taps, veil, zero_q8, row);
        }
    }

    /// The two pixels that stand for a cell along one axis. They stay inside the frame.
    fn taps(&self, first: u32, cell: usize, frame_px: u32) -> [u16; 2] {
        [1, 3].map(|quarter| {
            let quarters = 4 * (first as i32 + cell as i32 - REACH as i32) + quarter;
            inside((quarters * self.step_q8 as i32) >> 10, frame_px) as u16
        })
    }

    /// The median log count of two rings around the target, missing data left out. Where a ring
    /// would leave the frame it follows the edge, so a tile is compared with its own rim.
    fn surroundings_q8<S: Sample>(&self, frame: &Frame, samples: &[S], tones: &mut Tones) -> i32 {
        let Window { x, y, width_px, height_px } = self.bounds;
        let size_px = sqrt_u32(width_px * height_px) as i32;
        tones.clear();
        for gap_px in [size_px / 4, size_px / 2] {
            let along = |start: u32, side_px: u32, frame_px: u32, halves: i32| {
                let offset = halves * (side_px as i32 + 2 * gap_px) / (2 * RING_SIDE);
                inside(start as i32 - gap_px + offset, frame_px)
            };
            let column = |halves| along(x, width_px, frame.width_px(), halves);
            let row = |halves| along(y, height_px, frame.height_px(), halves) * frame.width_px();
            let [[left, right], [top, bottom]] =
                [[0, 2 * RING_SIDE].map(column), [0, 2 * RING_SIDE].map(row)];
            for (x, y) in (0..RING_SIDE).map(|step| (column(2 * step + 1), row(2 * step + 1))) {
                for at in [top + x, bottom + x, y + left, y + right] {
                    let count = samples.get(at as usize).map_or(0, |sample| sample.count());
                    if count != 0 {
                        tones.add(log2_q8(count) - TONE_MAX);
                    }
                }
            }
        }
        tones.percentiles([50])[0] + TONE_MAX
    }
}

#[inline(never)]
fn read_row<S: Sample>(
    [upper, lower]: [&[S]; 2],
    taps: &[[u16; 2]],
    veil: u32,
    zero_q8: i32,
    cells: &mut [i16],
) -> Option<()> {
    let lower = lower.get(..upper.len())?;
    for (cell, taps) in cells.iter_mut().zip(taps) {
        let [left, right] = taps.map(usize::from);
        let counts = S::counts([*upper.get(left)?, *upper.get(right)?, lower[left], lower[right]]);
        *cell = (log2_q8(16 * counts.iter().sum::<u32>() + veil) - zero_q8).min(TONE_MAX) as i16;
    }
    Some(())
}

fn inside(at_px: i32, frame_px: u32) -> u32 {
    (at_px.max(0) as u32).min(frame_px - 1)
}
