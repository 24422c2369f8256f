//! The layers of a recipe, with every default and shape worked out.

use crate::{Recipe, TILE_SIDE_PX};

/// Batch normalization gives `weight * (x - running_mean) / sqrt(running_var + this) + bias`.
pub const BATCH_NORM_EPSILON: f64 = 1e-5;

/// A convolution with its bias, then batch normalization, then the leaky ReLU.
///
/// With `p` the padding, and zeros outside the input, a convolution is
/// `out[o][y][x] += weight[o][i][v][u] * in[i][y * stride + v - p][x * stride + u - p]`, and a
/// transposed one is
/// `out[o][y * stride + v - p][x * stride + u - p] += weight[i][o][v][u] * in[i][y][x]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Counts from 0 through the encoder and on through the decoder.
    pub index: usize,
    /// Whether the convolution is transposed.
    pub transposed: bool,
    /// Channels in.
    pub channels_in: usize,
    /// Channels out.
    pub channels_out: usize,
    /// The side of the kernel, which is odd.
    pub kernel: usize,
    /// 1 or 2.
    pub stride: usize,
    /// The side of the input.
    pub side_in_px: usize,
    /// Whether batch normalization follows the convolution.
    pub batch_norm: bool,
    /// Whether the leaky ReLU ends the layer.
    pub activation: bool,
    /// Whether this is the encoder's last layer, whose output is the latent values.
    pub latent: bool,
}

impl Layer {
    /// Zeros on each side.
    pub fn padding_px(&self) -> usize {
        self.kernel / 2
    }

    /// The side of the output. PyTorch needs `output_padding = stride - 1` to give the same.
    pub fn side_out_px(&self) -> usize {
        if self.transposed {
            self.side_in_px * self.stride
        } else {
            self.side_in_px.div_ceil(self.stride)
        }
    }

    /// The shape of the weights, in PyTorch's order.
    pub fn weight_shape(&self) -> [usize; 4] {
        if self.transposed {
            [self.channels_in, self.channels_out, self.kernel, self.kernel]
        } else {
            [self.channels_out, self.channels_in, self.kernel, self.kernel]
        }
    }

    /// Multiply-adds for one tile, those on the padding included.
    pub fn multiply_adds(&self) -> usize {
        let side_px = self.side_in_px.min(self.side_out_px());
        self.weight_shape().iter().product::<usize>() * side_px * side_px
    }
}

impl Recipe {
    /// The encoder's layers and then the decoder's. The recipe must have passed its check.
    pub fn layers(&self) -> Vec<Layer> {
        let count = self.encoder.len() + self.decoder.len();
        let (mut channels_in, mut side_in_px) = (self.bands, TILE_SIDE_PX);
        let written = self.encoder.iter().chain(&self.decoder).enumerate();
        written
            .map(|(index, written)| {
                let latent = index + 1 == self.encoder.len();
                let is_linear = index + 1 == count || (latent && self.variational);
                let layer = Layer {
                    index,
                    transposed: written.transposed.unwrap_or(index >= self.encoder.len()),
                    channels_in,
                    channels_out: written.channels.unwrap_or(self.bands),
                    kernel: written.kernel,
                    stride: written.stride,
                    side_in_px,
                    batch_norm: written.batch_norm.unwrap_or(!is_linear),
                    activation: written.activation.unwrap_or(!is_linear),
                    latent,
                };
                (channels_in, side_in_px) = (layer.channels_out, layer.side_out_px());
                layer
            })
            .collect()
    }
}
