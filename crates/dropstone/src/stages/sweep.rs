//! Checks the seals of what a job reads, and seals what it has changed.

use dropstone_base::Progress;
use zerocopy::IntoBytes;

use super::Context;
use crate::error::Error;
use crate::guard::{Guarded, Seal};
use crate::job::{Job, Purpose};
use crate::ledger::Ledger;
use crate::memory::{Memory, part};
use crate::pairing::Features;
use crate::plan::Plan;

const BYTES_PER_UNIT: usize = 256 * 1024;

/// What passing from one list to the next is charged as.
const LIST_BYTES: usize = 256;

/// Why the memory is summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    /// So that damage is refused before any time is spent on it.
    CheckBefore,
    Seal,
    /// So that what is damaged while the job reads it reaches neither a pick nor the next prior.
    CheckAfter,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweep {
    pub pass: Pass,
    /// The number of a [`Guarded`] part.
    part: u32,
    list: usize,
    offset: usize,
    seal: Seal,
}

impl Sweep {
    pub fn of(pass: Pass) -> Self {
        Self { pass, part: 1, list: 0, offset: 0, seal: Seal::default() }
    }

    #[inline(never)]
    pub fn advance(&mut self, job: &Job, context: &mut Context) -> Result<Progress, Error> {
        let Context { plan, standing, ledger, memory, .. } = context;
        let mut allowance = BYTES_PER_UNIT;
        while allowance > 0 {
            let Some(guarded) = Guarded::from_code(self.part) else { return Ok(Progress::Done) };
            let is_sealing = self.pass == Pass::Seal;
            let is_due = if is_sealing {
                is_changed(guarded, job, standing, ledger)
            } else {
                is_read(guarded, job, standing)
            };
            // What waits only grows, so only its new end is summed.
            let is_growing =
                is_sealing && matches!(guarded, Guarded::WaitingRows | Guarded::WaitingScores);
            if is_growing && let Some(sealed) = list(guarded, self.list, plan, standing, memory) {
                self.offset = self.offset.max(sealed.len());
            }
            let view = if is_sealing { &**ledger } else { &**standing };
            if is_due && let Some(bytes) = list(guarded, self.list, plan, view, memory) {
                let rest = bytes.get(self.offset..).unwrap_or_default();
                let stretch = &rest[..rest.len().min(allowance)];
                self.seal += Seal::of_part(stretch, self.offset);
                self.offset += stretch.len();
                allowance =
                    allowance.saturating_sub(stretch.len().next_multiple_of(8) + LIST_BYTES);
                if stretch.len() == rest.len() {
                    (self.list, self.offset) = (self.list + 1, 0);
                }
                continue;
            }
            if is_due && is_growing {
                *ledger.seals.of(guarded) += self.seal;
            } else if is_due && is_sealing {
                *ledger.seals.of(guarded) = self.seal;
            } else if is_due {
                standing
                    .seals
                    .check(guarded, self.seal)
                    .inspect_err(|_| standing.give_up(guarded))?;
            }
            *self = Self { part: self.part + 1, ..Self::of(self.pass) };
        }
        Ok(Progress::Pending)
    }
}

fn is_read(guarded: Guarded, job: &Job, standing: &Ledger) -> bool {
    let ranks = job.purpose() != Purpose::Learn;
    match guarded {
        Guarded::Params => true,
        Guarded::RockModel | Guarded::Autoencoder => ranks,
        Guarded::Prior => {
            ranks || matches!(job, Job::Commit | Job::SavePrior(_) | Job::SaveToSlots(_))
        }
        Guarded::Fitted => ranks && standing.is_fitted,
        Guarded::WaitingRows | Guarded::WaitingScores => matches!(job, Job::Commit),
        Guarded::Results => false,
    }
}

fn is_changed(guarded: Guarded, job: &Job, standing: &Ledger, ledger: &Ledger) -> bool {
    let replaces_prior = matches!(job, Job::Commit | Job::LoadPrior(_) | Job::LoadFromSlots(_));
    match guarded {
        Guarded::Prior => replaces_prior && ledger.can_take_back,
        Guarded::Fitted => ledger.is_fitted && !standing.is_fitted,
        Guarded::WaitingRows | Guarded::WaitingScores => !replaces_prior,
        _ => false,
    }
}

/// List `index` of a guarded part, as far as `ledger` has it in use.
fn list<'m>(
    guarded: Guarded,
    index: usize,
    plan: &'m Plan,
    ledger: &Ledger,
    memory: &'m mut Memory,
) -> Option<&'m [u8]> {
    let rows = ledger.waiting.targets as usize;
    let scores = ledger.waiting_scores as usize * plan.params.active_rankers().len();
    Some(match (guarded, index) {
        (Guarded::Params, 0) => plan.params.as_bytes(),
        (Guarded::RockModel, 0) => memory.rock_model,
        (Guarded::Autoencoder, 0) => {
            part(memory.autoencoder, 0, (ledger.autoencoder_bytes as usize).next_multiple_of(4))
        }
        (Guarded::Prior, 0) => ledger.slots(&mut memory.priors).0,
        (Guarded::Fitted, 0) => memory.fitted,
        (Guarded::WaitingRows, 0) => part(memory.sols, 0, rows).as_bytes(),
        (Guarded::WaitingRows, _) => {
            let features = *Features::ALL.get(index - 1)?;
            part(memory.rows[features as usize], 0, rows * plan.row_bytes(features))
        }
        (Guarded::WaitingScores, 0) => part(memory.waiting_scores, 0, scores).as_bytes(),
        (Guarded::WaitingScores, 1) => {
            part(memory.waiting_frame_scores, 0, ledger.waiting_frame_scores as usize).as_bytes()
        }
        _ => return None,
    })
}
