//! The flight code's results in the ground's units, as the JSON gives them.

mod alarm;
mod amounts;
mod frame;
mod pairing;
mod prior;
mod target;

use std::fmt::Display;

use flight_sim_formats::Found;
use serde::{Deserialize, Serialize};

pub use self::alarm::{Alarm, Per};
pub use self::amounts::Amounts;
pub use self::frame::{CueRecord, FrameRecord, Reason};
pub use self::pairing::{Pairing, Standing};
pub use self::prior::{Packet, PriorRecord};
pub use self::target::TargetRecord;

/// A file that could not be used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Its name.
    pub file: String,
    /// What is wrong with it.
    pub reason: String,
}

impl Skipped {
    /// The end of a message that nothing was left: the last file's reason, if any was skipped.
    pub(crate) fn last_of(all: &[Self]) -> String {
        all.last().map_or(String::new(), |Self { file, reason }| format!(": {file}: {reason}"))
    }

    /// The files that a search passed over.
    pub(crate) fn all_of(found: &Found) -> Vec<Self> {
        found.skipped.iter().map(|(path, why)| Self::new(path.display(), why)).collect()
    }

    pub(crate) fn new(file: impl Display, reason: impl Display) -> Self {
        Self { file: file.to_string(), reason: format!("{reason:#}") }
    }
}

/// What targets were ranked against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// The targets of earlier sols.
    Prior,
    /// There is no prior yet.
    EachOther,
    /// An autoencoder's model, which needs none.
    Model,
}

impl Basis {
    pub(crate) fn of(prior_targets: u32) -> Self {
        if prior_targets == 0 { Self::EachOther } else { Self::Prior }
    }
}
