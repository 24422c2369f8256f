//! What `flight-sim train` and `flight-sim-train` say to each other.
//!
//! The trainer touches no file. It reads a [`Job`] as one line of JSON, then the training tiles
//! and the validation tiles as plain bytes. After each epoch it writes a [`Checkpoint`] as one
//! line of JSON. It ends when training does, or when its input is closed.

use serde::{Deserialize, Serialize};

use crate::{Recipe, Training};

/// Both programs must have been built with the same one.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What to train.
#[derive(Debug, Deserialize, Serialize)]
pub struct Job {
    /// The sender's [`VERSION`].
    pub version: String,
    /// The network and its settings.
    pub recipe: Recipe,
    /// How many training tiles follow.
    pub train_tiles: usize,
    /// How many validation tiles follow those.
    pub validation_tiles: usize,
    /// Where to go on from.
    pub checkpoint: Checkpoint,
}

/// The mean losses of one pass over the tiles.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub struct Epoch {
    /// Counts from 1.
    pub epoch: u32,
    /// With dropout, while the weights changed.
    pub train_loss: f32,
    /// At the end of the epoch, as the network would fly.
    pub validation_loss: f32,
}

/// All there is to a run between two epochs. The default is a run that has not begun.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Checkpoint {
    /// The epochs so far.
    pub epochs: Vec<Epoch>,
    /// The safetensors file of the [`Self::best`] epoch.
    pub best_weights: Vec<u8>,
    /// The latest weights, as burn records them.
    pub model: Vec<u8>,
    /// Adam's moments, as burn records them.
    pub optimizer: Vec<u8>,
}

impl Checkpoint {
    /// The first epoch with the lowest validation loss.
    pub fn best(&self) -> Option<&Epoch> {
        self.epochs.iter().min_by(|a, b| a.validation_loss.total_cmp(&b.validation_loss))
    }

    /// Whether the validation loss has stopped falling.
    pub fn has_stalled(&self, training: &Training) -> bool {
        self.best().is_some_and(|best| self.epochs_done() - best.epoch >= training.patience)
    }

    /// Whether no epoch is left to run.
    pub fn is_finished(&self, training: &Training) -> bool {
        self.epochs_done() >= training.epochs || self.has_stalled(training)
    }

    /// How many epochs have run.
    pub fn epochs_done(&self) -> u32 {
        self.epochs.len() as u32
    }
}
