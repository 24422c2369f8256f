//! Parts rocks that touch.
//!
//! A patch is flooded from its highest cells down. Where two pieces meet they join, unless both
//! stand out from the saddle between them. So every cut runs right through, and a crack that peters
//! out leaves no mark.

use dropstone_base::Progress;

use super::Maps;
use crate::grid::Shape;

/// The heights that a cell can have.
pub const HEIGHTS: usize = 256;

/// The cells of sheets have the heights from here up.
pub const SHEET_FLOOR: u32 = 128;

/// The cells flooded in a unit.
const UNIT_CELLS: usize = crate::UNIT_COST / 130;

// A slot first holds the next cell of its queue, or 0. Once flooded it holds the cell that it
// joined; or, at the root of a piece, the piece's peak and cells.
const JOINED: u32 = 1 << 30;
const ROOT: u32 = 1 << 31;
const PEAK_SHIFT: u32 = 20;
const CELL_MASK: u32 = (1 << PEAK_SHIFT) - 1;

/// How far the flood has sunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flood {
    heights_done: usize,
}

impl Flood {
    /// Does one unit.
    #[inline(never)]
    pub fn advance(&mut self, shape: Shape, maps: &mut Maps) -> Progress {
        let (mut cells_left, rock, slots) = (UNIT_CELLS, &mut *maps.rock, &mut *maps.slots);
        loop {
            let height = (HEIGHTS - 1).wrapping_sub(self.heights_done);
            let Some(first) = maps.queues.get_mut(height) else { return Progress::Done };
            let mut cell = *first;
            while cell != 0 && cells_left > 0 {
                cells_left -= 1;
                cell = flood(cell as usize, height as u32, shape.stride, rock, slots).unwrap_or(0);
            }
            *first = cell;
            if cell != 0 {
                return Progress::Pending;
            }
            self.heights_done += 1;
        }
    }
}

/// Adds a cell to the pieces beside it, or makes it a cut. Returns the next cell of its queue.
#[inline(always)]
fn flood(
    cell: usize,
    height: u32,
    stride: usize,
    rock: &mut [i8],
    slots: &mut [u32],
) -> Option<u32> {
    let around = slots.get(cell - stride..)?.get(..2 * stride + 1)?;
    let &[left, next, right] = around.get(stride - 1..)?.first_chunk()?;
    let (above, below) = (*around.first()?, *around.last()?);
    let mut own = 0;
    if meet(&mut own, cell - 1, left, height, slots)?
        && meet(&mut own, cell + 1, right, height, slots)?
        && meet(&mut own, cell - stride, above, height, slots)?
        && meet(&mut own, cell + stride, below, height, slots)?
    {
        if own == 0 {
            *slots.get_mut(cell)? = ROOT | height << PEAK_SHIFT | 1;
        } else {
            *slots.get_mut(own as usize)? += 1;
            *slots.get_mut(cell)? = JOINED | own;
        }
    } else {
        *rock.get_mut(cell)? = 0;
    }
    Some(next)
}

/// Joins the piece whose root is `own`, if any yet, with that of a neighbour, whose slot held
/// `slot`. False if the two must stay apart.
#[inline(always)]
fn meet(
    own: &mut u32,
    neighbour: usize,
    slot: u32,
    height: u32,
    slots: &mut [u32],
) -> Option<bool> {
    if slot < JOINED || slot == JOINED | *own {
        return Some(true);
    }
    let other =
        root_of(if slot < ROOT { (slot & CELL_MASK) as usize } else { neighbour }, slots)? as u32;
    if *own == 0 || *own == other {
        *own = other;
        return Some(true);
    }
    let [own_slot, other_slot] = slots.get_disjoint_mut([*own as usize, other as usize]).ok()?;
    if stands_out(*own_slot, height) && stands_out(*other_slot, height) {
        return Some(false);
    }
    let (own_cells, other_cells) = (*own_slot & CELL_MASK, *other_slot & CELL_MASK);
    let joint = ((*own_slot).max(*other_slot) & !CELL_MASK) | (own_cells + other_cells);
    // The smaller joins the larger, which keeps every path to a root short.
    if own_cells < other_cells {
        (*own_slot, *other_slot, *own) = (JOINED | other, joint, other);
    } else {
        (*own_slot, *other_slot) = (joint, JOINED | *own);
    }
    Some(true)
}

/// Whether the piece with this root is a rock of its own, seen from a saddle at `height`.
#[inline(always)]
fn stands_out(root: u32, height: u32) -> bool {
    let (cells, peak) = (root & CELL_MASK, (root & !ROOT) >> PEAK_SHIFT);
    if height >= SHEET_FLOOR {
        // Narrow and tall, or wide and low.
        cells * (peak - height) >= 1500
    } else {
        // Far surer than the saddle, so that a doubtful streak does not divide one rock.
        cells >= 8 && peak >= 4 * height + 12
    }
}

/// The root of the piece that a flooded cell is in.
#[inline(always)]
fn root_of(mut cell: usize, slots: &[u32]) -> Option<usize> {
    loop {
        match *slots.get(cell)? {
            ROOT.. => return Some(cell),
            slot => cell = (slot & CELL_MASK) as usize,
        }
    }
}
