//! Why a model is refused.

use core::fmt;

/// What is wrong with a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, zerocopy::TryFromBytes)]
#[repr(u32)]
pub enum Flaw {
    /// It has more bytes than any model may.
    Oversized = 1,
    /// Its bytes end before its records do.
    Truncated,
    /// Bytes follow its records.
    Trailing,
    /// Too few or too many bands.
    Bands,
    /// Too few or too many layers.
    Layers,
    /// The encoder leaves no layer to the decoder.
    EncoderLayers,
    /// No normalization has this number.
    Normalization,
    /// No measure has this number.
    Measure,
    /// No sampling has this number.
    Sampling,
    /// A layer has too few or too many channels.
    Channels,
    /// A kernel's side is even or too long.
    Kernel,
    /// A layer's output is too small or larger than a tile.
    Side,
    /// The last layer's output has another side than a tile.
    OutputSide,
    /// The last layer's channels are not the bands.
    OutputChannels,
    /// A group has no channels, or more than the layer takes in.
    Group,
    /// The limit on a layer's values is out of range.
    Limit,
    /// The value that stands for zero is beyond the limit.
    Zero,
    /// A bias could overflow its sum.
    Bias,
    /// A group's sum could overflow 16 bits.
    GroupSum,
    /// The latent measure is asked of a model that has no latent statistics.
    NoLatentStatistics,
    /// The tiles have other bands than the model.
    TileBands,
    /// It needs more scratch memory than there is.
    Scratch,
}

/// Why a model is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelError {
    /// What is wrong.
    pub flaw: Flaw,
    /// Where, counting from 0. The layer that whitens the latent values comes after the last.
    pub layer: Option<u32>,
    /// What was found.
    pub value: u32,
    /// The nearest value that is allowed.
    pub limit: u32,
}

impl Flaw {
    pub(crate) fn error(self, value: u32, limit: u32) -> ModelError {
        ModelError { flaw: self, layer: None, value, limit }
    }

    pub(crate) fn unless_within(self, value: u32, least: u32, most: u32) -> Result<(), ModelError> {
        let limit = value.max(least).min(most);
        if value == limit { Ok(()) } else { Err(self.error(value, limit)) }
    }

    fn subject(self) -> &'static str {
        match self {
            Self::Oversized => "the model is too large: its length in bytes",
            Self::Truncated => "the model is cut short: its length in bytes",
            Self::Trailing => "bytes follow the model: its length",
            Self::Bands => "the number of bands",
            Self::Layers => "the number of layers",
            Self::EncoderLayers => "the number of the encoder's layers",
            Self::Normalization => "the normalization's number",
            Self::Measure => "the measure's number",
            Self::Sampling => "the sampling's number",
            Self::Channels => "the number of channels",
            Self::Kernel => "the kernel's side",
            Self::Side => "the output's side",
            Self::OutputSide => "the reconstruction's side",
            Self::OutputChannels => "the number of the reconstruction's bands",
            Self::Group => "the number of channels in a group",
            Self::Limit => "the limit on the values",
            Self::Zero => "the magnitude of a zero point",
            Self::Bias => "a sum could overflow: the magnitude of a bias",
            Self::GroupSum => "a sum could overflow: the most that a group can reach",
            Self::NoLatentStatistics => "the model has no statistics for the latent measure",
            Self::TileBands => "the tiles do not suit the model: the number of their bands",
            Self::Scratch => "the scratch memory that the model needs, in bytes,",
        }
    }
}

impl ModelError {
    pub(crate) fn in_layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { flaw, layer, value, limit } = *self;
        if let Some(layer) = layer {
            write!(f, "layer {layer}: ")?;
        }
        let subject = flaw.subject();
        let bound = match flaw {
            Flaw::NoLatentStatistics => return f.write_str(subject),
            Flaw::Trailing | Flaw::OutputSide | Flaw::OutputChannels | Flaw::TileBands => "",
            Flaw::Kernel => "odd and at most ",
            _ if value > limit => "at most ",
            _ => "at least ",
        };
        write!(f, "{subject} is {value}; it must be {bound}{limit}")
    }
}

impl core::error::Error for ModelError {}
