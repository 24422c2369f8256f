//! Fetches other libraries, builds them for the PowerPC 750 round the small programs in `drivers/`,
//! and counts them on the emulator. Each module is one peer: its recipe, and its driver's inputs and
//! outputs. Everything fetched or built stays in `peers/` inside the given `target` folder.
#![forbid(unsafe_code)]

mod driver;
pub mod eigen;
mod fetch;
pub mod isotree;
pub mod math;
pub mod opencv;
pub mod plain_c;
mod workshop;
pub mod xnnpack;

use flight_sim_emulator::StageCost;

/// A crop's pixels, row by row.
pub type Crop = [u8; 64 * 64];

/// Rows of `dims` values, end to end.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a> {
    /// The values in a row.
    pub dims: usize,
    /// To fit to.
    pub prior: &'a [f64],
    /// To score.
    pub scored: &'a [f64],
}

/// Scores, and what they took.
#[derive(Clone, Debug)]
pub struct Scored {
    /// In the order of the inputs.
    pub scores: Vec<f64>,
    /// Of scoring alone.
    pub cost: StageCost,
}

/// A fit, and the scores that followed.
#[derive(Clone, Debug)]
pub struct Fitted {
    /// Of fitting alone.
    pub cost: StageCost,
    /// By the fitted model.
    pub scored: Scored,
}
