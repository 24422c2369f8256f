//! One piece of work, counted on both sides.

use flight_sim_emulator::StageCost;
use serde::Serialize;
use serde_json::json;

use super::{Agreement, Line};
use crate::Count;

pub const HEADER: [&str; 7] =
    ["Race", "Work", "Peer", "Ours", "Theirs", "Theirs over ours", "Agreement"];

pub fn line(
    work: &str,
    peer: &'static str,
    ours: Count,
    theirs: StageCost,
    agreement: Agreement,
) -> Line {
    let theirs = count_of(theirs);
    let ratio = Ratio::of(theirs, ours);
    let counts = [ours.to_string(), theirs.to_string(), ratio.cell(), agreement.to_string()];
    Line {
        library: peer,
        cells: [work, peer].map(String::from).into_iter().chain(counts).collect(),
        document: json!({
            "work": work, "peer": peer, "ours": ours, "theirs": theirs, "ratio": ratio,
            "agreement": agreement,
        }),
        agreement,
    }
}

pub fn count_of(cost: StageCost) -> Count {
    Count { instructions: cost.instructions, cycles: cost.cycles }
}

/// A peer's cost over ours.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ratio {
    instructions: f64,
    /// At the model's fast end, and at its slow end.
    cycles: [f64; 2],
}

impl Ratio {
    pub fn of(theirs: Count, ours: Count) -> Self {
        Self {
            instructions: theirs.instructions as f64 / ours.instructions as f64,
            cycles: [0, 1].map(|end| theirs.cycles[end] as f64 / ours.cycles[end] as f64),
        }
    }

    /// Each figure in which we lose is bold.
    pub fn cell(&self) -> String {
        let [instructions, fast, slow] = [self.instructions, self.cycles[0], self.cycles[1]]
            .map(|it| if it < 1.0 { format!("**{it:.2}**") } else { format!("{it:.2}") });
        format!("{instructions}; time {fast}, {slow}")
    }
}
