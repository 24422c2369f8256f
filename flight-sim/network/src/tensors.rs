//! The names of the tensors in a safetensors file of weights. They are PyTorch's for a module
//! with a list `layers`.

use crate::Layer;

/// [`crate::InputStatistics::mean`].
pub const INPUT_MEAN: &str = "input.mean";
/// [`crate::InputStatistics::deviation`].
pub const INPUT_STD: &str = "input.std";

/// A tensor of a layer. The weights have [`Layer::weight_shape`], and the others a value for each
/// channel out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The convolution's weights.
    Weight,
    /// The convolution's bias. Where it is absent it is zero.
    Bias,
    /// Batch normalization's scale.
    NormWeight,
    /// Batch normalization's shift.
    NormBias,
    /// Batch normalization's mean.
    NormMean,
    /// Batch normalization's variance.
    NormVariance,
    /// The weights of a variational encoder's second output, which only training uses.
    LogVarianceWeight,
    /// The bias of that output.
    LogVarianceBias,
}

impl Layer {
    /// The name of one of this layer's tensors.
    pub fn tensor_name(&self, part: Part) -> String {
        let ending = match part {
            Part::Weight => "weight",
            Part::Bias => "bias",
            Part::NormWeight => "norm.weight",
            Part::NormBias => "norm.bias",
            Part::NormMean => "norm.running_mean",
            Part::NormVariance => "norm.running_var",
            Part::LogVarianceWeight => "log_variance.weight",
            Part::LogVarianceBias => "log_variance.bias",
        };
        format!("layers.{}.{ending}", self.index)
    }
}
