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

use core::ops::Range;

use dropstone_base::{Carver, Progress};

use crate::budget::Budget;
use crate::layer::Layer;
use crate::planes::Ends;
use outputs::Destination;
use sweep::{Place, Sweep};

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

    fn prepare(&mut self, sweep: &Sweep, channels: Range<usize>, planes: &mut [u8]) -> Option<()> {
        for channel in channels {
            let weights = self.weights.get_mut(channel * sweep.filter_weights()..)?;
            *self.biases.get_mut(channel)? = weights::prepare(sweep, channel, weights)?;
            if sweep.phase == 0 && !sweep.layer.output.is_samples() {
                sweep.layer.output.padded(planes, channel)?;
            }
        }
        Some(())
    }

    fn convolve(
        &mut self,
        sweep: &Sweep,
        place: Place,
        channels: Range<usize>,
        destination: &Destination,
        planes: &mut [u8],
    ) -> Option<()> {
        let lines = self.window.get(sweep.first_word(place)..)?;
        let weights = self.weights.get(channels.start * sweep.filter_weights()..)?;
        let sums = self.sums.get_mut(..channels.len() * sweep.sum_words())?;
        products::add_up(sweep, lines, weights, sums)?;
        destination.write(channels.start, place, self.biases.get(channels)?, sums, planes)
    }
}

pub(crate) fn work_bytes(layer: &Layer) -> usize {
    Carver::bytes_for(|from| Work::carve(layer, from))
}

/// Does what `budget` allows of `layer`. `part` counts channels out through each phase's stages:
/// first the preparation of the weights, then each step of each strip.
#[inline(never)]
pub(crate) fn advance(
    layer: &Layer,
    mut ends: Ends,
    part: &mut u32,
    budget: &mut Budget,
) -> Option<Progress> {
    let mut work = Work::carve(layer, &mut ends.between);
    let channels = layer.output.channels.len();
    let stages = 1 + Sweep::new(layer, 0).places();
    let (stage, mut channel) = divided(*part as usize, channels)?;
    let (first_phase, mut stage) = divided(stage, stages)?;
    for phase in first_phase..layer.phases() {
        let sweep = Sweep::new(layer, phase);
        let (destination, channel_cost) = (Destination::new(&sweep), sweep.channel_cost());
        let batch = work.sums.len().checked_div(sweep.sum_words())?;
        while stage < stages {
            let place = stage.checked_sub(1).and_then(|index| sweep.place(index));
            let slides = place.filter(|place| channel == 0 && place.strip == place.first_strip);
            let slide_cost = slides.map_or(0, |place| sweep.slide_cost(place.step));
            let count = budget.grant(slide_cost, channel_cost, batch.min(channels - channel));
            if count == 0 {
                return Some(Progress::Pending);
            }
            if let Some(place) = slides {
                window::slide(&sweep, place, ends.input, work.window)?;
            }
            let batch = channel..channel + count;
            match place {
                Some(place) => work.convolve(&sweep, place, batch, &destination, ends.output)?,
                None => work.prepare(&sweep, batch, ends.output)?,
            }
            (*part, channel) = (*part + count as u32, channel + count);
            if channel == channels {
                (stage, channel) = (stage + 1, 0);
            }
        }
        stage = 0;
    }
    Some(Progress::Done)
}

/// The quotient and the remainder.
fn divided(value: usize, by: usize) -> Option<(usize, usize)> {
    Some((value.checked_div(by)?, value.checked_rem(by)?))
}
