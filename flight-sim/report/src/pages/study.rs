//! The page of `study`.

use flight_sim_replay::Skipped;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cost::Measures;
use super::run::{self, Pairing};
use crate::parts::{Bar, Column, bars, cell, figures, name, notices, panel, shaded, table};
use crate::sheet::{Sheet, list};
use crate::site::{Page, Section, Site};
use crate::words::{count, number, several, size, time, whole};

/// The targets that a rover has time to observe in a frame.
const OBSERVED: f64 = 2.0;

#[derive(Deserialize)]
struct Study {
    synthetic: bool,
    frame_count: usize,
    target_count: usize,
    sols: Vec<u32>,
    possible: usize,
    pairings: Vec<Outcome>,
    random_top2: f64,
    agreement: Vec<Vec<usize>>,
    notes: Vec<String>,
    skipped: Vec<Skipped>,
}

#[derive(Deserialize)]
struct Outcome {
    #[serde(flatten)]
    pairing: Pairing,
    per_sol: Vec<usize>,
    top2: usize,
    instructions_per_frame: Option<u64>,
    seconds_per_frame: Option<[f64; 2]>,
    memory_bytes: Option<u64>,
}

pub fn page(site: &mut Site, document: &Value) -> serde_json::Result<Page> {
    let (study, measures) = (Study::deserialize(document)?, Measures::deserialize(document)?);
    study.add_sheets(site, document);
    let mut best_first: Vec<_> = study.pairings.iter().collect();
    best_first.sort_by_key(|outcome| std::cmp::Reverse(outcome.top2));
    let by_features = study.pairings.chunk_by(|a, b| a.pairing.features == b.pairing.features);
    let mut sections = vec![
        Section::new("Top-2 scores", study.totals(&best_first)),
        Section::new(
            "Sol by sol",
            html! {
                p.note { "The labelled novel targets that each ranker put in its first two." }
                div.row { @for group in by_features { (study.by_sol(group)) } }
            },
        ),
        Section::new("Agreement", study.matrix()),
        measures.section(site, "", &[], "frame"),
    ];
    sections.extend(run::skipped_section(&study.skipped));
    let title = format!("Study of {}", several(study.pairings.len(), "pairing"));
    let summary = study.summary(&best_first);
    Ok(Page { title, badges: run::badges(study.synthetic), summary, sections })
}

impl Study {
    fn add_sheets(&self, site: &mut Site, document: &Value) {
        let pairings = Sheet::of(list(document, "pairings"), &["per_sol"]);
        site.sheet("pairings", "pairing", pairings);
        let names = || self.pairings.iter().map(|outcome| outcome.pairing.to_string());
        let by_pairing = |counts: Vec<usize>| Value::from_iter(names().zip(counts));
        let (mut sols, mut agreement) = (Sheet::default(), Sheet::default());
        for (place, sol) in self.sols.iter().enumerate() {
            let counts = self.pairings.iter().map(|outcome| outcome.per_sol[place]).collect();
            sols.push(&[("sol", &json!(sol))], &by_pairing(counts), &[]);
        }
        for (name, shared) in names().zip(&self.agreement) {
            agreement.push(&[("pairing", &name.into())], &by_pairing(shared.clone()), &[]);
        }
        site.sheet("sols", "labelled frame", sols);
        site.sheet("agreement", "pairing", agreement);
    }

    fn summary(&self, best_first: &[&Outcome]) -> Markup {
        let best = best_first.chunk_by(|a, b| a.top2 == b.top2).next().unwrap_or_default();
        let leader = match best {
            [only] => format!("the best: {}", only.pairing),
            _ => format!("the best, shared by {} pairings", best.len()),
        };
        let of_possible = |found: f64| format!("{} of {}", number(found), self.possible);
        let headline = [
            (of_possible(best.first().map_or(0.0, |outcome| outcome.top2 as f64)), leader),
            (of_possible(self.random_top2), "at random, over ten seeds".into()),
            (whole(self.sols.len()), "frames with a novel target".into()),
        ];
        html! {
            p.lead {
                "Each pairing of a ranker and a representation ranked " (several(self.target_count, "target"))
                " in " (several(self.frame_count, "frame"))
                ". Its top-2 score counts the labelled novel targets among its first two of each frame."
            }
            (figures(headline))
            (notices(self.notes.iter().map(|note| name(note)).chain(run::skipped_notice(&self.skipped))))
        }
    }

    fn totals(&self, best_first: &[&Outcome]) -> Markup {
        let bar = |label: String, value: f64| Bar { label, value, words: number(value) };
        let scores = best_first.iter().map(|it| bar(it.pairing.to_string(), it.top2 as f64));
        let scores =
            bars(scores.chain([bar("random".into(), self.random_top2)]), self.possible as f64);
        let costs = [
            Column::words("Pairing", |it: &&Outcome| it.pairing.to_string()),
            Column::number("Top-2", |it: &&Outcome| it.top2),
            Column::number("Instructions a frame", |it: &&Outcome| {
                it.instructions_per_frame.map(count).unwrap_or_default()
            }),
            Column::number("Modelled time", |it: &&Outcome| {
                it.seconds_per_frame.map(time).unwrap_or_default()
            }),
            Column::number("Memory", |it: &&Outcome| it.memory_bytes.map(size).unwrap_or_default()),
        ];
        html! { div.columns {
            (panel("Novel targets in the first two", scores, format!("A full bar is a perfect score, {}.", self.possible)))
            @if best_first.iter().any(|outcome| outcome.memory_bytes.is_some()) {
                (panel("What each costs alone", table(best_first, costs),
                    "On the emulated PowerPC. Instructions and time leave out segmentation and clearance, which no pairing changes."))
            }
        } }
    }

    fn by_sol(&self, group: &[Outcome]) -> Markup {
        html! { figure {
            h3 { "On " (group[0].pairing.features) }
            div.scroll { table.matrix {
                thead { tr { th { "Sol" } @for outcome in group { th { (outcome.pairing.ranker) } } } }
                tbody { @for (place, sol) in self.sols.iter().enumerate() {
                    tr {
                        th { (sol) }
                        @for found in group.iter().map(|it| it.per_sol[place]) { (shaded(found, found as f64 / OBSERVED)) }
                    }
                } }
                tfoot { tr { th { "Total" } @for outcome in group { (cell(outcome.top2)) } } }
            } }
        } }
    }

    fn matrix(&self) -> Markup {
        let names = || self.pairings.iter().map(|outcome| outcome.pairing.to_string());
        html! {
            p.note {
                "The targets that both pairings put in their first two, summed over the labelled frames. "
                "Pairings that agree little would make different picks if flown together."
            }
            div.scroll { table.matrix {
                thead { tr { th {} @for name in names() { th { span.upright { (name) } } } } }
                tbody { @for (own, (name, row)) in names().zip(&self.agreement).enumerate() {
                    tr {
                        th { (name) }
                        @for (other, &shared) in row.iter().enumerate() {
                            @if other == own { (cell("–")) } @else { (shaded(shared, shared as f64 / row[own] as f64)) }
                        }
                    }
                } }
            } }
        }
    }
}
