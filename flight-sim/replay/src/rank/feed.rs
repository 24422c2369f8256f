//! Rows of any kind, sent to the flight code a batch at a time.

use anyhow::Result;
use dropstone::{CropSize, Purpose};
use flight_sim_formats::Samples;

use crate::computer::{Computer, Downlink};

/// The prior's rows, then the typical ones, then the scored ones.
pub(crate) trait Feed: Sync {
    /// What a batch may hold, unless all the scored rows must go together. It does not depend on
    /// how many rows there are, so neither does the flight computer's memory.
    fn room(&self) -> Room;

    /// What a row takes of the input buffer.
    fn bytes(&self, row: usize) -> usize;

    fn sol(&self, _row: usize) -> Option<u32> {
        None
    }

    fn batch(&self, rows: &[usize]) -> Result<Batch>;
}

/// The most in one batch.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub rows: usize,
    pub bytes: usize,
}

impl Room {
    /// Divides `rows` into batches that fit.
    pub fn batches<'r>(self, feed: &impl Feed, mut rows: &'r [usize]) -> Vec<&'r [usize]> {
        let mut batches = Vec::new();
        while !rows.is_empty() {
            let mut bytes = 0;
            let fitting = rows.iter().take(self.rows).take_while(|&&row| {
                bytes += feed.bytes(row);
                bytes <= self.bytes
            });
            let count = fitting.count().max(1);
            batches.extend(rows.split_off(..count));
        }
        batches
    }
}

/// Rows that are ready to go up.
pub(crate) enum Batch {
    Vectors(Vec<i32>),
    Crops { sizes: Vec<CropSize>, samples: Samples, sol: u32 },
}

impl Batch {
    /// Gives results unless the rows are only learned.
    pub fn send(&self, computer: &mut Computer, purpose: Purpose) -> Result<Option<Downlink>> {
        match self {
            Self::Vectors(values) => computer.vectors(values, dropstone::UNKNOWN_SOL, purpose),
            Self::Crops { sizes, samples, sol } => {
                computer.crops(sizes, samples.as_flight(), *sol, purpose)
            }
        }
    }
}
