//! Writes each target's row in every representation that a ranker reads.

use dropstone_base::limits::{CROP_PX, VALUE_MAX};
use dropstone_base::{Frame, Point, Progress, Window};
use dropstone_features::{PixelsCursor, Scratch, ShapeCursor, StatsCursor, crop_window};

use super::{Context, feature_scratch};
use crate::error::{Cause, Error};
use crate::job::Job;
use crate::memory::part;
use crate::params::Features;

const GIVEN_VALUES_PER_UNIT: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Describe {
    /// The target or crop under way; for the caller's vectors, the value.
    item: usize,
    band: u32,
    /// Where that band starts in the caller's crops.
    sample_start: usize,
    cursor: Cursor,
}

/// The representation under way. A target goes through them in this order.
#[derive(Clone, Copy, Debug)]
enum Cursor {
    Shape(ShapeCursor),
    Stats(StatsCursor),
    Pixels(PixelsCursor),
}

impl Default for Cursor {
    fn default() -> Self {
        Self::Shape(ShapeCursor::default())
    }
}

/// One band of one target.
struct Subject<'s> {
    frame: Frame<'s>,
    crop: Window,
    outline: &'s [Point],
}

impl Describe {
    #[inline(never)]
    pub fn advance(&mut self, job: &Job, context: &mut Context) -> Result<Progress, Error> {
        let (plan, state, memory) = (context.plan, &*context.state, &mut context.memory);
        if let Job::Vectors { values, .. } = job {
            let storage = &mut *memory.rows[Features::Given as usize];
            let rows = state.rows_in(plan.limits().layout(Features::Given), storage);
            return Ok(self.copy_given(values, words(rows)));
        }
        if self.item >= state.summary.row_count as usize {
            return Ok(Progress::Done);
        }
        let subject = match job {
            Job::Frame { frame, .. } => {
                let target = memory.targets.get(self.item).ok_or(Cause::Damaged)?;
                let (start, count) = (target.point_start as usize, target.point_count as usize);
                let outline = part(memory.outlines.points, start, count);
                Subject { frame: *frame, crop: crop_window(target.bounds, frame), outline }
            }
            Job::Crops { sizes, pixels, .. } => {
                let size = sizes.get(self.item).ok_or(Cause::JobChanged)?;
                let (width_px, height_px) = (size.width_px, size.height_px);
                let frame = Frame::new(width_px, height_px, pixels.starting_at(self.sample_start))?;
                Subject { frame, crop: Window { x: 0, y: 0, width_px, height_px }, outline: &[] }
            }
            _ => return Err(Cause::JobChanged.into()),
        };
        let mut scratch = feature_scratch(plan, memory.scratch)?;
        // Representations that no ranker reads are passed over within the same unit.
        for features in [Features::Shape, Features::Stats, Features::Pixels] {
            if features != self.cursor.features() {
                continue;
            }
            if plan.uses(features) {
                let layout = plan.limits().layout(features);
                let rows = state.rows_in(layout, memory.rows[features as usize]);
                let row = part(rows, self.item * layout.row_bytes(), layout.row_bytes());
                if self.cursor.advance(&subject, self.band, &mut scratch, row).is_done() {
                    self.move_on(&subject.frame, plan.limits().bands);
                }
                break;
            }
            self.move_on(&subject.frame, plan.limits().bands);
        }
        Ok(Progress::Pending)
    }

    fn move_on(&mut self, frame: &Frame, bands: u32) {
        self.cursor = match self.cursor {
            Cursor::Shape(_) => Cursor::Stats(StatsCursor::default()),
            Cursor::Stats(_) => Cursor::Pixels(PixelsCursor::default()),
            Cursor::Pixels(_) => {
                let samples = (frame.width_px() * frame.height_px()) as usize;
                self.sample_start = self.sample_start.saturating_add(samples);
                self.band += 1;
                if self.band >= bands {
                    (self.item, self.band) = (self.item + 1, 0);
                }
                Cursor::default()
            }
        };
    }

    fn copy_given(&mut self, given: &[i32], rows: &mut [i32]) -> Progress {
        let source = given.get(self.item..).unwrap_or_default();
        for (value, given) in part(rows, self.item, GIVEN_VALUES_PER_UNIT).iter_mut().zip(source) {
            *value = (*given).clamp(-VALUE_MAX, VALUE_MAX);
        }
        self.item += GIVEN_VALUES_PER_UNIT;
        Progress::done_if(self.item >= rows.len())
    }
}

impl Cursor {
    fn features(&self) -> Features {
        match self {
            Self::Shape(_) => Features::Shape,
            Self::Stats(_) => Features::Stats,
            Self::Pixels(_) => Features::Pixels,
        }
    }

    fn advance(
        &mut self,
        subject: &Subject,
        band: u32,
        scratch: &mut Scratch,
        row: &mut [u8],
    ) -> Progress {
        let Subject { frame, crop, outline } = subject;
        match self {
            Self::Shape(cursor) => cursor.advance(frame, outline, scratch, words(row)),
            Self::Stats(cursor) => cursor.advance(frame, *crop, scratch, words(row)),
            Self::Pixels(cursor) => match row.as_chunks_mut::<CROP_PX>().0.get_mut(band as usize) {
                Some(resized) => cursor.advance(frame, *crop, scratch, resized),
                None => Progress::Done,
            },
        }
    }
}

fn words(bytes: &mut [u8]) -> &mut [i32] {
    <[i32] as zerocopy::FromBytes>::mut_from_bytes(bytes).unwrap_or_default()
}
