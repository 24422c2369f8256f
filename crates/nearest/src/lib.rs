//! The `nearest` ranker: a row's mean distance, in the prior's deviations, from the nearest of the
//! prior's prototypes. It also names the sol of the very nearest.
//!
//! ```
//! use dropstone_base::Layout;
//! use dropstone_nearest::Nearest;
//! use dropstone_ranker::testing::{Bench, vectors};
//!
//! let mut bench = Bench::new(Nearest::default(), Layout::Vector { dims: 1 }, 0);
//! bench.take_in_sols(vectors(&[[100], [110], [900], [910]]), &[7, 7, 8, 8]);
//! // The second row lies at the mean, where nothing has been seen.
//! let outcome = bench.rank(vectors(&[[890], [505]]));
//! assert_eq!(outcome.order(), [1, 0]);
//! assert_eq!(outcome.verdicts[0].resembles_sol, 8);
//! ```
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

use dropstone_base::{Batch, Carver, Layout, Progress, Row, UNKNOWN_SOL};
use dropstone_math::{I8F24, div_u64_sat, exp2, sqrt_u64};
use dropstone_prior::{Needs, REACH_BITS, Record, Standardized};
use dropstone_ranker::{Cursor, Ranker, Score, Scored, Unsuited};

/// The most prototypes, and the most values in all of them together. Taking a row in searches them
/// three times in one unit of work.
const PROTOTYPES_MAX: u32 = 1024;
const VALUES_MAX: u32 = 16_384;

const NEIGHBOURS_MAX: usize = 8;
const RISING_COLUMNS_MAX: u32 = 4;

/// The octaves that a score gains for each deviation of a rising column, in Q16.16. On typical
/// Mastcam tiles, that spreads the score as much as the distance does.
const OCTAVES_PER_DEVIATION: i32 = (3 << 16) / 8;

/// Beyond this, in Q16.16, a rising column counts only through the distance.
const RISE_MAX: i32 = 4 << 16;

/// The settings of the ranker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nearest {
    /// How many the prior keeps: up to 1,024, with at most 16,384 values in all.
    pub prototypes: u32,
    /// How many of the nearest are averaged: 1 to 8. A row that is itself in the prior needs two.
    pub neighbours: u32,
    /// How many of the first columns are evidence of novelty when high, and against it when low:
    /// up to 4. The representation says.
    pub rising_columns: u32,
}

impl Default for Nearest {
    fn default() -> Self {
        Self { prototypes: 256, neighbours: 2, rising_columns: 0 }
    }
}

/// The memory of [`Nearest`].
#[derive(Debug)]
pub struct Memory<'a> {
    standardized: Standardized<'a>,
    /// Each row's [`Found::unlike`], so that explaining it takes no second search.
    unlike: &'a mut [u32],
}

/// What a search gives. A prototype that is not there is `u32::MAX`.
struct Found {
    score: Score,
    nearest: u32,
    /// The nearest that differs from the row, which may itself be a prototype.
    unlike: u32,
}

impl Nearest {
    /// The prior has more than these only if another ranker asked for more.
    fn prototype_count(&self, prior: &Record) -> u32 {
        self.prototypes.min(prior.prototype_count() as u32)
    }

    /// Compares the row in `copy` with every prototype.
    #[inline(never)]
    fn search(&self, prior: &Record, copy: &Standardized) -> Found {
        let (mut squares, mut nearest) = ([u64::MAX; NEIGHBOURS_MAX], u32::MAX);
        let (mut unlike_square, mut unlike) = (u64::MAX, u32::MAX);
        let neighbours = self.neighbours.min(self.prototype_count(prior)) as usize;
        let squares = &mut squares[..neighbours.min(NEIGHBOURS_MAX)];
        let (row, mut reach) = (copy.row(), u32::MAX);
        let mut search = copy.search(row, self.prototype_count(prior) as usize);
        while let Some((index, mut square)) =
            search.next(&[(); PROTOTYPES_MAX as usize], move |()| reach)
        {
            let index = index as u32;
            if squares.first().is_some_and(|&least| square < least) {
                nearest = index;
            }
            if (1..unlike_square).contains(&square) {
                (unlike_square, unlike) = (square, index);
            }
            for kept in squares.iter_mut() {
                if square < *kept {
                    core::mem::swap(&mut square, kept);
                }
            }
            let furthest = unlike_square.max(squares.last().copied().unwrap_or(0));
            reach = (furthest >> (32 - REACH_BITS)).try_into().unwrap_or(u32::MAX);
        }
        let distances = squares.iter().map(|&square| u64::from(sqrt_u64(square)));
        let distance = div_u64_sat(distances.sum(), squares.len().max(1) as u32);

        let rising = row.values().take(self.rising_columns.min(RISING_COLUMNS_MAX) as usize);
        let rise = rising.map(|value| value.clamp(-RISE_MAX, RISE_MAX)).sum();
        Found { score: raised(distance, rise), nearest, unlike }
    }
}

/// `distance`, doubled as often as `rise` deviations earn. Both are in Q16.16.
fn raised(distance: u32, rise: i32) -> Score {
    let octaves = ((i64::from(rise) * i64::from(OCTAVES_PER_DEVIATION)) >> 8) as i32;
    let factor = exp2(I8F24::from_bits(octaves & 0xff_ffff)).to_bits();
    let surplus_bits = 16 + 30 - Score::FRAC_NBITS as i32 - (octaves >> 24);
    Score::from_bits((i64::from(distance) * i64::from(factor)).wrapping_shr(surplus_bits as u32))
}

impl Ranker for Nearest {
    type Memory<'a> = Memory<'a>;

    fn needs(&self, layout: Layout) -> Result<Needs, Unsuited> {
        let Layout::Vector { dims } = layout else { return Err(Unsuited::NeedsVectors) };
        Unsuited::unless_within(self.prototypes, 2, PROTOTYPES_MAX.min(VALUES_MAX / dims.max(1)))?;
        Unsuited::unless_within(self.neighbours, 1, self.prototypes.min(NEIGHBOURS_MAX as u32))?;
        Unsuited::unless_within(self.rising_columns, 0, dims.min(RISING_COLUMNS_MAX))?;
        Ok(Needs { prototypes: self.prototypes, ..Needs::default() })
    }

    fn carve<'a>(
        &self,
        layout: Layout,
        rows_max: u32,
        model: &mut Carver<'a>,
        scratch: &mut Carver<'a>,
    ) -> Option<Memory<'a>> {
        let standardized =
            Standardized::carve(self.prototypes, layout.values(), model, Some(scratch));
        Some(Memory { standardized, unlike: scratch.take(rows_max as usize) })
    }

    fn fit(&self, cursor: &mut Cursor, prior: &Record, memory: &mut Memory) -> Progress {
        let (count, copy) = (self.prototype_count(prior) as usize, &mut memory.standardized);
        let next =
            prior.prototypes().standardize(prior.scales(), cursor.item as usize, count, copy);
        cursor.item = next as u32;
        Progress::done_if(next == count)
    }

    fn score(
        &self,
        cursor: &mut Cursor,
        prior: &Record,
        batch: Batch,
        memory: &mut Memory,
        verdicts: &mut [Scored],
    ) -> Progress {
        let first = cursor.item as usize;
        let rows = verdicts.iter_mut().zip(&mut *memory.unlike).enumerate().skip(first);
        let count = memory.standardized.rows_per_unit(1);
        for (row, (verdict, unlike)) in rows.take(count) {
            let Some(Row::Vector(values)) = batch.row(row) else { break };
            memory.standardized.set_row(prior.scales(), values);
            let found = self.search(prior, &memory.standardized);
            (*verdict, *unlike) = (Scored::new(found.score), found.unlike);
            verdict.resembles_sol =
                prior.prototypes().sol(found.nearest as usize).unwrap_or(UNKNOWN_SOL);
        }
        cursor.item += count as u32;
        Progress::done_if(first + count >= batch.rows())
    }

    fn explain(
        &self,
        prior: &Record,
        batch: Batch,
        row: usize,
        memory: &mut Memory,
        amounts: &mut [i32],
    ) {
        amounts.fill(0);
        if let Some(Row::Vector(values)) = batch.row(row)
            && let Some(&index) = memory.unlike.get(row)
            && index < self.prototype_count(prior)
        {
            let copy = &mut memory.standardized;
            copy.set_row(prior.scales(), values);
            let (row, prototype) = (copy.row(), copy.prototype(index as usize));
            for (amount, (value, expected)) in
                amounts.iter_mut().zip(row.values().zip(prototype.values()))
            {
                *amount = value.wrapping_sub(expected);
            }
        }
    }
}
