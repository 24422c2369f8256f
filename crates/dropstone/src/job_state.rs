//! What is known of the current or last job, apart from the cursor of its stage.

use dropstone_base::{Batch, Layout};
use dropstone_wire::Checksum;

use crate::job::{Job, Purpose, StripPlace};
use crate::memory::part;
use crate::results::Summary;

/// What a job's rows stand for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Origin {
    Targets(StripPlace),
    Tiles(StripPlace),
    /// The caller's vectors or crops, or nothing.
    Other,
}

#[derive(Debug)]
pub(crate) struct JobState<'a> {
    /// Where its rows start, after those that were waiting when it began.
    pub first_row: u32,
    pub origin: Origin,
    pub is_ranked: bool,
    pub is_finished: bool,
    /// Of the prior that it has saved, or the model that it has checked.
    pub checksum: Checksum,
    /// The slot that it saves to or loads from.
    pub slot: u32,
    pub summary: &'a mut Summary,
}

impl<'a> JobState<'a> {
    /// Before the first job.
    pub fn new(summary: &'a mut Summary) -> Self {
        let (first_row, is_ranked, is_finished, checksum, slot) = Default::default();
        Self { first_row, origin: Origin::Other, is_ranked, is_finished, checksum, slot, summary }
    }

    pub fn begin(&mut self, job: &Job, row_count: u32, first_row: u32) {
        *self.summary = Summary { row_count, ..Summary::default() };
        self.origin = match (job, job.place()) {
            (Job::Frame { .. }, Some(place)) => Origin::Targets(place),
            (_, place) => place.map_or(Origin::Other, Origin::Tiles),
        };
        (self.first_row, self.is_ranked) = (first_row, job.purpose() != Purpose::Learn);
        (self.is_finished, self.checksum, self.slot) = Default::default();
    }

    /// How many of its rows are a frame's targets.
    pub fn target_count(&self) -> usize {
        if let Origin::Targets(_) = self.origin { self.summary.row_count as usize } else { 0 }
    }

    /// The job's own rows within one representation's storage.
    pub fn rows_in<'s>(&self, layout: Layout, storage: &'s mut [u8]) -> &'s mut [u8] {
        let (first, count) = (self.first_row as usize, self.summary.row_count as usize);
        part(storage, first * layout.row_bytes(), count * layout.row_bytes())
    }

    pub fn batch<'s>(&self, layout: Layout, storage: &'s mut [u8]) -> Batch<'s> {
        Batch::from_bytes(layout, self.rows_in(layout, storage))
    }
}
