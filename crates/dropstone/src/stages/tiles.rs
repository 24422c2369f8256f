//! Cuts a strip into tiles.

use dropstone_base::limits::CROP_SIDE_PX;
use dropstone_base::{Frame, Pixels, Point, Progress, Sample};

use super::Context;

/// The side of a tile, and the height of a strip.
pub const TILE_SIDE_PX: u32 = 64;
const _: () = assert!(TILE_SIDE_PX as usize == CROP_SIDE_PX);

/// Every fourth pixel of every fourth row says whether a tile is blank.
const PROBE_STRIDE: usize = 4;
const PROBES_ACROSS: usize = CROP_SIDE_PX / PROBE_STRIDE;
const PROBES: usize = PROBES_ACROSS * PROBES_ACROSS;
const BLACK_GREY_MAX: u32 = 2;
const SATURATED_GREY_MIN: u32 = 254;

const TILES_PER_UNIT: usize = 4;

/// Where the tiles along a side of a frame start. The last overlaps the one before if it must, to
/// cover the edge. A side shorter than a tile has none.
pub fn tile_starts(side_px: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
    let count = if side_px < TILE_SIDE_PX { 0 } else { side_px.div_ceil(TILE_SIDE_PX) };
    (0..count).map(move |index| (index * TILE_SIDE_PX).min(side_px - TILE_SIDE_PX))
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cut {
    tiles_done: usize,
}

impl Cut {
    #[inline(never)]
    pub fn advance(&mut self, strip: &Frame, top_px: u32, context: &mut Context) -> Progress {
        let (starts, summary) = (tile_starts(strip.width_px()), &mut context.state.summary);
        for x in starts.clone().skip(self.tiles_done).take(TILES_PER_UNIT) {
            let is_blank = match strip.pixels() {
                Pixels::Bits8(samples) => is_blank(samples, strip, x),
                Pixels::Bits12(samples) => is_blank(samples, strip, x),
            };
            match context.memory.tiles.get_mut(summary.row_count as usize) {
                Some(corner) if !is_blank => {
                    *corner = Point { x: x as u16, y: top_px as u16 };
                    summary.row_count += 1;
                }
                _ => summary.dropped_count += 1,
            }
        }
        self.tiles_done += TILES_PER_UNIT;
        Progress::done_if(self.tiles_done >= starts.len())
    }
}

/// Whether over an eighth of a tile is black in every band, or over half saturated in every band.
/// A border without data would look novel, but a glint or a pale vein must still count.
fn is_blank<S: Sample>(samples: &[S], strip: &Frame, left_px: u32) -> bool {
    let (mut black, mut saturated) = (0, 0);
    for probe in 0..PROBES {
        let [x, y] = [probe % PROBES_ACROSS, probe / PROBES_ACROSS].map(|at| at * PROBE_STRIDE + 1);
        let at = y * strip.width_px() as usize + left_px as usize + x;
        let greys = (0..strip.bands() as usize)
            .map(|band| samples.get(at + band * strip.band_px()).map_or(0, |sample| sample.grey()));
        black += usize::from(greys.clone().all(|grey| grey <= BLACK_GREY_MAX));
        saturated += usize::from(greys.clone().all(|grey| grey >= SATURATED_GREY_MIN));
    }
    black > PROBES / 8 || saturated > PROBES / 2
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_cover_a_side_to_its_edge() {
        let starts = |side_px| Vec::from_iter(tile_starts(side_px));
        assert_eq!(starts(63), [0; 0]);
        assert_eq!(starts(128), [0, 64]);
        assert_eq!(starts(130), [0, 64, 66]);
    }
}
