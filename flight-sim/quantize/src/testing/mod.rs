//! Random flight models and tiles, and the plain loop that the tuned kernel must equal.

mod plain;

use dropstone_autoencoder::format::{
    ACTIVATION_MAX, BIAS_MAX, Channel, GAIN_BITS, GROUP_SUM_MAX, SAMPLE_MAX, Scaling,
};
use flight_sim_network::{LayerRecipe, Normalization, Recipe, TILE_AREA_PX};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub use crate::convolution::Shape;
pub use crate::stored::{Stored, StoredLayer};
pub use plain::Plain;

/// What a random model's numbers are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    /// Values spread over their range, so that an error in any layer reaches the output.
    Lively,
    /// Each group's weights have one sign and reach their bound; biases and zero points do too.
    Extreme,
}

/// A seeded source of networks, models and tiles.
#[derive(Clone, Debug)]
pub struct Maker(Xoshiro256PlusPlus);

impl Maker {
    /// The same seed gives the same things.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// From `least` to `most`, both included.
    pub fn between(&mut self, least: i32, most: i32) -> i32 {
        least + (self.0.next_u64() % (most.abs_diff(least) + 1) as u64) as i32
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0, choices.len() as i32 - 1) as usize]
    }

    /// A network of any depth, kernels and strides, which normalizes by band or by pixel.
    pub fn recipe(&mut self) -> Recipe {
        let mut recipe: Recipe = "bands = 1\nencoder = [{}]\ndecoder = [{}]".parse().unwrap();
        recipe.bands = self.between(1, 8) as usize;
        recipe.normalization = self.one_of(&[Normalization::Band, Normalization::Pixel]);
        let mut strides = vec![2; self.between(0, 4) as usize];
        let at = self.between(0, strides.len() as i32);
        strides.insert(at as usize, 1);
        let mut layer = |&stride: &usize| LayerRecipe {
            channels: Some(self.one_of(&[1, 2, 3, 4, 5, 7, 13])),
            kernel: self.one_of(&[1, 3, 5, 7]),
            stride,
            ..LayerRecipe::default()
        };
        recipe.encoder = strides.iter().map(&mut layer).collect();
        recipe.decoder = strides.iter().map(&mut layer).collect();
        recipe.decoder.last_mut().unwrap().channels = None;
        recipe.variational = at > 1;
        recipe
    }

    /// A network with every sampling at both widths of a strip, and latent statistics.
    pub fn every_sampling(kernel: usize) -> Recipe {
        let mut recipe = Self::new(0).recipe();
        let layer = |(channels, stride)| LayerRecipe {
            channels: Some(channels),
            kernel,
            stride,
            ..LayerRecipe::default()
        };
        recipe.encoder = [(2, 1), (3, 2), (2, 2), (3, 2), (4, 1)].map(layer).into();
        recipe.decoder = [(3, 2), (2, 2), (3, 2)].map(layer).into();
        Recipe { bands: 3, variational: true, ..recipe }
    }

    /// A model of `recipe` that passes the flight code's check.
    pub fn model(&mut self, recipe: &Recipe, numbers: Numbers) -> Stored {
        let mut stored = Stored::blank(recipe);
        let mut limit = self.limit();
        stored.header.input_limit = limit as u8;
        let gain = f64::from(limit) / 1000.0;
        stored.bands.fill_with(|| self.channel(gain, limit, Numbers::Lively));
        stored.scalings.fill_with(|| self.scaling(10));
        stored.latent_scalings.fill_with(|| self.scaling(1));
        for index in 0..stored.layers.len() {
            if index == recipe.layers().len() {
                limit = stored.layers[recipe.encoder.len() - 1].limit;
            }
            self.fill(&mut stored.layers[index], limit, numbers);
            limit = stored.layers[index].limit;
        }
        stored
    }

    fn limit(&mut self) -> u32 {
        let any = self.between(20, ACTIVATION_MAX as i32) as u32;
        self.one_of(&[any, ACTIVATION_MAX])
    }

    fn scaling(&mut self, gain: i32) -> Scaling {
        let (offset, gain) =
            (self.between(100 << 8, 150 << 8), self.between(gain << 15, gain << 17));
        Scaling { offset_q8: offset.into(), gain_q16: gain.into() }
    }

    fn channel(&mut self, gain: f64, limit: u32, numbers: Numbers) -> Channel {
        let (gain, reach) = (gain * f64::from(1 << GAIN_BITS), limit.min(ACTIVATION_MAX) as i32);
        let (bias, zero) = match numbers {
            Numbers::Lively => (self.between(-200, 200), self.between(-reach, reach) / 3),
            Numbers::Extreme => (
                self.one_of(&[-1, 0, 0, 0, 0, 0, 0, 1]) * BIAS_MAX as i32,
                self.one_of(&[-reach, 0, reach]),
            ),
        };
        let gain_negative = (gain * self.one_of(&[0.1, 0.5, 1.0])) as i32;
        let (bias, gain, gain_negative) = (bias.into(), (gain as i32).into(), gain_negative.into());
        Channel { bias, gain, gain_negative, zero: zero as i8 }
    }

    fn fill(&mut self, layer: &mut StoredLayer, input_limit: u32, numbers: Numbers) {
        layer.group_channels = self.between(1, layer.shape.channels_in as i32) as usize;
        if layer.limit != SAMPLE_MAX {
            layer.limit = self.limit();
        }
        let (phases, group_channels) = (layer.shape.phases(), layer.group_channels);
        let filters = layer.weights.chunks_mut(layer.shape.filter_len());
        for (filter, channel) in filters.zip(&mut layer.channels) {
            let groups = phases.iter().flat_map(|terms| {
                terms.chunk_by(|a, b| a.channel / group_channels == b.channel / group_channels)
            });
            for terms in groups {
                let (mut left, sign) =
                    ((GROUP_SUM_MAX / input_limit) as i32, self.one_of(&[-1, 1]));
                for (done, term) in terms.iter().enumerate() {
                    let share = left / (terms.len() - done) as i32;
                    let weight = match numbers {
                        Numbers::Lively => self.between(-share, share),
                        Numbers::Extreme => sign * share,
                    };
                    filter[term.index] = weight.clamp(-128, 127) as i8;
                    left -= i32::from(filter[term.index]).abs();
                }
            }
            let magnitudes = filter.iter().map(|&weight| f64::from(weight).abs());
            let spread = match numbers {
                Numbers::Lively => magnitudes.map(|weight| weight * weight).sum::<f64>().sqrt(),
                Numbers::Extreme => magnitudes.sum::<f64>() / 4.0,
            };
            let reach = f64::from(layer.limit.min(2000)) / f64::from(input_limit);
            let gain = reach * layer.shape.spread() as f64 / spread.max(1.0);
            *channel = self.channel(gain, layer.limit, numbers);
        }
    }

    /// Noise, with a black patch and a white one in which every input is at its limit.
    pub fn tile(&mut self, bands: usize) -> Vec<u8> {
        let count = |at: usize| match (at % TILE_AREA_PX / 64, at % 64) {
            (8..24, 0..20) | (40..56, 44..) => 0,
            (8..24, 44..) | (40..56, 0..20) => 255,
            _ => self.between(40, 215) as u8,
        };
        (0..bands * TILE_AREA_PX).map(count).collect()
    }
}
