//! The brightness of a colour frame, in which its rocks are found.

use dropstone_base::{Frame, Pixels, Progress, Sample};

use crate::error::Error;
use crate::memory::part;

const PIXELS_PER_UNIT: usize = 12 * 1024;

/// The frame itself if it is grey, else the `brightness` that [`Brighten`] made of it.
pub(super) fn grey<'f>(frame: &Frame<'f>, brightness: &'f [u8]) -> Result<Frame<'f>, Error> {
    if frame.bands() == 1 {
        return Ok(*frame);
    }
    Ok(Frame::new(frame.width_px(), frame.height_px(), Pixels::Bits8(brightness))?)
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Brighten {
    start: usize,
}

impl Brighten {
    #[inline(never)]
    pub fn advance(&mut self, frame: &Frame, brightness: &mut [u8]) -> Progress {
        let out = part(part(brightness, 0, frame.band_px()), self.start, PIXELS_PER_UNIT);
        // Eight sums at a time stay in registers.
        let (groups, rest) = out.as_chunks_mut::<8>();
        let rest_start = self.start + groups.as_flattened().len();
        match frame.pixels() {
            Pixels::Bits8(samples) => {
                mean(samples, frame, self.start, groups);
                mean(samples, frame, rest_start, rest.as_chunks_mut::<1>().0);
            }
            Pixels::Bits12(samples) => {
                mean(samples, frame, self.start, groups);
                mean(samples, frame, rest_start, rest.as_chunks_mut::<1>().0);
            }
        }
        self.start += PIXELS_PER_UNIT;
        Progress::done_if(self.start >= frame.band_px())
    }
}

/// The mean grey over the bands, rounded up so that only missing data gives zero.
#[inline(never)]
fn mean<S: Sample, const N: usize>(
    samples: &[S],
    frame: &Frame,
    start: usize,
    out: &mut [[u8; N]],
) {
    const GAIN_BITS: u32 = 23;
    let gain = (255 << GAIN_BITS) / (frame.bands().max(1) * ((1 << S::BITS) - 1));
    for (group, levels) in out.iter_mut().enumerate() {
        let (mut sums, mut at) = ([0; N], start + group * N);
        for _ in 0..frame.bands() {
            let Some(&run) = samples.get(at..).and_then(<[S]>::first_chunk::<N>) else { return };
            sums.iter_mut().zip(S::counts(run)).for_each(|(sum, count)| *sum += count);
            at += frame.band_px();
        }
        *levels = sums.map(|sum| ((sum * gain + (1 << GAIN_BITS) - 1) >> GAIN_BITS) as u8);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brightness_is_the_mean_rounded_up_for_any_bands() {
        let band_px = 131 * 97;
        for bands in 2..=8 {
            let level = |at: usize| if at % band_px < 3 { 255 } else { (at * at % 251) as u8 };
            let samples = Vec::from_iter((0..band_px * bands).map(level));
            let frame = Frame::with_bands(131, 97, bands as u32, Pixels::Bits8(&samples)).unwrap();
            let (mut cursor, mut found) = (Brighten::default(), vec![7; band_px]);
            while !cursor.advance(&frame, &mut found).is_done() {}
            let sum =
                |at| samples[at..].iter().step_by(band_px).map(|&x| usize::from(x)).sum::<usize>();
            assert!((0..band_px).all(|at| usize::from(found[at]) == sum(at).div_ceil(bands)));
        }
    }
}
