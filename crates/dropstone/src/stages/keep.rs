//! Gives a job's rows and scores their place in the lists that wait for the commit.

use dropstone_prior::ScoreKey;

use super::Context;
use super::judge::RARITY_PRIOR_MIN;
use crate::job::{Job, Purpose};
use crate::memory::part;
use crate::prior::Tally;

#[inline(never)]
pub(super) fn keep(job: &Job, context: &mut Context) {
    let (prior, purpose) = (context.prior_tally(), job.purpose());
    let (plan, ledger, memory) = (context.plan, &mut *context.ledger, &mut context.memory);
    let summary = &mut context.state.summary;
    let learns = matches!(purpose, Purpose::Learn | Purpose::RankAndLearn);
    let room =
        |used: u32| summary.row_count.min(plan.limits().sol_targets_max.saturating_sub(used));
    let mut kept = Tally {
        targets: room(if learns { ledger.waiting.targets } else { ledger.waiting_scores }),
        ..Tally::default()
    };
    let kept_scores = kept.targets.min(room(ledger.waiting_scores));
    if learns {
        if let Some(place) = job.place() {
            let is_new = [prior, ledger.waiting]
                .iter()
                .all(|tally| tally.precedes(place.stamp, place.top_px));
            if !is_new {
                summary.stale = 1;
                return;
            }
            (kept.frames, kept.newest, kept.newest_top_px) = (1, place.stamp, place.top_px);
        }
        part(memory.sols, ledger.waiting.targets as usize, kept.targets as usize).fill(job.sol());
        ledger.waiting.add(&kept);
    }
    (summary.kept_count, summary.overflow_count) =
        (kept.targets, summary.row_count.saturating_sub(kept.targets));

    if purpose == Purpose::Learn || plan.reads_prior() && prior.targets < RARITY_PRIOR_MIN {
        return;
    }
    ledger.waiting_scores += kept_scores;
    let scan = &summary.scan;
    if scan.complete != 0
        && scan.tile_count > 0
        && let Some(key) = memory.waiting_frame_scores.get_mut(ledger.waiting_frame_scores as usize)
    {
        *key = ScoreKey::new(scan.worst.score().to_bits());
        ledger.waiting_frame_scores += 1;
    }
}
