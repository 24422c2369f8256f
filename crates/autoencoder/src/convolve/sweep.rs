//! The shape of one phase of a layer, which is a plain convolution.

use core::cell::Cell;

use super::divided;
use crate::format::Sampling;
use crate::layer::{Layer, Taps};
use crate::planes::COLUMNS_AT_ONCE;

/// The columns of a strip: as many sums as the PowerPC's registers hold.
pub const STRIP_PX: usize = 16;
/// The same, in a layer that is narrower than that.
pub const NARROW_STRIP_PX: usize = 8;

/// The columns that a line serves. Two strips share the inputs between them, and more would not
/// leave the window in the 32 KiB cache.
const LINE_PX: usize = 2 * STRIP_PX;

/// The packed inputs under one row of the kernel, as it moves across `columns` outputs.
pub const fn packed_words(columns: usize, taps: usize, stride: usize) -> usize {
    ((columns - 1) * stride + taps).next_multiple_of(COLUMNS_AT_ONCE)
}

/// From one line to the next.
pub const fn line_words(strip_px: usize, taps: usize, stride: usize) -> usize {
    packed_words(if strip_px == STRIP_PX { LINE_PX } else { strip_px }, taps, stride)
}

/// One step of one strip.
#[derive(Clone, Copy)]
pub struct Place {
    pub step: usize,
    pub strip: usize,
    /// The first of the strips that share its lines.
    pub first_strip: usize,
}

/// The kernel's rows are paired from the bottom up, each with the row `stride` above it, if there is
/// one. For each channel in, a pair has a line of packed inputs in each of three parts.
///
/// | Part | Line | Weights |
/// | --- | --- | --- |
/// | shared | the input under the pair's lower row | both rows', added |
/// | upper | the input `stride` above, less that | the upper row's; no line if there is none |
/// | lower | the input `stride` below, less that | the lower row's |
///
/// Lines are in the order group, part, channel in, pair; the bottom pair comes last.
pub struct Sweep<'a> {
    pub layer: &'a Layer<'a>,
    pub phase: usize,
    pub rows: Taps,
    pub columns: Taps,
    /// Inputs from one output to the next.
    pub stride: usize,
    pub strip_px: usize,
    /// The steps down one strip.
    pub steps: usize,
    /// The columns that a line is filled for.
    pub line_px: usize,
    pub line_words: usize,
    /// The lines that a channel in has in each part.
    pub lines: [usize; 3],
}

impl<'a> Sweep<'a> {
    #[inline(never)]
    pub fn new(layer: &'a Layer<'a>, phase: usize) -> Self {
        let [rows, columns] = layer.taps(phase);
        let stride = 1 + usize::from(layer.sampling == Sampling::Halve);
        let strip_px = if layer.grid_px() < STRIP_PX { NARROW_STRIP_PX } else { STRIP_PX };
        let rows_used = if columns.count == 0 { 0 } else { rows.count };
        let pairs = rows_used.div_ceil(2);
        Self {
            layer,
            phase,
            rows,
            columns,
            stride,
            strip_px,
            steps: layer.grid_px() / 4,
            line_px: layer.grid_px().clamp(NARROW_STRIP_PX, LINE_PX),
            line_words: line_words(strip_px, columns.count, stride),
            lines: [pairs, rows_used - pairs, pairs],
        }
    }

    /// The lower kernel row of a pair, where pair 0 is at the bottom.
    pub fn lower_row(&self, pair: usize) -> usize {
        let above = if self.stride == 1 { 2 * pair } else { 2 * pair - pair % 2 };
        self.rows.count - 1 - above
    }

    /// The lines of one step.
    pub fn step_lines(&self) -> usize {
        self.layer.input.channels.len() * self.lines.iter().sum::<usize>()
    }

    /// Each step starts `stride` lines further on, and a second strip ends a line further.
    pub fn window_lines(&self) -> usize {
        self.step_lines() + (self.steps - 1) * self.stride + 1
    }

    /// The prepared weights of one channel out.
    pub fn filter_weights(&self) -> usize {
        self.step_lines() * self.columns.count
    }

    /// The steps of all strips.
    pub fn places(&self) -> usize {
        self.steps * self.layer.grid_px().div_ceil(STRIP_PX)
    }

    /// Strips that share their lines go down the plane together.
    pub fn place(&self, index: usize) -> Option<Place> {
        let sharing = self.line_px.div_ceil(STRIP_PX);
        let (index, strip) = divided(index, sharing)?;
        let (sweeps, step) = divided(index, self.steps)?;
        Some(Place { step, strip: sweeps * sharing + strip, first_strip: sweeps * sharing })
    }

    /// Where in the window the first line of `place` starts.
    pub fn first_word(&self, place: Place) -> usize {
        (place.step * self.line_words + (place.strip - place.first_strip) * STRIP_PX) * self.stride
    }

    /// Hands `visit` the three lines that `pair` has for each channel in. `lines` has `width`
    /// items to a line. A missing upper line is the lower one again, so write the lower one last.
    #[inline(always)]
    pub fn for_lines<T>(
        &self,
        pair: usize,
        lines: &mut [T],
        width: usize,
        mut visit: impl FnMut([&[Cell<T>]; 3]) -> Option<()>,
    ) -> Option<()> {
        let lines = Cell::from_mut(lines).as_slice_of_cells();
        let line = |start: usize| lines.get(start..start.wrapping_add(width));
        let [outer, upper, _] = self.lines.map(|count| count * width);
        let (has_upper, from_end) = (pair < self.lines[1], (pair + 1) * width);
        let (mut channels_left, mut start) = (self.layer.input.channels.len(), 0);
        while channels_left > 0 {
            let channels = channels_left.min(self.layer.group_channels).max(1);
            let (upper_start, lower_start) = (channels * outer, channels * (outer + upper));
            let mut shared = start + outer - from_end;
            let (mut middle, pitch) = if has_upper {
                (start + upper_start + upper - from_end, upper)
            } else {
                (shared + lower_start, outer)
            };
            for _ in 0..channels {
                visit([line(shared)?, line(middle)?, line(shared + lower_start)?])?;
                (shared, middle) = (shared + outer, middle + pitch);
            }
            (channels_left, start) = (channels_left - channels, start + lower_start + upper_start);
        }
        Some(())
    }

    /// The packed sums of one channel out.
    pub fn sum_words(&self) -> usize {
        self.layer.groups() * 3 * self.strip_px
    }

    /// The pairs whose lines are new at `step`.
    pub fn new_pairs(&self, step: usize) -> usize {
        if step == 0 { self.lines[0] } else { self.lines[0].min(self.stride) }
    }

    /// A generous estimate of the instructions that sliding the window takes.
    pub fn slide_cost(&self, step: usize) -> usize {
        self.new_pairs(step) * self.layer.input.channels.len() * (18 * self.line_words + 200)
    }

    /// The same for a step of one channel out, or for its preparation.
    pub fn channel_cost(&self) -> usize {
        let line = (2 * STRIP_PX + 1) * self.columns.count + STRIP_PX * self.stride + 12;
        self.step_lines() * line + self.layer.groups() * 500 + 1200
    }
}
