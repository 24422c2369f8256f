//! The shape of one phase of a layer, which is a plain convolution.

use crate::format::Sampling;
use crate::layer::{Layer, Taps};

/// The columns of a strip: as many sums as the PowerPC's registers hold.
pub const STRIP_PX: usize = 16;
/// The same, in a layer that is narrower than that.
pub const NARROW_STRIP_PX: usize = 4;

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
    pub taps: [Taps; 2],
    /// Inputs from one output to the next.
    pub stride: usize,
    pub strip_px: usize,
    /// The steps down one strip.
    pub steps: usize,
    pub line_words: usize,
    /// The lines that a channel in has in each part.
    pub lines: [usize; 3],
}

impl<'a> Sweep<'a> {
    #[inline(never)]
    pub fn new(layer: &'a Layer<'a>, phase: usize) -> Self {
        let taps @ [rows, columns] = layer.taps(phase);
        let stride = 1 + usize::from(layer.sampling == Sampling::Halve);
        let strip_px = if layer.grid_px() < STRIP_PX { NARROW_STRIP_PX } else { STRIP_PX };
        let rows = if columns.count == 0 { 0 } else { rows.count };
        let pairs = rows.div_ceil(2);
        Self {
            layer,
            phase,
            taps,
            stride,
            strip_px,
            steps: layer.grid_px() / 4,
            line_words: (strip_px - 1) * stride + columns.count,
            lines: [pairs, rows - pairs, pairs],
        }
    }

    /// The lower kernel row of a pair, where pair 0 is at the bottom.
    pub fn lower_row(&self, pair: usize) -> usize {
        let above = if self.stride == 1 { 2 * pair } else { 2 * pair - pair % 2 };
        self.taps[0].count - 1 - above
    }

    /// The lines of one channel in.
    pub fn channel_lines(&self) -> usize {
        self.lines.iter().sum()
    }

    /// The lines of one step.
    pub fn step_lines(&self) -> usize {
        self.layer.input.channels.len() * self.channel_lines()
    }

    /// Each step starts `stride` lines further on. One more line takes what no part wants.
    pub fn window_lines(&self) -> usize {
        self.step_lines() + (self.steps - 1) * self.stride + 1
    }

    /// The prepared weights of one channel out.
    pub fn filter_weights(&self) -> usize {
        self.step_lines() * self.taps[1].count
    }

    /// The steps of all strips.
    pub fn steps_in_all(&self) -> usize {
        self.steps * self.layer.grid_px().checked_div(self.strip_px).unwrap_or(0)
    }

    /// For each channel in, where its last line of each part lies among the lines of a step. That
    /// of a part with no lines is meaningless.
    pub fn last_lines(&self) -> impl Iterator<Item = [usize; 3]> {
        let [shared, upper, lower] = self.lines;
        let (channels, group) = (self.layer.input.channels.len(), self.layer.group_channels);
        let (mut ends, mut left_in_group) = ([0; 3], 0);
        (0..channels).map(move |channel| {
            if left_in_group == 0 {
                left_in_group = group.min(channels - channel).max(1);
                let start = ends[2];
                ends = [0, shared, shared + upper].map(|before| start + before * left_in_group);
            }
            left_in_group -= 1;
            ends = [ends[0] + shared, ends[1] + upper, ends[2] + lower];
            ends.map(|end| end.wrapping_sub(1))
        })
    }

    /// Generous estimates of the instructions that a step takes: to slide the window, and for each
    /// channel out. The latter covers the preparation of that channel too.
    pub fn cost(&self) -> (usize, usize) {
        let line = 5 * self.taps[1].count * STRIP_PX / 2 + 30;
        let channel = self.step_lines() * line + self.layer.groups() * 350 + 1500;
        (self.step_lines() * (3 * self.line_words + 30), channel)
    }
}
