//! Fills the frame's list of outlines, from the segmenter or from the caller.

use dropstone_base::limits::OUTLINE_POINTS_MAX;
use dropstone_base::{Carver, Frame, Point, Progress, Region, Window, copy};
use dropstone_features::AimCursor;
use dropstone_segment::{Cursor, Model, Scratch};

use super::{Context, Workbench, brighten};
use crate::error::{Cause, Error};
use crate::job::Outlines;
use crate::memory::part;

#[inline(never)]
pub(super) fn segment(
    cursor: &mut Cursor,
    frame: &Frame,
    context: &mut Context,
) -> Result<Progress, Error> {
    let (plan, memory) = (context.plan, &mut context.memory);
    let mut scratch = Scratch::carve(&plan.segment_limits(), &mut Carver::new(memory.scratch));
    let (params, model) = (&plan.params.segment, &Model::new(memory.rock_model)?);
    let frame = &brighten::grey(frame, memory.brightness)?;
    let progress =
        cursor.advance(frame, memory.zones, params, model, &mut scratch, &mut memory.outlines);
    context.state.summary.dropped_count = cursor.dropped_count();
    Ok(progress)
}

/// Takes the caller's outlines, and finds a point to aim at in each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Adopt {
    target: usize,
    point_start: u32,
    aim: AimCursor,
}

impl Adopt {
    pub fn count(&self) -> u32 {
        self.target as u32
    }

    #[inline(never)]
    pub fn advance(
        &mut self,
        frame: &Frame,
        given: &Outlines,
        context: &mut Context,
    ) -> Result<Progress, Error> {
        let Some(&point_count) = given.point_counts.get(self.target) else {
            return Ok(Progress::Done);
        };
        let memory = &mut context.memory;
        let region = memory.outlines.regions.get_mut(self.target).ok_or(Cause::JobChanged)?;
        (region.point_start, region.point_count) = (self.point_start, point_count);
        let outline = region.outline(given.points);
        let point_end = self.point_start as usize + outline.len();

        check(outline, point_count, frame).map_err(|error| error.about(self.target))?;
        let mut scratch = Workbench::of(context.plan, memory.scratch)?.features;
        let mut aim = Point::default();
        if self.aim.advance(outline, &mut scratch, &mut aim).is_done() {
            *region = Region { area_px: self.aim.area_px(), aim, ..*region };
            copy(part(memory.outlines.points, self.point_start as usize, outline.len()), outline);
            let point_start = point_end as u32;
            *self = Self { target: self.target + 1, point_start, aim: AimCursor::default() };
        }
        Ok(Progress::Pending)
    }
}

fn check(outline: &[Point], point_count: u32, frame: &Frame) -> Result<(), Error> {
    Cause::OutlinePoints.unless_within(point_count, 1, OUTLINE_POINTS_MAX as u32)?;
    Cause::OutlinePoints.unless_at_most(point_count as usize, outline.len())?;
    let bounds = Window::around(outline);
    let inside = bounds.x + bounds.width_px <= frame.width_px()
        && bounds.y + bounds.height_px <= frame.height_px();
    if inside { Ok(()) } else { Err(Cause::OutlineOutside.into()) }
}
