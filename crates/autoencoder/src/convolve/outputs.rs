//! Unpacks a step's sums, and writes the outputs.

use zerocopy::FromBytes;

use super::sweep::{Place, Sweep};
use crate::layer::Tensor;
use crate::planes::COLUMNS_AT_ONCE;
use crate::rescale::Rescale;

/// Where a phase's outputs go. Distances count values.
pub struct Destination<'a> {
    output: &'a Tensor<'a>,
    strip_px: usize,
    /// Fewer than a strip has, in the narrowest layers.
    columns: usize,
    sum_words: usize,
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
            columns: sweep.strip_px.min(sweep.layer.grid_px()),
            sum_words: sweep.sum_words(),
            spread,
            first: sweep.phase / 2 * output.pitch() + output.margin() + sweep.phase % 2,
            to_next_channel: output.plane_len(),
            to_next_row: spread * output.pitch(),
            to_lower_half: output.side_px / 2 * output.pitch(),
        }
    }

    /// Writes two rows of a strip in each half of the planes of a batch of channels.
    #[inline(never)]
    pub fn write(
        &self,
        channel: usize,
        place: Place,
        biases: &[i32],
        sums: &[u32],
        planes: &mut [u8],
    ) -> Option<()> {
        if self.output.is_samples() {
            let planes = <[u16]>::mut_from_bytes(planes).ok()?;
            self.write_as(channel, place, biases, sums, planes, |value| value as u16)
        } else {
            self.write_as(channel, place, biases, sums, planes, |value| value as u8)
        }
    }

    #[inline(always)]
    fn write_as<T>(
        &self,
        channel: usize,
        Place { strip, step, .. }: Place,
        biases: &[i32],
        mut sums: &[u32],
        planes: &mut [T],
        narrow: impl Fn(u32) -> T + Copy,
    ) -> Option<()> {
        let Self { output, strip_px, columns, spread, to_next_row, to_lower_half, .. } = *self;
        let mut start = self.first
            + channel * self.to_next_channel
            + strip * strip_px * spread
            + 2 * step * to_next_row;
        for (channel, &bias) in output.channels.get(channel..)?.iter().zip(biases) {
            let (rescale, sums) =
                (Rescale::new(channel, bias, output.limit), sums.split_off(..self.sum_words)?);
            for row in 0..2 {
                let to = planes.get_mut(start + row * to_next_row..)?;
                let (halves, sums) =
                    (to.split_at_mut_checked(to_lower_half)?, sums.get((1 + row) * strip_px..)?);
                if self.sum_words > 3 * strip_px {
                    write_groups(&rescale, [columns, strip_px, spread], sums, halves, narrow)?;
                } else if spread == 1 {
                    write_group::<T, 1>(&rescale, sums.get(..columns)?, halves, narrow);
                } else {
                    write_group::<T, 2>(&rescale, sums.get(..columns)?, halves, narrow);
                }
            }
            start += self.to_next_channel;
        }
        Some(())
    }
}

/// Writes a row of each half, for a layer of one group. Most layers are.
#[inline(always)]
fn write_group<T, const SPREAD: usize>(
    rescale: &Rescale,
    sums: &[u32],
    (upper, lower): (&mut [T], &mut [T]),
    narrow: impl Fn(u32) -> T,
) {
    let upper = upper.as_chunks_mut::<SPREAD>().0.as_chunks_mut::<COLUMNS_AT_ONCE>().0;
    let lower = lower.as_chunks_mut::<SPREAD>().0.as_chunks_mut::<COLUMNS_AT_ONCE>().0;
    for ((words, upper), lower) in
        sums.as_chunks::<COLUMNS_AT_ONCE>().0.iter().zip(upper).zip(lower)
    {
        for ((word, upper), lower) in words.iter().zip(upper).zip(lower) {
            upper[0] = narrow(rescale.apply((word >> 16) as i32));
            lower[0] = narrow(rescale.apply((word & 0xffff) as i32));
        }
    }
}

/// The same for any number of groups. `sums` starts at the row's sums in the first.
#[inline(never)]
fn write_groups<T>(
    rescale: &Rescale,
    [columns, strip_px, spread]: [usize; 3],
    sums: &[u32],
    (upper, lower): (&mut [T], &mut [T]),
    narrow: impl Fn(u32) -> T,
) -> Option<()> {
    for column in 0..columns {
        let (mut high, mut low, mut at) = (0, 0, column);
        while let Some(word) = sums.get(at) {
            (high, low, at) = (high + (word >> 16), low + (word & 0xffff), at + 3 * strip_px);
        }
        *upper.get_mut(column * spread)? = narrow(rescale.apply(high as i32));
        *lower.get_mut(column * spread)? = narrow(rescale.apply(low as i32));
    }
    Some(())
}
