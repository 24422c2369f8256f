//! Takes one ranker through its fit, its scores and their explanations.

use dropstone_base::{Batch, Carver, Layout, Progress};
use dropstone_prior::Record;
use dropstone_ranker::{Cursor, Ranker, Scored, explained_values};

use super::{Context, Stage};
use crate::error::{Cause, Error};
use crate::ledger::Ledger;
use crate::memory::part;
use crate::pairing::RankerKind;
use crate::prior::{Slot, Tally};
use crate::rankers::{self, Visit};

const EXPLAINED_VALUES_PER_UNIT: usize = 256;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rank {
    ranker: usize,
    phase: Phase,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Fit(Cursor),
    Score(Cursor),
    Explain { row: usize },
}

impl Rank {
    pub fn of(ranker: usize, ledger: &Ledger) -> Self {
        let phase = if ledger.is_fitted { Phase::Score } else { Phase::Fit };
        Self { ranker, phase: phase(Cursor::default()) }
    }

    pub fn ranker(&self) -> usize {
        self.ranker
    }

    pub fn stage(&self) -> Stage {
        match self.phase {
            Phase::Fit(_) => Stage::Fit,
            Phase::Score(_) => Stage::Rank,
            Phase::Explain { .. } => Stage::Judge,
        }
    }

    #[inline(never)]
    pub fn advance(&mut self, context: &mut Context) -> Result<Progress, Error> {
        let (plan, memory) = (context.plan, &mut context.memory);
        let features = rankers::features_of(plan.params, self.ranker)?;
        let (active, spare) = context.ledger.slots(&mut memory.priors);
        let stands_in = plan.reads_prior() && Tally::of_slot(active).targets == 0;
        let mut slot = Slot::of(plan, if stands_in { spare } else { active });
        let prior = slot.record(plan, features).ok_or(Cause::Damaged)?;
        let model_start = *plan.sizes.fitted_starts.get(self.ranker).ok_or(Cause::Damaged)?;
        let is_autoencoder =
            plan.params.rankers.get(self.ranker).is_some_and(|set| set.is(RankerKind::Autoencoder));
        let lasting = if is_autoencoder {
            &mut *memory.error_maps
        } else {
            memory.fitted.get_mut(model_start..).unwrap_or_default()
        };
        let network = part(memory.autoencoder, 0, context.ledger.autoencoder_bytes as usize);
        let batch =
            context.state.batch(plan.limits().layout(features), memory.rows[features as usize]);
        let unit = Unit {
            phase: &mut self.phase,
            rows_max: plan.limits().targets_max,
            prior: &prior,
            batch,
            model: Carver::new(lasting),
            scratch: Carver::new(memory.scratch),
            scores: part(memory.scores, 0, batch.rows()),
            explanations: memory.explanations.of(self.ranker),
        };
        if !rankers::visit(plan.params, self.ranker, network, unit)?
            .ok_or(Cause::Damaged)?
            .is_done()
        {
            return Ok(Progress::Pending);
        }
        self.phase = match self.phase {
            Phase::Fit(_) => Phase::Score(Cursor::default()),
            Phase::Score(_) => Phase::Explain { row: 0 },
            Phase::Explain { .. } => return Ok(Progress::Done),
        };
        Ok(Progress::Pending)
    }
}

/// One unit of a phase, for a ranker of any kind.
struct Unit<'s, 'p> {
    phase: &'s mut Phase,
    rows_max: u32,
    prior: &'s Record<'p>,
    batch: Batch<'s>,
    model: Carver<'s>,
    scratch: Carver<'s>,
    scores: &'s mut [Scored],
    explanations: &'s mut [i32],
}

impl Visit for Unit<'_, '_> {
    type Output = Option<Progress>;

    // Apart, the rankers' stack frames take turns instead of adding up.
    #[inline(never)]
    fn visit<R: Ranker>(mut self, ranker: &R, layout: Layout) -> Option<Progress> {
        let mut memory = ranker.carve(layout, self.rows_max, &mut self.model, &mut self.scratch)?;
        let Self { prior, batch, .. } = self;
        Some(match self.phase {
            Phase::Fit(cursor) => ranker.fit(cursor, prior, &mut memory),
            Phase::Score(cursor) => ranker.score(cursor, prior, batch, &mut memory, self.scores),
            Phase::Explain { row } => {
                let rows_per_unit = (EXPLAINED_VALUES_PER_UNIT / layout.values().max(1)).max(1);
                let (stop, values) =
                    (batch.rows().min(*row + rows_per_unit), explained_values(layout));
                for row in *row..stop {
                    let amounts = part(self.explanations, row * values, values);
                    ranker.explain(prior, batch, row, &mut memory, amounts);
                }
                *row = stop;
                Progress::done_if(stop == batch.rows())
            }
        })
    }
}
