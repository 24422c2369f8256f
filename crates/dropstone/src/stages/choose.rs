//! A frame's picks, with their reasons.

use dropstone_base::Window;
use dropstone_geometry::WhyNot;
use dropstone_pick::{Role, Standing};
use dropstone_ranker::{Scored, explained_values};

use super::Context;
use crate::memory::part;
use crate::pairing::RankerKind;
use crate::rankers;
use crate::results::{CUES, Choice, Cue, Target};

#[inline(never)]
pub(super) fn pick(may_overlap: bool, context: &mut Context) {
    let (params, memory) = (context.plan.params, &mut context.memory);
    let summary = &mut context.state.summary;
    let targets = &*part(memory.targets, 0, summary.row_count as usize);
    let target = |index: u32| targets.get(index as usize);
    let cleared = |index| target(index).is_some_and(|at| at.aim.verdict() == WhyNot::Cleared);
    let standing = |ranker: u32, index: u32| {
        let verdict =
            memory.verdicts.get(ranker as usize, index as usize).copied().unwrap_or_default();
        let eligible = verdict.scored.turn != Scored::REJECTED;
        Standing { rank: verdict.rank, rare: verdict.rare != 0, eligible }
    };
    let distinct = |a, b| match (target(a), target(b)) {
        (Some(a), Some(b)) => !(may_overlap && (aims_into(a, b.bounds) || aims_into(b, a.bounds))),
        _ => false,
    };
    let picks =
        dropstone_pick::pick(&params.policy, summary.row_count, cleared, standing, distinct);
    summary.pick_count = picks.len() as u32;
    for (choice, &pick) in summary.picks.iter_mut().zip(&picks) {
        let (ranker, row) = (pick.ranker as usize, pick.target as usize);
        let values = rankers::features_of(params, ranker)
            .map_or(0, |features| explained_values(params.limits.layout(features)));
        let cues = strongest(part(memory.explanations.of(ranker), row * values, values));
        *choice = Choice { pick, cues };
        // A policy knows no ranker, so it calls the first one's picks novel even if they are not.
        if params.rankers.get(ranker).is_some_and(|set| set.is(RankerKind::Signature)) {
            choice.pick.role = Role::Science as u32;
        }
    }
}

fn aims_into(target: &Target, bounds: Window) -> bool {
    target.aim_x.wrapping_sub(bounds.x) < bounds.width_px
        && target.aim_y.wrapping_sub(bounds.y) < bounds.height_px
}

fn strongest(amounts: &[i32]) -> [Cue; CUES] {
    let mut cues = [Cue::default(); CUES];
    for (value, &amount) in (0..).zip(amounts) {
        let mut candidate = Cue { value, amount };
        for cue in &mut cues {
            if candidate.amount.unsigned_abs() > cue.amount.unsigned_abs() {
                core::mem::swap(cue, &mut candidate);
            }
        }
    }
    cues
}
