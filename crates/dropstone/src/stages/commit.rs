//! Builds a prior in the spare slot. The active one is untouched until the very last unit.

use dropstone_base::{Batch, Carver, Progress, copy};
use dropstone_prior::Intake;

use super::Context;
use crate::error::{Cause, Error};
use crate::memory::part;
use crate::params::Features;

const COPIED_BYTES_PER_UNIT: usize = 64 * 1024;
const SCORES_PER_UNIT: usize = 1024;

/// The rows that go into the spare slot, on top of a copy of the active one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// The sol's waiting rows. The result becomes the prior.
    Waiting,
    /// The running job's rows. The result is only ranked against.
    OwnRows,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Build {
    Copy { part: usize, start: usize },
    TakeIn { features: usize, intake: Intake },
    Calibrate { start: usize },
}

impl Default for Build {
    fn default() -> Self {
        Self::Copy { part: 0, start: 0 }
    }
}

impl Build {
    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        source: Source,
        context: &mut Context,
    ) -> Result<Progress, Error> {
        let (plan, ledger, memory) = (context.plan, &mut *context.ledger, &mut context.memory);
        ledger.can_take_back = false;
        if source == Source::Waiting && ledger.waiting == Default::default() {
            return Ok(Progress::Done);
        }
        let (active, spare) = ledger.slots(&mut memory.priors);
        match self {
            Self::Copy { part: index, start } => {
                let Some((from, to)) = active.parts().into_iter().zip(spare.parts()).nth(*index)
                else {
                    *self = Self::TakeIn { features: 0, intake: Intake::default() };
                    return Ok(Progress::Pending);
                };
                copy(
                    part(to, *start, COPIED_BYTES_PER_UNIT),
                    part(from, *start, COPIED_BYTES_PER_UNIT),
                );
                *start += COPIED_BYTES_PER_UNIT;
                if *start >= from.len() {
                    (*index, *start) = (*index + 1, 0);
                }
            }
            Self::TakeIn { features: index, intake } => {
                let Some(features) = Features::ALL.into_iter().skip(*index).find(|&f| plan.uses(f))
                else {
                    if source == Source::OwnRows {
                        ledger.fitted = 0;
                        return Ok(Progress::Done);
                    }
                    *self = Self::Calibrate { start: 0 };
                    return Ok(Progress::Pending);
                };
                let (layout, rows) =
                    (plan.limits().layout(features), &mut *memory.rows[features as usize]);
                let waiting_bytes = ledger.waiting.targets as usize * layout.row_bytes();
                let batch = match source {
                    Source::Waiting => Batch::from_bytes(layout, part(rows, 0, waiting_bytes)),
                    Source::OwnRows => context.state.batch(layout, rows),
                };
                let mut record = spare.record(plan, features).ok_or(Cause::Damaged)?;
                if intake
                    .advance(batch, &[], &mut record, &mut Carver::new(memory.scratch))
                    .is_done()
                {
                    (*index, *intake) = (features as usize + 1, Intake::default());
                }
            }
            Self::Calibrate { start } => {
                let count = (ledger.waiting_scores as usize).saturating_sub(*start);
                for (ranker, history) in spare.histories.iter_mut().enumerate() {
                    let keys =
                        part(memory.waiting_scores.of(ranker), *start, count.min(SCORES_PER_UNIT));
                    keys.iter().for_each(|&key| history.push(key));
                }
                *start += SCORES_PER_UNIT;
                if count <= SCORES_PER_UNIT {
                    spare.tally_mut().ok_or(Cause::Damaged)?.add(&ledger.waiting);
                    ledger.switch();
                    ledger.clear_waiting();
                    return Ok(Progress::Done);
                }
            }
        }
        Ok(Progress::Pending)
    }
}
