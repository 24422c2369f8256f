//! Files to frames and tables: [`find`] lists frames in sol order, [`open`] reads one, and
//! [`tables`] reads features, targets and labels.
#![forbid(unsafe_code)]

mod alike;
mod error;
mod find;
mod frame;
mod label;
mod levels;
mod names;
mod npy;
mod pair;
mod pds3;
mod pds4;
mod picture;
mod product;
mod raster;
mod redundant;
mod sample;
mod settings;
mod shot;
mod source;
mod stack;
pub mod tables;
mod text;
mod vicar;
mod view;

pub use alike::{Gamut, open_alike};
pub use error::{Error, FORMATS};
pub use find::{Entry, Found, PICTURE_ENDING, find};
pub use frame::{Frame, Samples};
pub use label::MSL_ARM_STOWED_RAD;
pub use names::{SolSource, msl_sol_start_clock};
pub use product::{Header, Number, Product, Summary, open};
pub use redundant::{Redundancy, redundancies};
pub use settings::{SettingsError, read_toml};
pub use shot::Shot;
pub use stack::{filter_sets, stack, stack_any_size};
pub use text::TextError;
pub use view::{Camera, CameraKind, Rover, View};
