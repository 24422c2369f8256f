//! Why a network cannot be quantized.

use dropstone_autoencoder::ModelError;
use flight_sim_network::RecipeError;

/// Why a network cannot be quantized.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum QuantizeError {
    #[error(transparent)]
    Recipe(#[from] RecipeError),
    #[error("the network cannot fly: {0}")]
    Flight(ModelError),
    #[error("the weights are not a safetensors file: {0}")]
    Unreadable(safetensors::SafeTensorError),
    #[error("the weights have no tensor {name}")]
    Missing { name: String },
    #[error("the recipe has no use for the tensor {name}: are these its weights?")]
    Unused { name: String },
    #[error("tensor {name} has the shape {found:?}, but the recipe needs {wanted:?}")]
    Shape { name: String, found: Vec<usize>, wanted: Vec<usize> },
    #[error("tensor {name} holds {found:?} values; it must hold F32")]
    Type { name: String, found: safetensors::Dtype },
    #[error("value {index} of tensor {name} is {value}; it must be {rule}")]
    Value { name: String, index: usize, value: f32, rule: &'static str },
    #[error("{bytes} bytes are not one or more whole tiles of 64x64x{bands}")]
    Tiles { bytes: usize, bands: usize },
    #[error("layer {layer} gives values too large to quantize: the training may have diverged")]
    Diverged { layer: usize },
}

impl From<ModelError> for QuantizeError {
    fn from(error: ModelError) -> Self {
        Self::Flight(error)
    }
}
