//! What earlier sols left behind, in memory that does not grow with the mission.
//!
//! A prior is stored as 32-bit words and as plain bytes, each from a carver of its own, so that
//! the engine can copy, save and load it on any CPU without knowing what is in it. Memory that is
//! all zeros is an empty prior.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod blocks;
mod intake;
mod low_rank;
mod moments;
mod panel;
mod pixels;
mod products;
mod prototypes;
mod rarity;
mod record;
mod reservoir;
mod scale;
mod standardized;
mod update;
mod wide;

pub use blocks::{BLOCK_PX, BLOCKS, BLOCKS_PER_SIDE, band_block_sums, block_sums, grey_block_sums};
pub use intake::Intake;
pub use low_rank::LowRank;
pub use panel::Panel;
pub use pixels::PixelRows;
pub use prototypes::Prototypes;
pub use rarity::{HISTORY_SCORES, History, ScoreKey};
pub use record::{Covariance, Needs, Record, Spec};
pub use scale::Scale;
pub use standardized::{Probe, REACH_BITS, Search, Standardized};
