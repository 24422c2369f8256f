//! The memory of a run, added up as `budget` adds up a profile.

use dropstone::Plan;
use flight_sim_emulator::Footprint;
use flight_sim_protocol::message::MemoryUse;
use serde::{Deserialize, Serialize};

/// The memory that flight software would have to give the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    /// All the parts together.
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
    /// The caller's buffers for an uplink and for the results packet.
    pub link_bytes: u64,
    /// The two slots that the prior is saved to, which would be non-volatile memory.
    pub slot_bytes: u64,
}

impl Memory {
    /// What the total is made of, by name.
    pub fn parts(&self) -> [(&'static str, u64); 7] {
        [
            ("code", self.code_bytes),
            ("constants and data", self.constant_bytes + self.data_bytes),
            ("stack", self.stack_bytes),
            ("arena", self.arena_bytes),
            ("input buffer", self.buffer_bytes),
            ("uplink and packet", self.link_bytes),
            ("prior slots", self.slot_bytes),
        ]
    }

    pub(crate) fn of(
        footprint: Footprint,
        used: MemoryUse,
        plan: &Plan,
        input_bytes: usize,
    ) -> Self {
        let Footprint { code_bytes, constant_bytes, data_bytes, stack_bytes, .. } = footprint;
        let (arena_bytes, buffer_bytes) = (u64::from(used.arena_bytes), input_bytes as u64);
        let beside_bytes: u64 = plan.buffers().iter().map(|&(_, bytes)| bytes as u64).sum();
        let slot_bytes = 2 * plan.saved_prior_bytes() as u64;
        let object_bytes = code_bytes + constant_bytes + data_bytes;
        Self {
            total_bytes: object_bytes + stack_bytes + arena_bytes + buffer_bytes + beside_bytes,
            code_bytes,
            constant_bytes,
            data_bytes,
            stack_bytes,
            arena_bytes,
            arena_high_water_bytes: used.arena_high_water_bytes.into(),
            buffer_bytes,
            link_bytes: beside_bytes - slot_bytes,
            slot_bytes,
        }
    }
}
