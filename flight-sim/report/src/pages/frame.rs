//! One replayed frame: its picture, its picks and its targets.

use flight_sim_replay::Basis;
use maud::{Markup, html};
use serde::Deserialize;

use super::cost::Cost;
use super::run::{self, Origin, Pairing};
use super::standing::{Cue, Standing};
use crate::parts::{Column, name, notices, picture, table};
use crate::words::{number, several, whole};

#[derive(Deserialize)]
pub struct Frame {
    #[serde(flatten)]
    pub origin: Origin,
    pub ranked_against: Basis,
    pub prior: String,
    prior_targets: usize,
    pub targets: Vec<Target>,
    pub reasons: Vec<Reason>,
    pub notes: Vec<String>,
    pub cost: Option<Cost>,
    picture: Option<String>,
}

#[derive(Deserialize)]
pub struct Target {
    pub id: u32,
    area: usize,
    aim: [u32; 2],
    #[serde(flatten)]
    pub standing: Standing,
    #[serde(default)]
    other_rankers: Vec<Standing>,
    range_m: Option<f64>,
    size_m: Option<f64>,
    why_not: Option<String>,
    pub picture: Option<String>,
}

#[derive(Deserialize)]
pub struct Reason {
    id: u32,
    role: String,
    by: String,
    unusual: Vec<Cue>,
}

impl Frame {
    pub fn is_pick(&self, target: &Target) -> bool {
        self.reasons.iter().any(|reason| reason.id == target.id)
    }

    pub fn card(&self, rankers: &[Pairing]) -> Markup {
        let picks = self.reasons.iter().zip(1..).filter_map(|(reason, turn)| {
            Some((self.targets.iter().find(|target| target.id == reason.id)?, reason, turn))
        });
        let passed_over = self.targets.first().filter(|target| !self.is_pick(target));
        let [width_px, height_px] = self.origin.size.map(f64::from);
        html! {
            h3 { (self.origin.heading()) }
            div.sides {
                div.stage style=(format!("--shape:{:.3}", 1.0 / (height_px / width_px + 0.1).min(1.5))) {
                    (picture(self.picture.as_ref(), "The frame, with its targets outlined and ranked"))
                }
                div {
                    @for (target, reason, turn) in picks {
                        (target.close_view(&reason.unusual, html! {
                            b { "Pick " (turn) } " " small { "for " (reason.role) ", by " (reason.by) }
                        }))
                    }
                    @if let Some(target) = passed_over {
                        (target.close_view(&target.standing.cues(), html! {
                            b { "Most novel" } " " small { "not picked: " (target.clearance()) }
                        }))
                    }
                    p.note {
                        @if self.targets.is_empty() { "No target was found. " } @else {
                            (several(self.targets.len(), "target")) ", ranked against "
                            (run::against(self.ranked_against, self.prior_targets, "target"))
                            @if self.prior_targets > 0 && !self.prior.is_empty() { " (" (self.prior) ")" } ". "
                        }
                        @if let Some(cost) = &self.cost { (cost.words()) "." }
                    }
                    (notices(self.notes.iter().map(|note| name(note))))
                }
            }
            @if !self.targets.is_empty() { details { summary { "All targets" } (self.table(rankers)) } }
        }
    }

    fn table(&self, rankers: &[Pairing]) -> Markup {
        let metres =
            |length_m: Option<f64>| length_m.map(|it| format!("{it:.2}")).unwrap_or_default();
        let others = rankers.iter().skip(1).enumerate().map(|(index, pairing)| {
            Column::number(&format!("Rank by {pairing}"), move |it: &Target| {
                it.other_rankers.get(index).map(|it| it.rank.to_string()).unwrap_or_default()
            })
        });
        let columns = [
            Column::number("Rank", |it: &Target| it.standing.rank),
            Column::number("Id", |it: &Target| it.id),
            Column::number("Score", |it: &Target| number(it.standing.score)),
            Column::number("Rarity", |it: &Target| it.standing.rarity()),
            Column::number("Most like", |it: &Target| it.standing.likeness()),
            Column::number("Area (px)", |it: &Target| whole(it.area)),
            Column::number("Aim (x, y)", |it: &Target| format!("{}, {}", it.aim[0], it.aim[1])),
            Column::number("Range (m)", |it: &Target| metres(it.range_m)),
            Column::words("Most unusual", |it: &Target| it.standing.strongest_cue()),
            Column::words(
                "Status",
                |it| html! { @if self.is_pick(it) { "pick" } @else { (it.clearance()) } },
            ),
        ];
        table(&self.targets, columns.into_iter().chain(others))
    }
}

impl Target {
    fn close_view(&self, cues: &[Cue], heading: Markup) -> Markup {
        html! {
            div.pick {
                (picture(self.picture.as_ref(), "The target, close up"))
                div {
                    p { (heading) }
                    p { "Rank " (self.standing.rank) ". " (self.standing.score_line()) }
                    p { @for (place, cue) in cues.iter().enumerate() { @if place > 0 { ", " } (cue.words()) } }
                    @if self.standing.resembles_sol.is_some() {
                        p { "Most like a target of " (self.standing.likeness()) }
                    }
                    p.note {
                        "Id " (self.id) ", aim at " (self.aim[0]) ", " (self.aim[1])
                        @if let Some((size_m, range_m)) = self.size_m.zip(self.range_m) {
                            (format!("; about {:.0} cm across, {range_m:.1} m away", 100.0 * size_m))
                        }
                    }
                }
            }
        }
    }

    fn clearance(&self) -> &str {
        match self.why_not.as_deref() {
            None => "cleared",
            Some("no_camera") => "no camera model",
            Some("no_envelope") => "the rover's shape is unknown",
            Some("no_sun") => "the Sun's direction is unknown",
            Some("near_rover") => "the beam may meet the rover",
            Some("keep_out") => "the beam may meet a keep-out volume",
            Some("out_of_reach") => "out of the laser's reach",
            Some("near_sun") => "too near the Sun",
            Some(other) => other,
        }
    }
}
