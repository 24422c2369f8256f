//! Histories of scores, each marked with the ranker whose scores it holds.

use dropstone_prior::{History, ScoreKey};
use dropstone_signature::SignatureParams;
use dropstone_wire::{Checksum, copy_words};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::pairing::{RankerKind, RankerParams};
use crate::params::Params;

/// Whose scores a history holds. Scores compare only if all of it is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Scorer {
    /// A [`RankerKind`].
    pub kind: u32,
    /// A [`Features`](crate::Features).
    pub features: u32,
    /// 1 if each score is that of a frame's worst tile.
    pub of_frames: u32,
    /// The CRC-32 of the settings that shape its scores.
    pub settings: u32,
    /// The CRC-32 of an autoencoder's model, else zero.
    pub model: u32,
}

impl Scorer {
    /// Of history `index`. There is one for each ranker, and then perhaps one of frames.
    #[inline(never)]
    pub(crate) fn of(params: &Params, index: usize, autoencoder: Checksum) -> Self {
        let of_frames = index >= params.active_rankers().len();
        let set =
            params.rankers.get(if of_frames { 0 } else { index }).copied().unwrap_or_default();
        let RankerParams { kind, features, .. } = set;
        let (settings, model) = match RankerKind::from_code(kind) {
            Some(RankerKind::Iforest) => (checksum(&[set.trees, set.tree_rows]), 0),
            Some(RankerKind::Pca | RankerKind::Demud) => (checksum(&[set.k]), 0),
            Some(RankerKind::Lrx) => (checksum(&[set.inner_px, set.outer_px]), 0),
            Some(RankerKind::Signature) => (checksum::<SignatureParams>(&params.signature), 0),
            Some(RankerKind::Nearest) => (checksum(&[set.prototypes, set.neighbours]), 0),
            Some(RankerKind::Autoencoder) => (checksum(&[set.measure]), autoencoder.0),
            Some(RankerKind::Rx | RankerKind::Random) | None => (0, 0),
        };
        Self { kind, features, of_frames: of_frames.into(), settings, model }
    }

    /// Whether they are alike but for the model, which may be loaded after the prior.
    pub(crate) fn has_settings_of(&self, other: &Self) -> bool {
        *self == Self { model: self.model, ..*other }
    }
}

fn checksum<T: IntoBytes + Immutable>(words: &T) -> u32 {
    let add = |sum: Checksum, word: &[u8; 4]| {
        let mut stored = [0; 4];
        copy_words(&mut stored, word);
        sum.and(&stored)
    };
    words.as_bytes().as_chunks().0.iter().fold(Checksum::default(), add).0
}

/// One history in a prior. To any other scorer it is empty, so new parameters or a new model need
/// not touch the prior.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Calibration {
    pub scorer: Scorer,
    history: History,
}

impl Calibration {
    /// See [`History::one_in`].
    pub fn one_in(&self, scorer: &Scorer, key: ScoreKey) -> u32 {
        if self.scorer == *scorer { self.history.one_in(key) } else { 1 }
    }

    pub fn count(&self, scorer: &Scorer) -> u32 {
        if self.scorer == *scorer { self.history.count() } else { 0 }
    }

    /// The history, emptied first if it was another scorer's.
    pub fn claim(&mut self, scorer: &Scorer) -> &mut History {
        if self.scorer != *scorer {
            self.scorer = *scorer;
            self.history.zero();
        }
        &mut self.history
    }
}
