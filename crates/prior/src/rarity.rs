//! How rare a score is, judged by the scores that the same ranker gave to earlier targets.
//!
//! Those targets were scored before they joined the prior, as a new one is, so the comparison is
//! fair for every ranker and needs no model of how its scores are distributed.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The latest scores that a history keeps, and so the greatest rarity that it can tell.
pub const HISTORY_SCORES: usize = 2048;

/// A score squeezed into one word that orders as the score does, to 25 significant bits.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(transparent)]
pub struct ScoreKey(i32);

impl ScoreKey {
    /// The key of a fixed-point score's bits: its length in bits, then its leading bits.
    pub fn new(score_bits: i64) -> Self {
        let magnitude = score_bits.unsigned_abs().min(i64::MAX as u64);
        let zeros = magnitude.leading_zeros();
        let leading = (magnitude.unbounded_shl(zeros) >> (64 - 25)) as i32;
        Self(((64 - zeros as i32) << 25 | leading) * score_bits.signum() as i32)
    }
}

/// One ranker's latest scores. All zeros is an empty history.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct History {
    seen: u32,
    ring: [ScoreKey; HISTORY_SCORES],
}

impl History {
    /// Adds a score, forgetting the oldest if the history is full.
    pub fn push(&mut self, key: ScoreKey) {
        self.ring[self.seen as usize % HISTORY_SCORES] = key;
        self.seen = self.seen.checked_add(1).unwrap_or(HISTORY_SCORES as u32);
    }

    /// How many scores it holds.
    pub fn count(&self) -> u32 {
        self.seen.min(HISTORY_SCORES as u32)
    }

    /// N such that one target in N scores this high, the new one counted. It is never more than
    /// the history's length plus one, so a short history calls nothing rare.
    pub fn one_in(&self, key: ScoreKey) -> u32 {
        let kept = &self.ring[..HISTORY_SCORES.min(self.seen as usize)];
        let as_high = kept.iter().filter(|&&earlier| earlier >= key).count();
        ((kept.len() + 1) / as_high.saturating_add(1)) as u32
    }
}

#[cfg(test)]
mod tests {
    use zerocopy::FromZeros;

    use super::*;

    #[test]
    fn keys_order_as_scores_do() {
        let scores = [i64::MIN, -(1 << 40), -3, -1, 0, 1, 2, 3, 1 << 24, (1 << 24) + 1, i64::MAX];
        assert!(scores.map(ScoreKey::new).is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn rarity_is_bounded_by_the_history_and_ties_are_ordinary() {
        let mut history = History::new_zeroed();
        assert_eq!(history.one_in(ScoreKey::new(1000)), 1);
        (1..=99).for_each(|score| history.push(ScoreKey::new(score)));
        assert_eq!(history.one_in(ScoreKey::new(1000)), 100);
        assert_eq!(history.one_in(ScoreKey::new(99)), 50);
        (0..HISTORY_SCORES).for_each(|_| history.push(ScoreKey::new(7)));
        assert_eq!(history.one_in(ScoreKey::new(7)), 1);
        assert_eq!(history.one_in(ScoreKey::new(8)), HISTORY_SCORES as u32 + 1);
    }
}
