//! Writes each target's row in every representation that a ranker reads.

use dropstone_base::limits::{BANDS_MAX, VALUE_MAX};
use dropstone_base::{Carver, Crop, Frame, Point, Progress, Window};
use dropstone_features::{PixelsCursor, ShapeCursor, StatsCursor, TextureCursor, crop_window};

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
    /// The resized bands that `spectral` reads, unless they are a row of `pixels` anyway.
    crop: &'s mut [u8],
    spectral: Option<dropstone_spectral::Scratch<'s>>,
}

impl<'s> Workbench<'s> {
    pub fn carve(plan: &Plan, from: &mut Carver<'s>) -> Option<Self> {
        let (limits, is_spectral) = (plan.limits(), plan.uses(Features::Spectral));
        let features = dropstone_features::Scratch::carve(limits.width_max_px, from);
        let has_crop = is_spectral && !plan.uses(Features::Pixels);
        let crop =
            from.take(if has_crop { limits.layout(Features::Pixels).row_bytes() } else { 0 });
        let spectral =
            if is_spectral { dropstone_spectral::Scratch::carve(limits.bands, from) } else { None };
        Some(Self { features: features?, crop, spectral })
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
    Texture(TextureCursor),
    Pixels { band: u32, cursor: PixelsCursor },
    Spectral(dropstone_spectral::Cursor),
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
        let at = state.first_row as usize + self.item;
        let rows = Features::ALL.into_iter().zip(&mut memory.rows).map(|(features, storage)| {
            (features, part(storage, at * plan.row_bytes(features), plan.row_bytes(features)))
        });
        let (mut row, mut crop) = (&mut [][..], core::mem::take(&mut bench.crop));
        for (features, bytes) in rows.filter(|(_, bytes)| !bytes.is_empty()) {
            if features == Features::Pixels {
                crop = bytes;
            } else if features == cursor.features() {
                row = bytes;
            }
        }
        let is_done =
            cursor.advance(&subject, &mut bench, crop.as_chunks_mut().0, words(row)).is_done();
        self.cursor = if is_done { Cursor::after(Some(cursor), plan) } else { Some(cursor) };
        if self.cursor.is_none() {
            let samples = subject.colour.band_px() * subject.colour.bands() as usize;
            (self.item, self.sample_start) =
                (self.item + 1, self.sample_start.saturating_add(samples));
        }
        Ok(Progress::done_if(self.item >= state.summary.row_count as usize))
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
    /// The first cursor after `done` whose result is needed.
    fn after(mut done: Option<Self>, plan: &Plan) -> Option<Self> {
        let pixels = |band| Self::Pixels { band, cursor: PixelsCursor::default() };
        let bands = plan.limits().bands.min(BANDS_MAX);
        loop {
            let next = match done {
                None => Self::Shape(ShapeCursor::default()),
                Some(Self::Shape(_)) => Self::Stats(StatsCursor::default()),
                Some(Self::Stats(_)) => Self::Texture(TextureCursor::default()),
                Some(Self::Texture(_)) => pixels(0),
                Some(Self::Pixels { band, .. }) if band + 1 < bands => pixels(band + 1),
                Some(Self::Pixels { .. }) => Self::Spectral(Default::default()),
                Some(Self::Spectral(_)) => return None,
            };
            let feeds_spectral =
                matches!(next, Self::Pixels { .. }) && plan.uses(Features::Spectral);
            if plan.uses(next.features()) || feeds_spectral {
                return Some(next);
            }
            done = Some(next);
        }
    }

    fn features(&self) -> Features {
        match self {
            Self::Shape(_) => Features::Shape,
            Self::Stats(_) => Features::Stats,
            Self::Texture(_) => Features::Texture,
            Self::Pixels { .. } => Features::Pixels,
            Self::Spectral(_) => Features::Spectral,
        }
    }

    fn advance(
        &mut self,
        subject: &Subject,
        bench: &mut Workbench,
        resized: &mut [Crop],
        values: &mut [i32],
    ) -> Progress {
        let (Subject { colour, grey, crop, outline }, scratch) = (subject, &mut bench.features);
        match self {
            Self::Shape(cursor) => cursor.advance(grey, outline, scratch, values),
            Self::Stats(cursor) => cursor.advance(grey, *crop, scratch, values),
            Self::Texture(cursor) => cursor.advance(grey, *crop, outline, scratch, values),
            Self::Pixels { band, cursor } => {
                resized.get_mut(*band as usize).map_or(Progress::Done, |resized| {
                    cursor.advance(&colour.band(*band), *crop, scratch, resized)
                })
            }
            Self::Spectral(cursor) => bench
                .spectral
                .as_mut()
                .map_or(Progress::Done, |scratch| cursor.advance(resized, scratch, values)),
        }
    }
}

fn words(bytes: &mut [u8]) -> &mut [i32] {
    <[i32] as zerocopy::FromBytes>::mut_from_bytes(bytes).unwrap_or_default()
}
