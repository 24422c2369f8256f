//! What each camera's engine did in a replay.

use serde::Serialize;

use super::Pairing;
use crate::memory::Memory;
use crate::track::Track;

/// One camera's part in a replay.
#[derive(Clone, Debug, Serialize)]
pub struct PriorRecord {
    /// As each frame's `prior` gives it.
    pub name: String,
    /// Whose it is.
    #[serde(flatten)]
    pub track: Track,
    /// Whether it began from a saved prior.
    pub carried_on: bool,
    /// The frames that ran.
    pub frames: usize,
    /// How many of them name no camera.
    pub unnamed_frames: usize,
    /// The first gives each target's score and rank.
    pub rankers: Vec<Pairing>,
    /// Measured on the PowerPC.
    pub memory: Option<Memory>,
}

/// One camera's results of one sol, as the engine packs them for downlink.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Packet {
    /// The sol.
    pub sol: u32,
    /// The name of the camera's prior.
    pub prior: String,
    /// Its size.
    pub bytes: usize,
    /// What would be sent.
    #[serde(skip)]
    pub contents: Vec<u8>,
}
