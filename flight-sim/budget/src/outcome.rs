//! Adds up the engines of one profile.

use std::collections::BTreeMap;

use anyhow::Result;
use flight_sim_audit::Audit;
use flight_sim_replay::Cost;
use serde::Serialize;

use crate::engine::{Engine, Run};
use crate::figures::{Figures, Table};
use crate::profile::Profile;

/// Each measured mark, and what is said to bound it.
const BOUNDS: [(&str, &str); 2] =
    [("stack_measured_bytes", "stack_static_bytes"), ("arena_high_water_bytes", "arena_bytes")];

/// What one profile takes, and whether that is what its file says.
#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    /// The profile's.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// The pairings of all its engines.
    pub rankers: Vec<String>,
    /// Those that need the emulator are absent if the computer has no room for it.
    #[serde(flatten)]
    pub figures: Figures,
    /// For some of the measured figures.
    pub ceilings: BTreeMap<String, u64>,
    /// The name of the costliest frame that was tried.
    pub worst_frame: Option<String>,
    /// What was measured of that frame.
    pub cost: Option<Cost>,
    /// Passed ceilings and stale figures.
    pub failures: Vec<String>,
}

impl Outcome {
    pub(crate) fn measure(profile: &Profile, audit: &Audit, update: bool) -> Result<Self> {
        let engines =
            profile.contents.engines.iter().map(Engine::measure).collect::<Result<Vec<_>>>()?;
        let worst = engines.iter().filter_map(Engine::worst).max_by_key(|worst| worst.2);
        let figures = figures(&engines, audit, worst.as_ref().map(|worst| worst.2));
        let recorded = update.then(|| profile.record(&figures)).transpose()?;
        let mut failures = recorded.as_ref().unwrap_or(profile).failures(&figures);
        for (mark, bound) in BOUNDS {
            if figures.measured.get(mark) > figures.measured.get(bound) {
                failures.push(format!("{mark} is past {bound}, which should bound it"));
            }
        }
        Ok(Self {
            name: profile.name.clone(),
            description: profile.contents.description.clone(),
            rankers: engines.into_iter().flat_map(|engine| engine.rankers).collect(),
            figures,
            ceilings: profile.contents.ceilings.clone(),
            cost: worst.as_ref().map(|worst| worst.1),
            worst_frame: worst.map(|worst| worst.0),
            failures,
        })
    }
}

fn figures(engines: &[Engine], audit: &Audit, frame_instructions: Option<u64>) -> Figures {
    let joined = |table: fn(&Engine) -> Table| -> Table {
        let lines = engines.iter().zip(1..).flat_map(|(engine, number)| {
            let whose = if engines.len() == 1 { "".into() } else { format!(", engine {number}") };
            table(engine).0.into_iter().map(move |(name, figure)| (name + &whose, figure))
        });
        lines.collect()
    };
    let (arena, buffers) = (joined(|it| it.arena.clone()), joined(|it| it.buffers.clone()));
    let frames = joined(|engine| {
        let costs = engine.run.iter().flat_map(|run| &run.costs);
        costs.map(|(name, cost)| (name, cost.instructions())).collect()
    });

    let parts = [
        ("code_bytes", Some(audit.code_bytes)),
        ("constant_bytes", Some(audit.constant_bytes)),
        ("data_bytes", Some(audit.data_bytes)),
        ("arena_bytes", Some(arena.sum())),
        ("frame_bytes", engines.iter().map(|engine| engine.frame_bytes).max()),
        ("buffer_bytes", Some(buffers.sum())),
        ("stack_static_bytes", audit.stack.as_ref().map(|stack| stack.bytes)),
    ];
    let runs: Option<Vec<&Run>> = engines.iter().map(|engine| engine.run.as_ref()).collect();
    let each =
        |figure: fn(&Run) -> u64| runs.as_ref().map(|runs| runs.iter().map(move |run| figure(run)));
    let others = [
        ("total_bytes", parts.iter().map(|part| part.1).sum()),
        ("stack_measured_bytes", each(|run| run.memory.stack_bytes).and_then(Iterator::max)),
        (
            "arena_high_water_bytes",
            each(|run| run.memory.arena_high_water_bytes).map(Iterator::sum),
        ),
        ("frame_instructions", frame_instructions),
        ("step_instructions", each(|run| run.step_instructions).and_then(Iterator::max)),
    ];
    let known = parts.into_iter().chain(others).filter_map(|(name, figure)| Some((name, figure?)));
    Figures { measured: known.collect(), arena, buffers, frames }
}
