//! An autoencoder's recipe, and the definitions that the trainer and the quantizer share.
//!
//! ```
//! let recipe: flight_sim_network::Recipe = r#"
//!     bands = 3
//!     encoder = [{ channels = 4, stride = 2 }]
//!     decoder = [{ stride = 2 }]
//! "#
//! .parse()?;
//! assert_eq!(recipe.layers()[1].weight_shape(), [4, 3, 5, 5]);
//! # Ok::<(), flight_sim_network::RecipeError>(())
//! ```
#![forbid(unsafe_code)]

mod check;
mod layer;
mod loss;
mod normalization;
mod recipe;
pub mod tensors;
pub mod trainer;

pub use check::RecipeError;
pub use layer::{BATCH_NORM_EPSILON, Layer};
pub use loss::{Loss, LossKind, SSIM_STRIDE_PX, SSIM_WINDOW_PX};
pub use normalization::{DEVIATION_MIN, InputStatistics, Normalization};
pub use recipe::{LayerRecipe, Measure, Recipe, Training};

/// The side of a tile.
pub const TILE_SIDE_PX: usize = 64;
/// The samples in one band of a tile.
pub const TILE_AREA_PX: usize = TILE_SIDE_PX * TILE_SIDE_PX;
