//! Builds a prior in the spare slot. The active one is untouched until the very last unit.

use dropstone_base::{Batch, Carver, Progress, copy};
use dropstone_prior::{HISTORY_SCORES, Intake};

use super::Context;
use crate::calibration::Scorer;
use crate::error::{Cause, Error};
use crate::memory::part;
use crate::pairing::Features;
use crate::prior::{Slot, Tally};

const COPIED_BYTES_PER_UNIT: usize = 64 * 1024;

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
    Copy { start: usize },
    TakeIn { features: usize, intake: Intake },
    Calibrate { history: usize },
}

impl Default for Build {
    fn default() -> Self {
        Self::Copy { start: 0 }
    }
}

impl Build {
    #[inline(never)]
    pub(super) fn advance(
        &mut self,
        source: Source,
        context: &mut Context,
    ) -> Result<Progress, Error> {
        context.spoil_spare();
        let (plan, ledger, memory) = (context.plan, &*context.ledger, &mut context.memory);
        let has_scores = ledger.waiting_scores > 0 || ledger.waiting_frame_scores > 0;
        if source == Source::Waiting && ledger.waiting == Tally::default() && !has_scores {
            return Ok(Progress::Done);
        }
        let (active, spare) = ledger.slots(&mut memory.priors);
        match self {
            Self::Copy { start } => {
                copy(
                    part(spare, *start, COPIED_BYTES_PER_UNIT),
                    part(active, *start, COPIED_BYTES_PER_UNIT),
                );
                *start += COPIED_BYTES_PER_UNIT;
                if *start >= active.len() {
                    *self = Self::TakeIn { features: 0, intake: Intake::default() };
                }
            }
            Self::TakeIn { features: index, intake } => {
                let used_from =
                    |index| Features::ALL.into_iter().skip(index).find(|&used| plan.uses(used));
                let features = used_from(*index).ok_or(Cause::Damaged)?;
                let (layout, rows) =
                    (plan.limits().layout(features), &mut *memory.rows[features as usize]);
                let waiting_bytes = ledger.waiting.targets as usize * layout.row_bytes();
                let (batch, sols) = match source {
                    Source::Waiting => {
                        (Batch::from_bytes(layout, part(rows, 0, waiting_bytes)), &*memory.sols)
                    }
                    Source::OwnRows => (context.state.batch(layout, rows), &[][..]),
                };
                let mut spare = Slot::of(plan, spare);
                let mut record = spare.record(plan, features).ok_or(Cause::Damaged)?;
                if intake
                    .advance(batch, sols, &mut record, &mut Carver::new(memory.scratch))
                    .is_done()
                {
                    (*index, *intake) = (features as usize + 1, Intake::default());
                    if used_from(*index).is_none() {
                        *self = Self::Calibrate { history: 0 };
                        return Ok(Progress::done_if(source == Source::OwnRows));
                    }
                }
            }
            Self::Calibrate { history: index } => {
                let mut spare = Slot::of(plan, spare);
                let calibration = spare.calibrations.get_mut(*index).ok_or(Cause::Damaged)?;
                let rankers = plan.params.active_rankers().len();
                let (keys, count, stride, lane) = if *index < rankers {
                    (&*memory.waiting_scores, ledger.waiting_scores as usize, rankers, *index)
                } else {
                    (&*memory.waiting_frame_scores, ledger.waiting_frame_scores as usize, 1, 0)
                };
                let history = calibration.claim(&Scorer::of(
                    plan.params,
                    *index,
                    ledger.autoencoder_checksum,
                ));
                // Earlier scores would only be pushed out again.
                let rows = count.saturating_sub(HISTORY_SCORES)..count;
                rows.filter_map(|row| keys.get(row * stride + lane))
                    .for_each(|&key| history.push(key));
                *index += 1;
                if *index == plan.calibration_count() {
                    spare.tally_mut().ok_or(Cause::Damaged)?.add(&ledger.waiting);
                    context.switch_priors();
                    return Ok(Progress::Done);
                }
            }
        }
        Ok(Progress::Pending)
    }
}
