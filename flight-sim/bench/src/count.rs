//! Counted instructions with their modelled time, and the parts of a job that are counted.

use std::fmt;

use dropstone::Stage;
use flight_sim_emulator::seconds;
use flight_sim_replay::Cost;
use serde::Serialize;

/// One figure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    /// Counted exactly.
    pub instructions: u64,
    /// Modelled, low and high.
    pub cycles: [u64; 2],
}

impl Count {
    /// The modelled time, such as `1.20-3.41 ms`.
    pub fn time(&self) -> String {
        let seconds = seconds(self.cycles);
        let (scale, unit) = if seconds[1] < 1.0 { (1e3, "ms") } else { (1.0, "s") };
        let [low, high] = seconds.map(|seconds| seconds * scale);
        let decimals = decimals(high);
        format!("{low:.decimals$}-{high:.decimals$} {unit}")
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, {}", amount(self.instructions), self.time())
    }
}

/// To three digits, such as `41.2 M` or `310 K`.
pub fn amount(count: u64) -> String {
    let units = [(1e9, "G"), (1e6, "M"), (1e3, "K")];
    let scaled = units.map(|(scale, unit)| (count as f64 / scale, unit));
    match scaled.into_iter().find(|it| it.0 >= 0.9995) {
        Some((number, unit)) => format!("{number:.*} {unit}", decimals(number)),
        None => count.to_string(),
    }
}

fn decimals(number: f64) -> usize {
    [99.95, 9.995, 0.9995].into_iter().take_while(|&least| number < least).count()
}

/// Some of a job's stages, under one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// One stage.
    Stage(Stage),
    /// A ranker's whole fit: taking rows into the prior, and fitting to it.
    Learn,
    /// Every call of the library.
    Whole,
}

impl Part {
    /// Finding outlines.
    pub const SEGMENT: Self = Self::Stage(Stage::Segment);
    /// A ranker's scores, without their explanations and rarity.
    pub const RANK: Self = Self::Stage(Stage::Rank);

    /// Its name in tables and in the record.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stage(stage) => Stage::NAMES[stage as usize],
            Self::Learn => "learn",
            Self::Whole => "whole",
        }
    }

    /// Its share of `cost`.
    pub fn of(self, cost: &Cost) -> Count {
        let sum = |stages: &[Stage]| Count {
            instructions: stages.iter().map(|&stage| cost.of_stage(stage)).sum(),
            cycles: [0, 1].map(|end| stages.iter().map(|&it| cost.cycles_of_stage(it)[end]).sum()),
        };
        match self {
            Self::Stage(stage) => sum(&[stage]),
            Self::Learn => sum(&[Stage::Commit, Stage::Fit]),
            Self::Whole => Count { instructions: cost.instructions(), cycles: cost.cycles },
        }
    }
}
