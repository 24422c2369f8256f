//! From counts to the network's input. A tile is 8-bit samples, band after band, row after row.

use serde::{Deserialize, Serialize};

use crate::{TILE_AREA_PX, TILE_SIDE_PX};

/// The least divisor, in counts. It keeps a flat tile finite.
pub const DEVIATION_MIN: f64 = 0.5;

/// Each is `(count - offset) / max(divisor, DEVIATION_MIN)`. Deviations are over n.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Normalization {
    /// The mean and deviation of the band, in this tile.
    #[default]
    Tile,
    /// The mean and deviation of the band, in all training tiles.
    Band,
    /// The mean and deviation at the pixel's place, in all bands of all training tiles.
    Pixel,
    /// The least sample of this tile, and the greatest less the least, over all its bands.
    MinMax,
}

/// What [`Normalization::Band`] and [`Normalization::Pixel`] keep of the training tiles, in counts.
/// It is empty for the others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputStatistics {
    /// The tensor `input.mean`.
    pub mean: Vec<f32>,
    /// The tensor `input.std`.
    pub deviation: Vec<f32>,
}

impl Normalization {
    /// The shape of `input.mean` and `input.std`, if this normalization has them.
    pub fn statistics_shape(self, bands: usize) -> Option<Vec<usize>> {
        match self {
            Self::Band => Some(vec![bands]),
            Self::Pixel => Some(vec![TILE_SIDE_PX, TILE_SIDE_PX]),
            Self::Tile | Self::MinMax => None,
        }
    }

    /// Measures the training `tiles`, which lie end to end.
    pub fn fit(self, tiles: &[u8], bands: usize) -> InputStatistics {
        match self.statistics_shape(bands) {
            Some(shape) => self.measure(tiles, shape.iter().product()),
            None => InputStatistics::default(),
        }
    }

    /// The input for one `tile`, given what [`Self::fit`] found.
    pub fn apply(self, tile: &[u8], fitted: &InputStatistics) -> Vec<f32> {
        let statistics = match self {
            Self::Band | Self::Pixel => fitted,
            Self::Tile => &self.measure(tile, tile.len() / TILE_AREA_PX),
            Self::MinMax => {
                let least = f32::from(tile.iter().copied().min().unwrap_or(0));
                let greatest = f32::from(tile.iter().copied().max().unwrap_or(0));
                &InputStatistics { mean: vec![least], deviation: vec![greatest - least] }
            }
        };
        let groups = statistics.mean.iter().zip(&statistics.deviation).cycle();
        let mut input = Vec::with_capacity(tile.len());
        for (run, (offset, divisor)) in tile.chunks(self.run_length()).zip(groups) {
            let divisor = divisor.max(DEVIATION_MIN as f32);
            input.extend(run.iter().map(|&count| (f32::from(count) - offset) / divisor));
        }
        input
    }

    /// How many samples in a row share an offset and a divisor.
    fn run_length(self) -> usize {
        if self == Self::Pixel { 1 } else { TILE_AREA_PX }
    }

    /// Deals the runs of `samples` out to `groups` in turn, and measures each group.
    fn measure(self, samples: &[u8], groups: usize) -> InputStatistics {
        let mut sums = vec![(0, 0); groups];
        for (run, group) in samples.chunks(self.run_length()).zip((0..groups).cycle()) {
            sums[group].0 += run.iter().map(|&count| u64::from(count)).sum::<u64>();
            sums[group].1 += run.iter().map(|&count| u64::from(count).pow(2)).sum::<u64>();
        }
        let n = (samples.len() / groups) as f64;
        let moments = sums.into_iter().map(|(sum, squares)| {
            let mean = sum as f64 / n;
            (mean as f32, (squares as f64 / n - mean * mean).max(0.0).sqrt() as f32)
        });
        let (mean, deviation) = moments.unzip();
        InputStatistics { mean, deviation }
    }
}
