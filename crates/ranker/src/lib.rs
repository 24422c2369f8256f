//! The interface that every ranker implements: plan, fit, score a batch, explain.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

#[cfg(feature = "testing")]
extern crate std;

#[cfg(feature = "testing")]
pub mod testing;

use dropstone_base::{Batch, Carver, Layout, Progress, UNKNOWN_SOL};
use dropstone_prior::{Needs, Record};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// A novelty score in the ranker's own units; higher is more novel. Scores saturate.
pub type Score = fixed::types::I40F24;

/// A ranker's verdict on one row. Rows rank by `turn`, then by score, then by position.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Scored {
    score_high: i32,
    score_low: u32,
    /// Zero, unless the ranker picks in an order of its own or has rejected the row.
    pub turn: u32,
    /// The earlier sol that the row most resembles; `UNKNOWN_SOL` if the ranker cannot say.
    pub resembles_sol: u32,
}

impl Scored {
    /// The turn of a row that a filter rejects: it ranks last, and this ranker never picks it.
    pub const REJECTED: u32 = u32::MAX;

    /// A verdict that ranks by its score alone.
    pub fn new(score: Score) -> Self {
        let bits = score.to_bits();
        Self {
            score_high: (bits >> 32) as i32,
            score_low: bits as u32,
            turn: 0,
            resembles_sol: UNKNOWN_SOL,
        }
    }

    /// The score.
    pub fn score(&self) -> Score {
        Score::from_bits(i64::from(self.score_high) << 32 | i64::from(self.score_low))
    }
}

/// A ranker's place in a fit or in a batch. Both start from zeros; other state goes in scratch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// Which part of the work is under way.
    pub phase: u32,
    /// The tree, row or pick that is next.
    pub item: u32,
    /// How far into that item the work has come.
    pub part: u32,
}

/// Why a ranker cannot run as it is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsuited {
    /// It looks at the neighbours of each pixel, which a vector does not have.
    NeedsCrops,
    /// It weighs each value by its variance or covariance, which it does not keep for 4,096 pixels.
    NeedsVectors,
    /// It takes crops of one band.
    OneBandOnly {
        /// The bands that were asked for.
        bands: u32,
    },
    /// There are no components, or so many that they leave no residual or the prior cannot keep them.
    Components {
        /// The components that were asked for.
        k: u32,
        /// The most that can be used.
        k_max: u32,
    },
    /// Windows must be odd, and the inner one smaller than the outer.
    Windows {
        /// The inner window's side.
        inner_px: u32,
        /// The outer window's side.
        outer_px: u32,
    },
    /// Another setting is out of its range.
    Setting {
        /// The value that was given.
        given: u32,
        /// The nearest value that is allowed.
        limit: u32,
    },
}

impl Unsuited {
    /// Refuses a setting that lies outside its range.
    pub fn unless_within(given: u32, least: u32, most: u32) -> Result<(), Self> {
        let limit = given.min(most).max(least);
        if given == limit { Ok(()) } else { Err(Self::Setting { given, limit }) }
    }
}

/// The blocks along each side of a crop's explanation.
pub const EXPLAINED_SIDE: usize = 4;

/// The numbers in a row's explanation: one for each value of a vector, or each block of a crop.
pub fn explained_values(layout: Layout) -> usize {
    match layout {
        Layout::Vector { dims } => dims as usize,
        Layout::Crop { .. } => EXPLAINED_SIDE * EXPLAINED_SIDE,
    }
}

/// A way to score targets against a prior. The implementing type holds only settings.
///
/// The engine calls `fit` until it is done whenever the prior has changed, then `score` until it
/// is done, then `explain` for each row. Every call is one bounded unit of work.
pub trait Ranker {
    /// Views of the fitted model and of scratch memory.
    type Memory<'a>;

    /// What the prior must keep for this ranker, or why it cannot take rows of `layout`.
    fn needs(&self, layout: Layout) -> Result<Needs, Unsuited>;

    /// Carves memory for batches of up to `rows_max`. What comes from `model` lasts from one fit
    /// to the next, and only a fit may write to it. What comes from `scratch` lasts through one fit,
    /// or through the scoring and explaining of one batch.
    fn carve<'a>(
        &self,
        layout: Layout,
        rows_max: u32,
        model: &mut Carver<'a>,
        scratch: &mut Carver<'a>,
    ) -> Option<Self::Memory<'a>>;

    /// Fits the model to `prior`, which may hold any number of rows, even none.
    fn fit(&self, cursor: &mut Cursor, prior: &Record, memory: &mut Self::Memory<'_>) -> Progress;

    /// Writes the verdict on each row of `batch` to the same position in `verdicts`.
    fn score(
        &self,
        cursor: &mut Cursor,
        prior: &Record,
        batch: Batch,
        memory: &mut Self::Memory<'_>,
        verdicts: &mut [Scored],
    ) -> Progress;

    /// Says how far each value of a row lies above or below what the ranker expected, as
    /// [`explained_values`] Q16.16 numbers: in the prior's deviations for a vector, in grey levels
    /// for a block of a crop.
    fn explain(
        &self,
        prior: &Record,
        batch: Batch,
        row: usize,
        memory: &mut Self::Memory<'_>,
        amounts: &mut [i32],
    );
}
