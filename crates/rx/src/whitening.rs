//! The inverse of the correlation's Cholesky factor. It turns a standardized row into one whose
//! squared length is the row's score.

use dropstone_base::{Carver, Progress};
use dropstone_math::{UNIT, div_i64_sat, div_u64, dot, round_shift, sqrt_u64};
use dropstone_prior::Covariance;
use dropstone_ranker::Cursor;

/// The fraction bits of a weight during the fit.
const FIT_BITS: u32 = 18;

/// A weight of 4,096 or more magnifies the correlation's last bit to a few percent of a score, so
/// the correlation counts as having no inverse.
const WEIGHT_LIMIT: u32 = 1 << (FIT_BITS + 12);

/// What is then added to the diagonal. It keeps every weight within 512.
const RIDGE: i32 = UNIT >> 18;

/// The cursor's phase once the fit has started over with the ridge.
const WITH_RIDGE: u32 = 1;

/// Where `row` starts in a lower triangle that is stored row by row.
#[inline]
pub(crate) fn row_start(row: usize) -> usize {
    row.wrapping_mul(row.wrapping_add(1)) / 2
}

/// The rows of weights that are stored side by side, so that scoring loads a value once for all.
pub(crate) const BAND_ROWS: usize = 3;

/// The entries of the triangles that are worked out in one unit of the fit.
const ENTRIES_PER_UNIT: usize = 128;

#[derive(Debug)]
pub(crate) struct Whitening<'a> {
    /// A lower triangle, band after band, each as long as its last row or `dims`, padded with
    /// zeros. The magnitudes in a row add up to under 2^30.
    pub bands: &'a mut [[i32; BAND_ROWS]],
    pub fraction_bits: &'a mut u32,
    /// During a fit, the Cholesky factor and its inverse, row by row.
    factor: &'a mut [i32],
    inverse: &'a mut [i32],
    dims: usize,
}

impl<'a> Whitening<'a> {
    pub fn carve(dims: usize, model: &mut Carver<'a>, scratch: &mut Carver<'a>) -> Option<Self> {
        let bands = model.take(BAND_ROWS.saturating_mul(row_start(dims.div_ceil(BAND_ROWS))));
        let (factor, inverse) = (scratch.take(row_start(dims)), scratch.take(row_start(dims)));
        Some(Self { bands, fraction_bits: model.take_one()?, factor, inverse, dims })
    }

    /// Finds a few rows of the factor and of its inverse.
    pub fn fit(&mut self, cursor: &mut Cursor, prior: Covariance) -> Progress {
        let ridge = if cursor.phase == WITH_RIDGE { RIDGE } else { 0 };
        let first = cursor.item as usize;
        for row in first..self.dims {
            if row_start(row) >= row_start(first).saturating_add(ENTRIES_PER_UNIT) {
                cursor.item = row as u32;
                return Progress::Pending;
            }
            factor_row(prior, ridge, row, self.factor);
            let weights = self.inverse.get_mut(row_span(row)).unwrap_or_default();
            invert_row(self.factor, weights);
            if ridge == 0 && weights.iter().any(|weight| weight.unsigned_abs() >= WEIGHT_LIMIT) {
                *cursor = Cursor { phase: WITH_RIDGE, ..Cursor::default() };
                return Progress::Pending;
            }
        }
        self.finish(prior.count());
        Progress::Done
    }

    /// Lays the weights out in bands with all the bits that scoring has room for, and moves from a
    /// deviation over n to a covariance over n - 1.
    fn finish(&mut self, count: u32) {
        let row = |row: usize| self.inverse.get(row_span(row)).unwrap_or_default();
        let row_sum = |index| row(index).iter().map(|w| u64::from(w.unsigned_abs())).sum::<u64>();
        let widest = (0..self.dims).map(row_sum).fold(0, u64::max);
        let widest_bits = u64::BITS - widest.leading_zeros();
        let share = if count > 1 { div_u64(1 << 60, count) } else { 0 };
        let root = i64::from(sqrt_u64((1 << 60) - share));
        let mut slots = self.bands.iter_mut();
        for top in (0..self.dims.div_ceil(BAND_ROWS)).map(|band| band * BAND_ROWS) {
            let rows: [_; BAND_ROWS] = core::array::from_fn(|down| row(top + down));
            for (column, slot) in (0..self.dims.min(top + BAND_ROWS)).zip(&mut slots) {
                for (weight, row) in slot.iter_mut().zip(rows) {
                    let exact = row.get(column).map_or(0, |&weight| i64::from(weight) * root);
                    *weight = round_shift(exact, widest_bits) as i32;
                }
            }
        }
        *self.fraction_bits = (FIT_BITS + 30).saturating_sub(widest_bits);
    }
}

fn row_span(row: usize) -> core::ops::Range<usize> {
    row_start(row)..row_start(row + 1)
}

/// Fills in one row of the Cholesky factor, with 30 fraction bits.
fn factor_row(prior: Covariance, ridge: i32, row: usize, factor: &mut [i32]) -> Option<()> {
    let (above, rest) = factor.split_at_mut_checked(row_start(row))?;
    let (diagonal, entries) = rest.get_mut(..row + 1)?.split_last_mut()?;
    for column in 0..row {
        let (pivot, theirs) = above.get(row_span(column))?.split_last()?;
        let left =
            (i64::from(prior.correlation(row, column)) << 30).wrapping_sub(dot(theirs, entries));
        *entries.get_mut(column)? = div_i64_sat(left, *pivot as u32);
    }
    let left = (i64::from(UNIT + ridge) << 30).saturating_sub(dot(entries, entries));
    *diagonal = sqrt_u64(left.max(0) as u64) as i32;
    Some(())
}

/// Fills in a row of the inverse by back substitution. A zero pivot gives a saturated weight.
fn invert_row(factor: &[i32], weights: &mut [i32]) {
    let entry = |row, column| factor.get(row_start(row) + column).map_or(0, |&entry: &i32| entry);
    let mut wanted = 1i64 << (FIT_BITS + 30);
    for column in (0..weights.len()).rev() {
        for (row, &weight) in weights.iter().enumerate().skip(column + 1) {
            wanted = wanted.saturating_sub(i64::from(weight) * i64::from(entry(row, column)));
        }
        if let Some(weight) = weights.get_mut(column) {
            *weight = div_i64_sat(wanted, entry(column, column) as u32);
        }
        wanted = 0;
    }
}
