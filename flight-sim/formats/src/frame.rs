//! A frame in the form that the flight code takes.

use crate::View;
use dropstone_base::{Pixels, Sample};

/// The weights of red, green and blue in grey (ITU-R BT.601), in thousandths.
const LUMA: [u32; 3] = [299, 587, 114];

/// A JPEG decoder's rounding can part the channels of a grey picture by this much.
const GREY_TOLERANCE_LEVELS: u8 = 2;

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
        let band_px = self.band_px();
        let samples = match &self.samples {
            _ if self.bands() == 1 => return self,
            Samples::Bits8(all) => Samples::Bits8(mixed(all, band_px, |grey| grey as u8)),
            Samples::Bits12(all) => Samples::Bits12(mixed(all, band_px, |grey| grey as u16)),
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
            // Runs without a branch are compared many samples at a time.
            const RUN_PX: usize = 1024;
            let are_near = |(own, first): (&[S], &[S])| {
                let gaps =
                    own.iter().zip(first).map(|(a, b)| (a.grey() as u8).abs_diff(b.grey() as u8));
                gaps.fold(0, u8::max) <= GREY_TOLERANCE_LEVELS
            };
            let (first, others) = samples.split_at(band_px);
            others
                .chunks(band_px)
                .all(|band| band.chunks(RUN_PX).zip(first.chunks(RUN_PX)).all(are_near))
        }
        match &self.samples {
            Samples::Bits8(samples) => alike(samples, self.band_px()),
            Samples::Bits12(samples) => alike(samples, self.band_px()),
        }
    }

    /// Whether every sample is 0, which stands for no data.
    pub fn is_blank(&self) -> bool {
        match &self.samples {
            Samples::Bits8(levels) => levels.iter().all(|&level| level == 0),
            Samples::Bits12(counts) => counts.iter().all(|&count| count == 0),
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

/// Luma of three bands; the mean of any other number.
fn mixed<S: Sample>(samples: &[S], band_px: usize, narrow: impl Fn(u32) -> S) -> Vec<S> {
    // A faint measurement must not pass for missing data.
    let grey = |sum: u32, whole: u32| narrow(((sum + whole / 2) / whole).max(sum.min(1)));
    let bands = Vec::from_iter(samples.chunks(band_px));
    if let [red, green, blue] = bands[..] {
        let luma = |((red, green), blue): ((&S, &S), &S)| {
            let sum = LUMA[0] * red.count() + LUMA[1] * green.count() + LUMA[2] * blue.count();
            grey(sum, LUMA.iter().sum())
        };
        return red.iter().zip(green).zip(blue).map(luma).collect();
    }
    let sum = |at: usize| bands.iter().map(|band| band[at].count()).fold(0, u32::saturating_add);
    (0..band_px).map(|at| grey(sum(at).min(u32::MAX / 2), bands.len() as u32)).collect()
}
