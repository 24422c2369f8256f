//! The prior as it lies in one of the arena's two slots.

use dropstone_base::Carver;
use dropstone_prior::{Record, Spec};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::calibration::Calibration;
use crate::job::Stamp;
use crate::pairing::Features;
use crate::plan::Plan;

/// How much has been taken in, by a prior or by the list that waits for the commit.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Tally {
    /// The targets or rows.
    pub targets: u32,
    /// The frames.
    pub frames: u32,
    /// The newest frame, unless there is none.
    pub newest: Stamp,
    /// The top row of its last strip, if it came in strips.
    pub newest_top_px: u32,
}

impl Tally {
    /// The tally that starts a slot.
    pub(crate) fn of_slot(slot: &[u8]) -> Self {
        Self::read_from_prefix(slot).map(|(tally, _)| tally).unwrap_or_default()
    }

    /// Whether a frame, or its strip from row `top_px`, is newer than all that is counted here.
    pub(crate) fn precedes(&self, stamp: Stamp, top_px: u32) -> bool {
        self.frames == 0 || (self.newest, self.newest_top_px) < (stamp, top_px)
    }

    pub(crate) fn add(&mut self, later: &Self) {
        self.targets = self.targets.saturating_add(later.targets);
        if later.frames > 0 {
            let is_same_frame = self.frames > 0 && self.newest == later.newest;
            self.frames = self.frames.saturating_add(later.frames - u32::from(is_same_frame));
            (self.newest, self.newest_top_px) = (later.newest, later.newest_top_px);
        }
    }
}

/// One whole prior. All zeros is the empty prior.
pub(crate) struct Slot<'a> {
    words: &'a mut [u8],
    bytes: &'a mut [u8],
    pub calibrations: &'a mut [Calibration],
}

impl<'a> Slot<'a> {
    pub fn carve(plan: &Plan, from: &mut Carver<'a>) -> Self {
        Self {
            words: from.take(plan.sizes.record_words_bytes),
            bytes: from.take(plan.sizes.record_bytes),
            calibrations: from.take(plan.calibration_count()),
        }
    }

    pub fn of(plan: &Plan, memory: &'a mut [u8]) -> Self {
        Self::carve(plan, &mut Carver::new(memory))
    }

    pub fn tally_mut(&mut self) -> Option<&mut Tally> {
        Carver::new(self.words).take_one()
    }

    pub fn record(&mut self, plan: &Plan, features: Features) -> Option<Record<'_>> {
        let (mut words, mut bytes) = (Carver::new(self.words), Carver::new(self.bytes));
        carve_records(plan.sizes.records.get(..=features as usize)?, &mut words, &mut bytes)
    }
}

/// Carves the tally that starts a slot and each of `records` after it, and returns the last.
pub(crate) fn carve_records<'a>(
    records: &[Option<Spec>],
    words: &mut Carver<'a>,
    bytes: &mut Carver<'a>,
) -> Option<Record<'a>> {
    words.take_one::<Tally>();
    let mut last = None;
    for spec in records {
        last = spec.as_ref().and_then(|spec| Record::carve(spec, words, bytes));
    }
    last
}
