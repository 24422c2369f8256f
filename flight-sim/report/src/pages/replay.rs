//! The page of `replay` and `demo`.

use flight_sim_replay::{Basis, Skipped};
use maud::{Markup, html};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::cost::Measures;
use super::frame::{Frame, Target};
use super::run::{self, Prior};
use super::scan;
use super::standing::CUES_NOTE;
use crate::chart::{self, Axis, BLUE, GREY, POINTS_MAX, Pen, Series, VERMILION};
use crate::parts::{Column, figures, name, notices, panel, table};
use crate::sheet::{Sheet, list};
use crate::site::{Deck, Page, Section, Site};
use crate::words::{or_dash, several, sols, whole};

const GALLERY_MAX: usize = 12;

#[derive(Deserialize)]
struct Replay {
    frames: Vec<Frame>,
    skipped: Vec<Skipped>,
    notes: Vec<String>,
    priors: Vec<Prior>,
    left_out: Vec<IgnoredAny>,
    top2: Option<TopTwo>,
    #[serde(default)]
    planted: Vec<Planted>,
    scan_planted: Option<Planted>,
}

#[derive(Deserialize)]
struct TopTwo {
    found: usize,
    possible: usize,
}

#[derive(Deserialize)]
struct Planted {
    sol: u32,
    kind: String,
    rank: Option<usize>,
    of: usize,
}

pub fn page(site: &mut Site, document: &Value) -> serde_json::Result<Page> {
    let (replay, measures) = (Replay::deserialize(document)?, Measures::deserialize(document)?);
    let frames = &replay.frames;
    add_sheets(site, document);
    let badges = run::badges(frames.iter().any(|frame| frame.origin.synthetic));
    let deck = site.deck("frame", frames.len());
    let costs: Vec<_> = frames.iter().filter_map(|frame| frame.cost.as_ref()).collect();

    let cards = site.deal(
        &deck,
        frames,
        &badges,
        |frame| {
            let prior = replay.priors.iter().find(|prior| prior.name == frame.prior);
            frame.card(prior.map_or(&[], |prior| &prior.rankers))
        },
        |frames| {
            let [targets, picks, rare] = tally(frames);
            let (targets, picks) = (several(targets, "target"), several(picks, "pick"));
            (format!("Frames of {}", span(frames)), format!("{targets}, {picks}, {rare} rare"))
        },
    );
    let charts = html! { @for prior in &replay.priors { (traverse(frames, prior)) } };
    let mut sections = vec![Section::new("Novelty along the traverse", charts)];
    sections.extend(gallery(frames, &deck));
    sections.extend(planted(&replay));
    sections.push(Section::new("Frames", html! {
        p.note {
            "A pick is a novel target that is cleared for the laser. Stripes mark keep-out, where the beam "
            "may meet the rover, a keep-out volume or the Sun's cone; dots mark sky and ground out of reach. "
            (CUES_NOTE) " Ranges and sizes assume flat ground."
        }
        (cards)
    }));
    sections.push(measures.section(site, "", &costs, "frame"));
    let mut summary = summary(&replay, measures.figures(&costs, "frame"));
    if document["scan"].is_object() {
        let scan = scan::part(site, &document["scan"], "scan-")?;
        summary = html! { (summary) (scan.summary) };
        sections.extend(scan.sections);
    }
    sections.extend(run::skipped_section(&replay.skipped));
    Ok(Page { title: format!("Targets of {}", span(frames)), badges, summary, sections })
}

fn add_sheets(site: &mut Site, document: &Value) {
    let (frames, keys) = (list(document, "frames"), ["file", "sol"]);
    site.sheet("frames", "frame", Sheet::of(frames, &["targets", "left_out", "reasons"]));
    site.sheet("targets", "target", Sheet::of_children(frames, &keys, "targets", &[]));
    site.sheet("picks", "pick", Sheet::of_children(frames, &keys, "reasons", &[]));
    site.sheet("left-out", "frame left out", Sheet::of(list(document, "left_out"), &[]));
    site.sheet("planted", "planted novelty", Sheet::of(list(document, "planted"), &[]));
}

fn span(frames: &[Frame]) -> String {
    sols(frames.iter().map(|frame| frame.origin.sol))
}

/// The targets, the picks and the rare targets.
fn tally(frames: &[Frame]) -> [usize; 3] {
    let targets = || frames.iter().flat_map(|frame| &frame.targets);
    let picks = frames.iter().map(|frame| frame.reasons.len()).sum();
    [targets().count(), picks, targets().filter(|target| target.standing.rare).count()]
}

fn summary(replay: &Replay, measured: Vec<(String, String)>) -> Markup {
    let [targets, picks, rare] = tally(&replay.frames);
    let mut headline = vec![
        (whole(targets), "targets ranked".into()),
        (whole(picks), "picked for the laser".into()),
        (whole(rare), "rare: past the rarity threshold".into()),
    ];
    if let Some(TopTwo { found, possible }) = replay.top2 {
        let label = "labelled novel targets in the first two";
        headline.push((format!("{found} of {possible}"), label.into()));
    }
    let redundant = several(replay.left_out.len(), "file");
    let mut notes = Vec::from_iter((!replay.left_out.is_empty()).then(|| html! {
        "Thumbnails and right eyes are left out where the full left frame is there: " (redundant) "."
    }));
    notes.extend(replay.notes.iter().map(|note| name(note)));
    notes.extend(run::common_notes(replay.frames.iter().flat_map(|frame| &frame.notes)));
    html! {
        p.lead {
            "The targets of " (several(replay.frames.len(), "frame")) " were ranked by "
            (run::rankers(&replay.priors))
            ", against those of earlier sols" @if replay.priors.len() > 1 { " and the same camera" }
            ". A higher score is more novel."
        }
        (figures(headline.into_iter().chain(measured)))
        (notices(notes.into_iter().chain(run::skipped_notice(&replay.skipped))))
    }
}

fn traverse(all: &[Frame], prior: &Prior) -> Markup {
    let frames: Vec<_> = all.iter().filter(|frame| frame.prior == prior.name).collect();
    let is_one_sol = frames.iter().all(|frame| frame.origin.sol == frames[0].origin.sol);
    let points = |is_wanted: &dyn Fn(&Frame, &Target) -> bool| {
        let mut points = Vec::new();
        for (frame, place) in frames.iter().zip(1..) {
            let x = f64::from(if is_one_sol { place } else { frame.origin.sol });
            let wanted = frame.targets.iter().filter(|target| is_wanted(frame, target));
            points.extend(wanted.map(|target| (x, target.standing.score)));
        }
        points
    };
    let first = |basis| points(&|frame, it| frame.ranked_against == basis && it.standing.rank == 1);
    let others = points(&|_, target| target.standing.rank > 1);
    let rest = if others.len() > POINTS_MAX { "a sample of the others" } else { "the others" };
    let series = vec![
        Series::new(rest, Pen::Specks, GREY, others),
        Series::new("a frame's most novel target", Pen::Dots, BLUE, first(Basis::Prior)),
        Series::new("the most novel, with no prior yet", Pen::Rings, BLUE, first(Basis::EachOther)),
        Series::new("rare", Pen::Triangles, VERMILION, points(&|_, target| target.standing.rare)),
    ];
    let axes = [Axis::Whole(if is_one_sol { "Frame" } else { "Sol" }), Axis::Amount("Score")];
    let note =
        "The prior grows with each sol, so early scores, against few targets, tend to run high.";
    let title = html! {
        "Scores by " (run::first(&prior.rankers)) @if frames.len() < all.len() { ": " (prior.name) }
    };
    panel(title, chart::wide(axes, series), note)
}

/// The most novel targets of the whole run, at most one from a frame.
fn gallery(frames: &[Frame], deck: &Deck) -> Option<Section> {
    let mut best: Vec<_> = (frames.iter().enumerate())
        .filter(|(_, frame)| frame.ranked_against == Basis::Prior)
        .filter_map(|(place, frame)| Some((place, frame.origin.sol, frame.targets.first()?)))
        .collect();
    best.sort_by(|a, b| {
        let (a, b) = (&a.2.standing, &b.2.standing);
        (b.rare, b.one_in).cmp(&(a.rare, a.one_in)).then(b.score.total_cmp(&a.score))
    });
    let body = html! {
        p.note {
            "The first target of each frame, the rarest first. “1 in 200” means that one earlier target in 200 scored as high."
        }
        div.gallery { @for (place, sol, target) in best.iter().take(GALLERY_MAX) {
            figure {
                a href=(deck.link(*place)) {
                    @if let Some(path) = &target.picture { img src=(path) alt="" loading="lazy"; }
                    b { "Sol " (sol) ", id " (target.id) }
                }
                p { (target.standing.score_line()) }
                p { (target.standing.strongest_cue()) }
            }
        } }
    };
    (best.len() > 1).then(|| Section::new("Most novel targets", body))
}

fn planted(replay: &Replay) -> Option<Section> {
    let columns = [
        Column::number("Sol", |it: &Planted| it.sol),
        Column::words("Kind", |it: &Planted| it.kind.clone()),
        Column::number("Rank", |it: &Planted| or_dash(it.rank, whole)),
        Column::number("Targets", |it: &Planted| it.of),
    ];
    let body = html! {
        p.note { "Rocks that were made to differ from the rest. A dash means that no target's aim point lies on one." }
        (table(&replay.planted, columns))
        @if let Some(Planted { sol, kind, rank, of }) = &replay.scan_planted {
            p { "In the scan of sol " (sol) ", the tile of the planted " (kind) " rock ranks " (or_dash(*rank, whole)) " of " (of) "." }
        }
    };
    (!replay.planted.is_empty()).then(|| Section::new("Planted novelties", body))
}
