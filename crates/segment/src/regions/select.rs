//! Outlines every believable patch, then writes out as many as fit, largest first.

use dropstone_base::limits::OUTLINE_POINTS_MAX;
use dropstone_base::{Point, Progress, Region, Zone, ZoneMap, enclosed_px};
use zerocopy::{FromBytes, IntoBytes};

use super::outline::Tracer;
use super::{Maps, Patch};
use crate::grid::{CELLS_MAX, Grid, span, span_mut};
use crate::memory::Regions;
use crate::params::SegmentParams;

/// A unit's work, in cell sides traced.
const UNIT_SIDES: u32 = crate::UNIT_COST as u32 / 140;

/// The least mean log-odds, in sixteenths, that a patch does not lie in sand.
const FIRMNESS_MIN_Q4: i32 = 22;

/// How far a patch's summed log-odds must pass the planner's minimum, so that small ones must be surer.
const EVIDENCE_MIN_Q4: u32 = 450;

/// In a priority, puts a ground region before all others. The lower bits hold the area.
const ON_GROUND: u32 = 1 << 31;

/// More than any outline's vertices. One word for a start and a count saves 40 KB of patches.
const POINT_COUNTS: usize = 2 * OUTLINE_POINTS_MAX;
const _: () = assert!(CELLS_MAX as u64 * POINT_COUNTS as u64 <= u32::MAX as u64);

/// How far the selection has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selector {
    /// The patches outlined or passed over.
    measured: usize,
    tracer: Option<Tracer>,
    traced_points: usize,
    /// The patches that deserve a place.
    wanted: u32,
    written_points: usize,
    /// The regions written.
    pub kept: u32,
}

impl Selector {
    /// The regions that deserved a place and have none.
    pub fn dropped(&self) -> u32 {
        self.wanted - self.kept
    }

    /// Does one unit on the first `count` patches.
    #[inline(never)]
    pub fn advance(
        &mut self,
        grid: &Grid,
        zones: &ZoneMap,
        params: &SegmentParams,
        count: usize,
        maps: &mut Maps,
        found: &mut Regions,
    ) -> Progress {
        // Parting is over, so its slots hold the outlines.
        let traced = <[Point]>::mut_from_bytes(maps.slots.as_mut_bytes()).unwrap_or_default();
        let patches = span_mut(maps.patches, 0, count);
        let mut sides_left = UNIT_SIDES;
        while sides_left > 0 {
            sides_left -= 1;
            let Some(patch) = patches.get_mut(self.measured) else {
                let Some(points) = self.write_next(grid, patches, traced, found) else {
                    return Progress::Done;
                };
                sides_left = sides_left.saturating_sub((count + points) as u32 / 12);
                continue;
            };
            if is_believable(patch, params) {
                let room = traced.get_mut(self.traced_points..).unwrap_or_default();
                let start = grid.shape.place(patch.start as usize);
                let tracer = self.tracer.get_or_insert(Tracer::new(start));
                if !tracer.advance(grid, maps.rock, room, &mut sides_left).is_done() {
                    break;
                }
                let outline =
                    room.get(..tracer.count).filter(|outline| outline.len() <= OUTLINE_POINTS_MAX);
                self.enlist(grid, zones, params, patch, outline);
            }
            self.tracer = None;
            self.measured += 1;
        }
        Progress::Pending
    }

    /// Gives a patch its priority. One too ragged to have an `outline` counts as not fitting.
    fn enlist(
        &mut self,
        grid: &Grid,
        zones: &ZoneMap,
        params: &SegmentParams,
        patch: &mut Patch,
        outline: Option<&[Point]>,
    ) {
        if let Some(outline) = outline {
            let area_px = enclosed_px(outline);
            if area_px < params.area_min_px {
                return;
            }
            let aim = aim_px(grid, patch);
            let zone = zones.at(aim.x.into(), aim.y.into(), grid.width_px, grid.height_px);
            patch.priority = area_px | if zone == Zone::Ground { ON_GROUND } else { 0 };
            patch.outline = (self.traced_points * POINT_COUNTS + outline.len()) as u32;
            self.traced_points += outline.len();
        }
        self.wanted += 1;
    }

    /// Writes the next region and counts its vertices. `None` if there is none, or no room for it.
    fn write_next(
        &mut self,
        grid: &Grid,
        patches: &mut [Patch],
        traced: &[Point],
        found: &mut Regions,
    ) -> Option<usize> {
        let region = found.regions.get_mut(self.kept as usize)?;
        let patch = patches
            .iter_mut()
            .min_by_key(|patch| !patch.priority)
            .filter(|patch| patch.priority != 0)?;
        let place = patch.outline as usize;
        let outline = span(traced, place / POINT_COUNTS, place % POINT_COUNTS);
        let room = found.points.get_mut(self.written_points..)?.get_mut(..outline.len())?;
        room.iter_mut().zip(outline).for_each(|(to, from)| *to = *from);
        *region = Region {
            point_start: self.written_points as u32,
            point_count: outline.len() as u32,
            area_px: core::mem::take(&mut patch.priority) & !ON_GROUND,
            aim: aim_px(grid, patch),
        };
        self.written_points += outline.len();
        self.kept += 1;
        Some(outline.len())
    }
}

fn is_believable(patch: &Patch, params: &SegmentParams) -> bool {
    let odds_min =
        patch.cells.saturating_mul(params.confidence_min_q4).saturating_add(EVIDENCE_MIN_Q4);
    patch.aim.cell().is_some()
        && patch.island == 0
        && patch.odds >= odds_min
        && patch.firmness >= patch.cells as i32 * FIRMNESS_MIN_Q4
}

fn aim_px(grid: &Grid, patch: &Patch) -> Point {
    let [x, y] = patch
        .aim
        .cell()
        .map_or([0; 2], |cell| grid.shape.place(cell))
        .map(|cell| grid.centre_px(cell) as u16);
    Point { x, y }
}
