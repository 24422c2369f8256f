//! The recipe as its TOML file states it.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Loss, Normalization, RecipeError, TILE_AREA_PX};

/// A network, and how to train it. Parsing checks it; after any change, call [`Recipe::check`].
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The bands of a tile.
    pub bands: usize,
    /// How counts become the network's input.
    #[serde(default)]
    pub normalization: Normalization,
    /// The model's measure, unless the user asks for another.
    #[serde(default)]
    pub measure: Measure,
    /// Whether the encoder ends in a mean and a log variance. Scoring decodes the mean.
    #[serde(default)]
    pub variational: bool,
    /// What the leaky ReLU multiplies a negative value by.
    #[serde(default = "leaky_slope")]
    pub leaky_slope: f64,
    /// From the tile to the latent values.
    pub encoder: Vec<LayerRecipe>,
    /// From the latent values back to the tile.
    pub decoder: Vec<LayerRecipe>,
    /// What training minimizes.
    #[serde(default)]
    pub loss: Loss,
    /// Settings that only training reads.
    #[serde(default)]
    pub training: Training,
}

fn leaky_slope() -> f64 {
    0.1
}

/// A layer as written; [`Recipe::layers`] fills in what is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct LayerRecipe {
    /// Channels out; left out, as many as the tile has bands.
    pub channels: Option<usize>,
    /// The side of the kernel.
    pub kernel: usize,
    /// At 2, a convolution halves the side, and a transposed one doubles it.
    pub stride: usize,
    /// Left out, true in the decoder.
    pub transposed: Option<bool>,
    /// Left out, true except on the last layer and on a variational encoder's last.
    pub batch_norm: Option<bool>,
    /// The leaky ReLU. Left out, true where `batch_norm` would be.
    pub activation: Option<bool>,
}

impl Default for LayerRecipe {
    fn default() -> Self {
        Self {
            channels: None,
            kernel: 5,
            stride: 1,
            transposed: None,
            batch_norm: None,
            activation: None,
        }
    }
}

/// How a tile is scored. An error is a normalized sample less its reconstruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The root of the sum of the squared errors.
    #[default]
    L2,
    /// How many squared errors lie above their mean in the tile.
    Outliers,
    /// The recipe's [`Loss`] on this one tile, without the divergence.
    Loss,
    /// The Mahalanobis distance of the encoder's output from that of the training tiles.
    Latent,
}

/// Settings that only training reads. The defaults are the paper's, but for the cap on epochs.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    /// Settles the first weights, the order of the tiles, dropout and the latent noise.
    pub seed: u64,
    /// The most passes over the training tiles.
    pub epochs: u32,
    /// Training stops after this many epochs without a lower validation loss.
    pub patience: u32,
    /// Tiles to a step of Adam.
    pub batch: usize,
    /// Adam's step size.
    pub learning_rate: f64,
    /// The share of values dropped after each activation.
    pub dropout: f64,
}

impl Default for Training {
    fn default() -> Self {
        Self { seed: 0, epochs: 20, patience: 10, batch: 100, learning_rate: 0.001, dropout: 0.05 }
    }
}

impl Recipe {
    /// The samples in one tile.
    pub fn tile_samples(&self) -> usize {
        self.bands * TILE_AREA_PX
    }

    /// The recipe as TOML that parses back to it.
    pub fn to_toml(&self) -> Result<String, RecipeError> {
        toml::to_string(self).map_err(|error| RecipeError(error.to_string()))
    }
}

impl FromStr for Recipe {
    type Err = RecipeError;

    fn from_str(text: &str) -> Result<Self, RecipeError> {
        let recipe: Self = toml::from_str(text).map_err(|error| RecipeError(error.to_string()))?;
        recipe.check()?;
        Ok(recipe)
    }
}
