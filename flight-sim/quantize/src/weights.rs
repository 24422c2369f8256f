//! Reads a safetensors file, and folds batch normalization into each convolution.

use std::collections::BTreeSet;

use flight_sim_network::tensors::{INPUT_MEAN, INPUT_STD, Part};
use flight_sim_network::{BATCH_NORM_EPSILON, InputStatistics, Layer, Recipe};
use safetensors::{Dtype, SafeTensors};

use crate::QuantizeError;
use crate::convolution::{Convolution, Shape};

/// How the names end of tensors that only training uses.
const NOT_FLOWN: [&str; 3] = [".log_variance.weight", ".log_variance.bias", ".num_batches_tracked"];

pub(crate) fn read(
    recipe: &Recipe,
    bytes: &[u8],
) -> Result<(InputStatistics, Vec<Convolution>), QuantizeError> {
    let tensors = SafeTensors::deserialize(bytes).map_err(QuantizeError::Unreadable)?;
    let unread = tensors.names().into_iter().map(String::from).collect();
    let mut file = File { tensors, unread };
    let mut input = InputStatistics::default();
    if let Some(shape) = recipe.normalization.statistics_shape(recipe.bands) {
        input.mean = file.numbers(INPUT_MEAN, &shape)?;
        input.deviation = file.spreads(INPUT_STD, &shape)?;
    }
    let layers = recipe.layers().into_iter().map(|layer| file.folded(&layer, recipe.leaky_slope));
    let layers = layers.collect::<Result<_, _>>()?;
    match file.unread.into_iter().find(|name| !NOT_FLOWN.iter().any(|end| name.ends_with(end))) {
        Some(name) => Err(QuantizeError::Unused { name }),
        None => Ok((input, layers)),
    }
}

struct File<'a> {
    tensors: SafeTensors<'a>,
    unread: BTreeSet<String>,
}

impl File<'_> {
    fn numbers(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, QuantizeError> {
        self.unread.remove(name);
        let Ok(tensor) = self.tensors.tensor(name) else {
            return Err(QuantizeError::Missing { name: name.into() });
        };
        if tensor.dtype() != Dtype::F32 {
            return Err(QuantizeError::Type { name: name.into(), found: tensor.dtype() });
        }
        if tensor.shape() != shape {
            let (found, wanted) = (tensor.shape().to_vec(), shape.to_vec());
            return Err(QuantizeError::Shape { name: name.into(), found, wanted });
        }
        let values = tensor.data().as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        all_are(name, values.collect(), "finite", f32::is_finite)
    }

    fn spreads(&mut self, name: &str, shape: &[usize]) -> Result<Vec<f32>, QuantizeError> {
        all_are(name, self.numbers(name, shape)?, "zero or more", |value| value >= 0.0)
    }

    fn folded(&mut self, layer: &Layer, leaky_slope: f64) -> Result<Convolution, QuantizeError> {
        let (shape, name) = (Shape::of(layer), |part| layer.tensor_name(part));
        let channels = [shape.channels_out];
        let mut weights = self.numbers(&name(Part::Weight), &layer.weight_shape())?;
        if layer.transposed {
            weights = turned(&weights, &shape);
        }
        let mut biases = vec![0.0; shape.channels_out];
        if self.unread.contains(&name(Part::Bias)) {
            biases = self.numbers(&name(Part::Bias), &channels)?;
        }
        if layer.batch_norm {
            let scales = self.numbers(&name(Part::NormWeight), &channels)?;
            let shifts = self.numbers(&name(Part::NormBias), &channels)?;
            let means = self.numbers(&name(Part::NormMean), &channels)?;
            let variances = self.spreads(&name(Part::NormVariance), &channels)?;
            for (at, filter) in weights.chunks_mut(shape.filter_len()).enumerate() {
                let gain = scales[at] / (variances[at] + BATCH_NORM_EPSILON as f32).sqrt();
                filter.iter_mut().for_each(|weight| *weight *= gain);
                biases[at] = (biases[at] - means[at]) * gain + shifts[at];
            }
        }
        let slope = if layer.activation { leaky_slope as f32 } else { 1.0 };
        Ok(Convolution { shape, weights, biases, slope })
    }
}

fn all_are(
    name: &str,
    values: Vec<f32>,
    rule: &'static str,
    holds: impl Fn(f32) -> bool,
) -> Result<Vec<f32>, QuantizeError> {
    match values.iter().position(|&value| !holds(value)) {
        Some(index) => {
            Err(QuantizeError::Value { name: name.into(), index, value: values[index], rule })
        }
        None => Ok(values),
    }
}

/// A transposed convolution's weights as those of a plain one: channels swapped, kernels turned.
fn turned(weights: &[f32], shape: &Shape) -> Vec<f32> {
    let kernels: Vec<_> = weights.chunks(shape.kernel * shape.kernel).collect();
    let filter = |out| kernels[out..].iter().step_by(shape.channels_out);
    (0..shape.channels_out).flat_map(filter).flat_map(|taps| taps.iter().rev()).copied().collect()
}
