//! Onboard novelty detection for rovers: a frame goes in, and outlined rocks come out, ranked by
//! how unlike those of earlier sols they are, each with a safe aim point. It also scores tiles.
//!
//! There is no allocation, no floating point and no panic. The caller lends one arena and grants
//! the processor a step at a time.
//!
//! ```
//! use dropstone::{Engine, Frame, FrameInfo, Job, Params, Pixels};
//! use zerocopy::IntoBytes;
//!
//! let params = Params::default();
//! let mut arena = vec![0u64; Engine::required_bytes(&params)? / 8];
//! let mut engine = Engine::init(&params, arena.as_mut_bytes())?;
//!
//! let counts = vec![900u16; 256 * 256];
//! let frame = Frame::new(256, 256, Pixels::Bits12(&counts))?;
//! let mut job = Job::Frame { frame, info: &FrameInfo::default(), outlines: None };
//! engine.begin(&job)?;
//! while !engine.step(&mut job, 1)?.done {
//!     // Other tasks run here.
//! }
//! assert!(engine.results()?.targets.is_empty(), "flat ground has no rocks");
//!
//! engine.run(&mut Job::Commit)?; // At the end of the sol.
//! # Ok::<(), dropstone::Error>(())
//! ```
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod admission;
mod calibration;
pub mod downlink;
mod engine;
mod error;
mod guard;
mod job;
mod job_state;
mod ledger;
mod memory;
mod message;
mod pairing;
mod params;
mod plan;
mod prior;
mod rankers;
mod refusals;
mod results;
mod saved;
mod stages;

pub use calibration::Scorer;
pub use dropstone_autoencoder as autoencoder;
pub use dropstone_base::{
    ARENA_ALIGN, Batch, Frame, Layout, Pixels, Point, Row, UNKNOWN_SOL, Window, ZoneMap, limits,
};
pub use dropstone_features::{Column, SHAPE_COLUMNS, STATS_COLUMNS, TEXTURE_COLUMNS};
pub use dropstone_geometry as geometry;
pub use dropstone_pick as pick;
pub use dropstone_ranker::{EXPLAINED_SIDE, Score, Scored, explained_values};
pub use dropstone_segment::{BUILT_IN_MODEL as BUILT_IN_ROCK_MODEL, SegmentParams};
pub use dropstone_signature as signature;
pub use dropstone_spectral::columns as spectral_columns;
pub use dropstone_wire as wire;
pub use engine::{Engine, Step};
pub use error::{Cause, Error};
pub use guard::{Guarded, Seal};
pub use job::{CropSize, FrameInfo, Job, Outlines, Purpose, Stamp, StripPlace};
pub use pairing::{FEATURES_COUNT, Features, RankerKind, RankerParams};
pub use params::{
    FRAMES_WITH_OUTLINES, GIVEN_POINTS_MAX, Limits, Params, RANKERS_MAX, SOL_TARGETS_MAX,
    STORED_PARAMS_BYTES,
};
pub use plan::Plan;
pub use prior::Tally;
pub use results::{CUES, Choice, Cue, Ranking, Results, Scan, Summary, Target, Verdict};
pub use saved::{SavedPrior, SavedRecord};
pub use stages::{Stage, TILE_SIDE_PX, tile_starts};
