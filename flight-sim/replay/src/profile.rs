//! The cost of a run, function by function.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use flight_sim_emulator::{CLOCK_HZ, FunctionCost};
use serde::{Deserialize, Serialize};

/// The functions that ran, the most instructions first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile(pub Vec<ProfileLine>);

/// What one function cost, without those that it calls.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ProfileLine {
    /// Its full name.
    pub function: String,
    /// Counted exactly.
    pub instructions: u64,
    /// Modelled, at the slow end. Only that end is a sum over functions.
    pub slow_cycles: u64,
    /// The same at 133 MHz.
    pub slow_seconds: f64,
    /// Modelled.
    pub cache_misses: u64,
}

impl Profile {
    /// `None` if no function was counted.
    pub(crate) fn of(functions: Vec<FunctionCost>) -> Option<Self> {
        let line =
            |FunctionCost { function, instructions, slow_cycles, cache_misses }| ProfileLine {
                function,
                instructions,
                slow_cycles,
                cache_misses,
                ..ProfileLine::default()
            };
        Self::joined(vec![Self(functions.into_iter().map(line).collect())])
    }

    /// That of several engines together.
    pub(crate) fn joined(profiles: Vec<Self>) -> Option<Self> {
        let mut by_function = BTreeMap::<_, ProfileLine>::new();
        for line in profiles.into_iter().flat_map(|profile| profile.0) {
            let sum = by_function.entry(line.function.clone()).or_default();
            sum.function = line.function;
            sum.instructions += line.instructions;
            sum.slow_cycles += line.slow_cycles;
            sum.slow_seconds = sum.slow_cycles as f64 / CLOCK_HZ as f64;
            sum.cache_misses += line.cache_misses;
        }
        let mut lines = Vec::from_iter(by_function.into_values());
        lines.sort_by_key(|line| Reverse(line.instructions));
        (!lines.is_empty()).then_some(Self(lines))
    }
}
