//! Measures of rankings against labels and against each other.
#![forbid(unsafe_code)]

mod aim;
mod confusion;
mod detection;
mod interval;
mod ranks;
mod top_two;

pub use aim::outline_under;
pub use confusion::Confusion;
pub use detection::{Case, Curves, Detection, KindResult, PrecisionAt};
pub use interval::Interval;
pub use ranks::{auc, spearman};
pub use top_two::{TopTwo, agreement, mean_top_two};
