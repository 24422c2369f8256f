//! Adds a group of crops to the streaming model.
//!
//! The old components and the new crops, each a unit vector with a length of its own, are the rows
//! of a wide matrix. The eigenvectors of its small Gram matrix say how to mix those rows into the
//! new components. Each update also measures the cosines of a different few old components, instead
//! of taking them as orthonormal, so what rounding did to them is put right and never builds up.

use core::ops::Range;

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Carver, Crop, Progress};
use dropstone_math::{Eigen, div_i64_sat, div_u64, mul_unit, round_shift, sqrt_u64};

use crate::low_rank::{LowRank, move_mean};
use crate::panel::{self, FineCrop, LANES, Panel, Square, TILE_PX, Tile};
use crate::products::triangle;

/// The most crops in a group. Their squared distances from the centre add up inside a `u64`.
pub(crate) const GROUP_CROPS: usize = 16;

/// A direction with less than this variance, about 1e-5 of the whole, cannot be told from the
/// rounding in the cosines.
const VARIANCE_MIN: i32 = 1 << 13;

const TILES: usize = CROP_PX / TILE_PX;

/// The pairs of tiles that are multiplied or mixed in one unit.
const PAIRS_PER_UNIT: usize = 92;

/// Where an update has come to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Step {
    #[default]
    Centre,
    Directions {
        panel: usize,
    },
    Lengths,
    Cosines {
        tile: usize,
    },
    Products,
    Solve,
    Weights,
    Mix {
        tile: usize,
    },
}

/// An update's scratch memory.
#[derive(Debug)]
pub(crate) struct Update<'a> {
    centre: &'a mut FineCrop,
    fresh: &'a mut [Panel],
    /// Each crop's squared distance from the centre.
    squares: &'a mut [u64; GROUP_CROPS],
    /// The length of each row: the root of an entry of `gram`, with 15 fraction bits.
    lengths: &'a mut [i32],
    /// Between each panel and those up to itself.
    cosines: &'a mut [Square],
    gram: Eigen<'a>,
    /// For each new panel, the weights of each old and fresh one.
    weights: &'a mut [Square],
    /// How many bits each new component's weights gave up to fit.
    lifts: &'a mut [[u32; LANES]],
    /// What each new component's sum loses to rounding.
    roundings: &'a mut [[i32; LANES]],
    tiles: &'a mut [Tile],
}

impl<'a> Update<'a> {
    pub fn carve(rank: u32, from: &mut Carver<'a>) -> Option<Self> {
        let kept = core::num::NonZeroUsize::new(LowRank::panels_for(rank))?.get();
        let all = kept + GROUP_CROPS / LANES;
        let (centre, squares) = (from.take_one(), from.take_one());
        let gram = Eigen::carve(all.saturating_mul(LANES), from);
        Some(Self {
            fresh: from.take(GROUP_CROPS / LANES),
            lengths: from.take(all.saturating_mul(LANES)),
            cosines: from.take(triangle(all)),
            weights: from.take(kept.saturating_mul(all)),
            lifts: from.take(kept),
            roundings: from.take(kept),
            tiles: from.take(kept),
            centre: centre?,
            squares: squares?,
            gram: gram?,
        })
    }

    /// Does one unit of adding up to [`GROUP_CROPS`] `crops` to a model of `seen` others.
    pub fn advance(
        &mut self,
        step: &mut Step,
        crops: &[Crop],
        seen: u32,
        model: &mut LowRank,
    ) -> Progress {
        let (kept, fresh) = (model.panels.len(), crops.len().div_ceil(LANES));
        *step = match *step {
            Step::Centre => {
                move_mean(model.mean, self.centre, crops, seen);
                self.squares.fill(0);
                Step::Directions { panel: 0 }
            }
            Step::Directions { panel } => {
                self.set_directions(panel, crops);
                if panel + 1 < fresh {
                    Step::Directions { panel: panel + 1 }
                } else {
                    Step::Lengths
                }
            }
            Step::Lengths => {
                self.set_lengths(model);
                self.cosines.fill(panel::NO_COSINES);
                Step::Cosines { tile: 0 }
            }
            Step::Cosines { tile } => {
                let tiles = unit_of_tiles(tile, triangle(kept + fresh) - triangle(kept) + 1);
                tiles.clone().for_each(|tile| self.add_cosines(model, tile));
                if tiles.end < TILES { Step::Cosines { tile: tiles.end } } else { Step::Products }
            }
            Step::Products => {
                self.set_products(model);
                Step::Solve
            }
            Step::Solve if self.gram.advance(kept * LANES).is_done() => Step::Weights,
            Step::Solve => Step::Solve,
            Step::Weights => {
                *model.exponent = self.gram.exponent();
                *model.updates = model.updates.wrapping_add(1);
                for (rank, variance) in model.variances.iter_mut().enumerate() {
                    *variance = self.set_weights(rank).unwrap_or(0);
                }
                Step::Mix { tile: 0 }
            }
            Step::Mix { tile } => {
                let tiles = unit_of_tiles(tile, kept * (kept + fresh + 1));
                tiles.clone().for_each(|tile| self.mix(model.panels, tile));
                if tiles.end < TILES { Step::Mix { tile: tiles.end } } else { Step::Centre }
            }
        };
        Progress::done_if(matches!(step, Step::Centre))
    }

    /// A lane without a crop keeps whatever it held: its length is zero, so it is never mixed in.
    fn set_directions(&mut self, index: usize, crops: &[Crop]) {
        let Some(panel) = self.fresh.get_mut(index) else { return };
        let members = crops.iter().zip(&mut *self.squares).skip(index * LANES);
        for (lane, (crop, square)) in members.take(LANES).enumerate() {
            *square = panel::squared_distance(crop, self.centre);
            panel::set_direction(panel, lane, crop, self.centre, *square);
        }
    }

    fn set_lengths(&mut self, model: &LowRank) {
        self.gram.clear(model.exponent());
        for (rank, &variance) in model.variances.iter().enumerate() {
            self.gram.set(rank, rank, variance);
        }
        self.gram.make_room(self.squares.iter().fold(0, |sum, &square| sum.saturating_add(square)));
        for (row, length) in self.lengths.iter_mut().enumerate() {
            let fine_square = match row.checked_sub(model.variances.len()) {
                None => (self.gram.value(row).max(0) as u64) << 30,
                Some(crop) => {
                    let square = u128::from(self.squares[crop % GROUP_CROPS]) << 30;
                    square.unbounded_shr(self.gram.exponent()) as u64
                }
            };
            *length = sqrt_u64(fine_square) as i32;
        }
    }

    /// Adds one tile to the cosines that are measured.
    #[inline(never)]
    fn add_cosines(&mut self, model: &LowRank, tile: usize) {
        let tile_of = |index| {
            let panel = model.panels.iter().chain(&*self.fresh).nth(index)?;
            panel.as_chunks::<TILE_PX>().0.get(tile)
        };
        for_measured_pairs(self.lengths, model, |later, earlier| {
            let cosines = self.cosines.get_mut(triangle(later) + earlier)?;
            panel::add_cosines(cosines, tile_of(later)?, tile_of(earlier)?);
            Some(())
        });
    }

    /// Fills in the Gram matrix from the cosines.
    fn set_products(&mut self, model: &LowRank) {
        let lengths = self.lengths.as_chunks::<LANES>().0;
        for_measured_pairs(self.lengths, model, |later, earlier| {
            let cosines = self.cosines.get(triangle(later) + earlier)?;
            for (row, (cosines, &one)) in cosines.iter().zip(lengths.get(later)?).enumerate() {
                for (column, (&cosine, &other)) in
                    cosines.iter().zip(lengths.get(earlier)?).enumerate()
                {
                    let along = round_shift(i64::from(one) * i64::from(cosine), 28) as i32;
                    let (row, column) = (later * LANES + row, earlier * LANES + column);
                    self.gram.set(row, column, mul_unit(along, other));
                }
            }
            Some(())
        });
    }

    /// Works out how the rows mix into the component of `rank`, and returns its variance.
    fn set_weights(&mut self, rank: usize) -> Option<i32> {
        let variance =
            Some(self.gram.value(rank)).filter(|&value| value >= VARIANCE_MIN).unwrap_or(0);
        let length = sqrt_u64((variance as u64) << 30);
        let shares = || {
            let parts = self.gram.vector(rank).iter().zip(&*self.lengths);
            parts.map(
                |(&part, &length)| {
                    if variance == 0 { 0 } else { i64::from(part) * i64::from(length) }
                },
            )
        };
        let widest = div_u64(shares().map(i64::unsigned_abs).fold(0, u64::max), length.max(1));
        let surplus = u64::BITS - (widest >> 31).leading_zeros();

        let (panel, lane, all) = (rank / LANES, rank % LANES, self.lengths.len() / LANES);
        let squares = self.weights.get_mut(panel * all..(panel + 1) * all)?;
        let mut terms = 0;
        for (weight, share) in squares.iter_mut().flat_map(|square| &mut square[lane]).zip(shares())
        {
            *weight = div_i64_sat(share >> surplus, length.max(1));
            terms += i32::from(*weight != 0);
        }
        // Weights have 30 fraction bits, and a high word drops 32.
        self.lifts.get_mut(panel)?[lane] = surplus + 2;
        self.roundings.get_mut(panel)?[lane] = terms / 2;
        Some(variance)
    }

    /// Replaces one tile of every component.
    #[inline(never)]
    fn mix(&mut self, panels: &mut [Panel], tile: usize) {
        let tile = tile % TILES;
        let mut weights = self.weights.iter();
        for (sums, rounding) in self.tiles.iter_mut().zip(&*self.roundings) {
            sums.fill(*rounding);
            for (source, weights) in panels.iter().chain(&*self.fresh).zip(&mut weights) {
                if weights.as_flattened().iter().any(|&weight| weight != 0) {
                    panel::add_mixed(sums, &source.as_chunks::<TILE_PX>().0[tile], *weights);
                }
            }
        }
        for ((panel, sums), &lifts) in panels.iter_mut().zip(&*self.tiles).zip(&*self.lifts) {
            for (lanes, sums) in panel.as_chunks_mut::<TILE_PX>().0[tile].iter_mut().zip(sums) {
                *lanes = core::array::from_fn(|lane| sums[lane].wrapping_shl(lifts[lane]));
            }
        }
    }
}

/// The tiles from `first` on that make a unit, if each is used in so many `pairs`.
fn unit_of_tiles(first: usize, pairs: usize) -> Range<usize> {
    first..TILES.min(first + (PAIRS_PER_UNIT / pairs.max(1)).max(1))
}

/// Visits the later and the earlier panel of each pair that has a fresh one, and of the one pair of
/// old ones whose turn it is. Empty panels are passed over.
#[inline(always)]
fn for_measured_pairs(
    lengths: &[i32],
    model: &LowRank,
    mut visit: impl FnMut(usize, usize) -> Option<()>,
) {
    let kept = model.panels.len();
    let turn = (*model.updates as usize).checked_rem(triangle(kept));
    let panels = lengths.as_chunks::<LANES>().0.iter().enumerate();
    let used = panels.filter(|(_, lengths)| **lengths != [0; LANES]).map(|(index, _)| index);
    for later in used.clone() {
        for earlier in used.clone().take_while(|&earlier| earlier <= later) {
            if later >= kept || Some(triangle(later) + earlier) == turn {
                visit(later, earlier);
            }
        }
    }
}
