//! Everything that is kept about the earlier targets in one representation.

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Batch, Carver, Layout, Row};
use dropstone_math::div_i64_sat;

use crate::blocks::{BLOCK_PX, BLOCKS, band_block_sums};
use crate::low_rank::LowRank;
use crate::moments::Moments;
use crate::pixels::CROPS_MAX;
use crate::prototypes::Prototypes;
use crate::reservoir::Reservoir;
use crate::scale::Scale;

/// The parts of a record that a ranker reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    /// The rows of the seeded sample.
    pub sample_rows: u32,
    /// Whether the covariance of a vector's values, or of a pixel's bands, is kept.
    pub covariance: bool,
    /// The rank of the streaming model of crops.
    pub low_rank: u32,
    /// The prototypes of short vectors.
    pub prototypes: u32,
}

impl Needs {
    /// What serves both `self` and `other`.
    pub fn with(self, other: Self) -> Self {
        Self {
            sample_rows: self.sample_rows.max(other.sample_rows),
            covariance: self.covariance | other.covariance,
            low_rank: self.low_rank.max(other.low_rank),
            prototypes: self.prototypes.max(other.prototypes),
        }
    }
}

/// The fixed shape of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// What a row holds.
    pub layout: Layout,
    /// The parts that are kept.
    pub needs: Needs,
    /// Decides which rows the sample keeps.
    pub seed: u32,
}

impl Spec {
    /// Only crops of one band have a streaming model.
    pub(crate) fn low_rank(&self) -> u32 {
        if self.layout == (Layout::Crop { bands: 1 }) { self.needs.low_rank } else { 0 }
    }

    /// Only vectors have prototypes.
    pub(crate) fn prototypes(&self) -> u32 {
        if matches!(self.layout, Layout::Vector { .. }) { self.needs.prototypes } else { 0 }
    }

    /// The bands whose covariance is kept.
    pub(crate) fn covariant_bands(&self) -> u32 {
        match self.layout {
            Layout::Crop { bands } if self.needs.covariance => bands,
            _ => 0,
        }
    }
}

/// A view of one representation's part of the prior.
#[derive(Debug)]
pub struct Record<'a> {
    pub(crate) spec: Spec,
    pub(crate) count: &'a mut u32,
    pub(crate) reservoir: Reservoir<'a>,
    /// Of a vector's values, or of a crop's block sums.
    pub(crate) moments: Moments<'a>,
    /// Of the bands of every pixel of the crops.
    pub(crate) bands: Moments<'a>,
    pub(crate) low_rank: Option<LowRank<'a>>,
    pub(crate) prototypes: Prototypes<'a>,
}

/// How the values of a vector, or the bands of a crop's pixels, vary together.
#[derive(Clone, Copy, Debug)]
pub struct Covariance<'a> {
    moments: &'a Moments<'a>,
    count: u32,
}

impl Covariance<'_> {
    /// The rows, or the pixels, that it rests on.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The mean and deviation of each value or band.
    pub fn scales(&self) -> &[Scale] {
        self.moments.scales()
    }

    /// The correlation of two of them, with 30 fraction bits. A constant one has none, even with
    /// itself.
    pub fn correlation(&self, first: usize, second: usize) -> i32 {
        self.moments.correlation(self.count, first, second)
    }
}

impl<'a> Record<'a> {
    /// Takes the record's 32-bit words from `words` and its single bytes from `bytes`.
    pub fn carve(spec: &Spec, words: &mut Carver<'a>, bytes: &mut Carver<'a>) -> Option<Self> {
        let count = words.take_one();
        let reservoir = Reservoir::carve(spec, words, bytes);
        let moments = match spec.layout {
            Layout::Vector { dims } => Moments::carve(dims as usize, spec.needs.covariance, words),
            Layout::Crop { .. } => Moments::carve(BLOCKS, false, words),
        };
        let low_rank = LowRank::carve(spec.low_rank(), words);
        let bands = Moments::carve(spec.covariant_bands() as usize, true, words);
        let prototypes = Prototypes::carve(spec, words);
        Some(Self { spec: *spec, count: count?, reservoir, moments, bands, low_rank, prototypes })
    }

    /// What a row holds.
    pub fn layout(&self) -> Layout {
        self.spec.layout
    }

    /// The rows taken in so far. Once that is `u32::MAX`, no more are.
    pub fn count(&self) -> u32 {
        *self.count
    }

    /// A uniform sample of those rows: all of them, until there are more than it holds.
    pub fn sample(&self) -> Batch<'_> {
        self.reservoir.rows(self.count())
    }

    /// The streaming model of crops, if [`Needs::low_rank`] asked for one.
    pub fn low_rank(&self) -> Option<&LowRank<'a>> {
        self.low_rank.as_ref()
    }

    /// The mean and deviation of each column of a vector.
    pub fn scales(&self) -> &[Scale] {
        self.moments.scales()
    }

    /// The covariance, if [`Needs::covariance`] is set.
    pub fn covariance(&self) -> Covariance<'_> {
        match self.spec.layout {
            Layout::Vector { .. } => Covariance { moments: &self.moments, count: self.count() },
            Layout::Crop { .. } => Covariance {
                moments: &self.bands,
                count: self.count().min(CROPS_MAX) * CROP_PX as u32,
            },
        }
    }

    /// The prototypes that [`Needs::prototypes`] asked for.
    pub fn prototypes(&self) -> &Prototypes<'a> {
        &self.prototypes
    }

    /// How many of them there are so far.
    pub fn prototype_count(&self) -> usize {
        self.prototypes.capacity().min(self.count() as usize)
    }

    /// How far each part of `row` lies above the prior's mean, in saturating Q16.16: a vector's
    /// values in deviations, a crop's 4 x 4 blocks in grey levels. An empty prior gives zeros.
    pub fn departures(&self, row: Row, amounts: &mut [i32]) {
        let parts = amounts.iter_mut().zip(self.scales());
        match row {
            Row::Vector(values) => {
                for ((amount, scale), &value) in parts.zip(values) {
                    *amount = scale.deviations(value);
                }
            }
            Row::Crop(bands) => {
                let block_px = (bands.len() * BLOCK_PX) as u32;
                for ((amount, scale), sum) in parts.zip(band_block_sums(bands)) {
                    let counts = if self.count() == 0 { 0 } else { scale.counts(sum) };
                    *amount = div_i64_sat(i64::from(counts) << 16, block_px);
                }
            }
        }
    }

    /// Whether a value of `row`, or a block of a crop, is beyond the prior's range by four times
    /// that range and 12 deviations from its mean. Nothing is while the prior has under 16 rows.
    pub fn is_far_outside(&self, row: Row) -> bool {
        match row {
            Row::Vector(values) => self.moments.is_far_outside(self.count(), values),
            Row::Crop(bands) => self.moments.is_far_outside(self.count(), &band_block_sums(bands)),
        }
    }
}
