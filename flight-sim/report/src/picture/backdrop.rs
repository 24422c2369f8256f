//! The frame itself, stretched for contrast.

use dropstone_base::{Pixels, Sample};
use image::RgbImage;

/// One pixel in this many turns black, and as many white.
const PIXELS_PER_CLIPPED: usize = 400;

/// An image of one or more bands.
#[derive(Clone, Copy, Debug)]
pub struct Bands<'a> {
    /// The samples in a row; not zero.
    pub width_px: u32,
    /// The rows; not zero.
    pub height_px: u32,
    /// One whole band after another.
    pub pixels: Pixels<'a>,
}

impl Bands<'_> {
    pub(super) fn area_px(&self) -> usize {
        self.width_px as usize * self.height_px as usize
    }

    pub(super) fn count(&self) -> usize {
        self.pixels.count() / self.area_px()
    }

    /// Grey, true colour for three bands, and false colour for any other number.
    pub(super) fn composite(&self) -> RgbImage {
        match self.count() {
            1 => self.in_colours([0; 3], false),
            2 => self.in_colours([1, 0, 0], false),
            3 => self.in_colours([0, 1, 2], true),
            // Mastcam's filters begin with green, blue and a longer wavelength.
            _ => self.in_colours([2, 0, 1], false),
        }
    }

    pub(super) fn grey(&self, band: usize) -> RgbImage {
        self.in_colours([band; 3], false)
    }

    /// Shows `shown` as red, green and blue. One stretch for all three keeps their hue.
    fn in_colours(&self, shown: [usize; 3], keep_hue: bool) -> RgbImage {
        let bytes = match self.pixels {
            Pixels::Bits8(samples) => interleave(samples, self.area_px(), shown, keep_hue),
            Pixels::Bits12(samples) => interleave(samples, self.area_px(), shown, keep_hue),
        };
        RgbImage::from_vec(self.width_px, self.height_px, bytes).expect("each pixel has 3 bytes")
    }
}

fn interleave<S: Sample>(all: &[S], area_px: usize, shown: [usize; 3], keep_hue: bool) -> Vec<u8> {
    let mut pixels = vec![[0; 3]; area_px];
    for (channel, band) in shown.into_iter().enumerate() {
        let samples = &all[band * area_px..][..area_px];
        let levels = stretch(if keep_hue { all } else { samples });
        let level = |sample: &S| levels[sample.count() as usize];
        if shown == [band; 3] {
            pixels.iter_mut().zip(samples).for_each(|(pixel, at)| *pixel = [level(at); 3]);
            break;
        }
        pixels.iter_mut().zip(samples).for_each(|(pixel, at)| pixel[channel] = level(at));
    }
    pixels.into_flattened()
}

/// The grey of each count. Missing data has no say, and a flat frame keeps its brightness.
fn stretch<S: Sample>(samples: &[S]) -> Vec<u8> {
    let mut histogram = vec![0; 1 << S::BITS];
    samples.iter().for_each(|sample| histogram[sample.count() as usize] += 1);
    let clipped = (samples.len() - std::mem::take(&mut histogram[0])) / PIXELS_PER_CLIPPED;
    let past_clipped = || {
        let mut seen = 0;
        move |&pixels: &usize| {
            seen += pixels;
            seen > clipped
        }
    };
    let ends =
        histogram.iter().position(past_clipped()).zip(histogram.iter().rposition(past_clipped()));
    let (low, high) = ends.filter(|(low, high)| low < high).unwrap_or((0, histogram.len() - 1));
    (0..histogram.len())
        .map(|count| ((count.clamp(low, high) - low) * 255 / (high - low)) as u8)
        .collect()
}
