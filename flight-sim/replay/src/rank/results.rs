//! What a ranking gives back.

use dropstone::Stage;
use flight_sim_formats::Frame;
use serde::Serialize;

use crate::computer::Target;
use crate::cost::Cost;
use crate::memory::Memory;
use crate::profile::Profile;
use crate::record::{Alarm, Basis, Pairing, Skipped, Standing};

/// The results of a ranking.
#[derive(Clone, Debug, Serialize)]
pub struct Ranked {
    /// Where the flight code ran.
    pub target: Target,
    /// The first gives each item's score and rank.
    pub rankers: Vec<Pairing>,
    /// What the scores mean.
    pub ranked_against: Basis,
    /// The rows in the prior.
    pub prior_rows: u32,
    /// What makes an item `rare`; `None` if no threshold was asked for or calibrated.
    pub alarm: Option<Alarm>,
    /// The most novel first.
    pub items: Vec<Item>,
    /// The files that could not be used.
    pub skipped: Vec<Skipped>,
    /// What a reader should know.
    pub notes: Vec<String>,
    /// Measured on the PowerPC.
    pub cost: Option<RankCost>,
    /// Measured on the PowerPC.
    pub memory: Option<Memory>,
    /// The instructions by function, if the bench counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// The prior, without the scored items, if the setup asks for it.
    #[serde(skip)]
    pub saved_prior: Option<Vec<u8>>,
}

/// One ranked row, crop or tile.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Item {
    /// A row's first cell, or a file's name.
    pub name: String,
    /// When it was taken, if its file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sol: Option<u32>,
    /// By the first ranker.
    #[serde(flatten)]
    pub standing: Standing,
    /// By the other rankers, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_rankers: Vec<Standing>,
    /// Whether it is an image of zeros, which stand for no data.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blank: bool,
    /// Its label, once labels are applied.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub novel: Option<bool>,
    /// The kind that the labels give it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Where its picture was put.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
    /// Where that of its errors was put.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error_map: Option<String>,
    /// A crop's or tile's own pixels, if it is among the setup's `pictures`.
    #[serde(skip)]
    pub pixels: Option<Frame>,
    /// An autoencoder's error at each of them; otherwise empty.
    #[serde(skip)]
    pub errors: Vec<u8>,
}

impl Item {
    /// By each ranker, in order.
    pub fn standings(&self) -> impl Iterator<Item = &Standing> {
        std::iter::once(&self.standing).chain(&self.other_rankers)
    }
}

/// What a ranking cost on the PowerPC.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct RankCost {
    /// Taking the prior's rows in and fitting to them: the `commit` and `fit` stages.
    pub fit_instructions: u64,
    /// All that was done to score typical data for the alarm threshold.
    pub calibrate_instructions: u64,
    /// For tiles, all from the raw pixels to the verdicts. Otherwise the `rank` stage.
    pub score_instructions: u64,
    /// The fit in modelled seconds, low and high.
    pub fit_seconds: [f64; 2],
    /// The calibration likewise.
    pub calibrate_seconds: [f64; 2],
    /// The scoring likewise.
    pub score_seconds: [f64; 2],
    /// Everything.
    #[serde(flatten)]
    pub whole: Cost,
}

impl RankCost {
    pub(super) fn of(learning: Cost, calibrating: Cost, scoring: Cost, of_tiles: bool) -> Self {
        const FITTING: &[Stage] = &[Stage::Commit, Stage::Fit];
        let fit: Cost = [learning, scoring].iter().map(|cost| cost.only(FITTING)).sum();
        let score = if of_tiles { scoring.without(FITTING) } else { scoring.only(&[Stage::Rank]) };
        Self {
            fit_instructions: fit.instructions(),
            calibrate_instructions: calibrating.instructions(),
            score_instructions: score.instructions(),
            fit_seconds: fit.seconds(),
            calibrate_seconds: calibrating.seconds(),
            score_seconds: score.seconds(),
            whole: [learning, calibrating, scoring].into_iter().sum(),
        }
    }
}
