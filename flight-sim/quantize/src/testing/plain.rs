//! A flight model's arithmetic, written as its definition reads and in 64 bits.

use dropstone_autoencoder::format::{Channel, GAIN_BITS, SAMPLE_MAX, Scaling};
use dropstone_autoencoder::{Measure, Normalization};
use flight_sim_network::TILE_AREA_PX;

use crate::original::ssim;
use crate::stored::{Stored, StoredLayer};

/// One count of a standardized sample.
const COUNT: f64 = 1.0 / 512.0;

/// What the plain loop makes of a tile.
#[derive(Clone, Debug)]
pub struct Plain {
    /// The error map.
    pub map: Vec<u8>,
    /// The score by each measure that the model offers, and how far the flight code may be from it.
    pub scores: Vec<(Measure, f64, f64)>,
}

impl Plain {
    /// `model` must normalize by band or by pixel.
    pub fn new(model: &Stored, tile: &[u8]) -> Self {
        let header = &model.header;
        let by_band = header.normalization == Normalization::Band as u8;
        let scaling =
            |at| &model.scalings[if by_band { at / TILE_AREA_PX } else { at % TILE_AREA_PX }];
        let samples: Vec<_> =
            tile.iter().enumerate().map(|(at, &count)| scaled(count.into(), scaling(at))).collect();
        let input = |(at, &sample)| {
            output(sample, &model.bands[at / TILE_AREA_PX], header.input_limit.into())
        };
        let mut values = vec![samples.iter().enumerate().map(input).collect::<Vec<_>>()];
        for layer in &model.layers[..header.layers.into()] {
            values.push(convolve(layer, &values[values.len() - 1]));
        }
        let reconstructed = &values[values.len() - 1];

        let errors = || samples.iter().zip(reconstructed).map(|(x, y)| (x - y).abs());
        let (squares, count) =
            (errors().map(|error| error * error).sum::<i64>(), tile.len() as i64);
        let outliers = errors().filter(|error| error * error * count > squares).count();
        let floats = |values: &[i64]| values.iter().map(|&value| value as f32).collect::<Vec<_>>();
        let constants = header.ssim_constants.map(|constant| constant.get().into());
        let [mse_weight, ssim_weight] = [header.mse_weight_q24, header.ssim_weight_q24]
            .map(|weight| f64::from(weight.get()) / f64::from(1 << 24));
        let loss = mse_weight * squares as f64 * COUNT * COUNT / count as f64
            - ssim_weight * ssim(&floats(&samples), &floats(reconstructed), constants);
        let mut scores = vec![
            (Measure::L2, root(squares), 0.0),
            (Measure::Outliers, outliers as f64, 0.0),
            (Measure::Loss, loss, 5e-7),
        ];
        if let Some(whitening) = model.layers.get(usize::from(header.layers)) {
            let whitened = convolve(whitening, &values[usize::from(header.encoder_layers)]);
            let squares =
                whitened.iter().zip(&model.latent_scalings).map(|(&x, by)| scaled(x, by).pow(2));
            scores.push((Measure::Latent, root(squares.sum()), 0.0));
        }
        Self { map: errors().map(|error| (error / 8).min(255) as u8).collect(), scores }
    }

    /// Whether the flight code's `score` and `map` are these.
    pub fn is(&self, measure: Measure, score: f64, map: &[u8]) -> bool {
        let matches = |&(of, plain, within): &(Measure, f64, f64)| {
            of == measure && (score - plain).abs() <= within
        };
        map == self.map && self.scores.iter().any(matches)
    }
}

fn root(squares: i64) -> f64 {
    (squares << 16).isqrt() as f64 / 256.0 * COUNT
}

fn rounded(value: i64, bits: u32) -> i64 {
    (value + (1 << (bits - 1))) >> bits
}

fn scaled(value: i64, scaling: &Scaling) -> i64 {
    let centred = value * 256 - i64::from(scaling.offset_q8.get());
    let most = i64::from(SAMPLE_MAX);
    rounded(centred * i64::from(scaling.gain_q16.get()), 24).clamp(-most, most)
}

/// The output less its zero point.
fn output(sum: i64, channel: &Channel, limit: i64) -> i64 {
    let (sum, zero) = (sum + i64::from(channel.bias.get()), i64::from(channel.zero));
    let gain = if sum < 0 { channel.gain_negative } else { channel.gain };
    let value = (rounded(sum * i64::from(gain.get()), GAIN_BITS) + zero).clamp(-limit, limit);
    if limit == i64::from(SAMPLE_MAX) { value } else { value - zero }
}

fn convolve(layer: &StoredLayer, input: &[i64]) -> Vec<i64> {
    let shape = layer.shape;
    let (kernel, side_in, side) = (shape.kernel, shape.side_in, shape.side_out());
    // For each row or column out, the kernel's taps that meet an input, and where.
    let source = |at: usize, tap: usize| {
        let spread_at = (at * shape.stride() + tap).checked_sub(kernel / 2)?;
        let from = spread_at / shape.spread();
        (spread_at.is_multiple_of(shape.spread()) && from < side_in).then_some((tap, from))
    };
    let taps: Vec<Vec<_>> =
        (0..side).map(|at| (0..kernel).filter_map(|tap| source(at, tap)).collect()).collect();
    let mut outputs = Vec::new();
    for (filter, channel) in layer.weights.chunks(shape.filter_len()).zip(&layer.channels) {
        for at in 0..side * side {
            let mut sum = 0;
            for (weights, plane) in
                filter.chunks(kernel * kernel).zip(input.chunks(side_in * side_in))
            {
                for &(row, y) in &taps[at / side] {
                    for &(column, x) in &taps[at % side] {
                        sum += i64::from(weights[row * kernel + column]) * plane[y * side_in + x];
                    }
                }
            }
            outputs.push(output(sum, channel, layer.limit.into()));
        }
    }
    outputs
}
