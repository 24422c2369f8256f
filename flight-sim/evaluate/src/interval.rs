//! How far an AUC can be trusted. Items of one sol overlap and share its light, so whole sols are
//! resampled: resampling items would give an interval that is too narrow.

use std::collections::BTreeSet;

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::Serialize;

use crate::Case;

const RESAMPLES: usize = 2000;
/// Fewer sols than this have too few different resamples for percentiles to mean anything.
const SOLS_MIN: usize = 5;
const TAIL: f64 = 0.025;

/// The middle 95% of the AUCs of resampled sols.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The 2.5th percentile.
    pub low: f64,
    /// The 97.5th.
    pub high: f64,
    /// The sols that were drawn from.
    pub sols: usize,
}

impl Interval {
    /// `cases` go from the highest score down. `None` unless each has a sol, and there are enough.
    pub(crate) fn of(cases: &[Case]) -> Option<Self> {
        let sols = Vec::from_iter(cases.iter().map(|it| it.sol).collect::<Option<BTreeSet<_>>>()?);
        if sols.len() < SOLS_MIN {
            return None;
        }
        let place = |case: &Case| sols.partition_point(|&sol| Some(sol) < case.sol);
        let placed: Vec<_> =
            cases.iter().map(|case| (case.score, case.novel, place(case))).collect();
        let mut draws = Xoshiro128PlusPlus::seed_from_u64(0);
        let resample = |_| {
            let mut copies = vec![0.0; sols.len()];
            (0..sols.len()).for_each(|_| copies[draws.next_u32() as usize % sols.len()] += 1.0);
            weighted_auc(&placed, &copies)
        };
        let mut aucs: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
        aucs.sort_by(f64::total_cmp);
        let tail = (aucs.len() as f64 * TAIL) as usize;
        Some(Self { low: *aucs.get(tail)?, high: aucs[aucs.len() - 1 - tail], sols: sols.len() })
    }
}

/// Each case is a score, whether it is novel, and its sol's place in `copies`.
fn weighted_auc(cases: &[(f64, bool, usize)], copies: &[f64]) -> Option<f64> {
    let (mut novel_above, mut typical, mut won) = (0.0, 0.0, 0.0);
    for tied in cases.chunk_by(|a, b| a.0 == b.0) {
        let mut weights = [0.0; 2];
        tied.iter().for_each(|&(_, novel, sol)| weights[usize::from(novel)] += copies[sol]);
        won += weights[0] * (novel_above + weights[1] / 2.0);
        typical += weights[0];
        novel_above += weights[1];
    }
    (novel_above * typical > 0.0).then(|| won / (novel_above * typical))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_counts_as_copies_do() {
        let cases =
            [(3.0, true, 0), (2.0, false, 1), (2.0, true, 1), (1.0, true, 2), (0.0, false, 0)];
        let (scores, novel) =
            ([3.0, 2.0, 2.0, 2.0, 2.0, 0.0], [true, false, false, true, true, false]);
        let copied = crate::auc(&scores, &novel).unwrap();
        assert!((weighted_auc(&cases, &[1.0, 2.0, 0.0]).unwrap() - copied).abs() < 1e-12);
        assert_eq!(weighted_auc(&cases, &[0.0, 0.0, 3.0]), None);
    }
}
