//! Turns a trained autoencoder into a flight model, and runs the float original.
#![forbid(unsafe_code)]

mod calibration;
mod convert;
mod convolution;
mod error;
pub mod flight;
mod latent;
mod original;
mod rounding;
mod stored;
#[cfg(feature = "testing")]
pub mod testing;
mod weights;

use dropstone_autoencoder::{Measure, Model};
use flight_sim_network::Recipe;
use serde::Serialize;

pub use convolution::{Convolution, Shape};
pub use error::QuantizeError;
pub use original::{Original, Scores};
pub use stored::flight_measure;

const CALIBRATION_TILES_MAX: usize = 512;
const COMPARED_TILES_MAX: usize = 64;

/// A flight model, and where it came from.
#[derive(Clone, Debug)]
pub struct Quantized {
    /// The model's file. It has passed the flight code's own check.
    pub sealed: Vec<u8>,
    /// What was chosen, and what it costs.
    pub report: Report,
    /// The network that it stands for.
    pub original: Original,
}

/// What the quantizer chose, and what that costs.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The length of the model's file.
    pub model_bytes: usize,
    /// The scratch memory that it needs on board.
    pub scratch_bytes: u32,
    /// The tiles that set the ranges.
    pub calibration_tiles: usize,
    /// How far the flight code's `l2` score is from the original's, as a share of the latter: the
    /// median over some of the tiles given.
    pub l2_error_median: f64,
    /// The largest of the same.
    pub l2_error_max: f64,
    /// The layers, from the tile to its reconstruction.
    pub layers: Vec<LayerReport>,
}

/// How one layer was quantized.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LayerReport {
    /// Those of the plain convolution, for one tile.
    pub multiply_adds: u32,
    /// The largest magnitude of an input.
    pub input_limit: u32,
    /// How many channels in are added up in 16 bits.
    pub group_channels: usize,
    /// The power of the rounding noise over that of the layer's sums, as estimated.
    pub noise_share: f64,
}

/// Refuses a network that could not fly whatever its weights.
pub fn check(recipe: &Recipe) -> Result<(), QuantizeError> {
    recipe.check()?;
    Model::new(&stored::Stored::blank(recipe).contents())?;
    Ok(())
}

/// Quantizes `weights`, a safetensors file. `tiles` are typical ones, end to end and each band
/// after band. The time and memory taken do not grow beyond a few thousand of them.
pub fn quantize(recipe: &Recipe, weights: &[u8], tiles: &[u8]) -> Result<Quantized, QuantizeError> {
    check(recipe)?;
    let original = Original::new(recipe, weights, tiles)?;
    let calibrating = original.some_of(tiles, CALIBRATION_TILES_MAX)?;
    let (stored, splits) =
        convert::convert(&original, &calibration::observe(&original, &calibrating))?;
    let (contents, sealed) = (stored.contents(), stored.sealed());
    let model = flight::load(&contents)?;

    let mut errors = Vec::new();
    for tile in original.some_of(tiles, COMPARED_TILES_MAX)? {
        let (flown, exact) = (flight::score(model, Measure::L2, tile)?.0, original.scores(tile).l2);
        errors.push((flown - exact).abs() / exact.max(f64::EPSILON));
    }
    errors.sort_by(f64::total_cmp);
    let layers = model.layers().zip(splits).map(|(layer, split)| LayerReport {
        multiply_adds: layer.multiply_adds(),
        input_limit: split.limit,
        group_channels: split.group_channels,
        noise_share: split.noise_share,
    });
    let report = Report {
        model_bytes: sealed.len(),
        scratch_bytes: model.scratch_bytes(),
        calibration_tiles: calibrating.len(),
        l2_error_median: errors[errors.len() / 2],
        l2_error_max: errors[errors.len() - 1],
        layers: layers.collect(),
    };
    Ok(Quantized { sealed, report, original })
}
