//! Crop-sized vectors, four side by side, and the loops over their pixels.
//!
//! Taking several vectors against four makes the loads a small part of the work. Products keep
//! only their high word, and the sums make up for its rounding.

use core::hint::black_box;

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Crop, multiply_add_high};
use dropstone_math::{div_u64_sat, mul_high, sqrt_u64};

/// The vectors in a panel.
pub(crate) const LANES: usize = 4;

/// Four vectors, pixel by pixel. Each is of length [`UNIT`](dropstone_math::UNIT), or zero.
pub type Panel = [[i32; LANES]; CROP_PX];

/// A stretch of a panel. Those of all panels together fit the cache, where one whole panel does not.
pub(crate) type Tile = [[i32; LANES]; TILE_PX];
pub(crate) const TILE_PX: usize = 128;

/// A number for each lane of one panel and each lane of another.
pub(crate) type Square = [[i32; LANES]; LANES];

/// A crop with 22 fraction bits, which leaves room for the difference of two.
pub(crate) type FineCrop = [i32; CROP_PX];
pub(crate) const FINE_BITS: u32 = 22;

/// What a sum of high words loses over a crop.
const ROUNDING: i32 = CROP_PX as i32 / 2;

/// The pixels in one pass of the loops that have little else to do.
const RUN_PX: usize = 8;

/// What [`add_cosines`] starts from.
pub(crate) const NO_COSINES: Square = [[ROUNDING; LANES]; LANES];

/// Adds some pixels' part of the cosine between each pair of lanes, with 28 fraction bits.
#[inline(never)]
pub(crate) fn add_cosines(cosines: &mut Square, one: &Tile, other: &Tile) {
    let mut sums = *cosines;
    for (one, &other) in one.iter().zip(other) {
        for (sums, &one) in sums.iter_mut().zip(one) {
            for (sum, other) in sums.iter_mut().zip(other) {
                *sum = multiply_add_high(*sum, one, other);
            }
        }
    }
    *cosines = sums;
}

/// Adds to each lane of `sums` the high words of the lanes of `source` times its row of `weights`.
#[inline(never)]
pub(crate) fn add_mixed(sums: &mut Tile, source: &Tile, weights: Square) {
    for (sums, &source) in sums.iter_mut().zip(source) {
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let terms = source.into_iter().zip(weights);
            *sum = terms.fold(*sum, |sum, (value, weight)| multiply_add_high(sum, value, weight));
        }
    }
}

/// The squared distance from `centre` to `crop`, with 32 fraction bits.
#[inline(never)]
pub(crate) fn squared_distance(crop: &Crop, centre: &FineCrop) -> u64 {
    let mut sum = 0u64;
    for (greys, centres) in crop.as_chunks::<RUN_PX>().0.iter().zip(centre.as_chunks::<RUN_PX>().0)
    {
        for (&grey, &centre) in greys.iter().zip(centres) {
            let step = i64::from(departure(grey, centre) >> (FINE_BITS - 16));
            sum = sum.wrapping_add((step * step) as u64);
        }
    }
    sum
}

/// Fills one lane with the unit vector from `centre` to `crop`, which are `square` apart.
#[inline(never)]
pub(crate) fn set_direction(
    panel: &mut Panel,
    lane: usize,
    crop: &Crop,
    centre: &FineCrop,
    square: u64,
) {
    // No step is longer than the whole distance, so one that is lifted as far as that still fits.
    let lift = (square.leading_zeros() / 2).saturating_sub(1);
    let gain = div_u64_sat(1 << 61, sqrt_u64(square << (2 * lift))).min(i32::MAX as u32) as i32;
    // Were it known to be positive, the product would be an unsigned one and its corrections.
    let gain = black_box(gain);
    let runs = crop.as_chunks::<RUN_PX>().0.iter().zip(centre.as_chunks::<RUN_PX>().0);
    for (lanes, (greys, centres)) in panel.as_chunks_mut::<RUN_PX>().0.iter_mut().zip(runs) {
        for (lanes, (&grey, &centre)) in lanes.iter_mut().zip(greys.iter().zip(centres)) {
            let step = departure(grey, centre) >> (FINE_BITS - 16);
            lanes[lane % LANES] = mul_high(step << lift, gain) << 1;
        }
    }
}

/// How far the vector from `centre` to `crop` reaches along each lane, in Q16.16.
#[inline(never)]
pub(crate) fn coordinates(panel: &Panel, crop: &Crop, centre: &FineCrop) -> [i32; LANES] {
    let mut sums = [ROUNDING; LANES];
    for (lanes, (&grey, &centre)) in panel.iter().zip(crop.iter().zip(centre)) {
        let step = departure(grey, centre) >> (FINE_BITS - 18);
        for (sum, &direction) in sums.iter_mut().zip(lanes) {
            *sum = sum.wrapping_add(mul_high(step, direction));
        }
    }
    sums
}

#[inline(always)]
fn departure(grey: u8, centre: i32) -> i32 {
    (i32::from(grey) << FINE_BITS).wrapping_sub(centre)
}
