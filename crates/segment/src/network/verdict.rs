//! The last convolution and the odds, which are left out over plain ground.
//!
//! Every fourth row is computed whole. Of the rows halfway between those, and then of the rest, a
//! tile is computed only if rock is conceivable just above or below it.

use core::ops::Range;

use super::convolve::{Filter, TILE};
use super::{CHANNELS, Cell, LAYERS, OUTPUTS, Odds, VALUE_BITS, WEIGHT_BITS};
use super::{filter_of, shape_at, start_of};
use crate::grid::{Shape, span, span_mut};
use crate::model::Model;

/// At these log-odds of rock or less, in sixteenths, no target is near.
const GROUND_Q4: i8 = -32;

/// The bias and the weights of each output.
type Outputs = [(i32, [i32; CHANNELS]); OUTPUTS];

/// The turns that the rows of a plane take. Some of the last have no row.
pub fn turn_count(shape: Shape) -> usize {
    1 + shape.height.next_multiple_of(4)
}

/// The row whose turn it is, and how far away the two rows are that can vouch for it: 0 if none can.
fn row_at(shape: Shape, turn: usize) -> Option<[usize; 2]> {
    let [down, reach] = [[3, 1], [4, 0], [2, 2], [1, 1]][turn % 4];
    let Some(earlier) = turn.checked_sub(1) else { return Some([0, 0]) };
    let y = earlier / 4 * 4 + down;
    (y < shape.height).then_some([y, if y + reach < shape.height { reach } else { 0 }])
}

/// Fills some rows of `odds`, a plane of level 0. All planes but the last are complete.
#[inline(never)]
pub fn take_turns(
    grid: Shape,
    model: &Model,
    turns: Range<usize>,
    cells: &mut [Cell],
    odds: &mut [Odds],
) {
    let (shape, last) = (shape_at(grid, 0), LAYERS.len() - 1);
    let Some((earlier, row)) = cells.split_at_mut_checked(start_of(grid, last)) else { return };
    let filter = filter_of(grid, model, last, earlier);
    let outputs: Outputs = core::array::from_fn(|output| model.output(output));
    for [y, reach] in turns.filter_map(|turn| row_at(shape, turn)) {
        fill_row(shape, &filter, &outputs, [y, reach], row, odds);
        shape.extend_row(odds, y);
    }
}

/// Fills row `y`: all of it if `reach` is 0. `row` has room for a row of the last plane.
#[inline(never)]
fn fill_row(
    shape: Shape,
    filter: &Filter,
    outputs: &Outputs,
    [y, reach]: [usize; 2],
    row: &mut [Cell],
    odds: &mut [Odds],
) {
    let (tiles, mut first) = (shape.width.div_ceil(TILE), 0);
    for tile in 0..=tiles {
        let is_doubtful = |y: usize| {
            let near = span(odds, (y + 1) * shape.stride + tile * TILE, TILE + 2);
            near.iter().any(|odds| odds[0] > GROUND_Q4)
        };
        if tile < tiles && (reach == 0 || is_doubtful(y - reach) || is_doubtful(y + reach)) {
            continue;
        }
        // The doubtful tiles since `first` are computed together.
        let (start, count) = (shape.index(first * TILE, y), (tile - first) * TILE);
        if count > 0 {
            let row = span_mut(row, 0, count);
            filter.apply_row(first * TILE, y, row);
            score(outputs, row, span_mut(odds, start, count));
        }
        if tile < tiles {
            span_mut(odds, start + count, TILE).fill([GROUND_Q4, 0]);
        }
        first = tile + 1;
    }
}

#[inline(never)]
fn score(outputs: &Outputs, cells: &[Cell], odds: &mut [Odds]) {
    let outputs = *outputs;
    for (odds, cell) in odds.iter_mut().zip(cells) {
        for (odds, (bias, weights)) in odds.iter_mut().zip(&outputs) {
            let terms =
                cell.iter().zip(weights).map(|(&value, weight)| weight.wrapping_mul(value.into()));
            let sum = terms.fold(*bias, i32::wrapping_add);
            *odds = (sum >> (VALUE_BITS + WEIGHT_BITS - 4)).clamp(-127, 127) as i8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_has_one_turn_after_those_that_vouch_for_it() {
        for height in 1..20 {
            let (shape, mut done) = (Shape { height, ..Shape::default() }, vec![false; height]);
            for [y, reach] in (0..turn_count(shape)).filter_map(|turn| row_at(shape, turn)) {
                assert!(!done[y] && (reach == 0 || done[y - reach] && done[y + reach]));
                done[y] = true;
            }
            assert!(!done.contains(&false));
        }
    }
}
