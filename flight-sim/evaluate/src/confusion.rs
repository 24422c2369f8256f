//! What a threshold gets right and wrong.

use serde::Serialize;

/// A confusion matrix, and the rates that follow from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Confusion {
    /// The least score that raises an alarm. `None` if none does, or if scores did not decide.
    pub threshold: Option<f64>,
    /// Novel, with an alarm.
    pub true_positives: usize,
    /// Typical, with an alarm.
    pub false_positives: usize,
    /// Novel, without one.
    pub false_negatives: usize,
    /// Typical, without one.
    pub true_negatives: usize,
    /// The share of the typical items that raise an alarm.
    pub false_alarm_rate: f64,
    /// The share of the novel items that do.
    pub recall: f64,
    /// The share of the alarms that are novel; `None` without alarms.
    pub precision: Option<f64>,
    /// The harmonic mean of precision and recall.
    pub f1: f64,
}

/// How many there are of each label.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Counts {
    pub novel: usize,
    pub typical: usize,
}

impl Counts {
    pub fn of(novel: impl Iterator<Item = bool>) -> Self {
        Self::default().and(novel)
    }

    pub fn and(self, novel: impl Iterator<Item = bool>) -> Self {
        novel.fold(self, |counts, novel| Self {
            novel: counts.novel + usize::from(novel),
            typical: counts.typical + usize::from(!novel),
        })
    }
}

impl Confusion {
    /// `all` has both labels.
    pub(crate) fn new(threshold: Option<f64>, alarms: Counts, all: Counts) -> Self {
        let (hits, alarm_count) = (alarms.novel as f64, alarms.novel + alarms.typical);
        Self {
            threshold,
            true_positives: alarms.novel,
            false_positives: alarms.typical,
            false_negatives: all.novel - alarms.novel,
            true_negatives: all.typical - alarms.typical,
            false_alarm_rate: alarms.typical as f64 / all.typical as f64,
            recall: hits / all.novel as f64,
            precision: (alarm_count > 0).then(|| hits / alarm_count as f64),
            f1: 2.0 * hits / (alarm_count + all.novel) as f64,
        }
    }

    pub(crate) fn alarms(&self) -> usize {
        self.true_positives + self.false_positives
    }
}
