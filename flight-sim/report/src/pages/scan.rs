//! The page of `scan`, which is also a part of the demo's.

use flight_sim_replay::{Basis, Skipped};
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use super::cost::{Cost, Measures};
use super::run::{self, Origin, Prior};
use super::standing::Standing;
use crate::chart::{self, Axis, BLUE, GREY, Pen, Series, VERMILION};
use crate::parts::{Column, figures, name, notices, panel, picture, table};
use crate::sheet::{Sheet, list};
use crate::site::{Deck, Page, Section, Site};
use crate::words::{number, or_dash, several, sols, whole};

#[derive(Deserialize)]
struct Scan {
    priors: Vec<Prior>,
    tile_px: u32,
    notes: Vec<String>,
    frames: Vec<Frame>,
    skipped: Vec<Skipped>,
}

#[derive(Deserialize)]
struct Frame {
    #[serde(flatten)]
    origin: Origin,
    bands: usize,
    prior: String,
    ranked_against: Basis,
    prior_tiles: usize,
    score: Option<f64>,
    rank: usize,
    alarm: bool,
    tiles: Vec<Tile>,
    dropped: Vec<Value>,
    heat_map: Option<String>,
    notes: Vec<String>,
    cost: Option<Cost>,
}

#[derive(Deserialize)]
struct Tile {
    x: u32,
    y: u32,
    #[serde(flatten)]
    standing: Standing,
}

pub fn page(site: &mut Site, document: &Value) -> serde_json::Result<Page> {
    part(site, document, "")
}

/// The names of its tables start with `prefix`.
pub fn part(site: &mut Site, document: &Value, prefix: &str) -> serde_json::Result<Page> {
    let (scan, measures) = (Scan::deserialize(document)?, Measures::deserialize(document)?);
    let frames = list(document, "frames");
    site.sheet(
        &format!("{prefix}frames"),
        "scanned frame",
        Sheet::of(frames, &["tiles", "dropped"]),
    );
    let tiles = Sheet::of_children(frames, &["file", "sol"], "tiles", &[]);
    site.sheet(&format!("{prefix}tiles"), "tile", tiles);

    let mut downlink: Vec<_> = scan.frames.iter().collect();
    downlink.sort_by_key(|frame| frame.rank);
    let badges = run::badges(downlink.iter().any(|frame| frame.origin.synthetic));
    let deck = site.deck("heat-map", downlink.len());
    let cards = site.deal(
        &deck,
        &downlink,
        &badges,
        |frame| frame.card(),
        |frames| {
            let alarms = several(frames.iter().filter(|frame| frame.alarm).count(), "alarm");
            (format!("Heat maps {} to {}", frames[0].rank, frames[frames.len() - 1].rank), alarms)
        },
    );
    let costs: Vec<_> = downlink.iter().filter_map(|frame| frame.cost.as_ref()).collect();
    let mut sections = vec![
        Section::new(
            "Downlink order",
            html! { @for prior in &scan.priors { (scan.chart(prior)) } (order(&downlink, &deck)) },
        ),
        Section::new(
            "Heat maps",
            html! {
                p.note {
                    "In downlink order: each frame, and beside it the scores of its tiles. Each has its own scale. "
                    "Black and saturated tiles are not scored, and stay dark. Frames of other than one or three bands are in false colour."
                }
                (cards)
            },
        ),
        measures.section(site, prefix, &costs, "frame"),
    ];
    sections.extend(run::skipped_section(&scan.skipped));
    let title = format!("Scan of {}", sols(downlink.iter().map(|frame| frame.origin.sol)));
    Ok(Page { title, badges, summary: scan.summary(measures.figures(&costs, "frame")), sections })
}

impl Scan {
    fn summary(&self, measured: Vec<(String, String)>) -> Markup {
        let sum = |of: fn(&Frame) -> usize| whole(self.frames.iter().map(of).sum());
        let headline = [
            (sum(|frame| frame.tiles.len()), "tiles scored".into()),
            (sum(Frame::alarms), "tiles past the threshold".into()),
            (sum(|frame| frame.alarm.into()), "frames with an alarm".into()),
        ];
        let whose = |prior: &Prior| html! { @if self.priors.len() > 1 { (prior.name) ": " } };
        let alarms =
            || self.priors.iter().filter_map(|prior| Some((whose(prior), prior.alarm.as_ref()?)));
        let calibration =
            alarms().filter_map(|(whose, it)| Some(html! { (whose) (it.note.as_ref()?) }));
        let of_run = self.notes.iter().map(|note| name(note));
        let notes = run::common_notes(self.frames.iter().flat_map(|frame| &frame.notes));
        html! {
            p.lead {
                "The " (self.tile_px) " × " (self.tile_px) " tiles of " (several(self.frames.len(), "frame"))
                " were scored by " (run::rankers(&self.priors))
                ". A frame takes the score of its most novel tile. "
                @if self.priors.len() > 1 { "Each camera has its own prior, so they take turns in the downlink. " }
                @for (whose, alarm) in alarms() { (whose) (run::threshold(alarm)) " " }
            }
            (figures(headline.into_iter().chain(measured)))
            (notices(calibration.chain(of_run).chain(notes).chain(run::skipped_notice(&self.skipped))))
        }
    }

    fn chart(&self, prior: &Prior) -> Markup {
        let frames = Vec::from_iter(self.frames.iter().filter(|frame| frame.prior == prior.name));
        let numbered = || frames.iter().zip((1..).map(f64::from));
        let worst = |is_wanted: fn(&Frame) -> bool| {
            numbered().filter(move |it| is_wanted(it.0)).filter_map(|it| Some((it.1, it.0.score?)))
        };
        let tiles = numbered()
            .flat_map(|(frame, x)| frame.tiles.iter().map(move |tile| (x, tile.standing.score)));
        let series = vec![
            Series::new("tiles, or a sample of them", Pen::Specks, GREY, tiles),
            Series::new(
                "a frame's score",
                Pen::Dots,
                BLUE,
                worst(|it| it.ranked_against == Basis::Prior),
            ),
            Series::new(
                "with no prior yet",
                Pen::Rings,
                BLUE,
                worst(|it| it.ranked_against != Basis::Prior),
            ),
            Series::new("alarm", Pen::Triangles, VERMILION, worst(|frame| frame.alarm)),
        ];
        let chart =
            chart::wide([Axis::Whole("Frame, in time order"), Axis::Amount("Score")], series);
        let title =
            html! { "Novelty along the traverse" @if self.priors.len() > 1 { ": " (prior.name) } };
        html! { @if frames.len() > 1 { (panel(title, chart, "")) } }
    }
}

fn order(downlink: &[&Frame], deck: &Deck) -> Markup {
    type Row<'a> = (usize, &'a &'a Frame);
    let columns = [
        Column::number("Send", |it: &Row| it.1.rank),
        Column::words(
            "Frame",
            |it: &Row| html! { a href=(deck.link(it.0)) { (name(&it.1.origin.file)) } },
        ),
        Column::number("Sol", |it: &Row| it.1.origin.sol),
        Column::number("Score", |it: &Row| or_dash(it.1.score, number)),
        Column::number("Tiles", |it: &Row| it.1.tiles.len()),
        Column::number("Past the threshold", |it: &Row| it.1.alarms()),
        Column::words("", |it: &Row| it.1.badge()),
    ];
    table(&downlink.iter().enumerate().collect::<Vec<_>>(), columns)
}

impl Frame {
    fn alarms(&self) -> usize {
        self.tiles.iter().filter(|tile| tile.standing.rare).count()
    }

    fn badge(&self) -> Markup {
        html! { @if self.alarm { span.badge.hot { "alarm" } } }
    }

    fn card(&self) -> Markup {
        let [width_px, height_px] = self.origin.size.map(f64::from);
        let shape = 2.0 / (height_px / width_px + 0.15).min(1.5);
        html! {
            h3 { (self.rank) ". " (self.origin.heading()) " " (self.badge()) }
            div.stage style=(format!("--shape:{shape:.3}")) {
                (picture(self.heat_map.as_ref(), "The frame beside the scores of its tiles"))
            }
            @if let Some(Tile { x, y, standing }) = self.tiles.iter().min_by_key(|it| it.standing.rank) {
                p {
                    "The most novel tile is at " (x) ", " (y)
                    @if standing.resembles_sol.is_some() { ", and is most like one of " (standing.likeness()) }
                    ". " (standing.score_line())
                }
            }
            p.note {
                (several(self.tiles.len(), "tile")) " of " (several(self.bands, "band")) ", scored against "
                (run::against(self.ranked_against, self.prior_tiles, "tile")) " (" (self.prior) "); " (self.dropped.len()) " dropped. "
                @if let Some(cost) = &self.cost { (cost.words()) "." }
            }
            (notices(self.notes.iter().map(|note| name(note))))
        }
    }
}
