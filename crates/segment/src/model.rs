//! The network's weights as stored bytes. Every word is big-endian.

use crate::grid::span;
use crate::network::{CHANNELS, LAYERS, OUTPUTS};

/// The model that ships with the library.
pub const BUILT_IN_MODEL: &[u8] = include_bytes!("../rocks.model");

/// What a model starts with: a tag, and the version of the network that it fits.
pub const MODEL_HEADER: [u8; 8] = *b"ROCK\0\0\0\x01";

/// The size of every model.
pub const MODEL_BYTES_MAX: usize = OUTPUT_START + OUTPUTS * (1 + CHANNELS) * size_of::<i32>();

/// What one input channel adds to each output channel, two to a word.
pub type Weights = [[u8; 4]; CHANNELS / 2];

/// Where each layer's biases and weights start, and where the last one's end.
const STARTS: [u16; LAYERS.len() + 1] = {
    let mut starts = [0; LAYERS.len() + 1];
    let mut layer = 0;
    while layer < LAYERS.len() {
        let taps = LAYERS[layer].taps() as u16;
        starts[layer + 1] = starts[layer] + if taps == 0 { 0 } else { 1 + taps * CHANNELS as u16 };
        layer += 1;
    }
    starts
};

const OUTPUT_START: usize =
    MODEL_HEADER.len() + STARTS[LAYERS.len()] as usize * size_of::<Weights>();

/// Why bytes are not a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelError {
    /// They are too few or too many.
    Length {
        /// The bytes that were given.
        given_bytes: u32,
        /// [`MODEL_BYTES_MAX`].
        needed_bytes: u32,
    },
    /// They do not start with [`MODEL_HEADER`].
    Header,
}

/// Checked model bytes. Sums wrap, so no weights are unsafe.
#[derive(Clone, Copy, Debug)]
pub struct Model<'a>(&'a [u8; MODEL_BYTES_MAX]);

impl<'a> Model<'a> {
    /// Checks the length and the header, in a few instructions.
    pub fn new(bytes: &'a [u8]) -> Result<Self, ModelError> {
        let given_bytes = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
        let wrong_length = ModelError::Length { given_bytes, needed_bytes: MODEL_BYTES_MAX as u32 };
        let bytes: &[u8; MODEL_BYTES_MAX] = bytes.try_into().map_err(|_| wrong_length)?;
        if bytes.starts_with(&MODEL_HEADER) { Ok(Self(bytes)) } else { Err(ModelError::Header) }
    }

    /// The biases of a layer, then its weights.
    pub(crate) fn layer(&self, layer: usize) -> &'a [Weights] {
        let Some(&[start, end, ..]) = STARTS.get(layer..) else { return &[] };
        let words = self.0[MODEL_HEADER.len()..].as_chunks().0;
        span(words.as_chunks().0, start.into(), (end - start).into())
    }

    /// The bias and the weights that turn the last plane into one output's log-odds.
    pub(crate) fn output(&self, output: usize) -> (i32, [i32; CHANNELS]) {
        let words =
            span(self.0[OUTPUT_START..].as_chunks().0, output * (1 + CHANNELS), 1 + CHANNELS);
        let word = |index: usize| words.get(index).map_or(0, |&word| i32::from_be_bytes(word));
        (word(0), core::array::from_fn(|channel| word(1 + channel)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_length_or_header_is_refused() {
        let needed_bytes = MODEL_BYTES_MAX as u32;
        assert_eq!(
            Model::new(&BUILT_IN_MODEL[..9]).err(),
            Some(ModelError::Length { given_bytes: 9, needed_bytes })
        );
        assert_eq!(Model::new(&[0; MODEL_BYTES_MAX]).err(), Some(ModelError::Header));
    }
}
