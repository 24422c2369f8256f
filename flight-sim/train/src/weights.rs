//! A trained network as a safetensors file, under the documented names.

use anyhow::Result;
use burn::tensor::TensorData;
use flight_sim_network::tensors::{INPUT_MEAN, INPUT_STD, Part};
use flight_sim_network::{InputStatistics, Recipe};
use safetensors::tensor::{Dtype, TensorView};

use crate::model::{Autoencoder, Block, Convolution};

/// `model` must come from `valid()`, which brings the running statistics up to date.
pub fn export(model: &Autoencoder, recipe: &Recipe, input: &InputStatistics) -> Result<Vec<u8>> {
    let mut tensors = Vec::new();
    for block in &model.blocks {
        let named = parts(block).into_iter();
        tensors.extend(named.map(|(part, data)| (block.layer.tensor_name(part), data)));
    }
    if let Some(shape) = recipe.normalization.statistics_shape(recipe.bands) {
        tensors.push((INPUT_MEAN.into(), TensorData::new(input.mean.clone(), shape.clone())));
        tensors.push((INPUT_STD.into(), TensorData::new(input.deviation.clone(), shape)));
    }
    let little_endian = |data: &TensorData| data.iter().flat_map(f32::to_le_bytes).collect();
    let bytes: Vec<Vec<u8>> = tensors.iter().map(|(_, data)| little_endian(data)).collect();
    let mut views = Vec::new();
    for ((name, data), bytes) in tensors.iter().zip(&bytes) {
        views.push((name, TensorView::new(Dtype::F32, data.shape().to_vec(), bytes)?));
    }
    Ok(safetensors::serialize(views, None)?)
}

fn parts(block: &Block) -> Vec<(Part, TensorData)> {
    let mut parts = Vec::new();
    let mut add = |convolution: &Convolution, weight, bias| {
        parts.push((weight, convolution.weight.val().into_data()));
        parts.extend(convolution.bias.as_ref().map(|values| (bias, values.val().into_data())));
    };
    add(&block.convolution, Part::Weight, Part::Bias);
    if let Some(head) = &block.log_variance {
        add(head, Part::LogVarianceWeight, Part::LogVarianceBias);
    }
    if let Some(norm) = &block.norm {
        parts.extend([
            (Part::NormWeight, norm.gamma.val().into_data()),
            (Part::NormBias, norm.beta.val().into_data()),
            (Part::NormMean, norm.running_mean.value().into_data()),
            (Part::NormVariance, norm.running_var.value().into_data()),
        ]);
    }
    parts
}
