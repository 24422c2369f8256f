//! Turns one ranker's scores into rarities and ranks.

use core::cmp::Reverse;

use dropstone_base::{Carver, Progress, sort_part_by_key};
use dropstone_prior::ScoreKey;

use super::Context;
use crate::calibration::Scorer;
use crate::error::{Cause, Error};
use crate::pairing::Features;
use crate::prior::Slot;
use crate::rankers;
use crate::results::Verdict;

/// A smaller prior says nothing of rarity: ordinary targets fall outside it, and their high scores
/// would hide rare ones for many sols.
pub(super) const RARITY_PRIOR_MIN: u32 = 64;

const ROWS_PER_UNIT: usize = 24;
const SORT_MOVES_PER_UNIT: usize = 192;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Judge {
    ranker: usize,
    rows_done: usize,
    sort_moves_done: usize,
}

impl Judge {
    pub fn of(ranker: usize) -> Self {
        Self { ranker, rows_done: 0, sort_moves_done: 0 }
    }

    pub fn ranker(&self) -> usize {
        self.ranker
    }

    /// The scratch that holds the rows' order while it is sorted.
    pub fn carve<'s>(rows: u32, from: &mut Carver<'s>) -> &'s mut [u32] {
        from.take(rows as usize)
    }

    #[inline(never)]
    pub fn advance(&mut self, context: &mut Context) -> Result<Progress, Error> {
        if self.rows_done < context.state.summary.row_count as usize {
            self.tell_rarity(context)?;
            Ok(Progress::Pending)
        } else {
            Ok(self.order(context))
        }
    }

    fn tell_rarity(&mut self, context: &mut Context) -> Result<(), Error> {
        let (plan, memory) = (context.plan, &mut context.memory);
        let features = rankers::features_of(plan.params, self.ranker)?;
        let batch =
            context.state.batch(plan.limits().layout(features), memory.rows[features as usize]);
        let mut active = Slot::of(plan, context.ledger.slots(&mut memory.priors).0);
        let calibration =
            core::mem::take(&mut active.calibrations).get(self.ranker).ok_or(Cause::Damaged)?;
        let scorer = Scorer::of(plan.params, self.ranker, context.ledger.autoencoder_checksum);
        let prior = active.record(plan, features).ok_or(Cause::Damaged)?;
        // A forest gives everything past the prior's edge one score, so distance is asked too; but
        // not of crops and tiles, whose alarms keep to the rate that was set.
        let asks_distance = prior.count() >= RARITY_PRIOR_MIN
            && (context.state.target_count() > 0 || features == Features::Given);
        let order = Self::carve(batch.rows() as u32, &mut Carver::new(memory.scratch));
        let (rankers, first_key) =
            (plan.params.active_rankers().len(), context.ledger.waiting_scores as usize);
        let rows =
            memory.verdicts.of(self.ranker).iter_mut().zip(&*memory.scores).zip(order).enumerate();
        for (row, ((verdict, &scored), place)) in rows.skip(self.rows_done).take(ROWS_PER_UNIT) {
            let key = ScoreKey::new(scored.score().to_bits());
            *memory
                .waiting_scores
                .get_mut((first_key + row) * rankers + self.ranker)
                .ok_or(Cause::Damaged)? = key;
            *place = row as u32;
            let one_in = calibration.one_in(&scorer, key);
            let far_outside =
                asks_distance && batch.row(row).is_some_and(|row| prior.is_far_outside(row));
            let rare = (one_in >= plan.params.rare_one_in || far_outside).into();
            *verdict = Verdict { scored, rank: 0, one_in, rare };
        }
        self.rows_done += ROWS_PER_UNIT;
        Ok(())
    }

    fn order(&mut self, context: &mut Context) -> Progress {
        let memory = &mut context.memory;
        let order = Self::carve(context.state.summary.row_count, &mut Carver::new(memory.scratch));
        let progress = sort_part_by_key(order, self.sort_moves_done, SORT_MOVES_PER_UNIT, |&row| {
            let scored = memory.scores.get(row as usize).copied().unwrap_or_default();
            (scored.turn, Reverse(scored.score()), row)
        });
        self.sort_moves_done += SORT_MOVES_PER_UNIT;
        if progress.is_done() {
            let verdicts = memory.verdicts.of(self.ranker);
            for (rank, &row) in (1..).zip(&*order) {
                if let Some(verdict) = verdicts.get_mut(row as usize) {
                    verdict.rank = rank;
                }
            }
        }
        progress
    }
}
