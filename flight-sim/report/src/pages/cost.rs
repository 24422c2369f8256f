//! Instructions by stage, and memory against the computer's 16 MiB.

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::parts::{Bar, bars, panel};
use crate::sheet::Sheet;
use crate::site::{Section, Site};
use crate::words::{count, number, percent, size};

pub const COMPUTER_BYTES: u64 = 16 << 20;
const FUNCTIONS_MAX: usize = 25;

#[derive(Deserialize)]
pub struct Cost {
    pub instructions: u64,
    seconds: [f64; 2],
    longest_step: u64,
    stages: Map<String, Value>,
}

impl Cost {
    pub fn words(&self) -> String {
        let [low, high] = self.seconds.map(|seconds| number((seconds * 100.0).round() / 100.0));
        format!("{} instructions; modelled {low} to {high} s at 133 MHz", count(self.instructions))
    }
}

/// What the emulator measured, apart from the cost of each job. Empty on the host.
#[derive(Deserialize)]
pub struct Measures {
    memory: Option<Memory>,
    profile: Option<Vec<(String, u64)>>,
}

#[derive(Deserialize)]
struct Memory {
    total_bytes: u64,
    code_bytes: u64,
    constant_bytes: u64,
    data_bytes: u64,
    stack_bytes: u64,
    arena_bytes: u64,
    buffer_bytes: u64,
}

impl Measures {
    /// The headline figures. Each of `costs` is that of one `job`.
    pub fn figures(&self, costs: &[&Cost], job: &str) -> Vec<(String, String)> {
        let label = match costs.len() {
            1 => format!("PowerPC instructions for the {job}"),
            _ => format!("PowerPC instructions for the costliest {job}"),
        };
        let most = costs.iter().map(|cost| cost.instructions).max();
        let memory = self.memory.as_ref().map(|memory| size(memory.total_bytes));
        let figures =
            [most.map(count).zip(Some(label)), memory.zip(Some("memory, of 16 MiB".into()))];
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
        let rows: Vec<_> =
            stages.iter().map(|it| json!({ "stage": it.0, "mean_instructions": it.1 })).collect();
        site.sheet(&format!("{prefix}stages"), "stage of the work", Sheet::of(&rows, &[]));
        let rows = memory.parts().map(|(part, bytes)| json!({ "part": part, "bytes": bytes }));
        site.sheet(&format!("{prefix}memory"), "part of the memory", Sheet::of(&rows, &[]));
        Section::new(
            title,
            html! {
                div.columns {
                    @if let Some(costliest) = costs.iter().max_by_key(|cost| cost.instructions) {
                        (panel("Instructions by stage", shares(stages), html! {
                            "Counted on the emulated PowerPC. "
                            @if costs.len() > 1 { "The bars are the mean for a " (job) ". The costliest took " }
                            @else { "In all, " }
                            (costliest.words()) ". The longest single step took "
                            (count(costs.iter().map(|cost| cost.longest_step).max().unwrap_or(0))) "."
                        }))
                    }
                    (panel("Memory against 16 MiB", memory_bars(memory.parts(), COMPUTER_BYTES),
                        "A full bar is 16 MiB. The stack is the deepest that this run went."))
                }
                @if let Some(functions) = &self.profile {
                    (panel("Instructions by function", instruction_bars(functions.iter().take(FUNCTIONS_MAX).map(|it| (&*it.0, it.1))),
                        "The costliest functions over the whole run, each without those that it calls."))
                }
            },
        )
    }
}

impl Memory {
    fn parts(&self) -> [(&'static str, u64); 6] {
        [
            ("code", self.code_bytes),
            ("constants and data", self.constant_bytes + self.data_bytes),
            ("stack", self.stack_bytes),
            ("arena", self.arena_bytes),
            ("input buffer", self.buffer_bytes),
            ("in all", self.total_bytes),
        ]
    }
}

/// A full bar is `full_bytes`, or else the largest part.
pub fn memory_bars<'a>(parts: impl IntoIterator<Item = (&'a str, u64)>, full_bytes: u64) -> Markup {
    bars(parts.into_iter().map(|part| bar(part, size)), full_bytes as f64)
}

pub fn instruction_bars<'a>(parts: impl Iterator<Item = (&'a str, u64)>) -> Markup {
    bars(parts.map(|part| bar(part, count)), 0.0)
}

fn bar((label, amount): (&str, u64), words: fn(u64) -> String) -> Bar {
    Bar { label: label.into(), value: amount as f64, words: words(amount) }
}

/// In the order of the work, without the stages that did none.
pub fn mean_by_stage(costs: &[&Cost]) -> Vec<(String, u64)> {
    let mean = |stage: &String| {
        let sum: u64 = costs.iter().filter_map(|cost| cost.stages.get(stage)?.as_u64()).sum();
        (sum > 0).then(|| (stage.clone(), sum.div_ceil(costs.len() as u64)))
    };
    costs.first().into_iter().flat_map(|cost| cost.stages.keys()).filter_map(mean).collect()
}

pub fn shares(stages: Vec<(String, u64)>) -> Markup {
    let all: u64 = stages.iter().map(|stage| stage.1).sum();
    let bar = |(stage, own): (String, u64)| Bar {
        label: if stage == "calls" { "other calls".into() } else { stage },
        value: own as f64,
        words: format!("{} · {}", count(own), percent(own as f64 / all as f64)),
    };
    bars(stages.into_iter().map(bar), 0.0)
}
