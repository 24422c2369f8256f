//! Drives the flight code through sols, tables and crops. There is one replay with two executors,
//! the host and the emulated PowerPC, and no stage of the flight job is done on its behalf.
#![forbid(unsafe_code)]

mod clearance_map;
mod computer;
pub mod config;
mod convert;
mod executor;
mod labels;
mod measures;
mod mission;
mod priors;
mod rank;
mod record;
mod scan;
mod setup;
mod sizing;
mod sols;
mod stamps;
pub mod stored;
mod study;
mod track;

pub use clearance_map::clearance_map;
pub use computer::{Bench, Computer, Downlink, Ranking};
pub use config::Config;
pub use convert::flight_view;
pub use dropstone_prior::HISTORY_SCORES;
pub use executor::Target;
pub use labels::Labels;
pub use measures::{Cost, Memory, Profile};
pub use mission::{GivenTarget, LeftOut, Mission};
pub use priors::SavedPriors;
pub use rank::{Item, RankCost, Ranked, Rows, Sets, rank};
pub use record::{
    Alarm, Basis, CueRecord, FrameRecord, Pairing, Per, Reason, Skipped, Standing, TargetRecord,
};
pub use scan::{Corner, Scanned, ScannedFrame, ScannedTile, Stacking, Survey};
pub use setup::Setup;
pub use sols::{Replay, replay};
pub use study::{PairingResult, Study, study};
pub use track::{Packet, PriorRecord, Track};
