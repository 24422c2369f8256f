//! Whether two sets of outputs are the same, as far as their methods allow.

use std::fmt;

use serde::Serialize;

/// A measure of two sets of outputs, and its verdict. One that is not a number never holds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Agreement {
    measure: &'static str,
    value: f64,
    unit: &'static str,
    pub limit: f64,
    pub holds: bool,
}

impl Agreement {
    /// For one method in two kinds of arithmetic: the largest difference, in percent of `theirs`.
    pub fn of_scores(ours: &[f64], theirs: &[f64], percent_max: f64) -> Self {
        let percent = largest(ours, theirs, |ours, theirs| 100.0 * (ours / theirs - 1.0));
        Self { unit: "%", ..Self::at_most("scores off by", percent, percent_max) }
    }

    /// For scores that depend on random draws: the root mean square of the differences, in
    /// deviations of `theirs`. Unrelated scores give 1 or more.
    pub fn of_random_scores(ours: &[f64], theirs: &[f64], deviations_max: f64) -> Self {
        let mean = theirs.iter().sum::<f64>() / theirs.len() as f64;
        let spread: f64 = theirs.iter().map(|score| (score - mean).powi(2)).sum();
        let apart: f64 = differences(ours, theirs, |a, b| a - b).map(|it| it * it).sum();
        let agreement = Self::at_most("scores off by", (apart / spread).sqrt(), deviations_max);
        Self { unit: " deviations", ..agreement }
    }

    /// The largest difference from the `exact` results.
    pub fn of_results(results: &[f64], exact: &[f64], error_max: f64) -> Self {
        Self::at_most("off by", largest(results, exact, |a, b| a - b), error_max)
    }

    /// The mean correlation of each pair of masks.
    pub fn of_masks(measure: &'static str, pairs: &[[&[bool]; 2]], least: f64) -> Self {
        let value = pairs.iter().map(correlation).sum::<f64>() / pairs.len() as f64;
        Self { measure, value, unit: "", limit: least, holds: value >= least }
    }

    fn at_most(measure: &'static str, value: f64, limit: f64) -> Self {
        Self { measure, value, unit: "", limit, holds: value <= limit }
    }

    /// To two significant digits.
    pub fn value(&self) -> String {
        match self.value.abs() {
            0.0 => "0".into(),
            size if !(1e-3..1e3).contains(&size) => format!("{:.1e}", self.value),
            size => format!("{:.*}", (1.0 - size.log10().floor()).max(0.0) as usize, self.value),
        }
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} {}{}", self.measure, self.value(), self.unit)
    }
}

/// Near 0 for unrelated masks, however much they cover.
fn correlation([one, other]: &[&[bool]; 2]) -> f64 {
    let share = |is: fn(bool, bool) -> bool| {
        one.iter().zip(*other).filter(|&(&a, &b)| is(a, b)).count() as f64 / one.len() as f64
    };
    let (a, b, both) = (share(|a, _| a), share(|_, b| b), share(|a, b| a && b));
    (both - a * b) / (a * (1.0 - a) * b * (1.0 - b)).sqrt()
}

/// A value that only one side has differs by no number.
fn differences(a: &[f64], b: &[f64], of: fn(f64, f64) -> f64) -> impl Iterator<Item = f64> {
    let lone = (a.len() != b.len()).then_some(f64::NAN);
    a.iter().zip(b).map(move |(&a, &b)| of(a, b)).chain(lone)
}

fn largest(a: &[f64], b: &[f64], difference: fn(f64, f64) -> f64) -> f64 {
    differences(a, b, difference).map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_or_missing_score_fails() {
        let holds = |theirs: &[f64]| Agreement::of_scores(&[1.0, 200.0], theirs, 1.0).holds;
        assert!(holds(&[1.005, 199.0]));
        let wrong = [&[1.02, 200.0][..], &[0.0, 200.0], &[f64::NAN, 200.0], &[1.0], &[]];
        assert!(!wrong.into_iter().any(holds));
    }

    #[test]
    fn random_scores_must_follow_the_rows() {
        let holds =
            |ours: [f64; 3]| Agreement::of_random_scores(&ours, &[0.4, 0.5, 0.6], 0.5).holds;
        assert!(holds([0.42, 0.49, 0.63]));
        assert!(![[0.5; 3], [0.6, 0.5, 0.4], [0.5, 0.6, 0.7]].into_iter().any(holds));
    }

    #[test]
    fn masks_that_are_full_empty_or_unrelated_fail() {
        let mask = |is: fn(u32) -> bool| Vec::from_iter((0..100).map(is));
        let holds =
            |other| Agreement::of_masks("", &[[&mask(|at| at < 40), &mask(other)]], 0.1).holds;
        assert!(holds(|at| (10..50).contains(&at)));
        assert!(!holds(|_| true) && !holds(|_| false) && !holds(|at| at % 2 == 0));
    }
}
