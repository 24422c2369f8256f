//! Square cells over a target, about as many whatever its size.

use dropstone_base::{Frame, Sample, Window};
use dropstone_math::{log2_q8, sqrt_u32};

use super::mask::Mask;
use super::tones::{TONE_MAX, Tones};
use crate::window;

/// The cells over a target's bounds, unless it has fewer pixels.
const CELLS: u32 = 1024;

/// How far a cell is from the neighbours that it is compared with.
pub const REACH: usize = 2;

/// The most cells along a side, with a border of [`REACH`] at each end.
pub const SIDE: usize = 64;
const INNER_SIDE: u32 = (SIDE - 2 * REACH) as u32;

/// The pixels read along each side of a ring around the target.
const RING_SIDE: i32 = 16;

/// This part of the surroundings' light is added to every cell, or noise in black shadows would
/// be the strongest texture of all.
const VEIL_ONE_IN: u32 = 16;

/// Each cell's light against the surroundings, in 256ths of an octave.
pub type Cells = [[i16; SIDE]; SIDE];

#[derive(Clone, Copy, Debug, Default)]
pub struct Lattice {
    bounds: Window,
    /// A cell's side in 256ths of a pixel.
    step_q8: u32,
}

impl Lattice {
    /// `bounds` lie inside a frame.
    pub fn over(bounds: Window) -> Self {
        let Window { width_px, height_px, .. } = bounds;
        let by_area = sqrt_u32(width_px * height_px * ((1 << 16) / CELLS));
        let by_length = (width_px.max(height_px) << 8).div_ceil(INNER_SIDE);
        Self { bounds, step_q8: by_area.max(by_length).max(256) }
    }

    /// The columns and rows, without the border.
    pub fn size(&self) -> [usize; 2] {
        [self.bounds.width_px, self.bounds.height_px]
            .map(|side_px| ((side_px << 8) / self.step_q8.max(1)).min(INNER_SIDE) as usize)
    }

    /// Where a pixel's centre lies, in 256ths of a cell from the border's outer corner.
    pub fn place_q8(&self, x: u16, y: u16) -> [u32; 2] {
        [(x, self.bounds.x), (y, self.bounds.y)].map(|(at, start)| {
            let half_pixels = 2 * u32::from(at).saturating_sub(start) + 1;
            ((half_pixels << 15) / self.step_q8.max(1)).min(INNER_SIDE << 8) + 256 * REACH as u32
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
        let level = (256 + (level_q8 as u32 & 255)) << (level_q8 >> 8 & 15) >> 2;
        let (veil, zero_q8) = (level / VEIL_ONE_IN, level_q8 + 6 * 256);
        let columns: [[u16; 2]; SIDE] =
            core::array::from_fn(|x| self.taps(self.bounds.x, x, width_px));
        for (y, row) in cells.iter_mut().enumerate().take(self.size()[1] + 2 * REACH) {
            let lines = self
                .taps(self.bounds.y, y, height_px)
                .map(|line| window::run(samples, width_px, (0, line.into()), width_px));
            let count = |line: &[S], x: u16| line.get(usize::from(x)).map_or(0, |at| at.count());
            let needed = mask.columns_in_reach(y);
            let (Some(row), Some(taps)) = (row.get_mut(needed.clone()), columns.get(needed)) else {
                continue;
            };
            for (cell, &[left, right]) in row.iter_mut().zip(taps) {
                let [upper, lower] = lines.map(|line| count(line, left) + count(line, right));
                *cell = (log2_q8(16 * (upper + lower) + veil) - zero_q8).min(TONE_MAX) as i16;
            }
        }
    }

    /// The two pixels that stand for a cell along one axis. They stay inside the frame.
    fn taps(&self, start_px: u32, cell: usize, frame_px: u32) -> [u16; 2] {
        [1, 3].map(|quarter| {
            let quarters = 4 * (cell as i32 - REACH as i32) + quarter;
            inside(start_px as i32 + ((quarters * self.step_q8 as i32) >> 10), frame_px) as u16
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

fn inside(at_px: i32, frame_px: u32) -> u32 {
    (at_px.max(0) as u32).min(frame_px - 1)
}
