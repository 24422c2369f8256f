//! Lays out a channel's weights in the order of the window's lines.

use super::products::LANE_OFFSET;
use super::sweep::Sweep;
use crate::format::KERNEL_MAX;

const NO_ROW: [i8; KERNEL_MAX as usize] = [0; _];

/// Returns the bias, less what the inputs' zero points and the lanes' offsets add to each sum.
#[inline(never)]
pub fn prepare(sweep: &Sweep, channel_out: usize, prepared: &mut [i16]) -> Option<i32> {
    let Sweep { layer, rows, columns, .. } = *sweep;
    let mut excess = LANE_OFFSET as i32 * layer.groups() as i32;
    let span = layer.kernel - columns.first;
    for pair in 0..sweep.lines[0] {
        let start = |row: usize| rows.at(row) * layer.kernel + columns.first;
        let lower_start = start(sweep.lower_row(pair));
        let upper_start = sweep.lower_row(pair).checked_sub(sweep.stride).map(start);
        let mut channels = layer.kernels(channel_out).zip(layer.input.channels);
        sweep.for_lines(pair, prepared, columns.count, |[shared, upper, lower]| {
            let (kernel, channel) = channels.next()?;
            let row = |start: usize| kernel.get(start..start + span);
            let (above, below) = (upper_start.map_or(NO_ROW.get(..span), row)?, row(lower_start)?);
            let (mut at, mut sum) = (0, 0);
            for ((shared, upper), lower) in shared.iter().zip(upper).zip(lower) {
                let (above, below) = (i32::from(*above.get(at)?), i32::from(*below.get(at)?));
                shared.set((above + below) as i16);
                upper.set(above as i16);
                lower.set(below as i16);
                (at, sum) = (at + columns.spacing, sum + above + below);
            }
            excess += sum * i32::from(channel.zero);
            Some(())
        })?;
    }
    Some(layer.output.channels.get(channel_out)?.bias.get().wrapping_sub(excess))
}
