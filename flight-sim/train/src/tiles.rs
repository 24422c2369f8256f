//! The tiles, kept as counts and normalized a batch at a time.

use burn::tensor::{Device, Distribution, Tensor, TensorData};
use flight_sim_network::{InputStatistics, Recipe, TILE_SIDE_PX};

pub struct Tiles<'a> {
    recipe: &'a Recipe,
    train: Vec<u8>,
    validation: Vec<u8>,
    pub statistics: InputStatistics,
}

impl<'a> Tiles<'a> {
    pub fn new(recipe: &'a Recipe, train: Vec<u8>, validation: Vec<u8>) -> Self {
        let statistics = recipe.normalization.fit(&train, recipe.bands);
        Self { recipe, train, validation, statistics }
    }

    /// The training tiles, in an order drawn from the device's generator.
    pub fn shuffled_train(&self, device: &Device) -> Vec<&[u8]> {
        let tiles = self.train.chunks(self.recipe.tile_samples());
        let keys = Tensor::<1>::random([tiles.len()], Distribution::Default, device).into_data();
        let mut keyed: Vec<_> = keys.iter::<f32>().zip(tiles).collect();
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        keyed.into_iter().map(|(_, tile)| tile).collect()
    }

    pub fn validation(&self) -> Vec<&[u8]> {
        self.validation.chunks(self.recipe.tile_samples()).collect()
    }

    /// The network's inputs. Batches are of even size: a last one of two or three tiles would
    /// upset the running statistics just before they are saved.
    pub fn batches(&self, tiles: &[&[u8]], device: &Device) -> impl Iterator<Item = Tensor<4>> {
        let count = tiles.len().div_ceil(self.recipe.training.batch);
        (0..count).map(move |index| {
            let batch = &tiles[index * tiles.len() / count..(index + 1) * tiles.len() / count];
            let normalize = |tile: &&[u8]| self.recipe.normalization.apply(tile, &self.statistics);
            let samples = batch.iter().map(normalize).collect::<Vec<_>>().concat();
            let shape = [batch.len(), self.recipe.bands, TILE_SIDE_PX, TILE_SIDE_PX];
            Tensor::from_data(TensorData::new(samples, shape), device)
        })
    }
}
