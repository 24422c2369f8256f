//! What the documents of most commands have in common.

use std::fmt;

use flight_sim_replay::{Alarm, Basis, Skipped};
use maud::{Markup, html};
use serde::Deserialize;

use crate::parts::{Column, name, table};
use crate::site::Section;
use crate::words::{percent, several, whole};

/// The different notes that a summary repeats.
const NOTES_MAX: usize = 6;

#[derive(Deserialize)]
pub struct Pairing {
    pub ranker: String,
    pub features: String,
}

impl fmt::Display for Pairing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.features {
            "given" => f.write_str(&self.ranker),
            features => write!(f, "{} on {features}", self.ranker),
        }
    }
}

/// The ranker that gives the ranks.
pub fn first(rankers: &[Pairing]) -> String {
    rankers.first().map(Pairing::to_string).unwrap_or_default()
}

/// Each camera has its own, and scores against different ones do not compare.
#[derive(Deserialize)]
pub struct Prior {
    pub name: String,
    pub rankers: Vec<Pairing>,
    /// Only in a scan.
    pub alarm: Option<Alarm>,
}

/// The first ranker of each prior, and whose it is if there are several.
pub fn rankers(priors: &[Prior]) -> Markup {
    html! { @for (place, prior) in priors.iter().enumerate() {
        @if place > 0 { " and " }
        b { (first(&prior.rankers)) }
        @if priors.len() > 1 { " (" (prior.name) ")" }
    } }
}

/// What a ranking was against, if the prior then had `earlier` of `noun`.
pub fn against(basis: Basis, earlier: usize, noun: &str) -> String {
    match basis {
        Basis::Prior => format!("a prior of {}", several(earlier, noun)),
        Basis::EachOther => "each other, since the prior is empty".into(),
        Basis::Model => "its model".into(),
    }
}

/// The threshold that a planner asked for.
pub fn threshold(alarm: &Alarm) -> String {
    format!(
        "The alarm is set to fire on {} of typical {}s, going by {}.",
        percent(alarm.false_alarm_rate),
        alarm.per.name(),
        several(alarm.calibrated_on as usize, "typical score")
    )
}

pub fn skipped_notice(files: &[Skipped]) -> Option<Markup> {
    let count = several(files.len(), "file");
    (!files.is_empty()).then(|| html! { a href="#skipped-files" { (count) " could not be used." } })
}

pub fn skipped_section(files: &[Skipped]) -> Option<Section> {
    let columns = [
        Column::words("File", |it: &Skipped| name(&it.file)),
        Column::words("Reason", |it: &Skipped| name(&it.reason)),
    ];
    (!files.is_empty()).then(|| Section::new("Skipped files", table(files, columns)))
}

/// The frames' commonest notes, each once.
pub fn common_notes<'a>(notes: impl Iterator<Item = &'a String>) -> Vec<Markup> {
    let mut notes: Vec<_> = notes.collect();
    notes.sort();
    let mut groups: Vec<_> = notes.chunk_by(|a, b| a == b).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let line = |group: &&[&String]| html! { "In " (several(group.len(), "frame")) ", " (name(group[0])) "." };
    let mut lines: Vec<_> = groups.iter().take(NOTES_MAX).map(line).collect();
    if groups.len() > NOTES_MAX {
        lines.push(
            html! { "Other notes, beside their frames: " (whole(groups.len() - NOTES_MAX)) "." },
        );
    }
    lines
}

pub fn badges(is_synthetic: bool) -> Vec<&'static str> {
    is_synthetic.then_some("Synthetic data").into_iter().collect()
}

/// What heads a frame's card.
#[derive(Deserialize)]
pub struct Origin {
    pub file: String,
    pub sol: u32,
    sol_source: String,
    pub synthetic: bool,
    pub size: [u32; 2],
}

impl Origin {
    pub fn heading(&self) -> Markup {
        html! {
            @if self.synthetic { "Synthetic sol " } @else { "Sol " } (self.sol)
            @if self.sol_source != "label" { " " small { "(by " (self.sol_source.replace('_', " ")) ")" } }
            " " (name(&self.file))
        }
    }
}
