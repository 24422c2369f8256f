//! Sums of what ran, and the two ends of the model.

use crate::class::{Class, UNITS, Unit};

/// The cycles to fetch a line from memory, least and most. A guess: it depends on the board.
const MISS_CYCLES: [u64; 2] = [32, 48];

/// What some instructions asked of the processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Counted exactly.
    pub instructions: u64,
    /// Lines of code or data that were fetched from memory.
    pub misses: u64,
    /// Changed lines that had to go back to memory first.
    pub(crate) write_backs: u64,
    /// The sum of the instructions' latencies.
    pub(crate) latency: u64,
    /// The cycles for which each unit is taken, at least.
    pub(crate) busy: [u64; UNITS],
}

impl Tally {
    pub(crate) fn count(&mut self, class: Class) {
        self.instructions += 1;
        self.latency += class.latency;
        self.busy[class.unit as usize] += class.busy;
    }

    /// Adds `other`, `times` over.
    pub fn add(&mut self, other: &Self, times: u64) {
        self.instructions += other.instructions * times;
        self.misses += other.misses * times;
        self.write_backs += other.write_backs * times;
        self.latency += other.latency * times;
        for (busy, more) in self.busy.iter_mut().zip(other.busy) {
            *busy += more * times;
        }
    }

    /// The modelled cycles, at the fast end and the slow.
    pub fn cycles(&self) -> [u64; 2] {
        [self.fast_cycles(), self.slow_cycles()]
    }

    /// No instruction waits for another's result, so the busiest part of the processor sets the time.
    fn fast_cycles(&self) -> u64 {
        // Two instructions a cycle, besides a branch.
        let dispatcher = (self.instructions - self.busy[Unit::Branch as usize]).div_ceil(2);
        self.busy.into_iter().fold(dispatcher, u64::max) + self.misses * MISS_CYCLES[0]
    }

    /// Every instruction waits for the one before, and every miss for its write-back.
    fn slow_cycles(&self) -> u64 {
        self.latency + (self.misses + self.write_backs) * MISS_CYCLES[1]
    }
}
