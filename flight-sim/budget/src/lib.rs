//! Measures profiles of memory and instructions, and holds them to their ceilings.
#![forbid(unsafe_code)]

mod engine;
mod figures;
mod frames;
mod input;
mod object;
mod outcome;
mod prior;
mod profile;

use std::thread;

use anyhow::{Context, Result};
use flight_sim_emulator::FLIGHT_OBJECT;
pub use flight_sim_replay::COMPUTER_BYTES;
use serde::Serialize;

pub use figures::{Figures, Table};
pub use object::Object;
pub use outcome::Outcome;
pub use profile::Profile;

/// An object's audit, and what it takes under some profiles.
#[derive(Clone, Debug, Serialize)]
pub struct Budget {
    computer_bytes: u64,
    /// Whether there are no [`failures`](Self::failures).
    pub passed: bool,
    /// The flight object.
    pub object: Object,
    /// In the order that they were given.
    pub profiles: Vec<Outcome>,
}

impl Budget {
    /// Audits any object. Only the one in the firmware can be measured.
    pub fn of_object(bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(Object::of(bytes)?, Vec::new()))
    }

    /// Audits the object that ships, and measures it. With `update`, each profile's file records
    /// the new figures. `on_done` is called as each profile ends.
    pub fn measure(profiles: &[Profile], update: bool, on_done: impl Fn() + Sync) -> Result<Self> {
        let object = Object::of(FLIGHT_OBJECT)?;
        let measure = |profile: &Profile| {
            let outcome = Outcome::measure(profile, &object.audit, update);
            on_done();
            outcome.with_context(|| format!("cannot measure the profile {}", profile.name))
        };
        let outcomes = thread::scope(|scope| {
            let runs = Vec::from_iter(profiles.iter().map(|it| scope.spawn(|| measure(it))));
            runs.into_iter().map(|run| run.join().expect("no run panics")).collect::<Result<_>>()
        })?;
        Ok(Self::new(object, outcomes))
    }

    fn new(object: Object, profiles: Vec<Outcome>) -> Self {
        let budget = Self { computer_bytes: COMPUTER_BYTES, passed: false, object, profiles };
        Self { passed: budget.failures().is_empty(), ..budget }
    }

    /// Every broken rule, passed ceiling and stale figure.
    pub fn failures(&self) -> Vec<String> {
        let mut failures =
            Vec::from_iter(self.object.audit.breaches.iter().map(ToString::to_string));
        if !self.profiles.is_empty() && !self.object.in_firmware {
            failures.push("the firmware that was measured does not hold the audited object".into());
        }
        for Outcome { name, failures: own, .. } in &self.profiles {
            failures.extend(own.iter().map(|failure| format!("{name}: {failure}")));
        }
        failures
    }
}
