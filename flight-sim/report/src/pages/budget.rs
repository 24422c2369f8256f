//! The page of `budget`.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use super::cost::{self, Cost};
use crate::parts::{Column, bars, facts, figures, name, notices, panel, table};
use crate::sheet::{Sheet, list};
use crate::site::{Page, Section, Site};
use crate::words::{count, percent, several, size};

/// The keys of what is measured, with their titles.
const MEASURES: [(&str, &str); 12] = [
    ("code_bytes", "code"),
    ("constant_bytes", "constants"),
    ("data_bytes", "data"),
    ("stack_static_bytes", "stack, static bound"),
    ("arena_bytes", "arena"),
    ("frame_bytes", "frame"),
    ("buffer_bytes", "other buffers"),
    ("total_bytes", "memory in all"),
    ("stack_measured_bytes", "stack, measured"),
    ("arena_high_water_bytes", "arena, measured"),
    ("frame_instructions", "instructions, worst frame"),
    ("step_instructions", "instructions, longest step"),
];

type Amounts = BTreeMap<String, u64>;

#[derive(Deserialize)]
struct Budget {
    passed: bool,
    object: Object,
    profiles: Vec<Profile>,
}

#[derive(Deserialize)]
struct Object {
    breaches: Vec<String>,
    stack: Option<Stack>,
}

#[derive(Deserialize)]
struct Stack {
    bytes: u64,
    chain: Vec<Call>,
    blind_spots: Vec<String>,
}

#[derive(Deserialize)]
struct Call {
    function: String,
    bytes: u64,
}

#[derive(Deserialize)]
struct Profile {
    name: String,
    description: String,
    measured: Amounts,
    ceilings: Amounts,
    arena: Amounts,
    buffers: Amounts,
    worst_frame: Option<String>,
    cost: Option<Cost>,
    failures: Vec<String>,
}

pub fn page(site: &mut Site, document: &Value) -> serde_json::Result<Page> {
    let budget = Budget::deserialize(document)?;
    site.sheet("profiles", "profile", Sheet::of(list(document, "profiles"), &[]));
    let chain = Sheet::of(list(&document["object"]["stack"], "chain"), &[]);
    site.sheet("stack", "call of the deepest chain", chain);
    let mut sections = Vec::new();
    if !budget.profiles.is_empty() {
        sections.push(Section::new("Against 16 MiB", budget.overview()));
        let cards =
            html! { @for profile in &budget.profiles { article.card { (profile.card()) } } };
        sections.push(Section::new("Profiles", cards));
    }
    sections.extend(budget.object.stack.as_ref().map(Stack::section));
    let mut object = document["object"].clone();
    object["stack"].take();
    sections.push(Section::new("Flight object", facts(&object)));
    let summary = budget.summary();
    Ok(Page { title: "Memory and time budgets".into(), badges: Vec::new(), summary, sections })
}

impl Budget {
    fn summary(&self) -> Markup {
        let most = |key| self.profiles.iter().filter_map(|it| it.measured.get(key).copied()).max();
        let headline = [
            most("total_bytes").map(|bytes| (size(bytes), "of 16 MiB, in the largest profile")),
            self.object
                .stack
                .as_ref()
                .map(|stack| (size(stack.bytes), "static bound on the stack")),
            most("step_instructions").map(|step| (count(step), "instructions in the longest step")),
        ];
        let failures = self.profiles.iter().filter_map(|profile| {
            let (first, more) = profile.failures.split_first()?;
            Some(html! { b { (profile.name) } ": " (first) @if !more.is_empty() { ", and " (more.len()) " more" } })
        });
        html! {
            p.lead {
                b { @if self.passed { "Every check passed. " } @else { "A check failed. " } }
                "The audit read the flight object, and ran " (several(self.profiles.len(), "profile"))
                " on the emulated PowerPC."
            }
            (figures(headline.into_iter().flatten()))
            (notices(self.object.breaches.iter().map(|breach| name(breach)).chain(failures)))
        }
    }

    fn overview(&self) -> Markup {
        let by_profile = |key: &'static str| {
            self.profiles.iter().filter_map(move |it| Some((&*it.name, *it.measured.get(key)?)))
        };
        let worst = |it: &Profile| {
            Some(it.cost.as_ref()?.bar(&it.name, *it.measured.get("frame_instructions")?))
        };
        html! { div.columns {
            (panel("Memory in all", cost::memory_bars(by_profile("total_bytes"), cost::COMPUTER_BYTES), "A full bar is 16 MiB."))
            (panel("Instructions and modelled time of the worst frame found", bars(self.profiles.iter().filter_map(worst), 0.0),
                "Counted under a full prior, on synthetic frames."))
        } }
    }
}

impl Profile {
    fn card(&self) -> Markup {
        type Row = (&'static str, &'static str);
        let words = |amounts: &Amounts, key: &str| {
            let words = if key.ends_with("_bytes") { size } else { count };
            amounts.get(key).copied().map(words).unwrap_or_default()
        };
        let used = |key| {
            Some(
                *self.measured.get(key)? as f64
                    / *self.ceilings.get(key).filter(|&&it| it > 0)? as f64,
            )
        };
        let columns = [
            Column::words("", |it: &Row| it.1),
            Column::number("Figure", |it: &Row| words(&self.measured, it.0)),
            Column::number("Ceiling", |it: &Row| words(&self.ceilings, it.0)),
            Column::number("Used", |it: &Row| used(it.0).map(percent).unwrap_or_default()),
        ];
        html! {
            h3 {
                (self.name) " "
                @if self.failures.is_empty() { span.badge.plain { "passed" } } @else { span.badge.hot { "failed" } }
            }
            p.note { (self.description) }
            (notices(&self.failures))
            div.columns {
                (panel("Against the ceilings", table(&MEASURES, columns), ""))
                @if let Some((frame, cost)) = self.worst_frame.as_ref().zip(self.cost.as_ref()) {
                    (panel("The worst frame by stage", cost::shares(cost::mean_by_stage(&[cost])),
                        html! { (name(frame)) ": " (cost.words()) "." }))
                }
            }
            div.columns {
                (panel("Arena by region", largest_first(&self.arena), ""))
                (panel("Buffers that the caller holds", largest_first(&self.buffers), ""))
            }
        }
    }
}

fn largest_first(amounts: &Amounts) -> Markup {
    let mut parts: Vec<_> =
        amounts.iter().map(|it| (&**it.0, *it.1)).filter(|it| it.1 > 0).collect();
    parts.sort_by_key(|part| std::cmp::Reverse(part.1));
    cost::memory_bars(parts, 0)
}

impl Stack {
    fn section(&self) -> Section {
        let calls = self.chain.iter().map(|call| (&*call.function, call.bytes));
        let note = format!("From the entry point down, {} in all.", size(self.bytes));
        Section::new(
            "Stack",
            html! {
                (panel("The deepest chain of calls", cost::memory_bars(calls, 0), note))
                @if !self.blind_spots.is_empty() {
                    h3 { "What the bound leaves out" }
                    ul { @for spot in &self.blind_spots { li { (spot) } } }
                }
            },
        )
    }
}
