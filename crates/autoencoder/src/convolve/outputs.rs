//! Unpacks a step's sums, and writes the outputs.

use zerocopy::FromBytes;

use super::sweep::Sweep;
use crate::layer::Tensor;
use crate::rescale::Rescale;

/// Where a phase's outputs go. Distances count values.
pub struct Destination<'a> {
    output: &'a Tensor<'a>,
    strip_px: usize,
    spread: usize,
    first: usize,
    to_next_channel: usize,
    to_next_row: usize,
    to_lower_half: usize,
}

impl<'a> Destination<'a> {
    pub fn new(sweep: &Sweep<'a>) -> Self {
        let (output, spread) = (&sweep.layer.output, sweep.layer.spread());
        Self {
            output,
            strip_px: sweep.strip_px,
            spread,
            first: sweep.phase / 2 * output.pitch() + output.margin() + sweep.phase % 2,
            to_next_channel: output.plane_len(),
            to_next_row: spread * output.pitch(),
            to_lower_half: output.side_px / 2 * output.pitch(),
        }
    }

    /// Writes two rows of a strip in each half of a channel's plane.
    #[inline(always)]
    pub fn write(
        &self,
        [channel, strip, step]: [usize; 3],
        bias: i32,
        sums: &[u32],
        planes: &mut [u8],
    ) -> Option<()> {
        let rescale = &Rescale::new(self.output.channels.get(channel)?, bias, self.output.limit);
        let start = self.first
            + channel * self.to_next_channel
            + strip * self.strip_px * self.spread
            + 2 * step * self.to_next_row;
        if self.output.is_samples() {
            let to = <[u16]>::mut_from_bytes(planes).ok()?.get_mut(start..)?;
            self.write_as(rescale, sums, to, |value| value as u16)
        } else {
            self.write_as(rescale, sums, planes.get_mut(start..)?, |value| value as u8)
        }
    }

    #[inline(always)]
    fn write_as<T>(
        &self,
        rescale: &Rescale,
        sums: &[u32],
        to: &mut [T],
        narrow: impl Fn(u32) -> T,
    ) -> Option<()> {
        if self.spread == 1 {
            self.write_spread::<T, 1>(rescale, sums, to, narrow)
        } else {
            self.write_spread::<T, 2>(rescale, sums, to, narrow)
        }
    }

    #[inline(never)]
    fn write_spread<T, const SPREAD: usize>(
        &self,
        rescale: &Rescale,
        sums: &[u32],
        to: &mut [T],
        narrow: impl Fn(u32) -> T,
    ) -> Option<()> {
        let (count, rescale) = (self.strip_px, *rescale);
        let (upper, lower) = to.split_at_mut_checked(self.to_lower_half)?;
        for row in 0..2 {
            let (start, sums) = (row * self.to_next_row, sums.get((1 + row) * count..)?);
            let upper = upper.get_mut(start..)?.as_chunks_mut::<SPREAD>().0;
            let lower = lower.get_mut(start..)?.as_chunks_mut::<SPREAD>().0;
            let columns = sums.get(..count)?.iter().zip(upper).zip(lower);
            // One group is the rule, and gets a loop of its own.
            if sums.len() < 3 * count {
                for ((word, upper), lower) in columns {
                    upper[0] = narrow(rescale.apply((word >> 16) as i32));
                    lower[0] = narrow(rescale.apply((word & 0xffff) as i32));
                }
                continue;
            }
            for (mut at, ((_, upper), lower)) in columns.enumerate() {
                let (mut high, mut low) = (0, 0);
                while let Some(word) = sums.get(at) {
                    (high, low, at) = (high + (word >> 16), low + (word & 0xffff), at + 3 * count);
                }
                upper[0] = narrow(rescale.apply(high as i32));
                lower[0] = narrow(rescale.apply(low as i32));
            }
        }
        Some(())
    }
}
