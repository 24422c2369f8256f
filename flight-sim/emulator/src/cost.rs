//! Sums of counted instructions and modelled cycles.

use std::iter::Sum;
use std::ops::AddAssign;

use flight_sim_board::{STAGES_MAX, Work};

/// The clock of the modelled processor.
pub const CLOCK_HZ: u64 = 133_000_000;

/// Modelled cycles as seconds at [`CLOCK_HZ`], low and high.
pub fn seconds(cycles: [u64; 2]) -> [f64; 2] {
    cycles.map(|cycles| cycles as f64 / CLOCK_HZ as f64)
}

/// What the library's calls cost, by the stage that the firmware named for each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// By stage index.
    pub stages: [StageCost; STAGES_MAX],
}

impl Cost {
    /// All stages together.
    pub fn total(&self) -> StageCost {
        self.stages.into_iter().sum()
    }
}

impl AddAssign<&Self> for Cost {
    fn add_assign(&mut self, other: &Self) {
        for (stage, more) in self.stages.iter_mut().zip(other.stages) {
            *stage += more;
        }
    }
}

/// The cost of some measured intervals. An interval is one call of the C API.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StageCost {
    /// Counted exactly.
    pub instructions: u64,
    /// Modelled, at the fast end and the slow.
    pub cycles: [u64; 2],
    /// Modelled: lines of code or data fetched from memory.
    pub cache_misses: u64,
    /// How many intervals there were.
    pub intervals: u64,
    /// The instructions in the longest one.
    pub interval_instructions_max: u64,
}

impl StageCost {
    pub(crate) fn of_interval(Work { instructions, cycles, cache_misses }: Work) -> Self {
        let interval_instructions_max = instructions;
        Self { instructions, cycles, cache_misses, intervals: 1, interval_instructions_max }
    }

    /// The modelled cycles as seconds at [`CLOCK_HZ`], low and high.
    pub fn seconds(&self) -> [f64; 2] {
        seconds(self.cycles)
    }
}

impl AddAssign for StageCost {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.cycles = [0, 1].map(|end| self.cycles[end] + other.cycles[end]);
        self.cache_misses += other.cache_misses;
        self.intervals += other.intervals;
        self.interval_instructions_max =
            self.interval_instructions_max.max(other.interval_instructions_max);
    }
}

impl Sum for StageCost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        let mut total = Self::default();
        costs.for_each(|cost| total += cost);
        total
    }
}

/// One line of a profile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionCost {
    /// The function's full name.
    pub function: String,
    /// Run in the function itself, not in what it calls.
    pub instructions: u64,
    /// Their modelled cycles at the slow end. Only that end is a sum over functions.
    pub slow_cycles: u64,
    /// Their modelled misses.
    pub cache_misses: u64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_keeps_the_longest_interval() {
        let work = |n| Work { instructions: n, cycles: [n / 2, n], cache_misses: 1 };
        let intervals = [66_000_000, 133_000_000, 67_000_000].map(work).map(StageCost::of_interval);
        let total: StageCost = intervals.into_iter().sum();
        assert_eq!((total.intervals, total.interval_instructions_max), (3, 133_000_000));
        assert_eq!((total.seconds(), total.cache_misses), ([1.0, 2.0], 3));
    }
}
