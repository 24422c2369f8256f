//! The `nearest` score, with every row of the prior as a prototype.

use nalgebra::{DMatrix, DVectorView};

use crate::standardize;

/// Each target's score, and the position of its nearest in `prior`. No feature may be constant.
pub fn nearest(
    prior: &DMatrix<f64>,
    batch: &DMatrix<f64>,
    neighbours: usize,
    rising_columns: usize,
) -> Vec<(f64, usize)> {
    let (prior, batch) = standardize(prior, batch);
    let verdict = |target: DVectorView<f64>| {
        let distances = prior.column_iter().map(|earlier| earlier.metric_distance(&target));
        let mut distances: Vec<(f64, usize)> = distances.zip(0..).collect();
        distances.sort_by(|a, b| a.0.total_cmp(&b.0));
        distances.truncate(neighbours);
        let mean = distances.iter().map(|near| near.0).sum::<f64>() / distances.len() as f64;
        let rise: f64 = target.iter().take(rising_columns).map(|z| z.clamp(-4.0, 4.0)).sum();
        (mean * (rise * 3.0 / 8.0).exp2(), distances[0].1)
    };
    batch.column_iter().map(verdict).collect()
}
