//! Steps a batch into a record.

use core::ops::Range;

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Batch, Carver, Progress, Row, UNKNOWN_SOL};

use crate::pixels::{CROPS_MAX, PixelRows};
use crate::update::{GROUP_CROPS, Step, Update};
use crate::{Record, Spec, Standardized, band_block_sums};

/// Steps a batch into a record. The record is fit to read only once the intake is done.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intake {
    /// The rows that have been counted.
    counted: usize,
    phase: Phase,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    Count(Step),
    /// Prototypes wait until the whole batch is counted, so that one set of scales serves it all.
    Standardize {
        prototype: usize,
    },
    Prototypes {
        row: usize,
    },
    Bands {
        part: usize,
    },
}

impl Default for Phase {
    fn default() -> Self {
        Self::Count(Step::default())
    }
}

impl Intake {
    /// The scratch memory that `advance` carves.
    pub fn scratch_bytes(spec: &Spec) -> usize {
        let update = Carver::bytes_for(|from| Update::carve(spec.low_rank(), from));
        let pixels = Carver::bytes_for(|from| PixelRows::carve(spec.covariant_bands(), from));
        update.max(pixels).max(Carver::bytes_for(|from| standardized(spec, from)))
    }

    /// Does one bounded unit. Each row has a sol, or `UNKNOWN_SOL` if `sols` ends before it.
    /// `scratch` must be the same memory at every call.
    pub fn advance(
        &mut self,
        batch: Batch,
        sols: &[u32],
        record: &mut Record,
        scratch: &mut Carver,
    ) -> Progress {
        let earlier = (record.count() as usize).saturating_sub(self.counted);
        match &mut self.phase {
            Phase::Count(step) => {
                if count_group(&mut self.counted, step, batch, record, scratch).is_done() {
                    self.phase = match (record.spec.prototypes(), record.spec.covariant_bands()) {
                        (1.., _) if self.counted > 0 => Phase::Standardize { prototype: 0 },
                        (_, 1..) if self.counted > 0 => Phase::Bands { part: 0 },
                        _ => return Progress::Done,
                    };
                }
                Progress::Pending
            }
            Phase::Standardize { prototype } => {
                let count = record.prototypes.capacity().min(earlier);
                let copy = &mut standardized(&record.spec, scratch);
                *prototype =
                    record.prototypes.standardize(record.scales(), *prototype, count, copy);
                if *prototype == count {
                    self.phase = Phase::Prototypes { row: 0 };
                }
                Progress::Pending
            }
            Phase::Prototypes { row } => {
                let copy = &mut standardized(&record.spec, scratch);
                let rows = *row..self.counted.min(*row + copy.rows_per_unit(3));
                *row = rows.end;
                for row in rows {
                    let Some(Row::Vector(values)) = batch.row(row) else { break };
                    let sol = sols.get(row).copied().unwrap_or(UNKNOWN_SOL);
                    let scales = record.moments.scales();
                    record.prototypes.add((values, sol), earlier + row, scales, copy);
                }
                Progress::done_if(*row >= self.counted)
            }
            Phase::Bands { part } => {
                add_pixels(batch, *part, earlier, record, scratch);
                *part += 1;
                let done = *part >= self.counted * PixelRows::PARTS;
                if done {
                    record.bands.settle(record.covariance().count());
                }
                Progress::done_if(done)
            }
        }
    }
}

fn standardized<'a>(spec: &Spec, scratch: &mut Carver<'a>) -> Standardized<'a> {
    let dims = if spec.prototypes() == 0 { 0 } else { spec.layout.values() };
    Standardized::carve(spec.prototypes(), dims, scratch, None)
}

/// Works on the rows that follow the `counted` ones. Done when none are left.
fn count_group(
    counted: &mut usize,
    step: &mut Step,
    batch: Batch,
    record: &mut Record,
    scratch: &mut Carver,
) -> Progress {
    let group_rows = match batch {
        Batch::Vectors { .. } => record.moments.rows_per_unit(),
        Batch::Crops { bands, .. } => (GROUP_CROPS / bands.max(1) as usize).max(1),
    };
    let seen = record.count();
    let rows_left = batch.rows().saturating_sub(*counted).min((u32::MAX - seen) as usize);
    let rows = *counted..*counted + rows_left.min(group_rows);

    if let (Some(model), Batch::Crops { crops, .. }) = (&mut record.low_rank, batch)
        && let Some(crops @ [_, ..]) = crops.get(rows.clone())
        && let Some(mut update) = Update::carve(record.spec.low_rank(), scratch)
        && !update.advance(step, crops, seen, model).is_done()
    {
        return Progress::Pending;
    }

    *counted = rows.end;
    count_rows(batch, rows, record);
    let done = rows_left <= group_rows;
    if done && record.count() > 0 {
        record.moments.settle(record.count());
    }
    Progress::done_if(done)
}

/// Adds one `part` of the batch, which follows `earlier` crops, to the sums of the bands.
fn add_pixels(
    batch: Batch,
    part: usize,
    earlier: usize,
    record: &mut Record,
    scratch: &mut Carver,
) {
    let row = part / PixelRows::PARTS;
    if let Some(Row::Crop(bands)) = batch.row(row)
        && earlier + row < CROPS_MAX as usize
    {
        PixelRows::carve(record.spec.covariant_bands(), scratch).visit(
            bands,
            part,
            |first, rows| {
                record.bands.add(rows, ((earlier + row) * CROP_PX + first) as u32);
            },
        );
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
            record.moments.add(&band_block_sums(bands), seen);
        }
    }
}
