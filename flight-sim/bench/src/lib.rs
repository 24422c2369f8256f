//! The benchmark: counts of every flight stage and ranker, the gate on them, and wall times of the
//! command line. Every part gives [`Sheet`]s, which are printed and written into the manual.
#![forbid(unsafe_code)]

pub mod cases;
pub mod ceilings;
mod count;
mod filter;
pub mod ground;
pub mod inputs;
pub mod ours;
pub mod race;
mod record;
mod sheet;

pub use count::{Count, Part, amount};
pub use filter::Filter;
pub use record::Record;
pub use sheet::Sheet;
