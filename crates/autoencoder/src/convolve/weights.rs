//! Lays out a channel's weights in the order of the window's lines.

use super::products::LANE_OFFSET;
use super::sweep::Sweep;

/// Returns the bias, less what the inputs' zero points and the lanes' offsets add to each sum.
#[inline(never)]
pub fn prepare(sweep: &Sweep, channel_out: usize, prepared: &mut [i16]) -> Option<i32> {
    let (layer, width) = (sweep.layer, sweep.taps[1].count);
    let mut excess = LANE_OFFSET as i32 * layer.groups() as i32;
    let channels = layer.input.channels.iter().zip(sweep.last_lines());
    for (channel_in, (channel, last_lines)) in channels.enumerate() {
        let weight_row = |row| layer.weight_row([channel_out, channel_in], sweep.taps, row);
        let mut sum = 0;
        for pair in 0..sweep.lines[0] {
            let [shared, upper, lower] = last_lines.map(|last| last.wrapping_sub(pair));
            let row = sweep.lower_row(pair);
            for (column, weight) in weight_row(row).enumerate() {
                *prepared.get_mut(shared * width + column)? = weight as i16;
                *prepared.get_mut(lower * width + column)? = weight as i16;
                sum += weight;
            }
            let Some(row) = row.checked_sub(sweep.stride) else { continue };
            for (column, weight) in weight_row(row).enumerate() {
                *prepared.get_mut(shared * width + column)? += weight as i16;
                *prepared.get_mut(upper * width + column)? = weight as i16;
                sum += weight;
            }
        }
        excess += sum * i32::from(channel.zero);
    }
    Some(layer.output.channels.get(channel_out)?.bias.get().wrapping_sub(excess))
}
