//! Drives the flight code through sols, tables and crops. There is one replay with two executors,
//! the host and the emulated PowerPC, and no stage of the flight job is done on its behalf.
#![forbid(unsafe_code)]

mod ahead;
mod clearance_map;
mod computer;
pub mod config;
mod convert;
mod cost;
mod form;
mod labels;
mod memory;
mod mission;
mod priors;
mod profile;
mod rank;
mod record;
mod run;
mod scan;
mod setup;
mod sizing;
mod sols;
mod stamps;
pub mod stored;
mod study;
mod track;

pub use ahead::all_at_once;
pub use clearance_map::clearance_map;
pub use computer::{Bench, Computer, Downlink, Ranking, Target};
pub use config::Config;
pub use convert::flight_view;
pub use cost::Cost;
pub use dropstone_prior::HISTORY_SCORES;
pub use flight_sim_emulator::COMPUTER_BYTES;
pub use labels::Labels;
pub use memory::Memory;
pub use mission::{GivenTarget, LeftOut, Mission};
pub use priors::SavedPriors;
pub use profile::{Profile, ProfileLine};
pub use rank::{Item, RankCost, Ranked, Rows, Sets, rank};
pub use record::{
    Alarm, Amounts, Basis, CueRecord, FrameRecord, Packet, Pairing, Per, PriorRecord, Reason,
    Skipped, Standing, TargetRecord,
};
pub use scan::{Corner, Scanned, ScannedFrame, ScannedPrior, ScannedTile, Stacking, Survey};
pub use setup::Setup;
pub use sols::{Replay, replay};
pub use study::{PairingResult, Study, study};
pub use track::Track;
