//! Counted instructions and modelled time, stage by stage.

use std::ops::AddAssign;

use dropstone::Stage;
use flight_sim_emulator::seconds;
use flight_sim_protocol::OTHER_CALLS;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use serde_json::Value;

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
        seconds(self.cycles)
    }

    /// That of these stages alone.
    pub(crate) fn only(&self, stages: &[Stage]) -> Self {
        self.keeping(|account| stages.iter().any(|&stage| stage as usize == account))
    }

    /// That of all else.
    pub(crate) fn without(&self, stages: &[Stage]) -> Self {
        self.keeping(|account| stages.iter().all(|&stage| stage as usize != account))
    }

    fn keeping(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let mut kept = Self { longest_step: self.longest_step, ..Self::default() };
        for account in (0..ACCOUNTS).filter(|&account| is_kept(account)) {
            let cycles = self.cycles_by_account[account];
            (kept.by_account[account], kept.cycles_by_account[account]) =
                (self.by_account[account], cycles);
            kept.cycles = [0, 1].map(|end| kept.cycles[end] + cycles[end]);
        }
        kept
    }

    /// The mean for each of `count` items.
    pub fn each_of(&self, count: usize) -> Self {
        self.share(0, count.max(1))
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
        let names = || Stage::NAMES.into_iter().chain(["calls"]);
        let stages = Value::from_iter(names().zip(self.by_account));
        let stage_seconds =
            Value::from_iter(names().zip(self.cycles_by_account.map(|it| seconds(it).to_vec())));
        let mut fields = serializer.serialize_struct("Cost", 6)?;
        fields.serialize_field("instructions", &self.instructions())?;
        fields.serialize_field("cycles", &self.cycles)?;
        fields.serialize_field("seconds", &self.seconds())?;
        fields.serialize_field("longest_step", &self.longest_step)?;
        fields.serialize_field("stages", &stages)?;
        fields.serialize_field("stage_seconds", &stage_seconds)?;
        fields.end()
    }
}
