//! Writes each target's row in every representation that a ranker reads.

use dropstone_base::limits::{BANDS_MAX, CROP_PX, VALUE_MAX};
use dropstone_base::{Carver, Frame, Point, Progress, Window};
use dropstone_features::{PixelsCursor, ShapeCursor, StatsCursor, crop_window};

use super::{Context, TILE_SIDE_PX, brighten};
use crate::error::{Cause, Error};
use crate::job::Job;
use crate::memory::part;
use crate::pairing::Features;
use crate::plan::Plan;

const GIVEN_VALUES_PER_UNIT: usize = 16 * 1024;

/// The scratch in which targets are described.
pub(crate) struct Workbench<'s> {
    pub features: dropstone_features::Scratch<'s>,
}

impl<'s> Workbench<'s> {
    pub fn carve(plan: &Plan, from: &mut Carver<'s>) -> Option<Self> {
        let features = dropstone_features::Scratch::carve(plan.limits().width_max_px, from);
        Some(Self { features: features? })
    }

    pub fn of(plan: &Plan, scratch: &'s mut [u8]) -> Result<Self, Error> {
        Self::carve(plan, &mut Carver::new(scratch)).ok_or(Cause::Damaged.into())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Describe {
    /// The target, tile or crop under way; for the caller's vectors, the value.
    item: usize,
    /// Where it starts in the caller's crops.
    sample_start: usize,
    /// `None` before its first representation.
    cursor: Option<Cursor>,
}

/// The representation under way. A target goes through them in this order.
#[derive(Clone, Copy, Debug)]
enum Cursor {
    Shape(ShapeCursor),
    Stats(StatsCursor),
    Pixels { band: u32, cursor: PixelsCursor },
}

/// One target.
struct Subject<'s> {
    colour: Frame<'s>,
    grey: Frame<'s>,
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
        let without_outline = |colour, x, width_px, height_px| Subject {
            colour,
            grey: colour,
            crop: Window { x, y: 0, width_px, height_px },
            outline: &[],
        };
        let subject = match job {
            Job::Frame { frame, .. } => {
                let target = memory.targets.get(self.item).ok_or(Cause::Damaged)?;
                let (start, count) = (target.point_start as usize, target.point_count as usize);
                let (grey, crop) =
                    (brighten::grey(frame, memory.brightness)?, crop_window(target.bounds, frame));
                Subject {
                    colour: *frame,
                    grey,
                    crop,
                    outline: part(memory.outlines.points, start, count),
                }
            }
            Job::Strip { strip, .. } => {
                let corner = memory.tiles.get(self.item).ok_or(Cause::Damaged)?;
                without_outline(*strip, corner.x.into(), TILE_SIDE_PX, TILE_SIDE_PX)
            }
            Job::Crops { sizes, pixels, .. } => {
                let size = sizes.get(self.item).ok_or(Cause::JobChanged)?;
                let (pixels, bands) = (pixels.starting_at(self.sample_start), plan.limits().bands);
                let crop = Frame::with_bands(size.width_px, size.height_px, bands, pixels)?;
                without_outline(crop, 0, size.width_px, size.height_px)
            }
            _ => return Err(Cause::JobChanged.into()),
        };
        let mut bench = Workbench::of(plan, memory.scratch)?;
        let mut cursor = self.cursor.or_else(|| Cursor::after(None, plan)).ok_or(Cause::Damaged)?;
        let row = self.row(cursor.features(), plan, state, &mut memory.rows);
        let is_done = cursor.advance(&subject, &mut bench, row).is_done();
        self.cursor = if is_done { Cursor::after(Some(cursor), plan) } else { Some(cursor) };
        if self.cursor.is_none() {
            let samples = subject.colour.band_px() * subject.colour.bands() as usize;
            (self.item, self.sample_start) =
                (self.item + 1, self.sample_start.saturating_add(samples));
        }
        Ok(Progress::Pending)
    }

    fn row<'r>(
        &self,
        features: Features,
        plan: &Plan,
        state: &crate::engine::JobState,
        rows: &'r mut [&mut [u8]; crate::FEATURES_COUNT],
    ) -> &'r mut [u8] {
        let row_bytes = plan.row_bytes(features);
        part(rows[features as usize], (state.first_row as usize + self.item) * row_bytes, row_bytes)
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
    /// The first cursor after `done` whose result a ranker reads.
    fn after(mut done: Option<Self>, plan: &Plan) -> Option<Self> {
        let pixels = |band| Self::Pixels { band, cursor: PixelsCursor::default() };
        loop {
            let next = match done {
                None => Self::Shape(ShapeCursor::default()),
                Some(Self::Shape(_)) => Self::Stats(StatsCursor::default()),
                Some(Self::Stats(_)) => pixels(0),
                Some(Self::Pixels { band, .. })
                    if band + 1 < plan.limits().bands.min(BANDS_MAX) =>
                {
                    pixels(band + 1)
                }
                Some(Self::Pixels { .. }) => return None,
            };
            if plan.uses(next.features()) {
                return Some(next);
            }
            done = Some(next);
        }
    }

    fn features(&self) -> Features {
        match self {
            Self::Shape(_) => Features::Shape,
            Self::Stats(_) => Features::Stats,
            Self::Pixels { .. } => Features::Pixels,
        }
    }

    fn advance(&mut self, subject: &Subject, bench: &mut Workbench, row: &mut [u8]) -> Progress {
        let (Subject { colour, grey, crop, outline }, scratch) = (subject, &mut bench.features);
        match self {
            Self::Shape(cursor) => cursor.advance(grey, outline, scratch, words(row)),
            Self::Stats(cursor) => cursor.advance(grey, *crop, scratch, words(row)),
            Self::Pixels { band, cursor } => {
                match row.as_chunks_mut::<CROP_PX>().0.get_mut(*band as usize) {
                    Some(resized) => cursor.advance(&colour.band(*band), *crop, scratch, resized),
                    None => Progress::Done,
                }
            }
        }
    }
}

fn words(bytes: &mut [u8]) -> &mut [i32] {
    <[i32] as zerocopy::FromBytes>::mut_from_bytes(bytes).unwrap_or_default()
}
