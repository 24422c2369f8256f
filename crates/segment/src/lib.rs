//! Finds the rocks in a grey frame, outlines them and gives each an aim point.
//!
//! The frame is reduced to a grid of log brightness, a small network scores the grid's texture at
//! five scales, and the cells that score as rock are parted along shadows and cracks and traced.
//!
//! ```
//! use dropstone_base::{Carver, Frame, Pixels, ZoneMap};
//! use dropstone_segment::{BUILT_IN_MODEL, Cursor, Limits, Model, SegmentParams, Regions, Scratch};
//!
//! let limits = Limits { width_max_px: 64, height_max_px: 64, regions_max: 10 };
//! let mut arena = vec![0u64; 16_000];
//! let mut from = Carver::of_words(&mut arena);
//! let mut scratch = Scratch::carve(&limits, &mut from);
//! let mut found = Regions::carve(&limits, &mut from);
//!
//! let frame = Frame::new(64, 64, Pixels::Bits8(&[90; 64 * 64])).unwrap();
//! let (params, model) = (SegmentParams::default(), Model::new(BUILT_IN_MODEL).unwrap());
//! let mut cursor = Cursor::default();
//! while !cursor.advance(&frame, &ZoneMap::GROUND, &params, &model, &mut scratch, &mut found).is_done() {}
//! assert_eq!(cursor.region_count(), 0);
//! ```
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod brightness;
mod cursor;
mod grid;
mod memory;
mod model;
pub mod network;
mod params;
mod reduce;
mod regions;
mod texture;

pub use cursor::{Cursor, measure_texture};
pub use memory::{Regions, Scratch};
pub use model::{BUILT_IN_MODEL, MODEL_BYTES_MAX, MODEL_HEADER, Model, ModelError};
pub use params::{Limits, REGIONS_MAX, SegmentParams, SegmentParamsError};

/// About how many instructions make a unit of work.
const UNIT_COST: usize = 450_000;
