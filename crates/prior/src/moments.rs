//! Exact sums over the columns of a stream of short vectors, and what follows from them.

use core::num::NonZeroUsize;

use dropstone_base::Carver;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::products::{self, triangle};
use crate::scale::{Root, Scale};
use crate::wide::Wide;

/// The most rows whose products add up inside an `i64`.
const ROWS_AT_ONCE_MAX: usize = 256;

/// The products in one unit of work; a value's own sums cost as much as three.
const PRODUCTS_PER_UNIT: usize = 60_000;

/// A value is far outside when it is this many times the prior's range beyond that range. In a
/// stream whose tail is as heavy as 1/x, row n is so with a chance of about 1 in 5n.
const FAR_RANGES: i64 = 4;

/// It must also be this many deviations from the mean, which matters for a constant column.
const FAR_DEVIATIONS: u32 = 12;

/// Fewer rows say too little about the range.
const FAR_ROWS_MIN: u32 = 16;

#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Column {
    sum: Wide,
    least: i32,
    most: i32,
    /// The count of rows times the deviation.
    spread: Root,
}

#[derive(Debug)]
pub(crate) struct Moments<'a> {
    columns: &'a mut [Column],
    scales: &'a mut [Scale],
    /// The lower triangle of the sums of products, row by row, or only its diagonal.
    products: &'a mut [Wide],
    crossed: bool,
}

impl<'a> Moments<'a> {
    pub fn carve(dims: usize, crossed: bool, words: &mut Carver<'a>) -> Self {
        let products = if crossed { triangle(dims) } else { dims };
        let (columns, scales) = (words.take(dims), words.take(dims));
        Self { columns, scales, products: words.take(products), crossed }
    }

    pub fn scales(&self) -> &[Scale] {
        self.scales
    }

    /// The most rows that one call of `add` may take.
    pub fn rows_per_unit(&self) -> usize {
        let per_row = self.products.len() + 3 * self.columns.len();
        (PRODUCTS_PER_UNIT / per_row.max(1)).clamp(1, ROWS_AT_ONCE_MAX)
    }

    /// Adds whole rows to the `seen` earlier ones.
    pub fn add(&mut self, rows: &[i32], seen: u32) {
        let Some(dims) = NonZeroUsize::new(self.columns.len()) else { return };
        for (index, column) in self.columns.iter_mut().enumerate() {
            if let (0, Some(&first)) = (seen, rows.get(index)) {
                (column.least, column.most) = (first, first);
            }
            column.add(rows, dims, index);
        }
        if self.crossed {
            products::add_triangle(self.products, rows, dims);
        } else {
            products::add_diagonal(self.products, rows, dims);
        }
    }

    /// Derives each column's scale from the sums over `count` rows.
    pub fn settle(&mut self, count: u32) {
        for index in 0..self.columns.len() {
            let spread = Root::of(self.scatter(count, index, index));
            if let Some((column, scale)) =
                self.columns.get_mut(index).zip(self.scales.get_mut(index))
            {
                column.spread = spread;
                *scale = Scale::new(count, column.sum.get() as i64, spread);
            }
        }
    }

    pub fn correlation(&self, count: u32, first: usize, second: usize) -> i32 {
        let spread = |index| self.columns.get(index).map_or(Root::default(), |c: &Column| c.spread);
        let (one, other) = (spread(first), spread(second));
        if one.mantissa == 0 || other.mantissa == 0 {
            0
        } else if first == second {
            1 << 30
        } else if self.crossed {
            one.divide_with(other, self.scatter(count, first.max(second), first.min(second)))
        } else {
            0
        }
    }

    pub fn is_far_outside(&self, count: u32, values: &[i32]) -> bool {
        let mut columns = self.columns.iter().zip(self.scales()).zip(values);
        count >= FAR_ROWS_MIN
            && columns.any(|((column, scale), &value)| {
                let (least, most) = (i64::from(column.least), i64::from(column.most));
                let margin = FAR_RANGES * (most - least);
                !(least - margin..=most + margin).contains(&i64::from(value))
                    && scale.deviations(value).unsigned_abs() >> 16 >= FAR_DEVIATIONS
            })
    }

    /// `count` squared times a covariance, exactly: under 2^64 * 2^54, so it fits.
    fn scatter(&self, count: u32, later: usize, earlier: usize) -> i128 {
        let at = if self.crossed { triangle(later) + earlier } else { later };
        let products = self.products.get(at).map_or(0, Wide::get);
        let sum = |index| self.columns.get(index).map_or(0, |c: &Column| c.sum.get() as i64);
        let of_means = i128::from(sum(later)) * i128::from(sum(earlier));
        products.wrapping_mul(count.into()).wrapping_sub(of_means)
    }
}

impl Column {
    #[inline(never)]
    fn add(&mut self, rows: &[i32], dims: NonZeroUsize, index: usize) {
        if index >= dims.get() {
            return;
        }
        let (mut sum, mut least, mut most) = (0i64, self.least, self.most);
        for row in rows.chunks_exact(dims.get()) {
            let value = row[index];
            sum = sum.wrapping_add(value.into());
            // One comparison tests both ends of the range.
            if value.wrapping_sub(least) as u32 > most.wrapping_sub(least) as u32 {
                (least, most) = widened(least, most, value);
            }
        }
        self.sum.add(sum);
        (self.least, self.most) = (least, most);
    }
}

#[cold]
#[inline(never)]
fn widened(least: i32, most: i32, value: i32) -> (i32, i32) {
    (least.min(value), most.max(value))
}
