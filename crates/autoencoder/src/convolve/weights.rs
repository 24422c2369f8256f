//! Lays out a channel's weights in the order of the window's lines.

use super::products::LANE_OFFSET;
use super::sweep::Sweep;

/// Returns the bias, less what the inputs' zero points and the lanes' offsets add to each sum.
#[inline(never)]
pub fn prepare(sweep: &Sweep, channel_out: usize, prepared: &mut [i16]) -> Option<i32> {
    let Sweep { layer, rows, columns, .. } = *sweep;
    let mut excess = LANE_OFFSET as i32 * layer.groups() as i32;
    for pair in 0..sweep.lines[0] {
        let start = |row: usize| rows.at(row) * layer.kernel + columns.first;
        let lower_start = start(sweep.lower_row(pair));
        let upper_start = sweep.lower_row(pair).checked_sub(sweep.stride).map(start);
        let mut channels = layer.kernels(channel_out).zip(layer.input.channels);
        sweep.for_lines(pair, prepared, columns.count, |[shared, upper, lower]| {
            let (kernel, channel) = channels.next()?;
            let (mut at, mut sum) = (0, 0);
            for column in 0..columns.count {
                let weight = |start: usize| kernel.get(start + at).map(|&weight| i16::from(weight));
                let (above, below) = (upper_start.map_or(Some(0), weight)?, weight(lower_start)?);
                shared.get(column)?.set(above + below);
                upper.get(column)?.set(above);
                lower.get(column)?.set(below);
                (at, sum) = (at + columns.spacing, sum + i32::from(above) + i32::from(below));
            }
            excess += sum * i32::from(channel.zero);
            Some(())
        })?;
    }
    Some(layer.output.channels.get(channel_out)?.bias.get().wrapping_sub(excess))
}
