//! From the float original and its calibration to the numbers of a flight model.

use dropstone_autoencoder::format::{
    ACTIVATION_MAX, BIAS_MAX, Channel, GAIN_BITS, SAMPLE_MAX, STANDARD_BITS, Scaling,
};
use flight_sim_network::DEVIATION_MIN;

use crate::QuantizeError;
use crate::calibration::{Observed, Range};
use crate::convolution::Convolution;
use crate::original::Original;
use crate::rounding::{Rounder, Split};
use crate::stored::{Stored, StoredLayer, sample_counts};

/// A gain below this would keep too few bits.
const GAIN_MIN: f64 = 1.0 / 4096.0;

/// The values that a channel can hold: whole steps from a zero point.
#[derive(Clone, Copy)]
struct Levels {
    step: f64,
    zero: i8,
}

impl Levels {
    fn spanning(range: &Range, limit: u32) -> Self {
        let step = range.width / f64::from(2 * limit);
        Self { step, zero: (-range.least / step - f64::from(limit)).round() as i8 }
    }

    /// For a sum of which one count is `worth` that much. Gains saturate.
    fn channel(self, worth: f64, bias: f32, slope: f32) -> Channel {
        let gain = worth / self.step * f64::from(1 << GAIN_BITS);
        Channel {
            bias: ((f64::from(bias) / worth).round() as i32).into(),
            gain: (gain.round() as i32).into(),
            gain_negative: ((gain * f64::from(slope)).round() as i32).into(),
            zero: self.zero,
        }
    }
}

/// The model, and how each of its layers was split.
pub(crate) fn convert(
    original: &Original,
    observed: &[Observed],
) -> Result<(Stored, Vec<Split>), QuantizeError> {
    let (recipe, latent) = (&original.recipe, original.latent.as_ref());
    let layers: Vec<_> = original.layers.iter().chain(latent.map(|it| &it.whitening)).collect();
    let (decoder, whitening) = (recipe.encoder.len(), original.layers.len());
    let (mut rounders, mut splits) = (Vec::new(), Vec::new());
    for (layer, (convolution, observed)) in layers.iter().zip(observed).enumerate() {
        let rounder =
            Rounder::new(convolution, observed).ok_or(QuantizeError::Diverged { layer })?;
        // Whitening magnifies the rounding of the latent values, so they get every bit.
        let reads_whitened = latent.is_some() && (layer == decoder || layer == whitening);
        splits.push(rounder.split(reads_whitened.then_some(ACTIVATION_MAX)));
        rounders.push(rounder);
    }
    let inputs = |layer: usize| -> Vec<Levels> {
        let levels = |range| Levels::spanning(range, splits[layer].limit);
        observed[layer].ranges.iter().map(levels).collect()
    };

    let (mut stored, counts) = (Stored::blank(recipe), sample_counts(recipe));
    let standard_counts = f64::from(1 << STANDARD_BITS);
    stored.header.input_limit = splits[0].limit as u8;
    stored.bands = inputs(0).iter().map(|levels| levels.channel(1.0 / counts, 0.0, 1.0)).collect();
    let input = original.input.mean.iter().zip(&original.input.deviation);
    stored.scalings = input
        .map(|(&mean, &std)| scaling(mean.into(), counts / f64::from(std).max(DEVIATION_MIN)))
        .collect();
    for (layer, stored) in stored.layers.iter_mut().enumerate() {
        let outputs = if stored.limit == SAMPLE_MAX {
            let step = 1.0 / if layer == whitening { standard_counts } else { counts };
            vec![Levels { step, zero: 0 }; stored.channels.len()]
        } else {
            stored.limit = splits[layer + 1].limit;
            inputs(layer + 1)
        };
        round(layers[layer], &rounders[layer], splits[layer], &outputs, stored);
        if stored.limit == SAMPLE_MAX && stored.channels.iter().any(|it| it.gain == i32::MAX) {
            return Err(QuantizeError::Diverged { layer });
        }
    }
    if let Some(latent) = latent {
        let standardizing = |(mean, deviation)| scaling(mean * standard_counts, 1.0 / deviation);
        let moments = latent.means.iter().zip(&latent.deviations);
        stored.latent_scalings = moments.map(standardizing).collect();
    }
    Ok((stored, splits))
}

fn round(
    layer: &Convolution,
    rounder: &Rounder,
    split: Split,
    outputs: &[Levels],
    stored: &mut StoredLayer,
) {
    stored.group_channels = split.group_channels;
    let filters = stored.weights.chunks_mut(layer.shape.filter_len()).zip(&mut stored.channels);
    for (index, ((filter, channel), levels)) in filters.zip(outputs).enumerate() {
        let bias = layer.biases[index];
        let worth_min = (levels.step * GAIN_MIN).max(f64::from(bias.abs()) / f64::from(BIAS_MAX));
        let (weights, worth) = rounder.round(index, split, worth_min);
        filter.copy_from_slice(&weights);
        *channel = levels.channel(worth, bias, layer.slope);
    }
}

fn scaling(offset: f64, gain: f64) -> Scaling {
    let fixed = |value: f64, bits: u32| ((value * f64::from(1 << bits)).round() as i32).into();
    Scaling { offset_q8: fixed(offset, 8), gain_q16: fixed(gain, 16) }
}
