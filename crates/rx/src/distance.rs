//! Scores four rows at a time, so that each weight is loaded once for all four.

use dropstone_math::mul_high;
use dropstone_prior::Scale;
use dropstone_ranker::Score;

use crate::whitening::{BAND_ROWS, Whitening};

pub(crate) const LANES: usize = 4;

/// One column of the rows that are scored together.
pub(crate) type Lanes = [i32; LANES];

/// Scores the first [`LANES`] rows of `values`, or as many as there are.
#[inline(always)]
pub(crate) fn score(
    scales: &[Scale],
    whitening: &Whitening,
    values: &[i32],
    standardized: &mut [Lanes],
) -> [Score; LANES] {
    let all_near = standardize_near(scales, values, standardized).is_some();
    let halvings = (!all_near).then(|| standardize_apart(scales, values, standardized));
    let mut squares = whitened_squares(whitening.bands, standardized);
    let whitened_bits = (Scale::NEAR_FRACTION_BITS + *whitening.fraction_bits) as i32 - 32;
    let surplus_bits = 2 * whitened_bits - Score::FRAC_NBITS as i32;
    if let (None, 0..32) = (halvings, surplus_bits) {
        squares = squares.map(|square| square >> surplus_bits);
    } else {
        for (square, halvings) in squares.iter_mut().zip(halvings.unwrap_or_default()) {
            *square = halve_sat(*square, surplus_bits - 2 * halvings as i32);
        }
    }
    squares.map(|square| Score::from_bits(square as i64))
}

/// The quick way, for rows whose values are all near their means. The last row stands in for any
/// that are missing.
#[inline(always)]
fn standardize_near(scales: &[Scale], values: &[i32], standardized: &mut [Lanes]) -> Option<()> {
    let dims = standardized.len();
    let (scales, a) = (scales.get(..dims)?, values.get(..dims)?);
    let last = values.len() - dims;
    let row = |lane: usize| values.get(last.min(lane * dims)..)?.get(..dims);
    let (b, c, d) = (row(1)?, row(2)?, row(3)?);
    for column in 0..dims {
        standardized[column] =
            scales[column].near_deviations([a, b, c, d].map(|row| row[column]))?;
    }
    Some(())
}

/// Takes each row alone, so that its score does not depend on its neighbours. Returns how often
/// each was halved to fit.
#[cold]
fn standardize_apart(scales: &[Scale], values: &[i32], standardized: &mut [Lanes]) -> [u32; LANES] {
    let finer = Scale::NEAR_FRACTION_BITS - 16;
    core::array::from_fn(|lane| {
        let row = || scales.iter().zip(values.get(lane * scales.len()..).unwrap_or_default());
        let widest =
            row().fold(0, |bits, (scale, &value)| bits | scale.deviations(value).unsigned_abs());
        let halvings = (finer + 2).saturating_sub(widest.leading_zeros());
        for (column, (scale, &value)) in standardized.iter_mut().zip(row()) {
            let coarse = || i64::from(scale.deviations(value)) << finer;
            let fine = scale.near_deviations([value]).map_or_else(coarse, |[near]| near.into());
            column[lane % LANES] = (fine >> halvings) as i32;
        }
        halvings
    })
}

/// A value is little over 2^30 at most and a row's weights add up to less, so a whitened value is
/// about 2^28 at most, and 64 squares fit.
#[inline(always)]
fn whitened_squares(mut bands: &[[i32; BAND_ROWS]], standardized: &[Lanes]) -> [u64; LANES] {
    let (mut squares, mut terms) = ([0u64; LANES], 0);
    while terms < standardized.len() {
        terms = standardized.len().min(terms + BAND_ROWS);
        let Some((band, rest)) = bands.split_at_checked(terms) else { break };
        let mut whitened = [[(terms as i32 - 1) / 2; LANES]; BAND_ROWS];
        for (weights, column) in band.iter().zip(standardized) {
            for (sums, &weight) in whitened.iter_mut().zip(weights) {
                for (sum, &value) in sums.iter_mut().zip(column) {
                    *sum = sum.wrapping_add(mul_high(value, weight));
                }
            }
        }
        for row in whitened {
            for (square, value) in squares.iter_mut().zip(row) {
                *square = square.wrapping_add((i64::from(value) * i64::from(value)) as u64);
            }
        }
        bands = rest;
    }
    squares
}

/// `value` over 2 to the `times`, which may be negative; at most `i64::MAX`.
#[cold]
fn halve_sat(value: u64, times: i32) -> u64 {
    if times > 0 {
        value.unbounded_shr(times as u32)
    } else if value.leading_zeros() > times.unsigned_abs() {
        value.unbounded_shl(times.unsigned_abs())
    } else {
        i64::MAX as u64
    }
}
