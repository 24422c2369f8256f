//! Unpacks a step's sums, and writes the outputs.

use zerocopy::FromBytes;

use super::sweep::{NARROW_STRIP_PX, STRIP_PX, Sweep};
use crate::rescale::Rescale;

/// The columns whose sums are unpacked together.
const COLUMNS: usize = NARROW_STRIP_PX;

/// Writes two rows of a strip in each half of a channel's plane.
#[inline(always)]
pub fn write(
    sweep: &Sweep,
    place: [usize; 3],
    bias: i32,
    sums: &[u32],
    planes: &mut [u8],
) -> Option<()> {
    let is_spread = sweep.layer.spread() == 2;
    if sweep.layer.output.is_samples() {
        let (planes, narrow) = (<[u16]>::mut_from_bytes(planes).ok()?, |value| value as u16);
        if is_spread {
            write_spread::<_, 2>(sweep, place, bias, sums, planes, narrow)
        } else {
            write_spread::<_, 1>(sweep, place, bias, sums, planes, narrow)
        }
    } else if is_spread {
        write_spread::<_, 2>(sweep, place, bias, sums, planes, |value| value as u8)
    } else {
        write_spread::<_, 1>(sweep, place, bias, sums, planes, |value| value as u8)
    }
}

#[inline(never)]
fn write_spread<T, const SPREAD: usize>(
    sweep: &Sweep,
    [channel, strip, step]: [usize; 3],
    bias: i32,
    sums: &[u32],
    planes: &mut [T],
    narrow: impl Fn(u32) -> T,
) -> Option<()> {
    let output = &sweep.layer.output;
    let rescale = Rescale::new(output.channels.get(channel)?, output.limit);
    let sums = sums.as_chunks::<COLUMNS>().0;
    let blocks = if sweep.strip_px == STRIP_PX { STRIP_PX / COLUMNS } else { 1 };
    let left = output.margin() + strip * sweep.strip_px * SPREAD + sweep.phase % 2;
    for row in 0..2 {
        let y = (2 * step + row) * SPREAD + sweep.phase / 2;
        let from = planes.get_mut(channel * output.plane_len() + y * output.pitch() + left..)?;
        let (upper, lower) = from.split_at_mut_checked(output.side_px / 2 * output.pitch())?;
        let [upper, lower] = [upper, lower]
            .map(|half| half.as_chunks_mut::<SPREAD>().0.as_chunks_mut::<COLUMNS>().0);
        for (block, (upper, lower)) in upper.iter_mut().zip(lower).take(blocks).enumerate() {
            // The low sums are what the high ones leave of the whole words.
            let mut highs = [bias as u32; COLUMNS];
            let mut wholes = [(bias as u32).wrapping_mul(0x1_0001); COLUMNS];
            let mut at = (1 + row) * blocks + block;
            while let Some(words) = sums.get(at) {
                for ((high, whole), &word) in highs.iter_mut().zip(&mut wholes).zip(words) {
                    (*high, *whole) = (high.wrapping_add(word >> 16), whole.wrapping_add(word));
                }
                at += 3 * blocks;
            }
            for column in 0..COLUMNS {
                let (high, whole) = (highs[column], wholes[column]);
                upper[column][0] = narrow(rescale.apply(high as i32));
                lower[column][0] = narrow(rescale.apply(whole.wrapping_sub(high << 16) as i32));
            }
        }
    }
    Some(())
}
