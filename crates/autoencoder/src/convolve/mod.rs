//! The convolution, at about one instruction for each multiply-add of the plain loop.
//!
//! - A word holds two inputs, one from each half of the plane, so a product feeds two 16-bit sums.
//!   Carries between them cancel out as long as each finished sum fits, which the check proves.
//! - A step makes two rows of each half. For two kernel rows `a`, `b` over input rows `x`, `y`,
//!   `z`, they need `ax + by` and `ay + bz`. Those are `(a + b)y + a(x - y)` and
//!   `(a + b)y + b(z - y)`: three products instead of four, and exact in wrapping arithmetic.
//! - A step covers a strip of 16 columns, whose sums stay in registers. Each input is loaded once
//!   for a whole row of the kernel.

mod outputs;
mod products;
mod sweep;
mod weights;
mod window;

use dropstone_base::{Carver, Progress};

use crate::layer::Layer;
use crate::planes::Ends;
use outputs::Destination;
use sweep::Sweep;

/// The estimated instructions that a unit keeps within, unless it does just one channel's step.
const UNIT_COST: usize = 450_000;
/// The groups, of all channels out, that are added up before their outputs are written.
const BATCH_GROUPS: usize = 16;

/// What lies between a layer's input and its output.
struct Work<'a> {
    /// The lines of packed inputs.
    window: &'a mut [u32],
    /// For each channel out, the weights of each line.
    weights: &'a mut [i16],
    /// For each channel out, what its sums start from.
    biases: &'a mut [i32],
    /// The packed sums of a batch of channels out.
    sums: &'a mut [u32],
}

impl<'a> Work<'a> {
    fn carve(layer: &Layer, from: &mut Carver<'a>) -> Self {
        // Of a doubling layer's phases, the first or the last has the most taps.
        let sweep = Sweep::new(layer, layer.kernel / 2 % 2 * (layer.phases() - 1));
        let channels = layer.output.channels.len();
        Self {
            window: from.take(sweep.window_lines() * sweep.line_words),
            weights: from.take(channels * sweep.filter_weights()),
            biases: from.take(channels),
            sums: from.take(BATCH_GROUPS.max(layer.groups()) * 3 * sweep.strip_px),
        }
    }
}

pub(crate) fn work_bytes(layer: &Layer) -> usize {
    Carver::bytes_for(|from| Work::carve(layer, from))
}

/// Does one unit of `layer` from `part`, which counts channels out through each phase's stages:
/// first the preparation of the weights, then each step of each strip.
#[inline(never)]
pub(crate) fn advance(layer: &Layer, mut ends: Ends, part: &mut u32) -> Option<Progress> {
    let work = Work::carve(layer, &mut ends.between);
    let channels = layer.output.channels.len();
    let stages = 1 + Sweep::new(layer, 0).steps_in_all();
    let (stage, mut channel) = divided(*part as usize, channels)?;
    let (phase, mut stage) = divided(stage, stages)?;
    let sweep = Sweep::new(layer, phase);
    let (filter_weights, destination) = (sweep.filter_weights(), Destination::new(&sweep));
    let (channel_cost, sum_words) = (sweep.channel_cost(), sweep.sum_words());
    let batch = work.sums.len().checked_div(sum_words)?;

    let mut spent = 0;
    while stage < stages {
        let place = stage.checked_sub(1).and_then(|step| divided(step, sweep.steps));
        let slide_cost =
            place.filter(|_| channel == 0).map_or(0, |(_, step)| sweep.slide_cost(step));
        let affordable = UNIT_COST.saturating_sub(spent + slide_cost).checked_div(channel_cost)?;
        if affordable == 0 && spent > 0 {
            break;
        }
        let count = affordable.max(1).min(batch).min(channels - channel);
        let mut weights = work.weights.get_mut(channel * filter_weights..)?;
        let biases = work.biases.get_mut(channel..channel + count)?;
        if let Some((strip, step)) = place {
            let lines = work.window.get_mut(step * sweep.stride * sweep.line_words..)?;
            if channel == 0 {
                window::slide(&sweep, [strip, step], ends.input, lines)?;
            }
            let sums = work.sums.get_mut(..count * sum_words)?;
            products::add_up(&sweep, lines, weights, sums)?;
            destination.write([channel, strip, step], biases, sums, ends.output)?;
        } else {
            for (channel, bias) in (channel..).zip(biases) {
                *bias =
                    weights::prepare(&sweep, channel, weights.split_off_mut(..filter_weights)?)?;
                if phase == 0 && !layer.output.is_samples() {
                    layer.output.cleared(ends.output, channel)?;
                }
            }
        }
        (spent, channel) = (spent + slide_cost + count * channel_cost, channel + count);
        *part += count as u32;
        if channel == channels {
            (stage, channel) = (stage + 1, 0);
        }
    }
    Some(Progress::done_if(stage == stages && phase + 1 >= layer.phases()))
}

/// The quotient and the remainder.
fn divided(value: usize, by: usize) -> Option<(usize, usize)> {
    Some((value.checked_div(by)?, value.checked_rem(by)?))
}
