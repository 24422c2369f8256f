//! What makes a recipe valid.

use std::fmt::{self, Debug};
use std::ops::RangeInclusive;

use crate::{Recipe, TILE_SIDE_PX};

const BANDS: RangeInclusive<usize> = 1..=8;
const LAYERS_A_SIDE: RangeInclusive<usize> = 1..=8;
const CHANNELS: RangeInclusive<usize> = 1..=64;
const KERNELS: [usize; 4] = [1, 3, 5, 7];

/// Why a recipe was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecipeError(pub(crate) String);

impl fmt::Display for RecipeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RecipeError {}

type Checked = Result<(), RecipeError>;

fn within<T: PartialOrd + Debug>(key: &str, value: T, range: RangeInclusive<T>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(RecipeError(format!("{key} is {value:?}; it must be from {least:?} to {most:?}")))
}

impl Recipe {
    /// Checks every value, and that the decoder gives back a tile.
    pub fn check(&self) -> Checked {
        within("bands", self.bands, BANDS)?;
        within("leaky_slope", self.leaky_slope, 0.0..=1.0)?;
        within("loss.lambda", self.loss.lambda, 0.0..=100.0)?;
        within("loss.divergence_weight", self.loss.divergence_weight, 0.0..=100.0)?;
        let training = &self.training;
        within("training.seed", training.seed, 0..=i64::MAX as u64)?;
        within("training.epochs", training.epochs, 1..=100_000)?;
        within("training.patience", training.patience, 1..=100_000)?;
        within("training.batch", training.batch, 1..=1024)?;
        within("training.learning_rate", training.learning_rate, 1e-9..=1.0)?;
        within("training.dropout", training.dropout, 0.0..=0.9)?;
        self.check_layers()?;
        self.check_shapes()
    }

    fn check_layers(&self) -> Checked {
        for (side, layers) in [("encoder", &self.encoder), ("decoder", &self.decoder)] {
            within(&format!("the number of layers in {side}"), layers.len(), LAYERS_A_SIDE)?;
            for (index, layer) in layers.iter().enumerate() {
                let key = |name| format!("{side}[{index}].{name}");
                within(&key("channels"), layer.channels.unwrap_or(self.bands), CHANNELS)?;
                within(&key("stride"), layer.stride, 1..=2)?;
                if !KERNELS.contains(&layer.kernel) {
                    let (key, kernel) = (key("kernel"), layer.kernel);
                    return Err(RecipeError(format!(
                        "{key} is {kernel}; it must be one of {KERNELS:?}"
                    )));
                }
            }
        }
        Ok(())
    }

    fn check_shapes(&self) -> Checked {
        let (mut side_px, mut channels) = (TILE_SIDE_PX, self.bands);
        for layer in self.layers() {
            (side_px, channels) = (layer.side_out_px(), layer.channels_out);
            let place = match layer.index.checked_sub(self.encoder.len()) {
                Some(index) => format!("decoder[{index}]"),
                None => format!("encoder[{}]", layer.index),
            };
            within(&format!("the side of the output of {place}"), side_px, 4..=TILE_SIDE_PX)?;
        }
        if (side_px, channels) == (TILE_SIDE_PX, self.bands) {
            return Ok(());
        }
        Err(RecipeError(format!(
            "the decoder gives {side_px}x{side_px}x{channels}, but a tile is \
             {TILE_SIDE_PX}x{TILE_SIDE_PX}x{}: check the strides and the last layer's channels",
            self.bands
        )))
    }
}
