//! One frame's targets, picks and notes.

use dropstone::Choice;
use dropstone::geometry::WhyNot;
use dropstone::pick::Role;
use flight_sim_formats::{Entry, Frame, SolSource};
use serde::Serialize;

use super::{Basis, Pairing, TargetRecord};
use crate::computer::Downlink;
use crate::convert::from_fixed;
use crate::cost::Cost;
use crate::mission::GivenTarget;

/// Why a target was picked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    /// The target.
    pub id: u32,
    /// `novelty`, `science` or `override`.
    pub role: &'static str,
    /// The pairing that chose it.
    pub by: String,
    /// Its most unusual values, the strongest first.
    pub unusual: Vec<CueRecord>,
}

/// One unusual value.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CueRecord {
    /// Its name.
    pub value: String,
    /// `high` or `low`.
    pub direction: &'static str,
    /// In the prior's deviations, or in grey levels for a block of a crop.
    pub amount: f64,
}

impl Reason {
    fn of(choice: &Choice, id: u32, pairing: &Pairing) -> Self {
        let unusual = choice.cues.iter().filter(|cue| cue.amount != 0).map(|cue| CueRecord {
            value: pairing.value_names[cue.value as usize].clone(),
            direction: if cue.amount > 0 { "high" } else { "low" },
            amount: from_fixed(cue.amount, 16),
        });
        let role = Role::from_code(choice.pick.role).map_or("unknown", Role::name);
        Self { id, role, by: pairing.name.clone(), unusual: unusual.collect() }
    }
}

/// One frame's results.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FrameRecord {
    /// Its name.
    pub file: String,
    /// Its sol.
    pub sol: u32,
    /// How the sol is known.
    pub sol_source: SolSource,
    /// The camera, if its label or its name tells.
    pub camera: Option<String>,
    /// The name of the prior that it is ranked against and joins.
    pub prior: String,
    /// Whether the scene is made up.
    pub synthetic: bool,
    /// Its columns and rows.
    pub size: [u32; 2],
    /// What the scores mean.
    pub ranked_against: Basis,
    /// The targets in the prior at the time.
    pub prior_targets: u32,
    /// Whether the geometry was known well enough to leave the rover out.
    pub rover_left_out: bool,
    /// The ranked targets, the most novel first.
    pub targets: Vec<TargetRecord>,
    /// What lies on the rover or in the sky.
    pub left_out: Vec<TargetRecord>,
    /// The smallest outlines, which did not fit.
    pub dropped: u32,
    /// The targets that went on to the prior.
    pub added_to_prior: u32,
    /// The ids of the cleared targets to observe, in order.
    pub picks: Vec<u32>,
    /// Why each was picked.
    pub reasons: Vec<Reason>,
    /// What a reader should know about these results.
    pub notes: Vec<String>,
    /// From raw frame to picks, with the frame's share of the commit.
    pub cost: Option<Cost>,
    /// Its picture in the report's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

impl FrameRecord {
    /// The targets in the order of ranker `index`.
    pub fn ranked_by(&self, index: usize) -> Vec<&TargetRecord> {
        let mut targets: Vec<_> = self.targets.iter().collect();
        targets.sort_by_key(|target| target.standings().nth(index).map(|standing| standing.rank));
        targets
    }

    pub(crate) fn of(
        entry: &Entry,
        frame: &Frame,
        downlink: &Downlink,
        pairings: &[Pairing],
        given: Option<&[GivenTarget]>,
    ) -> Self {
        let Downlink { summary, points, rankings, .. } = downlink;
        let id = |target: &dropstone::Target| {
            given.map_or(target.id, |given| given[target.id as usize].id)
        };
        let ranked = downlink.targets.iter().enumerate().map(|(row, target)| {
            let standings = pairings
                .iter()
                .zip(rankings)
                .map(|(pairing, ranking)| pairing.standing(ranking, row));
            TargetRecord::of(target, id(target), points, standings.collect())
        });
        let mut targets: Vec<_> = ranked.collect();
        let reasons: Vec<_> = (summary.picks[..summary.pick_count as usize].iter())
            .map(|choice| {
                let (target, ranker) = (choice.pick.target as usize, choice.pick.ranker as usize);
                Reason::of(choice, targets[target].id, &pairings[ranker])
            })
            .collect();
        targets.sort_by_key(|target| target.standing.as_ref().map(|standing| standing.rank));
        let left_out = downlink
            .left_out
            .iter()
            .rev()
            .map(|target| TargetRecord::of(target, id(target), points, vec![]));
        Self {
            file: entry.name.clone(),
            sol: entry.sol,
            sol_source: entry.sol_source,
            camera: entry.shot.camera.clone(),
            prior: String::new(),
            synthetic: entry.synthetic,
            size: [frame.width_px, frame.height_px],
            ranked_against: Basis::of(summary.prior.targets),
            prior_targets: summary.prior.targets,
            rover_left_out: summary.rover_known != 0,
            targets,
            left_out: left_out.collect(),
            dropped: summary.dropped_count,
            added_to_prior: summary.kept_count,
            picks: reasons.iter().map(|reason| reason.id).collect(),
            reasons,
            notes: notes(downlink),
            cost: None,
            picture: None,
        }
    }
}

fn notes(downlink: &Downlink) -> Vec<String> {
    let summary = &downlink.summary;
    let (dropped, overflow) = (summary.dropped_count, summary.overflow_count);
    let notes = [
        (
            Basis::of(summary.prior.targets) == Basis::EachOther && summary.row_count > 0,
            "no prior yet: targets are ranked against each other".into(),
        ),
        (
            summary.rover_known == 0,
            "the geometry or the rover's envelope is unknown: the rover could not be left out, \
             and no target is cleared"
                .into(),
        ),
        (
            summary.rover_known != 0
                && downlink.targets.iter().any(|target| target.aim.verdict() == WhyNot::NoSun),
            "the Sun's direction is unknown: no target is cleared".into(),
        ),
        (dropped > 0, format!("the {dropped} smallest outlines did not fit (limits.targets_max)")),
        (
            overflow > 0,
            format!(
                "the sol's list is full: {overflow} targets will not join the prior (limits.sol_targets_max)"
            ),
        ),
        (
            summary.stale != 0,
            "no newer than the last frame taken in: ranked, but not added to the prior".into(),
        ),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}
