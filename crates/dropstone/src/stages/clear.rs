//! Turns outlines into targets, and sets aside those on the rover or in the sky.

use dropstone_base::{Frame, Progress, Region, Window};
use dropstone_geometry::{View, assess};

use super::Context;
use crate::results::Target;

const TARGETS_PER_UNIT: u32 = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Clear {
    next: u32,
    count: u32,
}

impl Clear {
    pub fn of(count: u32) -> Self {
        Self { next: 0, count }
    }

    #[inline(never)]
    pub fn advance(&mut self, frame: &Frame, view: &View, context: &mut Context) -> Progress {
        let (memory, summary) = (&mut context.memory, &mut context.state.summary);
        let (safety, width_px, height_px) =
            (&context.plan.params.safety, frame.width_px(), frame.height_px());
        summary.rover_known = view.knows_rover(safety, width_px, height_px).into();
        let stop = self.count.min(self.next + TARGETS_PER_UNIT);
        for id in self.next..stop {
            let Some(region) = memory.outlines.regions.get(id as usize) else { break };
            let &Region { point_start, point_count, area_px, aim } = region;
            let bounds = Window::around(region.outline(memory.outlines.points));
            let cut = bounds.x == 0
                || bounds.y == 0
                || bounds.x + bounds.width_px >= width_px
                || bounds.y + bounds.height_px >= height_px;
            let (aim_x, aim_y) = (aim.x.into(), aim.y.into());
            let aim = assess(view, safety, memory.zones, width_px, height_px, aim, area_px);
            let place = if !aim.verdict().is_off_terrain() {
                summary.row_count += 1;
                summary.row_count as usize - 1
            } else {
                summary.left_out_count += 1;
                memory.targets.len().wrapping_sub(summary.left_out_count as usize)
            };
            if let Some(target) = memory.targets.get_mut(place) {
                let cut = cut.into();
                *target = Target {
                    id,
                    area_px,
                    aim_x,
                    aim_y,
                    bounds,
                    cut,
                    point_start,
                    point_count,
                    aim,
                };
            }
        }
        self.next = stop;
        Progress::done_if(stop == self.count)
    }
}
