//! Stand-ins for trained weights and tiles, and a network computed as its recipe defines it.

use std::collections::BTreeMap;

use flight_sim_network::tensors::{INPUT_MEAN, INPUT_STD, Part};
use flight_sim_network::{BATCH_NORM_EPSILON, Layer, Recipe};
use flight_sim_quantize::testing::Maker;
use safetensors::Dtype;
use safetensors::tensor::TensorView;

pub struct Trained {
    pub recipe: Recipe,
    pub tiles: Vec<u8>,
    pub tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

/// Waves and noise, much alike in all bands.
pub fn smooth_tile(maker: &mut Maker, bands: usize) -> Vec<u8> {
    let [across, down, level] = [(); 3].map(|()| maker.between(20, 80) as f32);
    let count = |at: usize| {
        let wave = ((at % 64) as f32 * across + (at / 64 % 64) as f32 * down) / 200.0;
        level + 60.0 + (at / 4096 * 9) as f32 + 30.0 * wave.sin() + maker.between(-6, 6) as f32
    };
    (0..bands * 4096).map(count).map(|count| count as u8).collect()
}

impl Trained {
    pub fn new(recipe: &str) -> Self {
        let (recipe, mut maker): (Recipe, _) = (recipe.parse().unwrap(), Maker::new(5));
        let tiles: Vec<_> = (0..40).flat_map(|_| smooth_tile(&mut maker, recipe.bands)).collect();
        let mut tensors = BTreeMap::new();
        for layer in recipe.layers() {
            let mut add = |part, shape: &[usize], middle: f32, reach: f32| {
                let mut value = || middle + reach * maker.between(-1000, 1000) as f32 / 1000.0;
                let values = (0..shape.iter().product()).map(|_| value()).collect();
                tensors.insert(layer.tensor_name(part), (shape.to_vec(), values));
            };
            let reach = 2.0 / ((layer.channels_in * layer.kernel.pow(2)) as f32).sqrt();
            add(Part::Weight, &layer.weight_shape(), 0.0, reach);
            add(Part::Bias, &[layer.channels_out], 0.0, 0.3);
            if layer.batch_norm {
                add(Part::NormWeight, &[layer.channels_out], 1.0, 0.3);
                add(Part::NormBias, &[layer.channels_out], 0.0, 0.3);
                add(Part::NormMean, &[layer.channels_out], 0.0, 0.3);
                add(Part::NormVariance, &[layer.channels_out], 0.8, 0.4);
            }
        }
        if let Some(shape) = recipe.normalization.statistics_shape(recipe.bands) {
            let input = recipe.normalization.fit(&tiles, recipe.bands);
            tensors.insert(INPUT_MEAN.into(), (shape.clone(), input.mean));
            tensors.insert(INPUT_STD.into(), (shape, input.deviation));
        }
        Self { recipe, tiles, tensors }
    }

    pub fn safetensors(&self) -> Vec<u8> {
        let bytes = |values: &[f32]| values.iter().flat_map(|it| it.to_le_bytes()).collect();
        let all: Vec<Vec<u8>> = self.tensors.values().map(|(_, values)| bytes(values)).collect();
        let views = self.tensors.iter().zip(&all).map(|((name, (shape, _)), bytes)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
        });
        safetensors::serialize(views, None).unwrap()
    }

    /// Each sample less its reconstruction.
    pub fn errors(&self, tile: &[u8]) -> Vec<f32> {
        let normalization = self.recipe.normalization;
        let samples = normalization.apply(tile, &normalization.fit(&self.tiles, self.recipe.bands));
        let layers = self.recipe.layers();
        let outputs =
            layers.iter().fold(samples.clone(), |values, layer| self.apply(layer, &values));
        samples.iter().zip(outputs).map(|(sample, output)| sample - output).collect()
    }

    fn apply(&self, layer: &Layer, input: &[f32]) -> Vec<f32> {
        let tensor = |part| &self.tensors[&layer.tensor_name(part)].1;
        let (side_in, side_out) = (layer.side_in_px, layer.side_out_px());
        let (kernel, [_, second, ..]) = (layer.kernel, layer.weight_shape());
        let mut output = vec![0.0; layer.channels_out * side_out * side_out];
        // The weights' first channel lies on the coarse side, in both kinds of convolution.
        let (coarse, fine) =
            if layer.transposed { (side_in, side_out) } else { (side_out, side_in) };
        for (index, weight) in tensor(Part::Weight).iter().enumerate() {
            let (pair, v, u) = (index / kernel / kernel, index / kernel % kernel, index % kernel);
            for at in 0..coarse * coarse {
                let moved = |from: usize, tap| {
                    (from * layer.stride).wrapping_add(tap).wrapping_sub(kernel / 2)
                };
                let (y, x) = (moved(at / coarse, v), moved(at % coarse, u));
                if y < fine && x < fine {
                    let (a, b) = (
                        pair / second * coarse * coarse + at,
                        (pair % second * fine + y) * fine + x,
                    );
                    let (to, from) = if layer.transposed { (b, a) } else { (a, b) };
                    output[to] += weight * input[from];
                }
            }
        }
        for (channel, plane) in output.chunks_mut(side_out * side_out).enumerate() {
            let of = |part| tensor(part)[channel];
            let (mut gain, mut shift) = (1.0, of(Part::Bias));
            if layer.batch_norm {
                gain = of(Part::NormWeight)
                    / (of(Part::NormVariance) + BATCH_NORM_EPSILON as f32).sqrt();
                shift = (shift - of(Part::NormMean)) * gain + of(Part::NormBias);
            }
            let slope = if layer.activation { self.recipe.leaky_slope as f32 } else { 1.0 };
            for value in plane {
                *value = (*value * gain + shift).max((*value * gain + shift) * slope);
            }
        }
        output
    }
}
