//! A flight model's records, and their bytes.

use dropstone_autoencoder::format::{Channel, Header, LayerHeader, SAMPLE_MAX, Scaling};
use dropstone_autoencoder::{Measure, Normalization};
use dropstone_wire::{Format, header_of};
use flight_sim_network::{self as network, Recipe};
use zerocopy::{FromZeros, IntoBytes};

use crate::convolution::Shape;
use crate::latent;

/// A layer in integers.
#[derive(Clone, Debug)]
pub struct StoredLayer {
    /// Its shape.
    pub shape: Shape,
    /// How many channels in are added up in 16 bits.
    pub group_channels: usize,
    /// The largest magnitude of an output.
    pub limit: u32,
    /// One for each channel out.
    pub channels: Vec<Channel>,
    /// In the order channel out, channel in, row, column.
    pub weights: Vec<i8>,
}

/// A flight model.
#[derive(Clone, Debug)]
pub struct Stored {
    /// Its header.
    pub header: Header,
    /// What the normalization keeps.
    pub scalings: Vec<Scaling>,
    /// From samples to the first layer's input.
    pub bands: Vec<Channel>,
    /// The network's layers, and then any that whitens the latent values.
    pub layers: Vec<StoredLayer>,
    /// Of that last layer's outputs.
    pub latent_scalings: Vec<Scaling>,
}

impl Stored {
    /// The model of a checked `recipe` with all its numbers zero, and the smallest groups.
    pub fn blank(recipe: &Recipe) -> Self {
        let (shapes, whitening) = (recipe.layers(), latent::whitening_shape(recipe));
        let layer = |(index, shape): (usize, Shape)| StoredLayer {
            shape,
            group_channels: 1,
            limit: if index + 1 < shapes.len() { 1 } else { SAMPLE_MAX },
            channels: vec![Channel::new_zeroed(); shape.channels_out],
            weights: vec![0; shape.channels_out * shape.filter_len()],
        };
        let scalings = recipe.normalization.statistics_shape(recipe.bands);
        let latent_values = whitening.map_or(0, |shape| shape.channels_out * shape.side_in.pow(2));
        let q24 = |weight: f64| ((weight * f64::from(1 << 24)).round() as u32).into();
        let squared_counts =
            |constant: f64| (constant * sample_counts(recipe).powi(2)).round() as u16;
        Self {
            header: Header {
                bands: recipe.bands as u8,
                layers: shapes.len() as u8,
                encoder_layers: whitening.map_or(0, |_| recipe.encoder.len() as u8),
                normalization: normalization(recipe) as u8,
                measure: flight_measure(recipe.measure) as u8,
                input_limit: 1,
                mse_weight_q24: q24(recipe.loss.mse_weight()),
                ssim_weight_q24: q24(recipe.loss.ssim_weight()),
                ssim_constants: recipe.ssim_constants().map(|c| squared_counts(c).into()),
            },
            scalings: vec![
                Scaling::new_zeroed();
                scalings.map_or(0, |shape| shape.iter().product())
            ],
            bands: vec![Channel::new_zeroed(); recipe.bands],
            layers: shapes.iter().map(Shape::of).chain(whitening).enumerate().map(layer).collect(),
            latent_scalings: vec![Scaling::new_zeroed(); latent_values],
        }
    }

    /// The contents of its envelope.
    pub fn contents(&self) -> Vec<u8> {
        let mut bytes =
            [self.header.as_bytes(), self.scalings.as_bytes(), self.bands.as_bytes()].concat();
        for layer in &self.layers {
            let header = LayerHeader {
                channels: layer.shape.channels_out as u8,
                kernel: layer.shape.kernel as u8,
                sampling: layer.shape.sampling as u8,
                group_channels: layer.group_channels as u8,
                limit: (layer.limit as u16).into(),
            };
            let parts = [header.as_bytes(), layer.channels.as_bytes(), layer.weights.as_bytes()];
            bytes.extend(parts.concat());
        }
        bytes.extend(self.latent_scalings.as_bytes());
        bytes
    }

    /// The model as a file.
    pub fn sealed(&self) -> Vec<u8> {
        let contents = self.contents();
        [&header_of(Format::AUTOENCODER, &contents)[..], &contents].concat()
    }
}

/// The counts of a sample that make one.
pub(crate) fn sample_counts(recipe: &Recipe) -> f64 {
    f64::from(1 << normalization(recipe).sample_bits())
}

fn normalization(recipe: &Recipe) -> Normalization {
    match recipe.normalization {
        network::Normalization::Tile => Normalization::Tile,
        network::Normalization::Band => Normalization::Band,
        network::Normalization::Pixel => Normalization::Pixel,
        network::Normalization::MinMax => Normalization::MinMax,
    }
}

/// The flight code's name for a recipe's measure.
pub fn flight_measure(measure: network::Measure) -> Measure {
    match measure {
        network::Measure::L2 => Measure::L2,
        network::Measure::Outliers => Measure::Outliers,
        network::Measure::Loss => Measure::Loss,
        network::Measure::Latent => Measure::Latent,
    }
}
