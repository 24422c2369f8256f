//! Cuts a frame into the strips that the flight code takes.
//!
//! A wide frame is cut into panels, which are sent one below another as if they were one tall
//! frame. The tiles are the same, and the strip's buffer is the same for any frame.

use dropstone::{Stamp, StripPlace, TILE_SIDE_PX, tile_starts};
use flight_sim_formats::{Frame, Samples};

use crate::form::Form;

/// A row of a Mastcam frame.
pub(super) const PANEL_TILES_MAX: usize = 21;

/// The rows of all panels together, which the flight code counts in 16 bits.
pub(super) const PANEL_ROWS_MAX: u32 = u16::MAX as u32;

/// A tile's height of rows, across one panel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strip {
    pub left_px: u32,
    pub top_px: u32,
    pub width_px: u32,
    /// The rows of the panels before this one.
    rows_before: u32,
    /// Those of all the panels.
    pub all_rows: u32,
}

impl Strip {
    /// In the order to send them.
    pub fn all_of(Form { width_px, height_px, .. }: Form) -> Vec<Self> {
        let lefts: Vec<_> = tile_starts(width_px).collect();
        let panels = lefts.chunks(PANEL_TILES_MAX);
        let all_rows = height_px * panels.len() as u32;
        let strips = panels.zip(0..).flat_map(|(lefts, panel)| {
            tile_starts(height_px).map(move |top_px| Self {
                left_px: lefts[0],
                top_px,
                width_px: lefts[lefts.len() - 1] + TILE_SIDE_PX - lefts[0],
                rows_before: panel * height_px,
                all_rows,
            })
        });
        strips.collect()
    }

    pub fn place(&self, stamp: Stamp) -> StripPlace {
        StripPlace { stamp, top_px: self.rows_before + self.top_px, frame_height_px: self.all_rows }
    }

    /// Its rows of each band in turn.
    pub fn samples(&self, frame: &Frame) -> Samples {
        match &frame.samples {
            Samples::Bits8(samples) => Samples::Bits8(self.cut(samples, frame)),
            Samples::Bits12(samples) => Samples::Bits12(self.cut(samples, frame)),
        }
    }

    fn cut<S: Copy>(&self, samples: &[S], frame: &Frame) -> Vec<S> {
        let row_px = frame.width_px as usize;
        let rows = samples.chunks(row_px * frame.height_px as usize).flat_map(|band| {
            band.chunks(row_px).skip(self.top_px as usize).take(TILE_SIDE_PX as usize)
        });
        Vec::from_iter(rows.map(|row| &row[self.left_px as usize..][..self.width_px as usize]))
            .concat()
    }
}

/// All the tiles of a frame.
pub(super) fn tile_count(form: Form) -> usize {
    tile_starts(form.width_px).len() * tile_starts(form.height_px).len()
}
