//! What a ranker made of one target, row or tile.

use std::collections::BTreeMap;

use maud::{Markup, html};
use serde::Deserialize;

use crate::parts::name;
use crate::words::{number, whole};

const CUES_MAX: usize = 3;

pub const CUES_NOTE: &str = "The numbers after “high” and “low” say how far a value lies from what \
    the ranker expected: in the prior's deviations, or in grey levels for a block of pixels.";

#[derive(Deserialize)]
pub struct Standing {
    pub score: f64,
    pub rank: u32,
    pub rare: bool,
    pub one_in: usize,
    pub resembles_sol: Option<u32>,
    #[serde(default)]
    explanation: BTreeMap<String, f64>,
}

/// A value that lies far from what was expected.
#[derive(Clone, Deserialize)]
pub struct Cue {
    value: String,
    amount: f64,
}

impl Standing {
    /// The strongest first.
    pub fn cues(&self) -> Vec<Cue> {
        let mut all: Vec<_> = self.explanation.iter().filter(|it| *it.1 != 0.0).collect();
        all.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let cue = |(value, &amount): (&String, &f64)| Cue { value: value.clone(), amount };
        all.into_iter().take(CUES_MAX).map(cue).collect()
    }

    pub fn strongest_cue(&self) -> Markup {
        html! { @if let Some(cue) = self.cues().first() { (cue.words()) } }
    }

    /// Empty until there are earlier scores to compare with.
    pub fn rarity(&self) -> String {
        if self.one_in > 1 { format!("1 in {}", whole(self.one_in)) } else { String::new() }
    }

    pub fn likeness(&self) -> String {
        self.resembles_sol.map(|sol| format!("sol {sol}")).unwrap_or_default()
    }

    pub fn score_line(&self) -> Markup {
        html! {
            "Score " (number(self.score))
            @if self.one_in > 1 { ", " (self.rarity()) }
            @if self.rare { " " span.badge.hot { "rare" } }
        }
    }
}

impl Cue {
    pub fn words(&self) -> Markup {
        let direction = if self.amount > 0.0 { "high" } else { "low" };
        html! { span { (name(&self.value)) " " (direction) "\u{a0}" small { (format!("{:+.1}", self.amount)) } } }
    }
}
