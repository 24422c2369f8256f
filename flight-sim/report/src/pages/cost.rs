//! Instructions and modelled time by stage, and memory against the computer's 16 MiB.

use std::collections::HashMap;

pub use flight_sim_replay::COMPUTER_BYTES;
use flight_sim_replay::{Memory, Profile, ProfileLine};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::parts::{Bar, bars, panel};
use crate::sheet::Sheet;
use crate::site::{Section, Site};
use crate::words::{count, size, time};

const FUNCTIONS_MAX: usize = 25;

#[derive(Deserialize)]
pub struct Cost {
    pub instructions: u64,
    seconds: [f64; 2],
    longest_step: u64,
    stages: Map<String, Value>,
    stage_seconds: HashMap<String, [f64; 2]>,
}

/// The mean cost of one stage.
#[derive(Serialize)]
pub struct Stage {
    stage: String,
    mean_instructions: u64,
    mean_seconds: [f64; 2],
}

impl Cost {
    /// A bar for `instructions` of such work, with their modelled time.
    pub fn bar(&self, label: &str, instructions: u64) -> Bar {
        let seconds = self.seconds.map(|it| it * instructions as f64 / self.instructions as f64);
        let words = format!("{} · {}", count(instructions), time(seconds));
        Bar { label: label.into(), value: instructions as f64, words }
    }

    pub fn words(&self) -> String {
        format!(
            "{} instructions; modelled {} at 133 MHz",
            count(self.instructions),
            time(self.seconds)
        )
    }
}

/// What the emulator measured, apart from the cost of each job. Empty on the host.
#[derive(Deserialize)]
pub struct Measures {
    memory: Option<Memory>,
    profile: Option<Profile>,
}

impl Measures {
    /// The headline figures. Each of `costs` is that of one `job`.
    pub fn figures(&self, costs: &[&Cost], job: &str) -> Vec<(String, String)> {
        let job = if costs.len() == 1 { job.into() } else { format!("costliest {job}") };
        let most = costs.iter().max_by_key(|cost| cost.instructions);
        let label = |it: &Cost| {
            format!("PowerPC instructions for the {job}; modelled {}", time(it.seconds))
        };
        let figures = [
            most.map(|it| (count(it.instructions), label(it))),
            self.memory.as_ref().map(|it| (size(it.total_bytes), "memory, of 16 MiB".into())),
        ];
        figures.into_iter().flatten().collect()
    }

    /// Also adds its tables, whose names start with `prefix`.
    pub fn section(&self, site: &mut Site, prefix: &str, costs: &[&Cost], job: &str) -> Section {
        let title =
            if prefix.is_empty() { "Time and memory" } else { "Time and memory of the scan" };
        let Some(memory) = &self.memory else {
            return Section::new(
                title,
                html! { p {
                    "This ran on the host, where neither is measured. " code { "--target ppc750" }
                    " gives the same results, with their cost on the PowerPC."
                } },
            );
        };
        let stages = mean_by_stage(costs);
        let rows = Vec::from_iter(stages.iter().map(|stage| json!(stage)));
        site.sheet(&format!("{prefix}stages"), "stage of the work", Sheet::of(&rows, &[]));
        let parts = || memory.parts().into_iter().chain([("in all", memory.total_bytes)]);
        let rows =
            Vec::from_iter(parts().map(|(part, bytes)| json!({ "part": part, "bytes": bytes })));
        site.sheet(&format!("{prefix}memory"), "part of the memory", Sheet::of(&rows, &[]));
        Section::new(
            title,
            html! {
                div.columns {
                    @if let Some(costliest) = costs.iter().max_by_key(|cost| cost.instructions) {
                        (panel("Instructions and modelled time by stage", shares(stages), html! {
                            "Instructions are counted on the emulated PowerPC. Time is modelled, with the 750's caches, as a range from its fast end to its slow. "
                            @if costs.len() > 1 { "The bars are the mean for a " (job) ". The costliest took " }
                            @else { "In all, " }
                            (costliest.words()) ". The longest single step took "
                            (count(costs.iter().map(|cost| cost.longest_step).max().unwrap_or(0))) " instructions."
                        }))
                    }
                    (panel("Memory against 16 MiB", memory_bars(parts(), COMPUTER_BYTES),
                        "A full bar is 16 MiB. The stack is the deepest that this run went. The slots would be non-volatile memory."))
                }
                @if let Some(Profile(functions)) = &self.profile {
                    (panel("Instructions by function", bars(functions.iter().take(FUNCTIONS_MAX).map(function_bar), 0.0),
                        "The costliest functions over the whole run, each without those that it calls, and with its modelled time at the slow end."))
                }
            },
        )
    }
}

fn function_bar(line: &ProfileLine) -> Bar {
    let words = format!("{} · {:.2} ms", count(line.instructions), 1e3 * line.slow_seconds);
    // A generic function's name can run to a page.
    Bar { label: format!("{:.60}", line.function), value: line.instructions as f64, words }
}

/// A full bar is `full_bytes`, or else the largest part.
pub fn memory_bars<'a>(parts: impl IntoIterator<Item = (&'a str, u64)>, full_bytes: u64) -> Markup {
    let bar = |(part, bytes): (&str, u64)| Bar {
        label: part.into(),
        value: bytes as f64,
        words: size(bytes),
    };
    bars(parts.into_iter().map(bar), full_bytes as f64)
}

/// In the order of the work, without the stages that did none.
pub fn mean_by_stage(costs: &[&Cost]) -> Vec<Stage> {
    let mean = |stage: &String| {
        let sum: u64 = costs.iter().filter_map(|cost| cost.stages.get(stage)?.as_u64()).sum();
        let seconds = || costs.iter().filter_map(|cost| cost.stage_seconds.get(stage));
        (sum > 0).then(|| Stage {
            stage: stage.clone(),
            mean_instructions: sum.div_ceil(costs.len() as u64),
            mean_seconds: [0, 1]
                .map(|end| seconds().map(|it| it[end]).sum::<f64>() / costs.len() as f64),
        })
    };
    costs.first().into_iter().flat_map(|cost| cost.stages.keys()).filter_map(mean).collect()
}

pub fn shares(stages: Vec<Stage>) -> Markup {
    let bar = |Stage { stage, mean_instructions, mean_seconds }| Bar {
        label: if stage == "calls" { "other calls".into() } else { stage },
        value: mean_instructions as f64,
        words: format!("{} · {}", count(mean_instructions), time(mean_seconds)),
    };
    bars(stages.into_iter().map(bar), 0.0)
}
