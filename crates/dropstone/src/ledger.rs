//! What the engine remembers between jobs about the contents of the arena.

use dropstone_wire::Checksum;

use crate::guard::{Guarded, Seal, Seals};
use crate::prior::Tally;
use crate::results::Scan;

/// A job works on a copy, which replaces the original in its last unit: so an abort loses nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ledger {
    second_is_active: bool,
    /// Whether the spare slot still holds the prior from before the last switch.
    pub can_take_back: bool,
    /// Whether the rankers' models are fitted to the active prior.
    pub is_fitted: bool,
    pub waiting: Tally,
    /// The rows, and the frames of strips, whose scores wait to calibrate rarity.
    pub waiting_scores: u32,
    pub waiting_frame_scores: u32,
    /// The frame whose strips are coming.
    pub scan: Scan,
    pub autoencoder_bytes: u32,
    pub autoencoder_checksum: Checksum,
    pub seals: Seals,
    spare_seal: Seal,
}

impl Ledger {
    /// The active slot and the spare one.
    pub fn slots<'s>(&self, priors: &'s mut [&mut [u8]; 2]) -> (&'s mut [u8], &'s mut [u8]) {
        let [first, second] = priors;
        if self.second_is_active { (second, first) } else { (first, second) }
    }

    /// Makes the spare slot the prior.
    pub fn switch(&mut self) {
        self.second_is_active = !self.second_is_active;
        core::mem::swap(self.seals.of(Guarded::Prior), &mut self.spare_seal);
        (self.can_take_back, self.is_fitted) = (true, false);
    }

    pub fn drop_waiting_rows(&mut self) {
        (self.waiting, *self.seals.of(Guarded::WaitingRows)) = Default::default();
    }

    pub fn drop_waiting_scores(&mut self) {
        (self.waiting_scores, self.waiting_frame_scores) = (0, 0);
        *self.seals.of(Guarded::WaitingScores) = Seal::default();
    }

    /// Forgets a damaged part, if the engine can do without it.
    pub fn give_up(&mut self, part: Guarded) {
        match part {
            Guarded::Fitted => self.is_fitted = false,
            Guarded::WaitingRows => self.drop_waiting_rows(),
            Guarded::WaitingScores => self.drop_waiting_scores(),
            _ => {}
        }
    }
}
