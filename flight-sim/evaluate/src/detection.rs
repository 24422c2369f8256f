//! How well scores tell novel items from typical ones. No threshold parts tied scores.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::confusion::{Confusion, Counts};
use crate::{Interval, auc};

const CURVE_POINTS_MAX: usize = 200;

/// A labelled item, and what a ranker made of it.
#[derive(Clone, Copy, Debug)]
pub struct Case<'a> {
    /// Higher is more novel.
    pub score: f64,
    /// Whether the flight code called it rare.
    pub alarm: bool,
    /// Its label.
    pub novel: bool,
    /// The kind of novelty.
    pub kind: Option<&'a str>,
    /// When it was taken.
    pub sol: Option<u32>,
}

/// A ranker against labels.
#[derive(Clone, Debug, Serialize)]
pub struct Detection {
    /// The items with a label.
    pub labelled: usize,
    /// The novel ones among them.
    pub novel: usize,
    /// The area under the ROC curve; `None` unless there are both novel and typical items.
    pub auc: Option<f64>,
    /// Present when the AUC is.
    #[serde(flatten)]
    pub curves: Option<Curves>,
}

/// What every threshold would do.
#[derive(Clone, Debug, Serialize)]
pub struct Curves {
    /// From resampling sols, if the items have enough of them.
    pub auc_interval: Option<Interval>,
    /// The area under the precision-recall steps.
    pub average_precision: f64,
    /// For N of 1, 2, 5, 10 and so on, and for the number of novel items.
    pub precision_at: Vec<PrecisionAt>,
    /// Falling thresholds, thinned: the points of the ROC, precision-recall and F1 curves.
    pub curve: Vec<Confusion>,
    /// At the highest threshold that has the best F1.
    pub best_f1: Confusion,
    /// The rate that was asked for.
    pub false_alarm_rate: f64,
    /// At the highest threshold that finds the most within that rate.
    pub at_false_alarm_rate: Confusion,
    /// Of the flight code's own alarms, whose threshold saw no label.
    pub on_board: Confusion,
    /// Each kind of novelty against all the typical items.
    pub kinds: Vec<KindResult>,
}

/// The share of the first `n` that are novel, averaged over the orders of any tie.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[expect(missing_docs, reason = "the type's summary names both")]
pub struct PrecisionAt {
    pub n: usize,
    pub precision: f64,
}

/// How well one kind of novelty is found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct KindResult {
    /// As the labels name it.
    pub kind: String,
    /// Its items.
    pub count: usize,
    /// Against all the typical items.
    pub auc: f64,
    /// The share that is found at the chosen false-alarm rate.
    pub recall: f64,
}

impl Detection {
    /// Every measure, with one confusion matrix at `false_alarm_rate`.
    pub fn of(mut cases: Vec<Case>, false_alarm_rate: f64) -> Self {
        cases.sort_by(|a, b| b.score.total_cmp(&a.score));
        let (all, auc) = (Counts::of(labels(&cases)), auc_of(cases.iter()));
        let curves = auc.map(|_| Curves::of(&cases, all, false_alarm_rate));
        Self { labelled: cases.len(), novel: all.novel, auc, curves }
    }
}

impl Curves {
    fn of(cases: &[Case], all: Counts, false_alarm_rate: f64) -> Self {
        // The first step raises no alarm; each later one adds a group of tied scores.
        let mut steps = vec![Confusion::new(None, Counts::default(), all)];
        let mut alarms = Counts::default();
        for tied in cases.chunk_by(|a, b| a.score == b.score) {
            alarms = alarms.and(labels(tied));
            steps.push(Confusion::new(Some(tied[0].score), alarms, all));
        }
        let allowed = steps.partition_point(|step| step.false_alarm_rate <= false_alarm_rate);
        let at_false_alarm_rate = first_best(&steps[..allowed.max(1)], |step| step.recall);
        let area = |pair: &[Confusion]| {
            (pair[1].recall - pair[0].recall) * pair[1].precision.unwrap_or_default()
        };
        let raised = Counts::of(cases.iter().filter(|case| case.alarm).map(|case| case.novel));
        Self {
            auc_interval: Interval::of(cases),
            average_precision: steps.windows(2).map(area).sum(),
            precision_at: depths(cases.len(), all.novel).map(|n| precision_at(&steps, n)).collect(),
            curve: thinned(&steps[1..]),
            best_f1: first_best(&steps, |step| step.f1),
            false_alarm_rate,
            at_false_alarm_rate,
            on_board: Confusion::new(None, raised, all),
            kinds: kinds(cases, at_false_alarm_rate.threshold.unwrap_or(f64::INFINITY)),
        }
    }
}

fn labels<'a>(cases: &'a [Case]) -> impl Iterator<Item = bool> + 'a {
    cases.iter().map(|case| case.novel)
}

fn auc_of<'a>(cases: impl Iterator<Item = &'a Case<'a>>) -> Option<f64> {
    let (scores, novel): (Vec<_>, Vec<_>) = cases.map(|case| (case.score, case.novel)).unzip();
    auc(&scores, &novel)
}

fn first_best(steps: &[Confusion], merit: impl Fn(&Confusion) -> f64) -> Confusion {
    *steps.iter().rev().max_by(|a, b| merit(a).total_cmp(&merit(b))).expect("there is a step")
}

fn depths(labelled: usize, novel: usize) -> impl Iterator<Item = usize> {
    let round = (0..=labelled.ilog10()).flat_map(|power| [1, 2, 5].map(|n| n * 10usize.pow(power)));
    std::collections::BTreeSet::from_iter(round.filter(|&n| n <= labelled).chain([novel]))
        .into_iter()
}

fn precision_at(steps: &[Confusion], n: usize) -> PrecisionAt {
    let reached = steps.partition_point(|step| step.alarms() < n);
    let (before, after) = (steps[reached - 1], steps[reached]);
    let taken = (n - before.alarms()) as f64 / (after.alarms() - before.alarms()) as f64;
    let tied_novel = (after.true_positives - before.true_positives) as f64;
    PrecisionAt { n, precision: (before.true_positives as f64 + taken * tied_novel) / n as f64 }
}

/// Points are spaced evenly along the ROC curve, so that rare novel items keep their corners.
fn thinned(steps: &[Confusion]) -> Vec<Confusion> {
    let cell = |step: &Confusion| {
        ((step.recall + step.false_alarm_rate) / 2.0 * (CURVE_POINTS_MAX - 1) as f64) as usize
    };
    let is_long = steps.len() > CURVE_POINTS_MAX;
    steps.chunk_by(|a, b| is_long && cell(a) == cell(b)).map(|near| near[0]).collect()
}

fn kinds(cases: &[Case], threshold: f64) -> Vec<KindResult> {
    let typical: Vec<f64> = cases.iter().filter(|it| !it.novel).map(|it| it.score).collect();
    let mut by_kind = BTreeMap::<&str, Vec<f64>>::new();
    for case in cases.iter().filter(|case| case.novel) {
        by_kind.entry(case.kind.unwrap_or_default()).or_default().push(case.score);
    }
    by_kind.remove("");
    let share_beaten = |&score: &f64| {
        let above = typical.partition_point(|&other| other > score);
        let not_below = typical.partition_point(|&other| other >= score);
        1.0 - (above + not_below) as f64 / (2 * typical.len()) as f64
    };
    let result = |(kind, scores): (&str, Vec<f64>)| {
        let (count, found) = (scores.len(), scores.partition_point(|&score| score >= threshold));
        let auc = scores.iter().map(share_beaten).sum::<f64>() / count as f64;
        KindResult { kind: kind.into(), count, auc, recall: found as f64 / count as f64 }
    };
    by_kind.into_iter().map(result).collect()
}
