//! The working grid: a frame reduced by a power of two, so that the cost hardly depends on its size.

use core::ops::Range;

use crate::network;

/// The longest side of a grid, which bounds the cost of one row.
pub const SIDE_MAX: usize = 512;

/// The most cells in a grid with its border. A 560 x 500 frame has as many, and 1024 x 1024 nearly.
pub const CELLS_MAX: usize = 282 * 252;

/// A rectangle of values stored row by row inside a border one value wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    /// From one row to the next: at least `width + 2`.
    pub stride: usize,
}

impl Shape {
    /// The values, border included.
    pub fn len(self) -> usize {
        self.stride * (self.height + 2)
    }

    pub fn index(self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x + 1
    }

    /// The column and row of the value at `index`, which is not on the border.
    pub fn place(self, index: usize) -> [usize; 2] {
        let stride = self.stride.max(1);
        [index % stride - 1, index / stride - 1]
    }

    /// Row `y`, without its border.
    #[inline]
    pub fn row<T>(self, values: &[T], y: usize) -> &[T] {
        span(values, self.index(0, y), self.width)
    }

    /// Row `y`, without its border.
    #[inline]
    pub fn row_mut<T>(self, values: &mut [T], y: usize) -> &mut [T] {
        span_mut(values, self.index(0, y), self.width)
    }

    /// Row `y - 1` with its border, so that 0 is the top border.
    #[inline]
    pub fn bordered_row<T>(self, values: &[T], y: usize) -> &[T] {
        span(values, y * self.stride, self.stride)
    }

    /// Repeats the ends of row `y` into the border, and the whole row if it is the first or last.
    pub fn extend_row<T: Copy>(self, values: &mut [T], y: usize) {
        let Some((before, rest)) = values.split_at_mut_checked((y + 1) * self.stride) else {
            return;
        };
        let Some((row, after)) = rest.split_at_mut_checked(self.stride) else { return };
        if let [left, first, ..] = row {
            *left = *first;
        }
        if let Some([last, right @ ..]) = row.get_mut(self.width..) {
            right.fill(*last);
        }
        for (is_outermost, border) in [(y == 0, before), (y + 1 == self.height, after)] {
            if is_outermost {
                border.iter_mut().zip(&*row).for_each(|(to, from)| *to = *from);
            }
        }
    }
}

/// `count` values from `start`, or none.
#[inline]
pub fn span<T>(values: &[T], start: usize, count: usize) -> &[T] {
    values.get(start..).and_then(|rest| rest.get(..count)).unwrap_or_default()
}

/// `count` values from `start`, or none.
#[inline]
pub fn span_mut<T>(values: &mut [T], start: usize, count: usize) -> &mut [T] {
    values.get_mut(start..).and_then(|rest| rest.get_mut(..count)).unwrap_or_default()
}

/// Square cells laid over a frame from its top left. Both sides are even; the few pixels left over
/// belong to the last row and column, but are not read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid {
    pub shape: Shape,
    /// A cell is `1 << shift` pixels wide.
    pub shift: u32,
    pub width_px: u32,
    pub height_px: u32,
}

impl Grid {
    /// The finest grid over a frame that stays within the bounds.
    pub fn over(width_px: u32, height_px: u32) -> Self {
        let mut grid = Self::with_shift(width_px, height_px, 0);
        while grid.shape.width.max(grid.shape.height) > SIDE_MAX
            || grid.shape.len() > CELLS_MAX
            || network::cell_count(grid.shape) > network::CELLS_MAX
        {
            grid = Self::with_shift(width_px, height_px, grid.shift + 1);
        }
        grid
    }

    pub fn with_shift(width_px: u32, height_px: u32, shift: u32) -> Self {
        let [width, height] = [width_px, height_px].map(|px| (px >> shift) as usize & !1);
        Self { shape: Shape { width, height, stride: width + 2 }, shift, width_px, height_px }
    }

    /// The pixel that stands for row or column `cell`.
    pub fn centre_px(&self, cell: usize) -> u32 {
        ((2 * cell as u32 + 1) << self.shift) / 2
    }

    /// The pixels that an outline around row or column `cell` of `cells` can reach.
    pub fn reach_px(&self, cell: usize, cells: usize, side_px: u32) -> Range<u32> {
        let end = if cell + 2 < cells { (cell as u32 + 2) << self.shift } else { side_px };
        (cell.saturating_sub(1) as u32) << self.shift..end
    }
}
