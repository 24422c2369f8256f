//! A view of a stored model whose structure is sound.

use dropstone_base::limits::{BANDS_MAX, CROP_PX, CROP_SIDE_PX};

use crate::error::{Flaw, ModelError};
use crate::format::{
    ACTIVATION_MAX, Header, LAYERS_MAX, MODEL_BYTES_MAX, Measure, Normalization, Scaling,
};
use crate::layer::{Layer, Reader, Tensor};

/// A model. Its shapes and lengths are checked; [`Check`](crate::Check) does the same for its
/// numbers.
#[derive(Clone, Copy, Debug)]
pub struct Model<'m> {
    pub(crate) header: &'m Header,
    normalization: Normalization,
    default_measure: Measure,
    pub(crate) scalings: &'m [Scaling],
    pub(crate) input: Tensor<'m>,
    /// Starts at the first layer.
    layers: Reader<'m>,
    /// Starts after the last, and comes with what the encoder gives.
    latent: Option<(Reader<'m>, Tensor<'m>)>,
}

/// The distribution of the training tiles' latent values.
pub(crate) struct Latent<'m> {
    /// Leaves of each value what its neighbours do not predict.
    pub whitening: Layer<'m>,
    /// Standardizes each output of that layer.
    pub scalings: &'m [Scaling],
}

impl<'m> Latent<'m> {
    fn read(reader: &mut Reader<'m>, values: Tensor<'m>) -> Result<Self, ModelError> {
        let whitening = Layer::read(reader, values, true)?;
        let Tensor { channels, side_px, .. } = whitening.output;
        Ok(Self { whitening, scalings: reader.take(channels.len() * side_px * side_px)? })
    }
}

impl<'m> Model<'m> {
    /// Reads the contents of an envelope, in a time that does not depend on the weights.
    #[inline(never)]
    pub fn new(contents: &'m [u8]) -> Result<Self, ModelError> {
        let model_bytes = contents.len().try_into().unwrap_or(u32::MAX);
        Flaw::Oversized.unless_within(model_bytes, 0, MODEL_BYTES_MAX)?;
        let mut model = Self::read_head(Reader { rest: contents, model_bytes })?;
        let (mut reader, mut values, mut encoded) = (model.layers, model.input, None);
        let count = u32::from(model.header.layers);
        for index in 0..count {
            let layer = Layer::read(&mut reader, values, index + 1 == count);
            values = layer.map_err(|error| error.in_layer(index))?.output;
            if index + 1 == u32::from(model.header.encoder_layers) {
                encoded = Some(values);
            }
        }
        let side_px = CROP_SIDE_PX as u32;
        Flaw::OutputSide.unless_within(values.side_px as u32, side_px, side_px)?;
        let channels = values.channels.len() as u32;
        Flaw::OutputChannels.unless_within(channels, model.bands(), model.bands())?;
        if let Some(encoded) = encoded {
            model.latent = Some((reader, encoded));
            Latent::read(&mut reader, encoded).map_err(|error| error.in_layer(count))?;
        }
        Flaw::Trailing.unless_within(model_bytes, 0, model_bytes - reader.rest.len() as u32)?;
        model.offers(model.default_measure)?;
        Ok(model)
    }

    fn read_head(mut reader: Reader<'m>) -> Result<Self, ModelError> {
        let header: &Header = reader.take_one()?;
        let Header { bands, layers, encoder_layers, normalization, measure, .. } = *header;
        Flaw::Bands.unless_within(bands.into(), 1, BANDS_MAX)?;
        Flaw::Layers.unless_within(layers.into(), 1, LAYERS_MAX)?;
        Flaw::EncoderLayers.unless_within(encoder_layers.into(), 0, u32::from(layers) - 1)?;
        let limit = header.input_limit.into();
        Flaw::Limit.unless_within(limit, 1, ACTIVATION_MAX)?;
        let normalization = Normalization::from_code(normalization)
            .ok_or(Flaw::Normalization.error(normalization.into(), Normalization::MinMax as u32))?;
        let nearest = if measure == 0 { Measure::L2 } else { Measure::Latent };
        let default_measure = Measure::from_code(measure.into())
            .ok_or(Flaw::Measure.error(measure.into(), nearest as u32))?;
        let scalings = reader.take(match normalization {
            Normalization::Tile | Normalization::MinMax => 0,
            Normalization::Band => bands.into(),
            Normalization::Pixel => CROP_PX,
        })?;
        let input = Tensor { channels: reader.take(bands.into())?, side_px: CROP_SIDE_PX, limit };
        let (layers, latent) = (reader, None);
        Ok(Self { header, normalization, default_measure, scalings, input, layers, latent })
    }

    /// The bands of its tiles.
    pub fn bands(&self) -> u32 {
        self.header.bands.into()
    }

    /// How it normalizes a tile.
    pub fn normalization(&self) -> Normalization {
        self.normalization
    }

    /// The measure that suits it best.
    pub fn default_measure(&self) -> Measure {
        self.default_measure
    }

    /// Whether it offers [`Measure::Latent`].
    pub fn has_latent_statistics(&self) -> bool {
        self.latent.is_some()
    }

    /// The scratch memory that it needs, under any measure.
    pub fn scratch_bytes(&self) -> u32 {
        crate::tile::scratch_bytes(self) as u32
    }

    /// Whether it can score tiles of `bands` by `measure` in `scratch_bytes`.
    pub fn suits(
        &self,
        bands: u32,
        measure: Measure,
        scratch_bytes: u32,
    ) -> Result<(), ModelError> {
        Flaw::TileBands.unless_within(bands, self.bands(), self.bands())?;
        self.offers(measure)?;
        Flaw::Scratch.unless_within(self.scratch_bytes(), 0, scratch_bytes)
    }

    pub(crate) fn offers(&self, measure: Measure) -> Result<(), ModelError> {
        if measure == Measure::Latent && !self.has_latent_statistics() {
            return Err(Flaw::NoLatentStatistics.error(measure as u32, Measure::Loss as u32));
        }
        Ok(())
    }

    /// The layers from the tile to its reconstruction.
    pub fn layers(&self) -> impl Iterator<Item = Layer<'m>> + use<'m> {
        let (mut reader, mut values) = (self.layers, self.input);
        (0..self.header.layers).rev().map_while(move |following| {
            let layer = Layer::read(&mut reader, values, following == 0).ok()?;
            values = layer.output;
            Some(layer)
        })
    }

    pub(crate) fn latent(&self) -> Option<Latent<'m>> {
        let (mut reader, values) = self.latent?;
        Latent::read(&mut reader, values).ok()
    }

    /// Layer `index`, where the one that whitens the latent values comes after the last.
    #[inline(never)]
    pub(crate) fn layer(&self, index: u32) -> Option<Layer<'m>> {
        if index == u32::from(self.header.layers) {
            return self.latent().map(|latent| latent.whitening);
        }
        self.layers().nth(index as usize)
    }
}
