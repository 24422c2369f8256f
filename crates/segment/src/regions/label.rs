//! Gives every patch a label, in one scan.
//!
//! On meeting a new patch the scan walks around it, marking where each of its rows starts and ends.
//! It later makes a run from mark to mark, so holes, and patches in them, join what encloses them.

use dropstone_base::Progress;

use super::runs::{LAST, ROCK_BITS, find};
use super::walk::{Side, is_rock};
use super::{BARRED, CELLS_PER_PATCH, Maps, PATCH_CELLS_MIN, Patch, patch_of};
use crate::UNIT_COST;
use crate::grid::{Shape, span};

/// The label of patches that are too small to keep.
const SPECK: u16 = LAST - 1;
const _: () = assert!(crate::grid::CELLS_MAX / CELLS_PER_PATCH < SPECK as usize);

/// About how many instructions it takes to measure a run, besides those for its cells; to walk
/// along a side; and to start and end a walk.
const RUN_COST: usize = 120;
const SIDE_COST: usize = 30;
const WALK_COST: usize = 400;

/// How far the scan has got.
#[derive(Clone, Copy, Debug, Default)]
pub struct Labeller {
    /// The scan's place in the maps.
    cell: usize,
    /// The walk around the patch that starts there.
    walk: Option<Walk>,
    /// The patches so far.
    pub count: usize,
    /// Whether any of them encloses barred cells.
    pub has_island: bool,
}

#[derive(Clone, Copy, Debug)]
struct Walk {
    side: Side<1>,
    /// What the sides so far add to the patch's area.
    cells: i32,
}

impl Labeller {
    /// Does one unit.
    #[inline(never)]
    pub fn advance(&mut self, shape: Shape, maps: &mut Maps) -> Progress {
        let mut cost = 0;
        while cost < UNIT_COST {
            cost += match self.walk {
                Some(walk) => self.walk_on(walk, shape, maps),
                None => match self.scan_on(shape, maps) {
                    Some(cost) => cost,
                    None => return Progress::Done,
                },
            };
        }
        Progress::Pending
    }

    fn new_walk(&self, shape: Shape) -> Walk {
        Walk { side: Side::first([self.cell as i32], [-1], [-(shape.stride as i32)]), cells: 0 }
    }

    /// Skips to the next patch, if any, and measures its run or starts a walk. Returns the cost.
    fn scan_on(&mut self, shape: Shape, maps: &mut Maps) -> Option<usize> {
        let skipped = find(maps.rock.get(self.cell..)?, ROCK_BITS)?;
        self.cell += skipped;
        let marks = maps.marks.get_mut(self.cell..)?;
        let label = marks.first()? & !LAST;
        if label == 0 {
            self.walk = Some(self.new_walk(shape));
            return Some(skipped + WALK_COST);
        }
        let length = find(marks, LAST)? + 1;
        if let Some([_, rest @ ..]) = marks.get_mut(..length) {
            rest.last_mut().into_iter().for_each(|last| *last = 0);
            rest.first_mut().into_iter().for_each(|second| *second = length as u16);
        }
        if let Some(barred) = find(span(maps.rock, self.cell, length), BARRED)
            && let Some(patch) = patch_of(maps.patches, label)
        {
            patch.island = (self.cell + barred).checked_rem(shape.stride)? as u32;
            self.has_island = true;
        }
        self.cell += length;
        Some(skipped + 3 * length + RUN_COST)
    }

    /// Walks some way around the patch that starts at the scan's cell. Returns the cost.
    #[inline(never)]
    fn walk_on(&mut self, mut walk: Walk, shape: Shape, maps: &mut Maps) -> usize {
        const SIDES_MAX: usize = 1000;
        let (start, label) = (self.cell as i32, self.count as u16 + 1);
        let (rock, marks) = (&*maps.rock, &mut *maps.marks);
        for sides in 0..SIDES_MAX {
            walk.step(label, rock, marks);
            if walk.side.is_first([start]) {
                self.walk = None;
                self.add_patch(walk.cells as u32, shape, maps);
                return sides * SIDE_COST;
            }
        }
        self.walk = Some(walk);
        SIDES_MAX * SIDE_COST
    }

    fn add_patch(&mut self, cells: u32, shape: Shape, maps: &mut Maps) {
        if cells >= PATCH_CELLS_MIN
            && let Some(patch) = maps.patches.get_mut(self.count)
        {
            *patch = Patch { start: self.cell as u32, cells, ..Patch::default() };
            self.count += 1;
            return;
        }
        // A speck has at most two sides for each cell, and two more.
        let mut walk = self.new_walk(shape);
        (0..2 * cells + 2).for_each(|_| walk.step(SPECK, maps.rock, maps.marks));
    }
}

impl Walk {
    /// Marks this side's cell if it starts or ends a run, and goes on to the next side.
    #[inline(always)]
    fn step(&mut self, label: u16, rock: &[i8], marks: &mut [u16]) {
        let Side { cell: [cell], out: [out], .. } = self.side;
        match (out, marks.get_mut(cell as usize)) {
            (1, Some(mark)) => {
                (*mark, self.cells) = (label | LAST, self.cells.wrapping_add(cell + 1))
            }
            (-1, Some(mark)) => {
                (*mark, self.cells) = (label | *mark & LAST, self.cells.wrapping_sub(cell))
            }
            _ => {}
        }
        self.side = self.side.next(|[cell]| is_rock(rock, cell));
    }
}
