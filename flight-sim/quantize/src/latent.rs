//! The Gaussian that the training tiles' latent values follow.
//!
//! A full covariance of 768 values would not fit a model. Here each value is regressed on those
//! that come before it within a small window, with the same weights everywhere. That makes the
//! inverse covariance banded, and its triangular root a convolution.

use dropstone_autoencoder::Sampling;
use flight_sim_network::{Measure, Recipe};
use nalgebra::{DMatrix, DVector};

use crate::convolution::{Convolution, Shape, Term};

/// The share of a channel's variance that is added to each of its values' as independent noise.
/// It keeps the distance finite where the training tiles do not vary.
const RIDGE: f64 = 0.003;
const VARIANCE_MIN: f64 = 1e-12;
/// The deviation of the whitening's outputs, which leaves room for those at the border.
const WHITENED_DEVIATION: f64 = 0.25;

#[derive(Clone, Debug)]
pub(crate) struct Latent {
    pub whitening: Convolution,
    /// Of each output of the whitening.
    pub means: Vec<f64>,
    pub deviations: Vec<f64>,
}

/// `None` if the network needs no latent statistics.
pub(crate) fn whitening_shape(recipe: &Recipe) -> Option<Shape> {
    let wanted = recipe.variational || recipe.measure == Measure::Latent;
    let layer = recipe.layers().into_iter().find(|layer| layer.latent).filter(|_| wanted)?;
    let (channels, side_in) = (layer.channels_out, layer.side_out_px());
    let kernel = if channels <= 8 { 7 } else { 3 };
    let sampling = Sampling::Same;
    Some(Shape { channels_in: channels, channels_out: channels, kernel, sampling, side_in })
}

impl Latent {
    /// Goes through `latents` twice, and keeps none. `None` if they are not finite.
    pub fn fit(shape: Shape, latents: impl Iterator<Item = Vec<f32>> + Clone) -> Option<Self> {
        let mut terms = shape.phases().concat();
        terms.retain(|term| term.offset <= [0, 0]);
        terms.sort_by_key(|term| (term.offset, term.channel));
        let (mut values, mut products) =
            (Moments::default(), DMatrix::zeros(terms.len(), terms.len()));
        let moments = |values: &[f32]| {
            let patches = shape.patches(values, &terms).cast::<f64>();
            patches.transpose() * &patches / patches.nrows() as f64
        };
        for latent in latents.clone() {
            products += moments(&latent);
            values.add(&latent);
        }
        let means: Vec<f32> = values.means().map(|mean| mean as f32).collect();
        let ridges = values.ridges(shape.channels_in);
        let ridge =
            DVector::from_iterator(terms.len(), terms.iter().map(|term| ridges[term.channel]));
        let covariance = products / values.count - moments(&means) + DMatrix::from_diagonal(&ridge);
        let mut whitening = whitening(shape, &terms, covariance)?;

        let area = shape.side_in * shape.side_in;
        let centres = whitening.apply(&means);
        whitening.biases =
            centres.chunks(area).map(|at| -at.iter().sum::<f32>() / area as f32).collect();
        let mut whitened = Moments::default();
        latents.for_each(|latent| whitened.add(&whitening.apply(&latent)));
        let noise = |filter: &[f32]| -> f64 {
            let of = |term: &Term| f64::from(filter[term.index]).powi(2) * ridges[term.channel];
            terms.iter().map(of).sum()
        };
        let noises =
            whitening.filters().flat_map(|filter| std::iter::repeat_n(noise(filter), area));
        // A few tiles give a poor variance, so one more is taken to have the variance expected.
        let deviation = |(variance, noise): (f64, f64)| {
            let squares = (variance + noise) * whitened.count + WHITENED_DEVIATION.powi(2);
            (squares / (whitened.count + 1.0)).sqrt()
        };
        let deviations = whitened.variances().zip(noises).map(deviation).collect();
        Some(Self { means: whitened.means().collect(), deviations, whitening })
    }

    pub fn distance(&self, latent: &[f32]) -> f64 {
        let whitened = self.whitening.apply(latent).into_iter().map(f64::from);
        let standardized = whitened.zip(&self.means).zip(&self.deviations);
        standardized
            .map(|((x, mean), deviation)| ((x - mean) / deviation).powi(2))
            .sum::<f64>()
            .sqrt()
    }
}

/// The last of `terms` are the channels at the output's own place, so the last rows of the inverse
/// of the covariance's root give what the terms before each do not predict.
fn whitening(shape: Shape, terms: &[Term], covariance: DMatrix<f64>) -> Option<Convolution> {
    let root = covariance.cholesky()?.unpack();
    let inverse = root.solve_lower_triangular(&DMatrix::identity(terms.len(), terms.len()))?;
    let mut weights = vec![0.0; shape.channels_out * shape.filter_len()];
    let rows = inverse.row_iter().skip(terms.len() - shape.channels_out);
    for (filter, row) in weights.chunks_mut(shape.filter_len()).zip(rows) {
        for (term, weight) in terms.iter().zip(&row) {
            filter[term.index] = (weight * WHITENED_DEVIATION) as f32;
        }
    }
    Some(Convolution { shape, weights, biases: vec![0.0; shape.channels_out], slope: 1.0 })
}

/// The sums of each value and of its square, over tiles.
#[derive(Default)]
struct Moments {
    count: f64,
    sums: Vec<(f64, f64)>,
}

impl Moments {
    fn add(&mut self, values: &[f32]) {
        self.count += 1.0;
        self.sums.resize(values.len(), (0.0, 0.0));
        for ((sum, squares), &value) in self.sums.iter_mut().zip(values) {
            (*sum, *squares) = (*sum + f64::from(value), *squares + f64::from(value).powi(2));
        }
    }

    fn means(&self) -> impl Iterator<Item = f64> {
        self.sums.iter().map(|(sum, _)| sum / self.count)
    }

    fn variances(&self) -> impl Iterator<Item = f64> {
        let variance =
            |(sum, squares): &(f64, f64)| (squares - sum * sum / self.count) / self.count;
        self.sums.iter().map(variance).map(|variance| variance.max(0.0))
    }

    /// For each channel. Its mean counts as variance, as it takes up range in the flight model too.
    fn ridges(&self, channels: usize) -> Vec<f64> {
        let ridge = |plane: &[(f64, f64)]| {
            let squares: f64 = plane.iter().map(|(_, squares)| squares).sum();
            RIDGE * squares / (self.count * plane.len() as f64) + VARIANCE_MIN
        };
        self.sums.chunks(self.sums.len() / channels).map(ridge).collect()
    }
}
