//! The convolution, two output channels to a multiplication.
//!
//! A word holds two weights as `first * 65536 + second`, so one product feeds two 16-bit sums.
//! Carries between the halves cancel out as long as the finished sums fit.

use dropstone_base::multiply_add;

use super::graph::{INPUTS_MAX, Kernel};
use super::{CHANNELS, Cell, WEIGHT_BITS};
use crate::grid::{Shape, span};
use crate::model::Weights;

/// The cells computed together: 16 sums, which the PowerPC's registers just hold.
pub const TILE: usize = 4;

/// Makes both halves of a sum unsigned, and rounds them.
const OFFSET: u32 = 0x1_0001 * (0x8000 + (1 << (WEIGHT_BITS - 1)));

/// The value for each unsigned sum without its weight's fraction.
const RECTIFIED: [u8; 1 << (16 - WEIGHT_BITS)] = {
    let mut table = [0; 1 << (16 - WEIGHT_BITS)];
    let mut value = 0;
    while value < table.len() / 2 {
        table[table.len() / 2 + value] = if value < 255 { value as u8 } else { 255 };
        value += 1;
    }
    table
};

type Sums = [u32; CHANNELS / 2];

/// The channels whose values are loaded together.
const QUAD: usize = size_of::<u32>();

/// The quads in a cell.
const QUADS: usize = CHANNELS / QUAD;

/// Consecutive input bytes and their weights, a quad at a time.
#[derive(Clone, Copy, Default)]
struct Terms<'a> {
    /// Starts at the terms of the plane's first cell.
    values: &'a [[u8; QUAD]],
    weights: &'a [[Weights; QUAD]],
}

/// A layer's weights, paired with its inputs.
pub struct Filter<'a> {
    stride: usize,
    biases: Sums,
    terms: [Terms<'a>; 3 * INPUTS_MAX],
    term_count: usize,
}

impl<'a> Filter<'a> {
    /// `weights` holds the biases, then the weights of each input channel.
    pub fn new(
        shape: Shape,
        inputs: impl Iterator<Item = (&'a [Cell], Kernel)>,
        weights: &'a [Weights],
    ) -> Self {
        let (biases, mut rest) = weights.split_first().unwrap_or((&[[0; 4]; CHANNELS / 2], &[]));
        let biases = biases.map(|word| u32::from_be_bytes(word).wrapping_add(OFFSET));
        let mut filter =
            Self { stride: shape.stride, biases, terms: Default::default(), term_count: 0 };
        let runs =
            inputs.flat_map(|(plane, kernel)| kernel.runs().iter().map(move |run| (plane, run)));
        for (terms, (plane, run)) in filter.terms.iter_mut().zip(runs) {
            let cells = plane.get(run.row * shape.stride + run.column..).unwrap_or_default();
            terms.values = cells.as_flattened().as_chunks().0;
            terms.weights =
                rest.split_off(..run.cells * CHANNELS).unwrap_or_default().as_chunks().0;
            filter.term_count += 1;
        }
        filter
    }

    /// Fills row `y` from column `x` on, in whole tiles.
    #[inline(never)]
    pub fn apply_row(&self, x: usize, y: usize, row: &mut [Cell]) {
        const REACH: usize = (TILE - 1) * QUADS + 1;
        let mut start = (y * self.stride + x) * QUADS;
        for tile in row.as_chunks_mut::<TILE>().0 {
            let mut sums = [self.biases; TILE];
            for terms in span(&self.terms, 0, self.term_count) {
                let end = start + terms.weights.len() + REACH - 1;
                let Some(values) = terms.values.get(start..end) else { return };
                for (values, weights) in values.array_windows::<REACH>().zip(terms.weights) {
                    let quads =
                        core::array::from_fn(|cell| u32::from_be_bytes(values[cell * QUADS]));
                    add_channel(&mut sums, quads, 24, &weights[0]);
                    add_channel(&mut sums, quads, 16, &weights[1]);
                    add_channel(&mut sums, quads, 8, &weights[2]);
                    add_channel(&mut sums, quads, 0, &weights[3]);
                }
            }
            for (cell, sums) in tile.iter_mut().zip(sums) {
                for (pair, sum) in cell.as_chunks_mut::<2>().0.iter_mut().zip(sums) {
                    pair[0] = RECTIFIED[(sum >> 16 >> WEIGHT_BITS) as usize];
                    pair[1] = RECTIFIED[((sum & 0xffff) >> WEIGHT_BITS) as usize];
                }
            }
            start += TILE * QUADS;
        }
    }
}

/// Adds the products of the channel that lies `shift` bits up in each cell's quad.
#[inline(always)]
fn add_channel(sums: &mut [Sums; TILE], quads: [u32; TILE], shift: u32, weights: &Weights) {
    let weights = weights.map(u32::from_be_bytes);
    for (sums, quad) in sums.iter_mut().zip(quads) {
        let value = (quad >> shift & 0xff) as i32;
        // Nearly half of the values are zero. Taking one from its word tests it too.
        if value != 0 {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                *sum = multiply_add(*sum, weight, value);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn packed_sums_equal_plain_ones(
            plane in vec(prop::array::uniform8(prop_oneof![Just(0u8), 0..=255u8]), 3 * (TILE + 2)),
            weights in vec(prop::array::uniform8(-20..=20i32), 1 + 9 * CHANNELS),
        ) {
            let pack = |cell: &[i32; CHANNELS]| [0, 2, 4, 6].map(|at| ((cell[at] << 16) + cell[at + 1]).to_be_bytes());
            let packed: Vec<Weights> = weights.iter().map(pack).collect();
            let shape = Shape { width: TILE, height: 1, stride: TILE + 2 };
            let mut row = [Cell::default(); TILE];
            Filter::new(shape, [(&plane[..], Kernel::Square)].into_iter(), &packed).apply_row(0, 0, &mut row);
            for (x, cell) in row.iter().enumerate() {
                let window = (0..9).flat_map(|tap| plane[tap / 3 * shape.stride + x + tap % 3]);
                let products = |channel: usize| window.clone().zip(&weights[1..]).map(move |(value, weights)| i32::from(value) * weights[channel]);
                let sums: [i32; CHANNELS] = core::array::from_fn(|channel| weights[0][channel] + products(channel).sum::<i32>());
                if sums.iter().all(|sum| sum.abs() < 32_000) {
                    prop_assert_eq!(*cell, sums.map(|sum| ((sum + 32) >> WEIGHT_BITS).clamp(0, 255) as u8));
                }
            }
        }
    }
}
