//! Turns a patch's boundary into a polygon with few, long edges.
//!
//! Each cell side is a gate, a short segment across the boundary, and the polygon passes through
//! every gate in turn. Gates of different patches stay over a pixel apart, so outlines never meet.

use dropstone_base::{Point, Progress};

use super::walk::{self, is_rock};
use crate::grid::Grid;

type Side = walk::Side<2>;

/// Positions are in sixteenths of a pixel.
type Vector = (i32, i32);
const SUBPIXEL_BITS: u32 = 4;

/// The most sides under one edge, which keeps cross products inside an `i32`.
const EDGE_SIDES_MAX: u32 = 64;

/// How many sides an edge looks past the last one that it could end on.
const LOOKAHEAD_SIDES: u32 = 4;

/// How far one outline has got.
#[derive(Clone, Copy, Debug)]
pub struct Tracer {
    start: [i32; 2],
    side: Side,
    /// The vertices so far, including any that did not fit.
    pub count: usize,
}

impl Tracer {
    /// Starts on the patch whose first cell is `start`.
    pub fn new(start: [usize; 2]) -> Self {
        let start = start.map(|cell| cell as i32);
        Self { start, side: Side::first(start, [-1, 0], [0, -1]), count: 0 }
    }

    /// Adds vertices to `points`, paying one of `sides_left` for each side that it looks at.
    #[inline(never)]
    pub fn advance(
        &mut self,
        grid: &Grid,
        rock: &[i8],
        points: &mut [Point],
        sides_left: &mut u32,
    ) -> Progress {
        while *sides_left > 0 {
            let from = vertex(grid, self.side);
            let (end, looked_at) = self.longest_edge(grid, rock, from);
            *sides_left = sides_left.saturating_sub(looked_at + 1);
            self.side = end;
            if vertex(grid, end) != from {
                if let Some(point) = points.get_mut(self.count) {
                    *point = Point { x: from.0 as u16, y: from.1 as u16 };
                }
                self.count += 1;
            }
            if end.is_first(self.start) {
                return Progress::Done;
            }
        }
        Progress::Pending
    }

    /// The furthest side whose vertex can be reached from `from`, and the sides looked at.
    fn longest_edge(&self, grid: &Grid, rock: &[i8], from: Vector) -> (Side, u32) {
        let cell = 1 << SUBPIXEL_BITS << grid.shift;
        let (outward, inward) = (cell / 2 - 1, (cell / 2 - 9).max(7));
        // The edge must pass right of `outer` and left of `inner`; zero does not constrain.
        let (mut outer, mut inner) = ((0, 0), (0, 0));
        let (mut side, mut facing) = (self.side, (self.side.out[0], self.side.out[1]));
        let (mut end, mut end_sides) = (side, 0);
        let mut sides = 0;
        while sides < EDGE_SIDES_MAX.min(end_sides + LOOKAHEAD_SIDES) {
            side = side.next(|[x, y]| is_rock(rock, (y + 1) * grid.shape.stride as i32 + x + 1));
            sides += 1;
            let turned_back = side.out[0] * facing.0 + side.out[1] * facing.1 < 0;
            if turned_back {
                break;
            }
            facing = (facing.0 | side.out[0], facing.1 | side.out[1]);
            let (x, y) = vertex(grid, side);
            let to = ((x - from.0) << SUBPIXEL_BITS, (y - from.1) << SUBPIXEL_BITS);
            if cross(outer, to) >= 0 && cross(to, inner) >= 0 {
                (end, end_sides) = (side, sides);
            }
            if side.is_first(self.start) {
                break;
            }
            if to == (0, 0) {
                continue;
            }
            // On the frame's edge the gate is a point, so that a cut rock's outline lies on the edge.
            let slack = i32::from(!faces_frame_edge(grid, side));
            let gate = |reach: i32| {
                (to.0 + side.out[0] * reach * slack, to.1 + side.out[1] * reach * slack)
            };
            if cross(outer, gate(outward)) >= 0 {
                outer = gate(outward);
            }
            if cross(gate(-inward), inner) >= 0 {
                inner = gate(-inward);
            }
            if cross(outer, inner) < 0 {
                break;
            }
        }
        (end, sides)
    }
}

/// Positive if `b` points to the right of `a`, rows running down.
#[inline]
fn cross(a: Vector, b: Vector) -> i32 {
    a.0 * b.1 - a.1 * b.0
}

#[inline]
fn faces_frame_edge(grid: &Grid, side: Side) -> bool {
    (side.cell[0] + side.out[0]) as usize >= grid.shape.width
        || (side.cell[1] + side.out[1]) as usize >= grid.shape.height
}

/// The last pixel of the cell, in the middle of `side`.
#[inline]
fn vertex(grid: &Grid, side: Side) -> Vector {
    let along = |cell: i32, out: i32, cells: usize, side_px: u32| match out {
        0 => grid.centre_px(cell as usize) as i32,
        ..0 => cell << grid.shift,
        _ if cell as usize + 1 == cells => side_px as i32 - 1,
        _ => ((cell + 1) << grid.shift) - 1,
    };
    (
        along(side.cell[0], side.out[0], grid.shape.width, grid.width_px),
        along(side.cell[1], side.out[1], grid.shape.height, grid.height_px),
    )
}
