//! The page of `rank`.

use flight_sim_replay::{Alarm, Basis, Skipped};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use super::cost::{Cost, Measures};
use super::detection::Detection;
use super::run::{self, Pairing};
use super::standing::{CUES_NOTE, Standing};
use crate::chart::{self, Axis, BLUE, GREY, Pen, Series, VERMILION};
use crate::parts::{Column, figures, name, notices, panel, picture, table};
use crate::sheet::{Sheet, list};
use crate::site::{Page, Section, Site};
use crate::words::{count, number, several, time, whole};

#[derive(Deserialize)]
struct Ranked {
    rankers: Vec<Pairing>,
    ranked_against: Basis,
    prior_rows: usize,
    items: Vec<Item>,
    skipped: Vec<Skipped>,
    notes: Vec<String>,
    cost: Option<RankCost>,
    alarm: Option<Alarm>,
    labels: Option<Labels>,
}

#[derive(Deserialize)]
struct RankCost {
    fit_instructions: u64,
    fit_seconds: [f64; 2],
    calibrate_instructions: u64,
    calibrate_seconds: [f64; 2],
    score_instructions: u64,
    score_seconds: [f64; 2],
    #[serde(flatten)]
    whole: Cost,
}

impl RankCost {
    fn table(&self, items: usize) -> Markup {
        type Row = (&'static str, u64, [f64; 2]);
        let each = (
            self.score_instructions / items as u64,
            self.score_seconds.map(|it| it / items as f64),
        );
        let rows = [
            ("fit", self.fit_instructions, self.fit_seconds),
            ("calibrate", self.calibrate_instructions, self.calibrate_seconds),
            ("score", self.score_instructions, self.score_seconds),
            ("score one item", each.0, each.1),
        ];
        let columns = [
            Column::words("Work", |it: &Row| it.0),
            Column::number("Instructions", |it: &Row| count(it.1)),
            Column::number("Modelled at 133 MHz", |it: &Row| time(it.2)),
        ];
        table(&Vec::from_iter(rows.into_iter().filter(|row| row.1 > 0)), columns)
    }
}

#[derive(Deserialize)]
struct Labels {
    labelled: usize,
    novel: usize,
}

#[derive(Deserialize)]
struct Item {
    name: String,
    #[serde(flatten)]
    standing: Standing,
    novel: Option<bool>,
    kind: Option<String>,
    picture: Option<String>,
    error_map: Option<String>,
}

pub fn page(site: &mut Site, document: &Value) -> serde_json::Result<Page> {
    let (ranked, measures) = (Ranked::deserialize(document)?, Measures::deserialize(document)?);
    site.sheet("items", "item", Sheet::of(list(document, "items"), &[]));
    let (items, costs) = (&ranked.items, Vec::from_iter(ranked.cost.iter().map(|it| &it.whole)));
    let mut headline = vec![(
        whole(items.iter().filter(|it| it.standing.rare).count()),
        "items past the threshold".into(),
    )];
    let mut notes: Vec<_> =
        ranked.alarm.iter().flat_map(|it| &it.note).map(|it| html! { (it) }).collect();
    notes.extend(ranked.notes.iter().map(|note| name(note)));
    let mut sections = Vec::new();
    match &ranked.labels {
        Some(_) if document["labels"]["curve"].is_array() => {
            let detection = Detection::deserialize(&document["labels"])?;
            headline.splice(..0, detection.figures());
            sections.push(detection.section(site, &document["labels"], &ranked.rankers));
        }
        Some(_) => notes
            .push(html! { "Curves need both novel and typical items among the labelled ones." }),
        None => {}
    }
    sections.extend(gallery(items));
    sections.extend(error_maps(items));
    sections.push(Section::new(
        "Ranking",
        html! { (scores(items)) (listing(items)) p.note { (CUES_NOTE) } },
    ));
    let work = html! { @if let Some(cost) = &ranked.cost { (cost.table(items.len())) } };
    sections.push(measures.section(site, "", &costs, "whole run").and(work));
    sections.extend(run::skipped_section(&ranked.skipped));
    let summary = html! {
        p.lead {
            "Ranked by " b { (run::first(&ranked.rankers)) } " against "
            (run::against(ranked.ranked_against, ranked.prior_rows, "item")) ". A higher score is more novel. "
            @if let Some(Labels { labelled, novel }) = ranked.labels {
                "The labels cover " (several(labelled, "item")) " and call " (whole(novel)) " novel. "
            }
            @if let Some(alarm) = &ranked.alarm { (run::threshold(alarm)) }
        }
        (figures(headline.into_iter().chain(measures.figures(&costs, "whole run"))))
        (notices(notes.into_iter().chain(run::skipped_notice(&ranked.skipped))))
    };
    let title = format!("Ranking of {}", several(items.len(), "item"));
    Ok(Page { title, badges: run::badges(document["synthetic"] == true), summary, sections })
}

impl Item {
    fn label(&self) -> Markup {
        html! {
            @match (self.novel, &self.kind) {
                (Some(true), Some(kind)) => span { "novel: " (name(kind)) },
                (Some(true), None) => "novel",
                (Some(false), _) => "typical",
                (None, _) => {}
            }
        }
    }
}

fn gallery(items: &[Item]) -> Option<Section> {
    let shown = || items.iter().filter(|item| item.picture.is_some());
    let body = html! {
        p.note { "Each is stretched for contrast, above its rank and any label. Tiles of other than one or three bands are in false colour." }
        div.gallery { @for item in shown() {
            figure {
                (picture(item.picture.as_ref(), &item.name))
                p { b { (item.standing.rank) ". " } (item.standing.score_line()) }
                p { (item.label()) }
                p.note { (name(&item.name)) }
            }
        } }
    };
    shown().next().map(|_| Section::new("Most novel items", body))
}

fn error_maps(items: &[Item]) -> Option<Section> {
    let shown = || items.iter().filter(|item| item.error_map.is_some());
    let body = html! {
        p.note { "Above, each band of the tile. Below, where the autoencoder failed to rebuild it: brighter is worse." }
        @for item in shown() {
            (panel(
                html! { (item.standing.rank) ". " (name(&item.name)) },
                picture(item.error_map.as_ref(), "The tile's bands above their errors"),
                html! { (item.standing.score_line()) @if item.novel.is_some() { " · labelled " (item.label()) } },
            ))
        }
    };
    shown().next().map(|_| Section::new("Error maps", body))
}

fn scores(items: &[Item]) -> Markup {
    let labelled = |label| {
        let wanted = items.iter().filter(move |item| item.novel == label);
        wanted.map(|item| (item.standing.rank.into(), item.standing.score))
    };
    let has_labels = items.iter().any(|item| item.novel.is_some());
    let (words, colour) = if has_labels { ("not labelled", GREY) } else { ("an item", BLUE) };
    let series = vec![
        Series::new(words, Pen::Dots, colour, labelled(None)),
        Series::new("labelled novel", Pen::Triangles, VERMILION, labelled(Some(true))),
        Series::new("labelled typical", Pen::Dots, BLUE, labelled(Some(false))),
    ];
    panel("Score by rank", chart::wide([Axis::Whole("Rank"), Axis::Amount("Score")], series), "")
}

fn listing(items: &[Item]) -> Markup {
    let columns = [
        Column::number("Rank", |it: &Item| it.standing.rank),
        Column::words("Name", |it: &Item| name(&it.name)),
        Column::number("Score", |it: &Item| number(it.standing.score)),
        Column::number("Rarity", |it: &Item| it.standing.rarity()),
        Column::number("Most like", |it: &Item| it.standing.likeness()),
        Column::words("Most unusual", |it: &Item| it.standing.strongest_cue()),
        Column::words("Label", Item::label),
        Column::words("", |it: &Item| html! { @if it.standing.rare { span.badge.hot { "rare" } } }),
    ];
    table(items, columns)
}
