//! `pixels`: a window resized to 64 x 64.
//!
//! Along each axis, an output pixel is the mean of the source under its footprint. When reducing,
//! the footprints tile the window, which is area averaging. When enlarging, each is one source
//! pixel long, which is linear interpolation between pixel centres.

use dropstone_base::limits::CROP_SIDE_PX;
use dropstone_base::{Crop, Frame, Pixels, Progress, Sample, Window};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Scratch, window};

/// Footprints end on multiples of 1/128 of a source pixel.
const PARTS: u32 = 2 * CROP_SIDE_PX as u32;

/// The source pixels that a unit reads. A row's own cost is that of a few hundred more.
const UNIT_PX: u32 = 30_000;
const ROW_PX: u32 = 200;

/// A row of 64 grey levels with 8 fraction bits, or weighted sums of such rows.
type Narrowed = [u32; CROP_SIDE_PX];

/// What is kept from one source row to the next.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Rows {
    /// Where each output column reads a source line, in parts of a pixel.
    places: [u32; CROP_SIDE_PX],
    /// The last two source rows, at the parity of their numbers.
    latest: [Narrowed; 2],
    /// What the rows before those add to the next output row.
    earlier: Narrowed,
}

/// The source pixels under one footprint, and the parts of the end ones that stick out of it.
#[derive(Clone, Copy)]
struct Taps {
    first: u32,
    last: u32,
    first_excess: u32,
    last_excess: u32,
}

impl Taps {
    fn weight(self, source: u32) -> u32 {
        let excess = |end: u32, excess: u32| if source == end { excess } else { 0 };
        if (self.first..=self.last).contains(&source) {
            PARTS - excess(self.first, self.first_excess) - excess(self.last, self.last_excess)
        } else {
            0
        }
    }
}

/// One axis of the window.
#[derive(Clone, Copy)]
struct Axis {
    side_px: u32,
    half_footprint: u32,
    /// 2^32 over the footprint, rounded up, so that a flat window stays exactly flat.
    reciprocal: u32,
}

impl Axis {
    fn new(side_px: u32) -> Self {
        let half_footprint = side_px.max(PARTS / 2);
        Self { side_px, half_footprint, reciprocal: u32::MAX / half_footprint / 2 + 1 }
    }

    /// Where a footprint ends, in parts of a pixel.
    fn end(self, output: u32) -> u32 {
        let centre = (2 * output + 1) * self.side_px;
        (centre.max(self.half_footprint) + self.half_footprint).min(PARTS * self.side_px)
    }

    fn taps(self, output: u32) -> Taps {
        let end = self.end(output);
        let start = end - 2 * self.half_footprint;
        Taps {
            first: start / PARTS,
            last: (end - 1) / PARTS,
            first_excess: start % PARTS,
            last_excess: end.wrapping_neg() % PARTS,
        }
    }

    #[inline(always)]
    fn mean(self, weighted_sum: u32) -> u32 {
        ((u64::from(weighted_sum) * u64::from(self.reciprocal)) >> 32) as u32
    }
}

/// Resizes one window.
#[derive(Clone, Copy, Debug, Default)]
pub struct PixelsCursor {
    source_next: u32,
    output_next: u32,
}

impl PixelsCursor {
    /// Does one bounded unit. `out` fills from the top, so it must be the same crop at every call.
    pub fn advance(
        &mut self,
        frame: &Frame,
        window: Window,
        scratch: &mut Scratch,
        out: &mut Crop,
    ) -> Progress {
        if !window::fits(window, frame.width_px(), frame.height_px()) {
            out.fill(0);
            return Progress::Done;
        }
        let width_px = frame.width_px();
        match frame.pixels() {
            Pixels::Bits8(samples) => self.resize(samples, width_px, window, scratch, out),
            Pixels::Bits12(samples) => self.resize(samples, width_px, window, scratch, out),
        }
    }

    fn resize<S: Sample>(
        &mut self,
        samples: &[S],
        width_px: u32,
        window: Window,
        scratch: &mut Scratch,
        out: &mut Crop,
    ) -> Progress {
        let source = |y| window::run(samples, width_px, (window.x, window.y + y), window.width_px);
        // Tiles and ready-made crops need no resampling, which costs far more than a copy.
        if [window.width_px, window.height_px] == [CROP_SIDE_PX as u32; 2] {
            for (y, row) in (0..).zip(out.as_chunks_mut::<CROP_SIDE_PX>().0) {
                copy_row(source(y), row);
            }
            return Progress::Done;
        }

        let (across, down) = (Axis::new(window.width_px), Axis::new(window.height_px));
        let Scratch { resampler: rows, line, .. } = scratch;
        if self.source_next == 0 {
            (0..).zip(&mut rows.places).for_each(|(x, place)| *place = across.end(x));
            rows.earlier.fill(0);
        }
        let unit_rows = UNIT_PX / window.width_px.saturating_add(ROW_PX);
        let stop = window.height_px.min(self.source_next + unit_rows);
        for y in self.source_next..stop {
            narrow(source(y), across, &rows.places, line, &mut rows.latest[y as usize % 2]);
            self.emit(y, down, rows, out);
        }
        self.source_next = stop;
        Progress::done_if(stop == window.height_px)
    }

    /// Writes every output row whose footprint ends in source row `y`.
    fn emit(&mut self, y: u32, down: Axis, rows: &mut Rows, out: &mut Crop) {
        let (current, previous) = (&rows.latest[y as usize % 2], &rows.latest[!y as usize % 2]);
        for out_row in out.as_chunks_mut::<CROP_SIDE_PX>().0.iter_mut().skip(self.output_next as _)
        {
            let taps = down.taps(self.output_next);
            let (weight, previous_weight) = (taps.weight(y), taps.weight(y.wrapping_sub(1)));
            if taps.last > y {
                if previous_weight != 0 {
                    let sums = rows.earlier.iter_mut().zip(previous);
                    sums.for_each(|(sum, level)| *sum += previous_weight * level);
                }
                return;
            }
            for (x, level) in out_row.iter_mut().enumerate() {
                let earlier = core::mem::take(&mut rows.earlier[x]);
                let sum = earlier + previous_weight * previous[x] + weight * current[x];
                *level = ((down.mean(sum) + 128) >> 8) as u8;
            }
            self.output_next += 1;
        }
    }
}

#[inline(never)]
fn copy_row<S: Sample>(source: &[S], row: &mut [u8; CROP_SIDE_PX]) {
    let Some(source) = source.first_chunk::<CROP_SIDE_PX>() else { return };
    for (levels, &run) in row.as_chunks_mut::<16>().0.iter_mut().zip(source.as_chunks().0) {
        *levels = S::greys(run).map(|grey| grey as u8);
    }
}

/// The words in a line for frames up to `width_max_px` wide: one more on either side.
pub(crate) fn line_words(width_max_px: u32) -> usize {
    (width_max_px as usize).saturating_add(2)
}

/// Resizes one source row. Either way this reads `line` between its words, with no inner loop:
/// the levels themselves to enlarge, and their running sums, taken one from the next, to reduce.
#[inline(never)]
fn narrow<S: Sample>(
    source: &[S],
    across: Axis,
    places: &[u32; CROP_SIDE_PX],
    line: &mut [u32],
    narrowed: &mut Narrowed,
) {
    let [first, words @ ..] = line else { return };
    *first = 0;
    let (words, outputs) = (words.iter_mut().zip(source), narrowed.iter_mut().zip(places));
    if source.len() < CROP_SIDE_PX {
        words.for_each(|(word, sample)| *word = sample.grey());
        outputs.for_each(|(level, &place)| *level = between(line, place).wrapping_mul(256 / PARTS));
    } else {
        let (mut sum, mut before) = (0, 0);
        for (word, sample) in words {
            sum += sample.grey();
            *word = sum;
        }
        for (level, &place) in outputs {
            let up_to = between(line, place);
            *level = across.mean(up_to.wrapping_sub(before) << 8);
            before = up_to;
        }
    }
}

/// `line` interpolated at `place`, times [`PARTS`]. A word past the row's end gets no weight.
#[inline(always)]
fn between(line: &[u32], place: u32) -> u32 {
    let index = (place / PARTS) as usize;
    let Some(&[low, high]) = line.get(index..index + 2) else { return 0 };
    low.wrapping_mul(PARTS).wrapping_add(high.wrapping_sub(low).wrapping_mul(place % PARTS))
}
