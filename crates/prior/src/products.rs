//! Sums of the products of a table's columns, taken a block of columns at a time so that the sums
//! stay in registers all the way down.

use core::num::NonZeroUsize;

use dropstone_base::multiply_add_wide;

use crate::wide::Wide;

/// The side of a block. Nine sums of two words are as many as the PowerPC can hold.
const SIDE: usize = 3;

type Block = [[i64; SIDE]; SIDE];

/// The entries in a lower triangle of so many rows.
pub fn triangle(side: usize) -> usize {
    side.saturating_mul(side.saturating_add(1)) / 2
}

/// Adds the squares of each column of `rows` to `sums`.
pub fn add_diagonal(sums: &mut [Wide], rows: &[i32], dims: NonZeroUsize) {
    for (column, sum) in sums.iter_mut().enumerate() {
        sum.add(block::<1, true>(rows, dims, column, column)[0][0]);
    }
}

/// Adds the products of each pair of columns to `sums`, a lower triangle that lies row by row.
pub fn add_triangle(sums: &mut [Wide], rows: &[i32], dims: NonZeroUsize) {
    for top in (0..dims.get().div_ceil(SIDE)).map(|band| band * SIDE) {
        for left in (0..top / SIDE + 1).map(|band| band * SIDE) {
            let totals = match (dims.get() - top, left == top) {
                (1, true) => block::<1, true>(rows, dims, top, left),
                (2, true) => block::<2, true>(rows, dims, top, left),
                (_, true) => block::<3, true>(rows, dims, top, left),
                (1, false) => block::<1, false>(rows, dims, top, left),
                (2, false) => block::<2, false>(rows, dims, top, left),
                (_, false) => block::<3, false>(rows, dims, top, left),
            };
            for (row, totals) in (top..dims.get()).zip(totals) {
                let line = sums.get_mut(triangle(row) + left..triangle(row + 1));
                line.into_iter().flatten().zip(totals).for_each(|(sum, total)| sum.add(total));
            }
        }
    }
}

/// The products of `DOWN` columns from `top` on: with each other, or else with those from `left` on.
#[inline(never)]
fn block<const DOWN: usize, const IS_DIAGONAL: bool>(
    rows: &[i32],
    dims: NonZeroUsize,
    top: usize,
    left: usize,
) -> Block {
    let mut totals = Block::default();
    let fits = |start: usize, count: usize| start < dims.get() && count <= dims.get() - start;
    if !(fits(top, DOWN) && (IS_DIAGONAL || fits(left, SIDE))) {
        return totals;
    }
    for row in rows.chunks_exact(dims.get()) {
        let ours: [i32; DOWN] = core::array::from_fn(|down| row[top..][down]);
        for across in 0..if IS_DIAGONAL { DOWN } else { SIDE } {
            let theirs = if IS_DIAGONAL { ours[across] } else { row[left..][across] };
            for down in if IS_DIAGONAL { across } else { 0 }..DOWN {
                totals[down][across] = multiply_add_wide(totals[down][across], ours[down], theirs);
            }
        }
    }
    totals
}
