//! What the emulator measured, as the reports give it.

use std::ops::AddAssign;

use dropstone::Stage;
use flight_sim_emulator::{CLOCK_HZ, Footprint, FunctionCost};
use flight_sim_protocol::OTHER_CALLS;
use flight_sim_protocol::message::MemoryUse;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// The library's stages, and then its calls other than steps.
const ACCOUNTS: usize = OTHER_CALLS as usize + 1;

/// The work of some of the library's calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    by_account: [u64; ACCOUNTS],
    cycles_by_account: [[u64; 2]; ACCOUNTS],
    /// Modelled, low and high.
    pub cycles: [u64; 2],
    /// The instructions of the longest single call.
    pub longest_step: u64,
}

impl Cost {
    pub(crate) fn of(cost: &flight_sim_emulator::Cost) -> Self {
        let total = cost.total();
        Self {
            by_account: std::array::from_fn(|account| cost.stages[account].instructions),
            cycles_by_account: std::array::from_fn(|account| cost.stages[account].cycles),
            cycles: total.cycles,
            longest_step: total.interval_instructions_max,
        }
    }

    /// All the instructions, counted exactly.
    pub fn instructions(&self) -> u64 {
        self.by_account.iter().sum()
    }

    /// The instructions of one stage.
    pub fn of_stage(&self, stage: Stage) -> u64 {
        self.by_account[stage as usize]
    }

    /// Its modelled cycles, low and high.
    pub fn cycles_of_stage(&self, stage: Stage) -> [u64; 2] {
        self.cycles_by_account[stage as usize]
    }

    /// The modelled cycles as seconds at 133 MHz, low and high.
    pub fn seconds(&self) -> [f64; 2] {
        self.cycles.map(|cycles| cycles as f64 / CLOCK_HZ as f64)
    }

    /// Share `index` of `count` equal ones, which add up to the whole.
    pub(crate) fn share(&self, index: usize, count: usize) -> Self {
        let share = |whole: u64| (whole + index as u64) / count as u64;
        Self {
            by_account: self.by_account.map(share),
            cycles_by_account: self.cycles_by_account.map(|ends| ends.map(share)),
            cycles: self.cycles.map(share),
            ..*self
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        let add = |sums: &mut [u64], more: &[u64]| {
            sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
        };
        add(&mut self.by_account, &more.by_account);
        add(self.cycles_by_account.as_flattened_mut(), more.cycles_by_account.as_flattened());
        add(&mut self.cycles, &more.cycles);
        self.longest_step = self.longest_step.max(more.longest_step);
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |mut sum, cost| {
            sum += cost;
            sum
        })
    }
}

impl Serialize for Cost {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = Stage::NAMES.into_iter().chain(["calls"]);
        let stages: serde_json::Map<_, _> =
            names.zip(self.by_account).map(|(name, count)| (name.into(), count.into())).collect();
        let mut fields = serializer.serialize_struct("Cost", 5)?;
        fields.serialize_field("instructions", &self.instructions())?;
        fields.serialize_field("cycles", &self.cycles)?;
        fields.serialize_field("seconds", &self.seconds())?;
        fields.serialize_field("longest_step", &self.longest_step)?;
        fields.serialize_field("stages", &stages)?;
        fields.end()
    }
}

/// The memory that flight software would have to give the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Memory {
    /// Code, constants, data, stack, arena and buffer together.
    pub total_bytes: u64,
    /// The flight object's instructions.
    pub code_bytes: u64,
    /// Its tables and built-in model.
    pub constant_bytes: u64,
    /// Its static variables.
    pub data_bytes: u64,
    /// The deepest that any call went.
    pub stack_bytes: u64,
    /// The arena that the library asked for.
    pub arena_bytes: u64,
    /// The end of the last byte that it wrote there.
    pub arena_high_water_bytes: u64,
    /// The caller's buffer for the frame or other input.
    pub buffer_bytes: u64,
}

impl Memory {
    pub(crate) fn of(footprint: Footprint, used: MemoryUse) -> Self {
        let Footprint { code_bytes, constant_bytes, data_bytes, stack_bytes, .. } = footprint;
        let (arena_bytes, buffer_bytes) = (used.arena_bytes.into(), used.buffer_bytes.into());
        Self {
            total_bytes: code_bytes
                + constant_bytes
                + data_bytes
                + stack_bytes
                + arena_bytes
                + buffer_bytes,
            code_bytes,
            constant_bytes,
            data_bytes,
            stack_bytes,
            arena_bytes,
            arena_high_water_bytes: used.arena_high_water_bytes.into(),
            buffer_bytes,
        }
    }
}

/// Functions and their own instructions, the most first.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Profile(pub Vec<(String, u64)>);

impl Profile {
    pub(crate) fn of(functions: Vec<FunctionCost>) -> Option<Self> {
        let lines = functions.into_iter().map(|line| (line.function, line.instructions));
        Some(Self(lines.collect())).filter(|profile| !profile.0.is_empty())
    }
}
