//! The format of a saved prior: inside its envelope, a [`SavedPrior`] and then the slot as it lies
//! in memory, with its words big-endian.

use dropstone_wire::{Envelope, Format, HEADER_BYTES, read_words};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::calibration::{Calibration, Scorer};
use crate::error::{Cause, Error};
use crate::pairing::FEATURES_COUNT;
use crate::params::RANKERS_MAX;
use crate::plan::Plan;
use crate::prior::Tally;

/// What a saved prior keeps of one representation; all zeros if nothing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct SavedRecord {
    /// The numbers in a row.
    pub values: u32,
    /// The rows of its sample.
    pub sample_rows: u32,
    /// 1 if it has the sums for a covariance.
    pub covariance: u32,
    /// The rank of its streaming model.
    pub low_rank: u32,
    /// Its prototypes.
    pub prototypes: u32,
}

/// The start of a saved prior, which says what follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct SavedPrior {
    /// One more than that of the prior in the other slot; zero if it was saved by itself.
    pub sequence: u32,
    /// What it has taken in.
    pub tally: Tally,
    /// One for each representation, by its number.
    pub records: [SavedRecord; FEATURES_COUNT],
    /// How many histories of scores end it.
    pub history_count: u32,
}

impl SavedPrior {
    /// Reads the start of a saved prior without verifying its checksum.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let contents = Envelope::unverified(Format::PRIOR, bytes)?.contents;
        read_words(contents)
            .ok_or(Cause::Truncated.with(contents.len() as u32, size_of::<Self>() as u32))
    }

    /// Whose histories the saved prior in `bytes` holds, and how many scores each has seen.
    pub fn histories(&self, bytes: &[u8]) -> impl Iterator<Item = (Scorer, u32)> {
        let contents = Envelope::unverified(Format::PRIOR, bytes).map_or(&[][..], |it| it.contents);
        self.stored_histories(contents).filter_map(|stored| {
            Some((read_words(stored)?, read_words(stored.get(size_of::<Scorer>()..)?)?))
        })
    }

    pub(crate) fn stored_histories<'b>(
        &self,
        contents: &'b [u8],
    ) -> impl Iterator<Item = &'b [u8]> + use<'b> {
        let all = contents.as_rchunks::<{ size_of::<Calibration>() }>().1;
        let count = all.len().min(self.history_count as usize).min(RANKERS_MAX + 1);
        all[all.len() - count..].iter().map(|stored| &stored[..])
    }

    pub(crate) fn of(plan: &Plan, tally: Tally, sequence: u32) -> Self {
        Self {
            sequence,
            tally,
            records: plan.saved_records(),
            history_count: plan.calibration_count() as u32,
        }
    }

    /// Refuses a prior that `plan` cannot take as it is.
    pub(crate) fn check(&self, plan: &Plan, contents_bytes: usize) -> Result<(), Error> {
        let wanted = plan.saved_records();
        let pairs = self.records.iter().zip(&wanted).enumerate();
        let mut differing = pairs.filter(|(_, (saved, wanted))| saved != wanted);
        // What the prior was made with says more than what it lacks.
        let kept = differing.clone().find(|(_, (saved, _))| saved.values > 0);
        if let Some((features, (saved, wanted))) = kept.or_else(|| differing.next()) {
            let is_same_row = saved.values == wanted.values;
            let cause = if is_same_row { Cause::PriorParts } else { Cause::PriorFeatures };
            return Err(cause.with(saved.values, wanted.values).about(features));
        }
        let histories_bytes =
            (self.history_count as usize).saturating_mul(size_of::<Calibration>());
        let needed = histories_bytes.saturating_add(size_of::<Self>() + plan.records_bytes());
        Cause::WrongLength.unless_at_least(contents_bytes, needed)?;
        Cause::WrongLength.unless_at_most(contents_bytes, needed)
    }
}

impl Plan<'_> {
    /// The bytes of a saved prior, envelope included.
    pub fn saved_prior_bytes(&self) -> usize {
        HEADER_BYTES + size_of::<SavedPrior>() + self.sizes.slot_bytes
    }

    /// The bytes of a slot before its histories.
    pub(crate) fn records_bytes(&self) -> usize {
        self.sizes.record_words_bytes + self.sizes.record_bytes
    }

    pub(crate) fn saved_records(&self) -> [SavedRecord; FEATURES_COUNT] {
        self.sizes.records.map(|record| {
            record.map_or_else(SavedRecord::default, |spec| SavedRecord {
                values: spec.layout.values() as u32,
                sample_rows: spec.needs.sample_rows,
                covariance: spec.needs.covariance.into(),
                low_rank: spec.needs.low_rank,
                prototypes: spec.needs.prototypes,
            })
        })
    }
}
