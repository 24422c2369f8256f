//! Checksums of what rests in RAM between jobs, so that an upset is found before it matters.

use core::ops::AddAssign;

use zerocopy::{IntoBytes, TryFromBytes};

use crate::error::{Cause, Error};
use crate::results::{Summary, Target};

/// A part of the arena that has a seal. A `Damaged` error names one as its subject, or none with 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Guarded {
    /// The parameters. Start the engine again.
    Params = 1,
    /// The segmenter's model. Load it again.
    RockModel = 2,
    /// The autoencoder's model. Load it again.
    Autoencoder = 3,
    /// The prior. Load a saved one, or take the last sol back.
    Prior = 4,
    /// What the rankers have fitted. The next job fits it again.
    Fitted = 5,
    /// The rows that waited for the commit. They have been dropped.
    WaitingRows = 6,
    /// The scores that waited for the commit. They have been dropped.
    WaitingScores = 7,
    /// The summary and the targets of the job. Run it again.
    Results = 8,
}

impl Guarded {
    /// The part with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// Its name in the manual.
    pub fn name(self) -> &'static str {
        match self {
            Self::Params => "parameters",
            Self::RockModel => "rock model",
            Self::Autoencoder => "autoencoder",
            Self::Prior => "prior",
            Self::Fitted => "fitted models",
            Self::WaitingRows => "waiting rows",
            Self::WaitingScores => "waiting scores",
            Self::Results => "results",
        }
    }
}

/// Two sums of 32-bit words: plain, and weighted by position, as in Fletcher's checksum. Any change
/// within one word shows. It costs a tenth of a CRC, and the seals of a list's parts add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seal {
    plain: u32,
    weighted: u32,
}

impl Seal {
    /// The seal of the whole words in `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        Self::of_part(bytes, 0)
    }

    /// The share of the part of a list that starts `offset` bytes in.
    #[inline(never)]
    pub(crate) fn of_part(bytes: &[u8], offset: usize) -> Self {
        let (mut plain, mut running) = (0u32, 0u32);
        let mut add = |word: &[u8; 4]| {
            plain = plain.wrapping_add(u32::from_ne_bytes(*word));
            running = running.wrapping_add(plain);
        };
        let words = bytes.as_chunks().0;
        let (groups, rest) = words.as_chunks::<16>();
        groups.iter().for_each(|group| group.iter().for_each(&mut add));
        rest.iter().for_each(add);
        // The running sum weighs a word by its distance from the end; turn that into its position.
        let end = (offset / 4 + words.len()) as u32;
        Self { plain, weighted: plain.wrapping_mul(end).wrapping_sub(running) }
    }
}

impl AddAssign for Seal {
    fn add_assign(&mut self, more: Self) {
        self.plain = self.plain.wrapping_add(more.plain);
        self.weighted = self.weighted.wrapping_add(more.weighted);
    }
}

pub(crate) fn seal_of_results(summary: &Summary, targets: &[Target]) -> Seal {
    let mut seal = Seal::of(summary.as_bytes());
    seal += Seal::of(targets.as_bytes());
    seal
}

/// The seal of each guarded part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Seals([Seal; Guarded::Results as usize]);

impl Seals {
    pub fn of(&mut self, part: Guarded) -> &mut Seal {
        &mut self.0[part as usize - 1]
    }

    pub fn check(&self, part: Guarded, found: Seal) -> Result<(), Error> {
        if self.0[part as usize - 1] == found {
            Ok(())
        } else {
            Err(Error::from(Cause::Damaged).about(part as usize))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_add_up_to_the_whole_wherever_they_are_cut() {
        let bytes: Vec<u8> = (0..200u32).map(|at| (at * at + 7) as u8).collect();
        for cut in (0..=bytes.len()).step_by(4) {
            let mut seal = Seal::of_part(&bytes[cut..], cut);
            seal += Seal::of(&bytes[..cut]);
            assert_eq!(seal, Seal::of(&bytes));
        }
    }

    #[test]
    fn opposite_flips_in_neighbouring_words_do_not_cancel() {
        let seal = |words: [u32; 2]| Seal::of(zerocopy::IntoBytes::as_bytes(&words));
        assert!((0..32).all(|bit| seal([1 << bit, 0]) != seal([0, 1 << bit])));
    }
}
