//! The records of a stored model. Numbers are big-endian, and nothing is aligned.
//!
//! | Records | How many |
//! | --- | --- |
//! | [`Header`] | one |
//! | [`Scaling`] | as many as the [`Normalization`] keeps |
//! | [`Channel`] | one for each band: from samples to the first layer's input |
//! | layers | `layers` |
//! | a layer that whitens the latent values | one, if `encoder_layers` is not zero |
//! | [`Scaling`] | one for each output of that layer |
//!
//! A layer is a [`LayerHeader`], a [`Channel`] for each channel out, and `i8` weights in the order
//! channel out, channel in, row, column.

use zerocopy::big_endian::{I32, U16, U32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

/// The longest contents of a model.
pub const MODEL_BYTES_MAX: u32 = 256 * 1024;
/// The most layers, encoder and decoder together.
pub const LAYERS_MAX: u32 = 16;
/// The most channels out of a layer.
pub const CHANNELS_MAX: u32 = 64;
/// The longest side of a kernel.
pub const KERNEL_MAX: u32 = 7;
/// The shortest side of a layer's output.
pub const SIDE_MIN_PX: u32 = 4;
/// The highest limit on values that another layer reads, so that they fit a byte.
pub const ACTIVATION_MAX: u32 = 127;
/// The largest magnitude of a sample: a value of the normalized tile, of its reconstruction, or of
/// the whitened latent values.
pub const SAMPLE_MAX: u32 = i16::MAX as u32;
/// The most for a group's absolute weights, added up, times the limit on its inputs.
pub const GROUP_SUM_MAX: u32 = i16::MAX as u32;
/// The largest magnitude of a bias.
pub const BIAS_MAX: u32 = 1 << 22;
/// The fraction bits of a [`Channel`]'s gains.
pub const GAIN_BITS: u32 = 25;
/// The fraction bits of a standardized sample.
pub const STANDARD_BITS: u32 = 9;

/// What a model starts with.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub struct Header {
    /// The bands of a tile.
    pub bands: u8,
    /// The layers from the tile to its reconstruction.
    pub layers: u8,
    /// The layers up to the latent values, or zero if the model has no statistics of them.
    pub encoder_layers: u8,
    /// A [`Normalization`].
    pub normalization: u8,
    /// The default [`Measure`].
    pub measure: u8,
    /// The largest magnitude of the first layer's input.
    pub input_limit: u8,
    /// What the loss adds of the mean squared error.
    pub mse_weight_q24: U32,
    /// What the loss subtracts of the mean SSIM.
    pub ssim_weight_q24: U32,
    /// SSIM's two constants, in squared counts of a sample.
    pub ssim_constants: [U16; 2],
}

/// What a layer starts with. Its input is the output of the layer before.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub struct LayerHeader {
    /// Channels out.
    pub channels: u8,
    /// The side of the kernel, which is odd.
    pub kernel: u8,
    /// A [`Sampling`].
    pub sampling: u8,
    /// How many channels in are added up in 16 bits. The last group may have fewer.
    pub group_channels: u8,
    /// The largest magnitude of an output.
    pub limit: U16,
}

/// Turns a sum into an output: `(sum + bias) * gain`, rounded once, plus `zero`, within the limit.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub struct Channel {
    /// Added to the sum.
    pub bias: I32,
    /// For what is not negative, with [`GAIN_BITS`].
    pub gain: I32,
    /// For what is negative, which makes the leaky ReLU.
    pub gain_negative: I32,
    /// The output that stands for zero.
    pub zero: i8,
}

/// Turns a value into a sample: `(value - offset) * gain`, rounded, within [`SAMPLE_MAX`].
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout, Unaligned,
)]
#[repr(C)]
pub struct Scaling {
    /// The value that gives zero.
    pub offset_q8: I32,
    /// Counts of the sample for one of the value.
    pub gain_q16: I32,
}

/// How the side of a layer's output follows from that of its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Sampling {
    /// Stride 1. A transposed convolution is stored with its kernel turned half a turn.
    Same = 0,
    /// A convolution of stride 2: only the even rows and columns of the output are kept.
    Halve = 1,
    /// A transposed convolution of stride 2, with its kernel turned half a turn: the input is
    /// spread over the even rows and columns, with zeros between.
    Double = 2,
}

/// How a tile's counts become samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Normalization {
    /// By each band's mean and deviation in this tile.
    Tile = 0,
    /// By a stored [`Scaling`] for each band.
    Band = 1,
    /// By a stored [`Scaling`] for each pixel's place.
    Pixel = 2,
    /// By the least and the greatest count of this tile.
    MinMax = 3,
}

/// How a tile is scored. An error is a sample less its reconstruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Measure {
    /// The root of the sum of the squared errors.
    L2 = 1,
    /// How many squared errors lie above their mean in the tile.
    Outliers = 2,
    /// The training loss: a weighted mean squared error, less a weighted SSIM.
    Loss = 3,
    /// The Mahalanobis distance of the latent values from those of the training tiles.
    Latent = 4,
}

impl Sampling {
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        [Self::Same, Self::Halve, Self::Double].get(usize::from(code)).copied()
    }
}

impl Normalization {
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        [Self::Tile, Self::Band, Self::Pixel, Self::MinMax].get(usize::from(code)).copied()
    }

    /// The fraction bits of a sample. A tile's whole range is about eight deviations.
    pub fn sample_bits(self) -> u32 {
        if self == Self::MinMax { STANDARD_BITS + 3 } else { STANDARD_BITS }
    }
}

impl Measure {
    /// The measure that has this number.
    pub fn from_code(code: u32) -> Option<Self> {
        let all = [Self::L2, Self::Outliers, Self::Loss, Self::Latent];
        all.get(code.wrapping_sub(1) as usize).copied()
    }
}
