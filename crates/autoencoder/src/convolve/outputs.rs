//! Unpacks a step's sums, and writes the outputs.

use zerocopy::FromBytes;

use super::sweep::{NARROW_STRIP_PX, Place, STRIP_PX, Sweep};
use crate::format::Channel;
use crate::layer::Tensor;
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
        let start = self.first
            + channel * self.to_next_channel
            + place.strip * self.strip_px * self.spread
            + 2 * place.step * self.to_next_row;
        let channels = self.output.channels.get(channel..)?;
        if self.output.is_samples() {
            let planes = <[u16]>::mut_from_bytes(planes).ok()?.get_mut(start..)?;
            self.write_as(channels, biases, sums, planes, |value| value as u16)
        } else {
            self.write_as(channels, biases, sums, planes.get_mut(start..)?, |value| value as u8)
        }
    }

    #[inline(always)]
    fn write_as<T>(
        &self,
        channels: &[Channel],
        biases: &[i32],
        mut sums: &[u32],
        planes: &mut [T],
        narrow: impl Fn(u32) -> T + Copy,
    ) -> Option<()> {
        let Self { strip_px, to_next_row, .. } = *self;
        let is_plain = (self.columns, self.sum_words) == (strip_px, 3 * strip_px);
        for (index, (channel, &bias)) in channels.iter().zip(biases).enumerate() {
            let rescale = Rescale::new(channel, bias, self.output.limit);
            let sums = sums.split_off(..self.sum_words)?;
            let plane = planes.get_mut(index * self.to_next_channel..)?;
            let halves = plane.split_at_mut_checked(self.to_lower_half)?;
            macro_rules! group {
                ($strip:ident, $spread:literal) => {
                    write_group::<T, $strip, $spread>(&rescale, sums, halves, to_next_row, narrow)
                };
            }
            match (is_plain, strip_px, self.spread) {
                (true, STRIP_PX, 1) => group!(STRIP_PX, 1),
                (true, STRIP_PX, _) => group!(STRIP_PX, 2),
                (true, _, 1) => group!(NARROW_STRIP_PX, 1),
                (true, ..) => group!(NARROW_STRIP_PX, 2),
                (false, ..) => self.write_groups(&rescale, sums, halves, narrow),
            }?;
        }
        Some(())
    }

    /// Writes two rows of each half, for any number of groups and columns.
    #[inline(never)]
    fn write_groups<T>(
        &self,
        rescale: &Rescale,
        sums: &[u32],
        (upper, lower): (&mut [T], &mut [T]),
        narrow: impl Fn(u32) -> T,
    ) -> Option<()> {
        let Self { columns, strip_px, spread, to_next_row, .. } = *self;
        for row in 0..2 {
            for column in 0..columns {
                let (mut high, mut low, mut at) = (0, 0, (1 + row) * strip_px + column);
                while let Some(word) = sums.get(at) {
                    (high, low, at) =
                        (high + (word >> 16), low + (word & 0xffff), at + 3 * strip_px);
                }
                let to = row * to_next_row + column * spread;
                *upper.get_mut(to)? = narrow(rescale.apply(high as i32));
                *lower.get_mut(to)? = narrow(rescale.apply(low as i32));
            }
        }
        Some(())
    }
}

/// The same for whole strips of one group, which most layers have.
#[inline(always)]
fn write_group<T, const STRIP: usize, const SPREAD: usize>(
    rescale: &Rescale,
    sums: &[u32],
    (upper, lower): (&mut [T], &mut [T]),
    to_next_row: usize,
    narrow: impl Fn(u32) -> T,
) -> Option<()> {
    let runs = sums.get(STRIP..3 * STRIP)?.as_chunks::<NARROW_STRIP_PX>().0;
    let second = NARROW_STRIP_PX * SPREAD;
    let starts = match STRIP {
        STRIP_PX => [0, second, to_next_row, to_next_row + second],
        _ => [0, to_next_row, 0, 0],
    };
    for (words, start) in runs.iter().zip(starts) {
        let span = start..start + (NARROW_STRIP_PX - 1) * SPREAD + 1;
        let (upper, lower) = (upper.get_mut(span.clone())?, lower.get_mut(span)?);
        for (column, word) in words.iter().enumerate() {
            *upper.get_mut(column * SPREAD)? = narrow(rescale.apply((word >> 16) as i32));
            *lower.get_mut(column * SPREAD)? = narrow(rescale.apply((word & 0xffff) as i32));
        }
    }
    Some(())
}
