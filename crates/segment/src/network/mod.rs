//! The rock classifier: a small U-shaped convolutional network on planes of eight byte channels.
//!
//! Only its shape and number formats are public, for the trainer.

mod convolve;
mod graph;
mod resample;
pub(crate) mod verdict;

pub use graph::{Kernel, LAYERS, LEVELS, Layer, Run, Source};

use core::ops::Range;

use crate::grid::{Shape, span_mut};
use crate::model::Model;
use crate::texture::measure_row;

/// The channels in a plane.
pub const CHANNELS: usize = 8;

/// The fractional bits of a channel's value, which runs from 0 to just under 8.
pub const VALUE_BITS: u32 = 5;

/// The fractional bits of a weight. A weighted sum has 16 bits, so it wraps outside -16 to 16.
pub const WEIGHT_BITS: u32 = 6;

/// The network's outputs: that a place is rock, and that it does not lie in a field of sand.
pub const OUTPUTS: usize = 2;

/// The log-odds of each output, in sixteenths.
pub(crate) type Odds = [i8; OUTPUTS];

/// One position of a plane.
pub type Cell = [u8; CHANNELS];

/// The most cells in all planes together: those of a 500 x 560 frame.
pub(crate) const CELLS_MAX: usize = 110_196;

/// The planes of `level` over a grid.
pub(crate) fn shape_at(grid: Shape, level: usize) -> Shape {
    let [width, height] =
        [grid.width, grid.height].map(|cells| (cells + (2 << level) - 1) >> (level + 1));
    Shape { width, height, stride: width.next_multiple_of(convolve::TILE) + 2 }
}

/// The cells in all planes over a grid.
pub(crate) fn cell_count(grid: Shape) -> usize {
    start_of(grid, LAYERS.len())
}

fn start_of(grid: Shape, plane: usize) -> usize {
    /// How many planes of each level come before each plane.
    const EARLIER: [[u8; LEVELS]; LAYERS.len() + 1] = {
        let mut counts = [[0; LEVELS]; LAYERS.len() + 1];
        let mut plane = 0;
        while plane < LAYERS.len() {
            counts[plane + 1] = counts[plane];
            counts[plane + 1][LAYERS[plane].level] += 1;
            plane += 1;
        }
        counts
    };
    let counts = EARLIER.get(plane).into_iter().flatten().enumerate();
    counts.map(|(level, &count)| usize::from(count) * shape_at(grid, level).len()).sum()
}

/// About how many instructions a cell of `layer` costs.
pub(crate) fn cell_cost(layer: &Layer) -> usize {
    100 + 90 * layer.taps()
}

/// Fills some rows of any plane but the last. All earlier planes are complete.
pub(crate) fn fill_rows(
    grid: Shape,
    brightness: &[u8],
    model: &Model,
    plane: usize,
    rows: Range<usize>,
    cells: &mut [Cell],
) {
    let Some(layer) = LAYERS.get(plane) else { return };
    let Some((earlier, output)) = cells.split_at_mut_checked(start_of(grid, plane)) else { return };
    let input = |plane| earlier.get(start_of(grid, plane)..).unwrap_or_default();
    let shape = shape_at(grid, layer.level);
    match layer.source {
        Source::Texture => {
            fill(shape, output, rows, |y, row| measure_row(grid, brightness, y, row))
        }
        Source::Shrink(from) => {
            let (finer, cells) = (shape_at(grid, layer.level.saturating_sub(1)), input(from));
            fill(shape, output, rows, |y, row| resample::shrink_row(finer, cells, y, row));
        }
        Source::Enlarge(from) => {
            let (coarser, cells) = (shape_at(grid, layer.level + 1), input(from));
            fill(shape, output, rows, |y, row| resample::enlarge_row(coarser, cells, y, row));
        }
        Source::Convolve(_) => {
            let filter = filter_of(grid, model, plane, earlier);
            fill(shape, output, rows, |y, row| filter.apply_row(0, y, row));
        }
    }
}

/// The convolution that fills `plane` from the `earlier` ones.
#[inline(never)]
fn filter_of<'a>(
    grid: Shape,
    model: &Model<'a>,
    plane: usize,
    earlier: &'a [Cell],
) -> convolve::Filter<'a> {
    let (level, inputs) = match LAYERS.get(plane) {
        Some(&Layer { level, source: Source::Convolve(inputs) }) => (level, inputs),
        _ => (0, &[][..]),
    };
    let input = |from| earlier.get(start_of(grid, from)..).unwrap_or_default();
    let inputs = inputs.iter().map(|&(from, kernel)| (input(from), kernel));
    convolve::Filter::new(shape_at(grid, level), inputs, model.layer(plane))
}

/// `fill_row` may write past the row's width, up to a whole tile: the border then replaces that.
fn fill(
    shape: Shape,
    plane: &mut [Cell],
    rows: Range<usize>,
    fill_row: impl Fn(usize, &mut [Cell]),
) {
    for y in rows {
        fill_row(y, span_mut(plane, shape.index(0, y), shape.stride - 2));
        shape.extend_row(plane, y);
    }
}
