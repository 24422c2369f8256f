//! `--recipe`: a file, or the name of a shipped model.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use flight_sim_formats::read_toml;
use flight_sim_models::NAMES;
use flight_sim_network::Recipe;

/// The recipe of a network that can fly.
pub struct Chosen {
    recipe: Recipe,
    is_built_in: bool,
}

impl Chosen {
    pub fn read(given: &Path) -> Result<Self> {
        if let Some(text) = given.to_str().and_then(flight_sim_models::recipe) {
            return Ok(Self { recipe: text.parse()?, is_built_in: true });
        }
        let read = || {
            ensure!(given.exists(), "it is neither a file nor one of {}", NAMES.join(", "));
            let recipe: Recipe = read_toml(given)?;
            flight_sim_quantize::check(&recipe)?;
            Ok(Self { recipe, is_built_in: false })
        };
        read().with_context(|| format!("cannot use the recipe {}", given.display()))
    }

    /// The bands that it insists on. A built-in recipe takes those of the tiles.
    pub fn bands(&self) -> Option<usize> {
        (!self.is_built_in).then_some(self.recipe.bands)
    }

    pub fn with_bands(self, bands: usize) -> Recipe {
        Recipe { bands, ..self.recipe }
    }
}
