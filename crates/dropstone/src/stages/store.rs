//! Saves and loads the prior, by itself or through two slots.

use dropstone_base::{Progress, copy};
use dropstone_wire::{Checksum, Envelope, Format, HEADER_BYTES, copy_words, header, read_words};
use zerocopy::{FromZeros, IntoBytes};

use super::Context;
use crate::calibration::Scorer;
use crate::error::{Cause, Error};
use crate::job::Job;
use crate::memory::part;
use crate::plan::Plan;
use crate::prior::{Slot, Tally};
use crate::saved::SavedPrior;

const BYTES_PER_UNIT: usize = 16 * 1024;

/// Verifies an envelope a part at a time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Unseal {
    summed_bytes: usize,
    pub checksum: Checksum,
}

impl Unseal {
    /// The contents, once all of them are summed. It may be asked again.
    pub fn advance<'b>(
        &mut self,
        format: Format,
        bytes: &'b [u8],
    ) -> Result<Option<&'b [u8]>, Error> {
        let envelope = Envelope::unverified(format, bytes)?;
        if let Some(rest @ [_, ..]) = envelope.contents.get(self.summed_bytes..) {
            self.checksum = self.checksum.and(&rest[..rest.len().min(BYTES_PER_UNIT)]);
            self.summed_bytes += BYTES_PER_UNIT;
            return Ok(None);
        }
        envelope.verify(self.checksum)?;
        Ok(Some(envelope.contents))
    }
}

/// Finds the slot that holds the newest whole prior.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    slot: u32,
    unseal: Unseal,
    /// Its slot and its sequence number.
    newest: Option<(u32, u32)>,
}

impl Survey {
    #[inline(never)]
    pub fn advance(&mut self, job: &Job, context: &mut Context) -> Result<Progress, Error> {
        let (bytes, summary) = (stored(job, self.slot)?, &mut context.state.summary);
        let unsealed = self.unseal.advance(Format::PRIOR, bytes);
        if unsealed == Ok(None) {
            return Ok(Progress::Pending);
        }
        match unsealed.and_then(|_| SavedPrior::read(bytes)) {
            Ok(SavedPrior { sequence, .. }) => {
                if self.newest.is_none_or(|(_, other)| sequence.wrapping_sub(other) as i32 > 0) {
                    self.newest = Some((self.slot, sequence));
                }
            }
            Err(_) => summary.broken_slots |= 1 << (self.slot % 2),
        }
        if self.slot == 0 {
            (self.slot, self.unseal) = (1, Unseal::default());
            return Ok(Progress::Pending);
        }
        context.state.slot = match job {
            Job::SaveToSlots(_) => self.newest.map_or(0, |(slot, _)| slot ^ 1),
            _ => self.newest.ok_or(Cause::NoWholeSlot)?.0,
        };
        Ok(Progress::Done)
    }

    pub fn next_sequence(&self) -> u32 {
        self.newest.map_or(0, |(_, sequence)| sequence.wrapping_add(1))
    }
}

fn stored<'j>(job: &'j Job, slot: u32) -> Result<&'j [u8], Error> {
    match job {
        Job::LoadPrior(bytes) => Ok(bytes),
        Job::LoadFromSlots(slots) => Ok(slots[slot as usize % 2]),
        Job::SaveToSlots(slots) => Ok(slots[slot as usize % 2]),
        _ => Err(Cause::JobChanged.into()),
    }
}

fn destination<'j>(job: &'j mut Job, slot: u32) -> Result<&'j mut [u8], Error> {
    match job {
        Job::SavePrior(bytes) => Ok(bytes),
        Job::SaveToSlots(slots) => Ok(slots[slot as usize % 2]),
        _ => Err(Cause::JobChanged.into()),
    }
}

/// Copies a slot's next stretch from `start` on, between memory and stored bytes in either
/// direction, and returns its length. A stretch is all words or all single bytes.
fn transfer(plan: &Plan, start: usize, to: &mut [u8], from: &[u8]) -> usize {
    let ends = [plan.sizes.record_words_bytes, plan.records_bytes(), plan.sizes.slot_bytes];
    let end = ends.into_iter().find(|&end| end > start).unwrap_or(start);
    let length = BYTES_PER_UNIT.min(end - start);
    let (to, from) = (part(to, start, length), from.get(start..).unwrap_or_default());
    if (ends[0]..ends[1]).contains(&start) {
        copy(to, from)
    } else {
        copy_words(to, from)
    }
    length
}

/// Writes all but the header, which waits until the prior is known to be undamaged.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Save {
    Start { sequence: u32 },
    Slot { start: usize },
}

impl Save {
    #[inline(never)]
    pub fn advance(&mut self, job: &mut Job, context: &mut Context) -> Result<Progress, Error> {
        let (plan, state) = (context.plan, &mut *context.state);
        let out = destination(job, state.slot)?;
        let (active, _) = context.ledger.slots(&mut context.memory.priors);
        let written = match self {
            Self::Start { sequence } => {
                part(out, 0, HEADER_BYTES).fill(0);
                let stored = part(out, HEADER_BYTES, size_of::<SavedPrior>());
                copy_words(
                    stored,
                    SavedPrior::of(plan, Tally::of_slot(active), *sequence).as_bytes(),
                );
                *self = Self::Slot { start: 0 };
                stored
            }
            Self::Slot { start } => {
                let stored = part(out, HEADER_BYTES + size_of::<SavedPrior>(), active.len());
                let length = transfer(plan, *start, stored, active);
                part(stored, core::mem::replace(start, *start + length), length)
            }
        };
        state.checksum = state.checksum.and(written);
        Ok(Progress::done_if(written.is_empty()))
    }

    /// Writes the header, which makes the saved prior whole.
    pub fn finish(job: &mut Job, context: &Context) -> Result<(), Error> {
        let length = context.plan.saved_prior_bytes() - HEADER_BYTES;
        let header = header(Format::PRIOR, length as u32, context.state.checksum);
        copy(destination(job, context.state.slot)?, &header);
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    unseal: Unseal,
    start: usize,
    history: usize,
}

impl Load {
    #[inline(never)]
    pub fn advance(&mut self, job: &Job, context: &mut Context) -> Result<Progress, Error> {
        let (plan, bytes) = (context.plan, stored(job, context.state.slot)?);
        let Some(contents) = self.unseal.advance(Format::PRIOR, bytes)? else {
            return Ok(Progress::Pending);
        };
        let saved = SavedPrior::read(bytes)?;
        saved.check(plan, contents.len())?;

        context.spoil_spare();
        let (_, spare) = context.ledger.slots(&mut context.memory.priors);
        if self.start < plan.records_bytes() {
            let stored = contents.get(size_of::<SavedPrior>()..).unwrap_or_default();
            self.start += transfer(plan, self.start, spare, stored).max(1);
        } else if let Some(calibration) = Slot::of(plan, spare).calibrations.get_mut(self.history) {
            let scorer = Scorer::of(plan.params, self.history, context.ledger.autoencoder_checksum);
            let is_own = |stored: &&[u8]| {
                read_words(stored).is_some_and(|saved| scorer.has_settings_of(&saved))
            };
            match saved.stored_histories(contents).find(is_own) {
                Some(stored) => copy_words(calibration.as_mut_bytes(), stored),
                None => calibration.zero(),
            }
            self.history += 1;
        } else {
            context.switch_priors();
            return Ok(Progress::Done);
        }
        Ok(Progress::Pending)
    }
}
