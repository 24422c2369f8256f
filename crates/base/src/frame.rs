//! A frame as the camera delivers it.

use crate::limits::{BANDS_MAX, FRAME_SIDE_MAX_PX};

/// A stored pixel. Kernels are generic over it, so that no 8-bit copy of a frame is needed.
pub trait Sample: Copy + Into<u32> {
    /// How many bits of the stored value count.
    const BITS: u32;

    /// The count, saturated at [`Self::BITS`] bits. Zero marks missing data.
    #[inline(always)]
    fn count(self) -> u32 {
        self.into().min((1 << Self::BITS) - 1)
    }

    /// The counts of several, which is quicker than one by one.
    #[inline(always)]
    fn counts<const N: usize>(run: [Self; N]) -> [u32; N] {
        let stored = run.map(Into::into);
        // A camera gives no sample too many bits, so one test nearly always serves for all.
        if stored.into_iter().fold(0, |all, value| all | value) >> Self::BITS == 0 {
            return stored;
        }
        core::hint::cold_path();
        run.map(Self::count)
    }

    /// The 8-bit grey level: a 12-bit count times 255/4095, rounded down.
    #[inline(always)]
    fn grey(self) -> u32 {
        grey_of::<Self>(self.count())
    }

    /// The grey levels of several.
    #[inline(always)]
    fn greys<const N: usize>(run: [Self; N]) -> [u32; N] {
        Self::counts(run).map(grey_of::<Self>)
    }
}

impl Sample for u8 {
    const BITS: u32 = 8;
}

impl Sample for u16 {
    const BITS: u32 = 12;
}

#[inline(always)]
fn grey_of<S: Sample>(count: u32) -> u32 {
    if S::BITS == 8 { count } else { (count * 4081) >> 16 }
}

/// A frame's samples: band after band, each row by row from the top left, with no gaps.
#[derive(Clone, Copy, Debug)]
pub enum Pixels<'a> {
    /// One byte a pixel.
    Bits8(&'a [u8]),
    /// 12-bit counts, each in a native 16-bit word.
    Bits12(&'a [u16]),
}

impl Pixels<'_> {
    /// How many samples there are.
    pub fn count(self) -> usize {
        match self {
            Self::Bits8(samples) => samples.len(),
            Self::Bits12(samples) => samples.len(),
        }
    }

    /// The samples from `start` on; none if there are fewer.
    pub fn starting_at(self, start: usize) -> Self {
        match self {
            Self::Bits8(samples) => Self::Bits8(samples.get(start..).unwrap_or_default()),
            Self::Bits12(samples) => Self::Bits12(samples.get(start..).unwrap_or_default()),
        }
    }
}

/// Why pixels do not make a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FrameError {
    /// A side is zero or longer than [`FRAME_SIDE_MAX_PX`].
    Side {
        /// The side that was given.
        side_px: u32,
    },
    /// There are no bands, or more than [`BANDS_MAX`].
    Bands {
        /// The bands that were given.
        bands: u32,
    },
    /// There are fewer samples than the size calls for.
    PixelsShort {
        /// The samples that were given.
        given: u32,
        /// Width times height times bands.
        needed: u32,
    },
}

/// Pixels with a size that they are known to fill.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    width_px: u32,
    height_px: u32,
    bands: u32,
    pixels: Pixels<'a>,
}

impl<'a> Frame<'a> {
    /// A grey frame, if `pixels` fill the size. Samples past the last row are ignored.
    pub fn new(width_px: u32, height_px: u32, pixels: Pixels<'a>) -> Result<Self, FrameError> {
        Self::with_bands(width_px, height_px, 1, pixels)
    }

    /// The same for a frame of several bands.
    pub fn with_bands(
        width_px: u32,
        height_px: u32,
        bands: u32,
        pixels: Pixels<'a>,
    ) -> Result<Self, FrameError> {
        if !(1..=BANDS_MAX).contains(&bands) {
            return Err(FrameError::Bands { bands });
        }
        for side_px in [width_px, height_px] {
            if !(1..=FRAME_SIDE_MAX_PX).contains(&side_px) {
                return Err(FrameError::Side { side_px });
            }
        }
        let needed = width_px * height_px * bands;
        if pixels.count() < needed as usize {
            return Err(FrameError::PixelsShort { given: pixels.count() as u32, needed });
        }
        Ok(Self { width_px, height_px, bands, pixels })
    }

    /// The samples in a row; at least 1.
    pub fn width_px(&self) -> u32 {
        self.width_px
    }

    /// The rows; at least 1.
    pub fn height_px(&self) -> u32 {
        self.height_px
    }

    /// The bands; at least 1.
    pub fn bands(&self) -> u32 {
        self.bands
    }

    /// The samples in one band.
    pub fn band_px(&self) -> usize {
        (self.width_px * self.height_px) as usize
    }

    /// Band `index` as a grey frame, or the last band if there are fewer.
    pub fn band(&self, index: u32) -> Self {
        let start = index.min(self.bands - 1) as usize * self.band_px();
        Self { bands: 1, pixels: self.pixels.starting_at(start), ..*self }
    }

    /// At least width times height times bands samples.
    pub fn pixels(&self) -> Pixels<'a> {
        self.pixels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_bits_become_eight_exactly_and_saturate() {
        for count in 0..=u16::MAX {
            assert_eq!(count.grey(), u32::from(count.min(4095)) * 255 / 4095);
            assert_eq!(u16::greys([7, count]), [0, count.grey()]);
        }
    }

    #[test]
    fn a_frame_must_be_filled() {
        let frame = |width, height| Frame::new(width, height, Pixels::Bits8(&[0; 5])).err();
        assert_eq!(frame(2, 2), None);
        assert_eq!(frame(3, 2), Some(FrameError::PixelsShort { given: 5, needed: 6 }));
        assert_eq!(frame(0, 2), Some(FrameError::Side { side_px: 0 }));
    }
}
