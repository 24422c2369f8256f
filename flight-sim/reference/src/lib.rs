//! The papers' formulas in `f64` on library linear algebra: the oracle for tests and benchmarks.
//! Nothing here flies. A matrix holds one target in each column.

mod condense;
mod features;
mod forest;
mod linear;
mod lrx;
mod nearest;
mod spectral;

pub use condense::condense;
pub use features::{covers, pixels, shape, stats};
pub use forest::isolation_forest;
pub use linear::{Fit, Pick, standardize};
pub use lrx::local_rx;
pub use nalgebra::DMatrix;
pub use nearest::nearest;
pub use spectral::spectral;
