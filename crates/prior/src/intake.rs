//! Steps a batch into a record.

use core::ops::Range;

use dropstone_base::{Batch, Carver, Progress, Row};

use crate::update::{GROUP_CROPS, Step, Update};
use crate::{Record, Spec, blocks};

/// Steps a batch into a record. The record is fit to read only once the intake is done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intake {
    row_next: usize,
    step: Step,
}

impl Intake {
    /// The scratch memory that `advance` carves.
    pub fn scratch_bytes(spec: &Spec) -> usize {
        Carver::bytes_for(|from| Update::carve(spec.low_rank(), from))
    }

    /// Does one bounded unit. Each row has a sol, or `UNKNOWN_SOL` if `sols` ends before it.
    /// `scratch` must be the same memory at every call.
    pub fn advance(
        &mut self,
        batch: Batch,
        _sols: &[u32],
        record: &mut Record,
        scratch: &mut Carver,
    ) -> Progress {
        let group_rows = match batch {
            Batch::Vectors { .. } => record.moments.rows_per_unit(),
            Batch::Crops { bands, .. } => (GROUP_CROPS / bands.max(1) as usize).max(1),
        };
        let seen = record.count();
        let rows_left = batch.rows().saturating_sub(self.row_next).min((u32::MAX - seen) as usize);
        let rows = self.row_next..self.row_next + rows_left.min(group_rows);

        if let (Some(model), Batch::Crops { crops, .. }) = (&mut record.low_rank, batch)
            && let Some(crops @ [_, ..]) = crops.get(rows.clone())
            && let Some(mut update) = Update::carve(record.spec.low_rank(), scratch)
            && !update.advance(&mut self.step, crops, seen, model).is_done()
        {
            return Progress::Pending;
        }

        self.row_next = rows.end;
        count_rows(batch, rows, record);
        let done = rows_left <= group_rows;
        if done && record.count() > 0 {
            record.moments.settle(record.count());
        }
        Progress::done_if(done)
    }
}

/// Adds `rows` to the count, the sample and the sums.
fn count_rows(batch: Batch, rows: Range<usize>, record: &mut Record) {
    let seen = record.count();
    *record.count = seen.saturating_add(rows.len() as u32);
    record.reservoir.offer_rows(batch, rows.clone(), seen, record.spec.seed);
    if let Batch::Vectors { dims, values } = batch {
        let span = rows.start * dims as usize..rows.end * dims as usize;
        return record.moments.add(values.get(span).unwrap_or_default(), seen);
    }
    for (index, seen) in rows.zip(seen..u32::MAX) {
        if let Some(Row::Crop(bands)) = batch.row(index) {
            record.moments.add(&blocks::of_bands(bands), seen);
        }
    }
}
