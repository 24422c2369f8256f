//! The RX ranker: a row's squared Mahalanobis distance from the prior, with the covariance over
//! n - 1. A crop scores the mean of that distance over its pixels, each a row of its bands.
//!
//! A covariance with no inverse still gives finite scores, and a row that breaks the prior's
//! pattern stands out. A constant feature counts as uncorrelated, with the deviation that the prior
//! gives it. If the others determine a feature to 1/4,096 of its deviation, as with twin
//! features or fewer rows than features, every variance is raised by 2^-18 of itself.
//!
//! ```
//! use dropstone_ranker::testing::{rank, vectors};
//!
//! let prior = [[-1000, -900], [1000, 900], [-900, -1000], [900, 1000]];
//! let outcome = rank(dropstone_rx::Rx, vectors(&prior), vectors(&[[990, 990], [200, -200]]));
//! assert_eq!(outcome.order(), [1, 0]);
//! ```
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod distance;
mod whitening;

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Batch, Carver, Crop, Layout, Progress, Row};
use dropstone_prior::{Needs, PixelRows, Record};
use dropstone_ranker::{Cursor, Ranker, Score, Scored, Unsuited};

use crate::distance::{LANES, Lanes};
use crate::whitening::Whitening;

/// The products in one unit of scoring; each value also costs as much as eight.
const PRODUCTS_PER_UNIT: usize = 40_000;

/// RX has no settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rx;

/// The memory of [`Rx`].
#[derive(Debug)]
pub struct Memory<'a> {
    whitening: Whitening<'a>,
    /// The rows that are being scored.
    standardized: &'a mut [Lanes],
    pixels: PixelRows<'a>,
}

impl Memory<'_> {
    fn score_vectors(
        &mut self,
        cursor: &mut Cursor,
        prior: &Record,
        values: &[i32],
        verdicts: &mut [Scored],
    ) {
        let dims = self.standardized.len();
        let per_group = LANES * (whitening::row_start(dims) + 8 * dims);
        let mut row = cursor.item as usize;
        let rest = verdicts.get_mut(row..).unwrap_or_default();
        for group in rest.chunks_mut(LANES).take(PRODUCTS_PER_UNIT / per_group.max(1) + 1) {
            let rows = values.get(row * dims..).unwrap_or_default();
            let scores = distance::score(prior.scales(), &self.whitening, rows, self.standardized);
            for (verdict, score) in group.iter_mut().zip(scores) {
                *verdict = Scored::new(score);
            }
            row += group.len();
        }
        cursor.item = row as u32;
    }

    /// Adds the next part of a crop to its verdict.
    #[inline(never)]
    fn score_pixels(
        &mut self,
        cursor: &mut Cursor,
        prior: &Record,
        bands: &[Crop],
        verdict: &mut Scored,
    ) {
        let covariance = prior.covariance();
        let mut mean = if cursor.part == 0 { Score::ZERO } else { verdict.score() };
        self.pixels.visit(bands, cursor.part as usize, |_, mut rows| {
            while let Some((group, rest)) = rows.split_at_checked(LANES * bands.len().max(1)) {
                let scores =
                    distance::score(covariance.scales(), &self.whitening, group, self.standardized);
                let sum = scores.into_iter().fold(Score::ZERO, Score::saturating_add);
                (mean, rows) = (mean.saturating_add(sum >> const { CROP_PX.ilog2() }), rest);
            }
        });
        *verdict = Scored::new(mean);
        cursor.part = (cursor.part + 1) % PixelRows::PARTS as u32;
        cursor.item += u32::from(cursor.part == 0);
    }
}

impl Ranker for Rx {
    type Memory<'a> = Memory<'a>;

    fn needs(&self, layout: Layout) -> Result<Needs, Unsuited> {
        match layout {
            Layout::Crop { bands: ..2 } => Err(Unsuited::NeedsVectors),
            _ => Ok(Needs { covariance: true, ..Needs::default() }),
        }
    }

    fn carve<'a>(
        &self,
        layout: Layout,
        _rows_max: u32,
        model: &mut Carver<'a>,
        scratch: &mut Carver<'a>,
    ) -> Option<Memory<'a>> {
        let (dims, bands) = match layout {
            Layout::Vector { dims } => (dims as usize, 0),
            Layout::Crop { bands } => (bands as usize, bands),
        };
        let (standardized, pixels) = (scratch.take(dims), PixelRows::carve(bands, scratch));
        Some(Memory { whitening: Whitening::carve(dims, model, scratch)?, standardized, pixels })
    }

    fn fit(&self, cursor: &mut Cursor, prior: &Record, memory: &mut Memory) -> Progress {
        memory.whitening.fit(cursor, prior.covariance())
    }

    fn score(
        &self,
        cursor: &mut Cursor,
        prior: &Record,
        batch: Batch,
        memory: &mut Memory,
        verdicts: &mut [Scored],
    ) -> Progress {
        let Some(verdicts) = verdicts.get_mut(..batch.rows()) else { return Progress::Done };
        let row = cursor.item as usize;
        if let Batch::Vectors { values, .. } = batch {
            memory.score_vectors(cursor, prior, values, verdicts);
        } else if let (Some(Row::Crop(bands)), Some(verdict)) =
            (batch.row(row), verdicts.get_mut(row))
        {
            memory.score_pixels(cursor, prior, bands, verdict);
        }
        Progress::done_if(cursor.item as usize >= verdicts.len())
    }

    fn explain(
        &self,
        prior: &Record,
        batch: Batch,
        row: usize,
        _: &mut Memory,
        amounts: &mut [i32],
    ) {
        if let Some(row) = batch.row(row) {
            prior.departures(row, amounts);
        }
    }
}
