//! Principal components of short vectors. Values are Q16.16 deviations from the prior's mean.

use dropstone_base::limits::DIMS_MAX;
use dropstone_base::{Progress, Row};
use dropstone_math::{Eigen, dot, mul_unit, round_shift};
use dropstone_prior::Record;
use dropstone_ranker::Cursor;

/// 2,048 deviations. The difference of two rows of 64 such values has a length that fits an `i32`.
const DEPARTURE_MAX: i32 = (1 << 27) - 1;

/// Does one unit of finding the eigenvectors of the prior's standardized scatter.
pub fn fit(cursor: &mut Cursor, prior: &Record, axes: &mut Eigen) -> Progress {
    let (row, count) = (cursor.item as usize, prior.count());
    if row >= axes.side() {
        return axes.advance(axes.side());
    }
    let trace_bits = u64::BITS - (u64::from(count) * axes.side() as u64).leading_zeros();
    if row == 0 {
        // A correlation has 30 fraction bits, and the product of two departures has 32.
        axes.clear(trace_bits + 2);
    }
    for column in 0..row + 1 {
        let scatter = i64::from(prior.covariance().correlation(row, column)) * i64::from(count);
        axes.set(row, column, round_shift(scatter, trace_bits) as i32);
    }
    cursor.item += 1;
    Progress::Pending
}

/// Writes the departures of `row`, cut off at 2,048 deviations.
pub fn standardize(prior: &Record, row: Row, departures: &mut [i32]) {
    prior.departures(row, departures);
    departures.iter_mut().for_each(|value| *value = (*value).clamp(-DEPARTURE_MAX, DEPARTURE_MAX));
}

/// How far `vector` reaches along the axis of `rank`.
#[inline]
pub fn coordinate(axes: &Eigen, rank: usize, vector: &[i32]) -> i32 {
    round_shift(dot(axes.vector(rank), vector), 30) as i32
}

/// Takes the first `k` components out of `vector`; fewer, if the prior spans fewer directions.
pub fn leave_residual(axes: &Eigen, k: usize, vector: &mut [i32]) {
    for rank in 0..axes.significant(k) {
        let along = coordinate(axes, rank, vector);
        for (value, &direction) in vector.iter_mut().zip(axes.vector(rank)) {
            *value = value.wrapping_sub(mul_unit(along, direction));
        }
    }
}

/// How many rows make one unit of work, when each is standardized and projected.
pub fn rows_per_unit(dims: usize, k: usize) -> usize {
    16_000 / ((dims.min(DIMS_MAX) + 4) * (k.min(DIMS_MAX) + 4)).max(1) + 1
}
