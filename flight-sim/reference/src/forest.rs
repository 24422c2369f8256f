//! Isolation Forest, with every draw independent.

use nalgebra::DMatrix;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The score of each column of `batch`, from `trees` trees of up to `tree_rows` columns of `prior`.
pub fn isolation_forest(
    prior: &DMatrix<f64>,
    batch: &DMatrix<f64>,
    trees: usize,
    tree_rows: usize,
    seed: u64,
) -> Vec<f64> {
    let rows = tree_rows.min(prior.ncols());
    let mut forest = Forest {
        prior,
        batch,
        depth_max: rows.next_power_of_two().ilog2(),
        generator: Xoshiro256PlusPlus::seed_from_u64(seed),
        paths: vec![0.0; batch.ncols()],
    };
    for _ in 0..trees {
        let mut members: Vec<usize> = (0..prior.ncols()).collect();
        members.sort_by_cached_key(|_| forest.generator.next_u64());
        members.truncate(rows);
        forest.descend(members, (0..batch.ncols()).collect(), 0);
    }
    let typical = trees as f64 * mean_path(rows);
    forest.paths.iter().map(|path| if rows < 2 { 0.5 } else { (-path / typical).exp2() }).collect()
}

struct Forest<'a> {
    prior: &'a DMatrix<f64>,
    batch: &'a DMatrix<f64>,
    depth_max: u32,
    generator: Xoshiro256PlusPlus,
    paths: Vec<f64>,
}

impl Forest<'_> {
    /// Grows a tree from `members` of the prior, and takes `scored` columns of the batch down it.
    fn descend(&mut self, members: Vec<usize>, scored: Vec<usize>, depth: u32) {
        let values = self.prior.select_columns(&members);
        let varying: Vec<(usize, f64, f64)> = (0..values.nrows())
            .map(|feature| (feature, values.row(feature).min(), values.row(feature).max()))
            .filter(|(_, low, high)| low < high)
            .collect();
        if depth == self.depth_max || varying.is_empty() {
            let path = f64::from(depth) + mean_path(members.len());
            return scored.into_iter().for_each(|column| self.paths[column] += path);
        }
        let mut fraction = || f64::from(self.generator.next_u32()) / 2f64.powi(32);
        let (feature, low, high) = varying[(fraction() * varying.len() as f64) as usize];
        let threshold = low + fraction() * (high - low);
        let part = |columns: Vec<usize>, of: &DMatrix<f64>| -> (Vec<_>, Vec<_>) {
            columns.into_iter().partition(|&column| of[(feature, column)] > threshold)
        };
        let (members, scored) = (part(members, self.prior), part(scored, self.batch));
        self.descend(members.0, scored.0, depth + 1);
        self.descend(members.1, scored.1, depth + 1);
    }
}

/// c(n), with exact harmonic numbers.
fn mean_path(rows: usize) -> f64 {
    (2..=rows).map(|term| 2.0 / term as f64).sum()
}
