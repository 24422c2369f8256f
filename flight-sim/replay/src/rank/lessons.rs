//! Gives the flight code its prior, and the typical scores that calibrate its alarm.

use std::ops::Range;

use anyhow::Result;
use dropstone::{Params, Purpose};
use dropstone_prior::HISTORY_SCORES;

use super::feed::Feed;
use super::task::needs_prior;
use crate::ahead::ahead;
use crate::computer::Computer;
use crate::cost::Cost;

/// Without other typical data, the latest one part in this many of the prior calibrates.
const HELD_OUT_ONE_IN: usize = 4;

/// Batches of a feed's rows, in the order to send them.
pub(crate) struct Lessons(Vec<(Purpose, Vec<usize>)>);

impl Lessons {
    /// The `prior` rows are learned in order, and then the `typical` ones calibrate. If there are
    /// none but it `wants_alarm`, the prior's later sols calibrate before they are learned: scores
    /// against a prior that has seen the same sol would be too low.
    pub fn new(
        feed: &impl Feed,
        params: &Params,
        [prior, typical]: [Range<usize>; 2],
        wants_alarm: bool,
    ) -> Self {
        let learned = if needs_prior(params) { prior.clone() } else { prior.start..prior.start };
        let (split, calibrating) = match typical.is_empty() && wants_alarm {
            false => (learned.end, typical),
            true => {
                let split = held_out_start(feed, learned.clone());
                (split, split..prior.end)
            }
        };
        let mut batches = Vec::new();
        for (purpose, rows) in [
            (Purpose::Learn, (learned.start..split).collect()),
            (Purpose::Calibrate, spread(calibrating)),
            (Purpose::Learn, (split..learned.end).collect()),
        ] {
            let sols =
                rows.chunk_by(|&a, &b| purpose != Purpose::Learn || feed.sol(a) == feed.sol(b));
            batches.extend(
                sols.flat_map(|sol| feed.room().batches(feed, sol))
                    .map(|rows| (purpose, rows.into())),
            );
        }
        Self(batches)
    }

    /// The rows to send, counted each time.
    pub fn rows(&self) -> usize {
        self.0.iter().map(|(_, rows)| rows.len()).sum()
    }

    /// Returns what learning cost, and what calibrating did. `on_rows` is told of each batch.
    pub fn teach(
        &self,
        feed: &impl Feed,
        computer: &mut Computer,
        mut on_rows: impl FnMut(usize),
    ) -> Result<[Cost; 2]> {
        let mut costs = [Cost::default(); 2];
        ahead(
            &self.0,
            |(_, rows)| feed.batch(rows),
            |batches| {
                for ((purpose, rows), batch) in self.0.iter().zip(batches) {
                    batch?.send(computer, *purpose)?;
                    computer.commit()?;
                    costs[usize::from(*purpose == Purpose::Calibrate)] +=
                        computer.take_cost().unwrap_or_default();
                    on_rows(rows.len());
                }
                Ok(costs)
            },
        )
    }
}

/// The first row of a sol, or the end if there is only one. A row without a sol is one by itself.
fn held_out_start(feed: &impl Feed, rows: Range<usize>) -> usize {
    let starts_sol = |&row: &usize| feed.sol(row).is_none_or(|sol| feed.sol(row - 1) != Some(sol));
    let wanted = rows.end - rows.len() / HELD_OUT_ONE_IN;
    let starts = (rows.start + 1..rows.end).filter(starts_sol);
    starts.min_by_key(|row| row.abs_diff(wanted)).unwrap_or(rows.end)
}

/// As many as the history holds, evenly spaced: it would otherwise keep only the last sols.
fn spread(rows: Range<usize>) -> Vec<usize> {
    let count = rows.len().min(HISTORY_SCORES);
    (0..count).map(|index| rows.start + index * rows.len() / count).collect()
}
