//! Rounds a layer's weights so that each group's sum fits 16 bits.
//!
//! That bound leaves only a few bits to a weight. Neighbouring inputs are much alike, though, so
//! most of each rounding error can be made up by the weights that are still to be rounded.

use dropstone_autoencoder::format::{ACTIVATION_MAX, GROUP_SUM_MAX};
use nalgebra::DMatrix;

use crate::calibration::Observed;
use crate::convolution::{Convolution, Term};

/// The limits to choose from. A lower one leaves more bits to the weights.
const LIMITS: [u32; 5] = [ACTIVATION_MAX, 90, 63, 45, 32];
/// The fewest groups are chosen whose rounding noise is at most this share of the sums' power.
const NOISE_SHARE: f64 = 2e-3;
/// Smaller groups would cost more time to unpack than to add up.
const GROUP_TERMS_MIN: usize = 24;
/// The share of its power that each input is taken to have of its own, as it may in a novel tile.
const DAMPING: f64 = 0.01;

/// How a layer shares its 16 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    /// The largest magnitude of an input.
    pub limit: u32,
    pub group_channels: usize,
    /// The power of the rounding noise over that of the sums, as estimated.
    pub noise_share: f64,
}

struct Phase {
    terms: Vec<Term>,
    /// The lower Cholesky factor of the inputs' moments.
    root: DMatrix<f64>,
}

/// A layer whose inputs are scaled so that each channel's range is two wide.
pub(crate) struct Rounder {
    channels_in: usize,
    phases: Vec<Phase>,
    filters: Vec<Vec<f64>>,
    power: f64,
}

impl Rounder {
    /// `None` if the calibration is not finite.
    pub fn new(layer: &Convolution, observed: &Observed) -> Option<Self> {
        let scale = |channel: usize| observed.ranges[channel].width / 2.0;
        let taps = layer.shape.kernel.pow(2);
        let scaled = |(index, &weight): (usize, &f32)| f64::from(weight) * scale(index / taps);
        let filters: Vec<Vec<_>> =
            layer.filters().map(|filter| filter.iter().enumerate().map(scaled).collect()).collect();
        let (mut phases, mut power) = (Vec::new(), 0.0);
        for (terms, moments) in layer.shape.phases().into_iter().zip(&observed.moments) {
            let mut moments = moments.map_with_location(|row, column, moment| {
                moment / (scale(terms[row].channel) * scale(terms[column].channel))
            });
            let weights = DMatrix::from_fn(terms.len(), filters.len(), |term, filter| {
                filters[filter][terms[term].index]
            });
            power += (&moments * &weights).dot(&weights);
            let damping = DAMPING * moments.trace() / terms.len() as f64 + 1e-9;
            moments.set_diagonal(&moments.diagonal().add_scalar(damping));
            phases.push(Phase { terms, root: moments.cholesky()?.unpack() });
        }
        let channels_in = layer.shape.channels_in;
        power.is_finite().then_some(Self { channels_in, phases, filters, power })
    }

    /// The fastest split that is accurate enough, or else the most accurate.
    pub fn split(&self, fixed_limit: Option<u32>) -> Split {
        let limits = fixed_limit.as_ref().map_or(&LIMITS[..], std::slice::from_ref);
        let terms = self.filters[0].len() / self.phases.len();
        let mut groups = 1;
        loop {
            let group_channels = self.channels_in.div_ceil(groups);
            let splits = limits.iter().map(|&limit| self.estimate(limit, group_channels));
            let best = splits.min_by(|a, b| a.noise_share.total_cmp(&b.noise_share));
            let best = best.expect("there is a limit to choose");
            groups += 1;
            let is_last = groups > self.channels_in || terms / groups < GROUP_TERMS_MIN;
            if best.noise_share <= NOISE_SHARE || is_last {
                return best;
            }
        }
    }

    fn estimate(&self, limit: u32, group_channels: usize) -> Split {
        let mut split = Split { limit, group_channels, noise_share: 0.0 };
        let pivots: f64 =
            self.phases.iter().map(|phase| phase.root.diagonal().norm_squared()).sum();
        let noise = |filter: &Vec<f64>| {
            let squares: f64 = filter.iter().map(|weight| weight * weight).sum();
            (squares / f64::from(limit * limit) + self.least_step(filter, split).powi(2) * pivots)
                / 12.0
        };
        let noise: f64 = self.filters.iter().map(noise).sum();
        split.noise_share = noise / self.power.max(f64::MIN_POSITIVE);
        split
    }

    /// The step at which `weights` would just meet their bounds.
    fn least_step(&self, weights: &[f64], split: Split) -> f64 {
        let group = |term: &Term| term.channel / split.group_channels;
        let groups =
            self.phases.iter().flat_map(|phase| phase.terms.chunk_by(|a, b| group(a) == group(b)));
        let magnitudes =
            groups.map(|terms| terms.iter().map(|term| weights[term.index].abs()).sum());
        let largest = weights.iter().fold(0.0, |most, weight| weight.abs().max(most));
        (magnitudes.fold(0.0, f64::max) / f64::from(GROUP_SUM_MAX / split.limit))
            .max(largest / f64::from(i8::MAX))
    }

    /// The weights of a channel out, and what one count of its sum is worth: `worth_min` or more.
    pub fn round(&self, channel: usize, split: Split, worth_min: f64) -> (Vec<i8>, f64) {
        let (filter, limit) = (&self.filters[channel], f64::from(split.limit));
        let mut step = self.least_step(filter, split).max(worth_min * limit);
        loop {
            let rounded = self.round_at(filter, step);
            let excess = self.least_step(&rounded, split);
            if excess <= 1.0 {
                return (rounded.into_iter().map(|weight| weight as i8).collect(), step / limit);
            }
            step *= excess.clamp(1.005, 1.1);
        }
    }

    fn round_at(&self, filter: &[f64], step: f64) -> Vec<f64> {
        let mut rounded = vec![0.0; filter.len()];
        for Phase { terms, root } in &self.phases {
            let mut errors = nalgebra::DVector::zeros(terms.len());
            for (at, term) in terms.iter().enumerate().rev() {
                let exact = filter[term.index] / step;
                let owed = root.column(at).rows_range(at..).dot(&errors.rows_range(at..));
                rounded[term.index] = (exact - owed / root[(at, at)]).round();
                errors[at] = rounded[term.index] - exact;
            }
        }
        rounded
    }
}
