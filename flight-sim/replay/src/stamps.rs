//! Gives frames the stamps that the rover would.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use dropstone::Stamp;
use flight_sim_formats::{Frame, Samples};

/// For each sol and second, the tick of each frame seen, by a hash of its pixels.
#[derive(Default)]
pub(crate) struct Stamps(HashMap<(u32, u32), HashMap<u64, u32>>);

impl Stamps {
    /// Frames of one second, or without a clock, are told apart by their order. A copy gets its
    /// original's stamp, so that the engine counts it once.
    pub fn of(&mut self, sol: u32, clock: Option<u32>, frame: &Frame) -> Stamp {
        let (clock_s, mut hasher) = (clock.unwrap_or(0), DefaultHasher::new());
        match &frame.samples {
            Samples::Bits8(levels) => levels.hash(&mut hasher),
            Samples::Bits12(counts) => counts.hash(&mut hasher),
        }
        let ticks = self.0.entry((sol, clock_s)).or_default();
        let next = ticks.len() as u32;
        Stamp { sol, clock_s, tick: *ticks.entry(hasher.finish()).or_insert(next) }
    }
}
