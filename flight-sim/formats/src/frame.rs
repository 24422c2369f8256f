//! A frame in the form that the flight code takes.

use crate::View;
use dropstone_base::{Pixels, Sample};

/// The weights of red, green and blue in grey (ITU-R BT.601), in thousandths.
const LUMA: [u64; 3] = [299, 587, 114];

/// A JPEG decoder's rounding can part the channels of a grey picture by this much.
const GREY_TOLERANCE_LEVELS: u32 = 2;

/// A frame's pixels, band by band, and row by row from the top left. Zero marks missing data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Samples {
    /// Grey levels up to 255.
    Bits8(Vec<u8>),
    /// Counts up to 4095.
    Bits12(Vec<u16>),
}

/// One to eight bands of flight pixels, and how it was seen.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// The samples in a row.
    pub width_px: u32,
    /// The rows.
    pub height_px: u32,
    /// Width times height pixels for each band.
    pub samples: Samples,
    /// The geometry, as far as it is known.
    pub view: View,
}

impl Samples {
    /// The same pixels, borrowed.
    pub fn as_flight(&self) -> Pixels<'_> {
        match self {
            Self::Bits8(samples) => Pixels::Bits8(samples),
            Self::Bits12(samples) => Pixels::Bits12(samples),
        }
    }

    /// Adds samples at the end. If either has 12 bits, all get them.
    pub fn append(&mut self, more: &Self) {
        // The least count that gives the same grey level back.
        let count = |&level: &u8| (u32::from(level) * 4095).div_ceil(255) as u16;
        match (&mut *self, more) {
            (Self::Bits8(levels), Self::Bits8(more)) => levels.extend(more),
            (Self::Bits12(counts), Self::Bits12(more)) => counts.extend(more),
            (Self::Bits12(counts), Self::Bits8(more)) => counts.extend(more.iter().map(count)),
            (Self::Bits8(levels), Self::Bits12(more)) => {
                *self =
                    Self::Bits12(levels.iter().map(count).chain(more.iter().copied()).collect());
            }
        }
    }
}

impl Frame {
    /// How many bands the samples fill.
    pub fn bands(&self) -> u32 {
        (self.samples.as_flight().count() / self.band_px()) as u32
    }

    /// One band alone, counted from 0.
    pub fn band(&self, band: u32) -> Self {
        let start = band as usize * self.band_px();
        let samples = match &self.samples {
            Samples::Bits8(all) => Samples::Bits8(all[start..][..self.band_px()].to_vec()),
            Samples::Bits12(all) => Samples::Bits12(all[start..][..self.band_px()].to_vec()),
        };
        Self { samples, ..*self }
    }

    /// Luma of three bands; the mean of any other number.
    pub fn into_grey(self) -> Self {
        fn mix<S: Sample>(samples: &[S], band_px: usize) -> impl Iterator<Item = u32> {
            let bands = samples.len() / band_px;
            let weights = if bands == LUMA.len() { LUMA.to_vec() } else { vec![1; bands] };
            let whole: u64 = weights.iter().sum();
            (0..band_px).map(move |at| {
                let parts = weights.iter().zip(samples[at..].iter().step_by(band_px));
                let sum: u64 = parts.map(|(weight, part)| weight * u64::from(part.count())).sum();
                // A faint measurement must not pass for missing data.
                ((sum + whole / 2) / whole).max(sum.min(1)) as u32
            })
        }
        let band_px = self.band_px();
        let samples = match &self.samples {
            _ if self.bands() == 1 => return self,
            Samples::Bits8(all) => Samples::Bits8(mix(all, band_px).map(|it| it as u8).collect()),
            Samples::Bits12(all) => {
                Samples::Bits12(mix(all, band_px).map(|it| it as u16).collect())
            }
        };
        Self { samples, ..self }
    }

    /// With grey levels in place of counts, in half the memory.
    pub fn into_eight_bits(self) -> Self {
        let Samples::Bits12(counts) = &self.samples else { return self };
        let level = |count: &u16| count.grey().max(u32::from(*count > 0)) as u8;
        Self { samples: Samples::Bits8(counts.iter().map(level).collect()), ..self }
    }

    /// Whether all bands are alike, as in a grey picture that was saved as RGB.
    pub fn is_grey(&self) -> bool {
        fn alike<S: Sample>(samples: &[S], band_px: usize) -> bool {
            let first = samples[..band_px].iter().cycle();
            let near = |(a, b): (&S, &S)| a.grey().abs_diff(b.grey()) <= GREY_TOLERANCE_LEVELS;
            samples[band_px..].iter().zip(first).all(near)
        }
        match &self.samples {
            Samples::Bits8(samples) => alike(samples, self.band_px()),
            Samples::Bits12(samples) => alike(samples, self.band_px()),
        }
    }

    fn band_px(&self) -> usize {
        self.width_px as usize * self.height_px as usize
    }

    /// The same pixels, borrowed.
    ///
    /// # Panics
    /// If the frame was put together by hand with too few samples or a side out of range.
    pub fn as_flight(&self) -> dropstone_base::Frame<'_> {
        dropstone_base::Frame::with_bands(
            self.width_px,
            self.height_px,
            self.bands(),
            self.samples.as_flight(),
        )
        .expect("a frame's samples fill a permitted size")
    }
}
