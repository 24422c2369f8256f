//! From the network's verdict to outlines: mask, label, queue, flood, aim, trace and select.

pub mod aim;
mod flood;
mod label;
pub mod mask;
mod outline;
pub mod queue;
mod runs;
mod select;
mod walk;

use dropstone_base::Carver;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

pub use flood::Flood;
pub use label::Labeller;
pub use select::Selector;

/// In [`Maps::rock`], a cell too near the border between two zones to be in any region.
const BARRED: i8 = i8::MIN;

/// The fewest cells in a patch: an aim point and its four neighbours.
const PATCH_CELLS_MIN: u32 = 5;

/// A patch has at least ten sides, and a cell between patches touches at most four.
const CELLS_PER_PATCH: usize = 7;

/// Planes over the grid, and what is known of each patch.
#[derive(Debug)]
pub struct Maps<'a> {
    /// The log-odds of rock in sixteenths, where a cell is rock. Elsewhere 0 or [`BARRED`].
    rock: &'a mut [i8],
    /// The labels and lengths of [`runs`], and otherwise 0.
    marks: &'a mut [u16],
    /// The steps from each cell to the nearest that is not rock.
    depths: &'a mut [u8],
    /// What parting knows of each cell.
    slots: &'a mut [u32],
    /// For each height, the first cell that waits to be flooded.
    queues: &'a mut [u32],
    patches: &'a mut [Patch],
}

impl<'a> Maps<'a> {
    /// Takes maps for a grid of `cells`, border included.
    pub fn carve(cells: usize, from: &mut Carver<'a>) -> Self {
        Self {
            rock: from.take(cells),
            marks: from.take(cells),
            depths: from.take(cells),
            slots: from.take(cells),
            queues: from.take(flood::HEIGHTS),
            patches: from.take(cells / CELLS_PER_PATCH),
        }
    }
}

/// Rock cells joined along their sides, with whatever they enclose.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Patch {
    /// Its first cell in reading order, as a place in the maps.
    start: u32,
    cells: u32,
    /// The sum of [`Maps::rock`] over its rock cells.
    odds: u32,
    /// The sum of the log-odds that they are not in sand.
    firmness: i32,
    aim: aim::Aim,
    /// One more than the column of a barred cell that it encloses, or 0.
    island: u32,
    /// Where its outline waits: the first vertex, above the bits that count them.
    outline: u32,
    /// Its claim to a place in the output; 0 for none.
    priority: u32,
}

/// The patch that `label` stands for, if any: labels count from 1.
#[inline]
fn patch_of(patches: &mut [Patch], label: u16) -> Option<&mut Patch> {
    patches.get_mut(usize::from(label).wrapping_sub(1))
}
