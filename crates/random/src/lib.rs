//! The baseline that every ranker must beat: a seeded random order.
//!
//! A row's score is a hash of the seed and of its values, uniform from 0 to 1. So a replay repeats
//! exactly, each frame gets an order of its own, and there is no generator to keep.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

use dropstone_base::{Batch, Carver, Layout, Progress, Row};
use dropstone_prior::{Needs, Record};
use dropstone_ranker::{Cursor, Ranker, Score, Scored, Unsuited};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const BYTES_PER_UNIT: usize = 24 * 1024;
/// A row's own cost is that of hashing this many more bytes.
const ROW_BYTES: usize = 32;

/// The ranker. It takes any rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Random {
    /// Decides the order.
    pub seed: u32,
}

impl Random {
    fn verdict(&self, row: Row) -> Scored {
        let mix = |hash: u64, word: u64| SplitMix64::seed_from_u64(hash ^ word).next_u64();
        let start = mix(0, self.seed.into());
        let hash = match row {
            Row::Vector(values) => values.iter().fold(start, |hash, &v| mix(hash, v as u64)),
            Row::Crop(bands) => {
                let words = bands.as_flattened().as_chunks().0.iter();
                words.fold(start, |hash, &word| mix(hash, u64::from_be_bytes(word)))
            }
        };
        Scored::new(Score::from_bits((hash >> (u64::BITS - Score::FRAC_NBITS)) as i64))
    }
}

impl Ranker for Random {
    type Memory<'a> = ();

    fn needs(&self, _: Layout) -> Result<Needs, Unsuited> {
        Ok(Needs::default())
    }

    fn carve<'a>(&self, _: Layout, _: u32, _: &mut Carver<'a>, _: &mut Carver<'a>) -> Option<()> {
        Some(())
    }

    fn fit(&self, _: &mut Cursor, _: &Record, _: &mut ()) -> Progress {
        Progress::Done
    }

    fn score(
        &self,
        cursor: &mut Cursor,
        prior: &Record,
        batch: Batch,
        _: &mut (),
        verdicts: &mut [Scored],
    ) -> Progress {
        let rows = 1 + BYTES_PER_UNIT / prior.layout().row_bytes().saturating_add(ROW_BYTES);
        let start = cursor.item as usize;
        for (index, verdict) in verdicts.iter_mut().enumerate().skip(start).take(rows) {
            *verdict = batch.row(index).map(|row| self.verdict(row)).unwrap_or_default();
        }
        cursor.item += rows as u32;
        Progress::done_if(start + rows >= batch.rows())
    }

    /// Chance gives no reason.
    fn explain(&self, _: &Record, _: Batch, _: usize, _: &mut (), amounts: &mut [i32]) {
        amounts.fill(0);
    }
}
