//! What memory must be planned for, of one image.

use dropstone::TILE_SIDE_PX;
use flight_sim_formats::{Frame, Samples};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Form {
    pub width_px: u32,
    pub height_px: u32,
    pub bands: u32,
    pub sample_bytes: usize,
    /// Whether it is known to be one band, or a grey picture saved as RGB.
    pub is_grey: bool,
}

impl Form {
    pub fn of(frame: &Frame) -> Self {
        let (&Frame { width_px, height_px, .. }, bands) = (frame, frame.bands());
        let sample_bytes = if matches!(frame.samples, Samples::Bits8(_)) { 1 } else { 2 };
        let is_grey = bands == 1 || bands == 3 && frame.is_grey();
        Self { width_px, height_px, bands, sample_bytes, is_grey }
    }

    pub fn bytes(&self) -> usize {
        self.width_px as usize * self.height_px as usize * self.bands as usize * self.sample_bytes
    }

    /// A grey picture has one, even if it was saved as RGB.
    pub fn distinct_bands(&self) -> u32 {
        if self.is_grey { 1 } else { self.bands }
    }

    pub fn is_tile(&self) -> bool {
        [self.width_px, self.height_px] == [TILE_SIDE_PX; 2]
    }
}
