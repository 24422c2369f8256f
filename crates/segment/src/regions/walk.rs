//! Walks clockwise around a patch, one cell side at a time.

use core::array::from_fn;

/// A side of a rock cell that faces out of its patch. Places and steps have `N` coordinates: a
/// column and a row, or just an index into a map.
#[derive(Clone, Copy, Debug)]
pub struct Side<const N: usize> {
    pub cell: [i32; N],
    /// The step to the cell that it faces.
    pub out: [i32; N],
    /// The step along it.
    ahead: [i32; N],
}

impl<const N: usize> Side<N> {
    /// The left side of a patch's first cell, which is always on its outer boundary.
    pub fn first(cell: [i32; N], left: [i32; N], up: [i32; N]) -> Self {
        Self { cell, out: left, ahead: up }
    }

    /// Whether this is the [`first`](Self::first) side of the patch that starts at `cell`.
    #[inline(always)]
    pub fn is_first(self, cell: [i32; N]) -> bool {
        self.out[0] == -1 && (0..N).all(|axis| self.cell[axis] == cell[axis])
    }

    /// The next side. Cells that only share a corner are not joined.
    #[inline(always)]
    pub fn next(self, is_rock: impl Fn([i32; N]) -> bool) -> Self {
        let Self { cell, out, ahead } = self;
        let onward = from_fn(|axis| cell[axis] + ahead[axis]);
        let corner = from_fn(|axis| onward[axis] + out[axis]);
        if !is_rock(onward) {
            Self { cell, out: ahead, ahead: out.map(|step| -step) }
        } else if is_rock(corner) {
            Self { cell: corner, out: ahead.map(|step| -step), ahead: out }
        } else {
            Self { cell: onward, out, ahead }
        }
    }
}

/// Whether the cell at `index` of the rock map is rock.
#[inline(always)]
pub fn is_rock(rock: &[i8], index: i32) -> bool {
    rock.get(index as usize).is_some_and(|&odds| odds > 0)
}
