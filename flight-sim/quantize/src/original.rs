//! The trained network in floating point: what a flight model is measured against.

use flight_sim_network::{
    InputStatistics, Measure, Recipe, SSIM_STRIDE_PX, SSIM_WINDOW_PX, TILE_AREA_PX, TILE_SIDE_PX,
};

use crate::convolution::Convolution;
use crate::latent::{self, Latent};
use crate::{QuantizeError, weights};

/// The most tiles that the latent statistics are fitted on.
const LATENT_TILES_MAX: usize = 2048;

/// A tile's score by each measure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scores {
    pub(crate) l2: f64,
    outliers: f64,
    loss: f64,
    latent: Option<f64>,
}

impl Scores {
    /// `None` for the latent measure of a network that has no latent statistics.
    pub fn by(&self, measure: Measure) -> Option<f64> {
        match measure {
            Measure::L2 => Some(self.l2),
            Measure::Outliers => Some(self.outliers),
            Measure::Loss => Some(self.loss),
            Measure::Latent => self.latent,
        }
    }
}

/// A trained network in floating point.
#[derive(Clone, Debug)]
pub struct Original {
    pub(crate) recipe: Recipe,
    pub(crate) input: InputStatistics,
    pub(crate) layers: Vec<Convolution>,
    pub(crate) latent: Option<Latent>,
}

impl Original {
    /// Reads `weights`, a safetensors file. `tiles` are typical ones, end to end and each band
    /// after band; the latent statistics are theirs.
    pub fn new(recipe: &Recipe, weights: &[u8], tiles: &[u8]) -> Result<Self, QuantizeError> {
        recipe.check()?;
        let (input, layers) = weights::read(recipe, weights)?;
        let mut original = Self { recipe: recipe.clone(), input, layers, latent: None };
        let tiles = original.some_of(tiles, LATENT_TILES_MAX)?;
        if let Some(shape) = latent::whitening_shape(recipe) {
            let latents = tiles.iter().map(|tile| original.encode(&original.normalize(tile)));
            let layer = recipe.encoder.len() - 1;
            let latent = Latent::fit(shape, latents).ok_or(QuantizeError::Diverged { layer })?;
            original.latent = Some(latent);
        }
        Ok(original)
    }

    /// From the tile to its reconstruction.
    pub fn layers(&self) -> &[Convolution] {
        &self.layers
    }

    /// At most `count` of `tiles`, evenly spaced.
    pub(crate) fn some_of<'t>(
        &self,
        tiles: &'t [u8],
        count: usize,
    ) -> Result<Vec<&'t [u8]>, QuantizeError> {
        let bytes = self.recipe.tile_samples();
        if tiles.is_empty() || !tiles.len().is_multiple_of(bytes) {
            return Err(QuantizeError::Tiles { bytes: tiles.len(), bands: self.recipe.bands });
        }
        let (all, count) = (tiles.len() / bytes, count.min(tiles.len() / bytes));
        Ok((0..count).map(|index| &tiles[index * all / count * bytes..][..bytes]).collect())
    }

    pub(crate) fn normalize(&self, tile: &[u8]) -> Vec<f32> {
        self.recipe.normalization.apply(tile, &self.input)
    }

    fn encode(&self, samples: &[f32]) -> Vec<f32> {
        through(&self.layers[..self.recipe.encoder.len()], samples)
    }

    /// Scores one tile, which must have the recipe's bands.
    pub fn scores(&self, tile: &[u8]) -> Scores {
        assert_eq!(tile.len(), self.recipe.tile_samples(), "the samples of a tile");
        let samples = self.normalize(tile);
        let encoded = self.encode(&samples);
        let reconstructed = through(&self.layers[self.recipe.encoder.len()..], &encoded);
        let squares = || samples.iter().zip(&reconstructed).map(|(x, y)| f64::from(x - y).powi(2));
        let total: f64 = squares().sum();
        let (mean, loss) = (total / samples.len() as f64, &self.recipe.loss);
        let similarity = ssim(&samples, &reconstructed, self.recipe.ssim_constants());
        Scores {
            l2: total.sqrt(),
            outliers: squares().filter(|&square| square > mean).count() as f64,
            loss: loss.mse_weight() * mean - loss.ssim_weight() * similarity,
            latent: self.latent.as_ref().map(|latent| latent.distance(&encoded)),
        }
    }
}

fn through(layers: &[Convolution], input: &[f32]) -> Vec<f32> {
    layers.iter().fold(input.to_vec(), |values, layer| layer.apply(&values))
}

/// The mean over the windows of every band.
pub(crate) fn ssim(xs: &[f32], ys: &[f32], [c1, c2]: [f64; 2]) -> f64 {
    let starts = || (0..=TILE_SIDE_PX - SSIM_WINDOW_PX).step_by(SSIM_STRIDE_PX);
    let rows = (0..xs.len())
        .step_by(TILE_AREA_PX)
        .flat_map(|band| starts().map(move |top| band + top * TILE_SIDE_PX));
    let corners: Vec<_> = rows.flat_map(|row| starts().map(move |left| row + left)).collect();
    let area = SSIM_WINDOW_PX * SSIM_WINDOW_PX;
    let window = |&corner: &usize| {
        let mut sums = [0.0; 4];
        for at in (0..area).map(|at| at / SSIM_WINDOW_PX * TILE_SIDE_PX + at % SSIM_WINDOW_PX) {
            let (x, y) = (f64::from(xs[corner + at]), f64::from(ys[corner + at]));
            sums = [sums[0] + x, sums[1] + y, sums[2] + x * x + y * y, sums[3] + x * y];
        }
        let [x, y, squares, products] = sums.map(|sum| sum / area as f64);
        let means = x * x + y * y;
        (2.0 * x * y + c1) * (2.0 * (products - x * y) + c2)
            / ((means + c1) * (squares - means + c2))
    };
    corners.iter().map(window).sum::<f64>() / corners.len() as f64
}
