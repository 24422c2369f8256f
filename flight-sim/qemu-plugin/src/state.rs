//! What changes with nearly every instruction, and so is kept outside the meter's lock.

use std::cell::Cell;

use flight_sim_timing::Processor;

pub struct State {
    pub processor: Processor,
    /// The range that the stack pointer has covered.
    stack_lowest: Cell<u32>,
    stack_highest: Cell<u32>,
}

// SAFETY: the guest has one processor and no threads, so QEMU makes every callback from one thread.
unsafe impl Sync for State {}

pub static STATE: State = State {
    processor: Processor::cold(),
    stack_lowest: Cell::new(u32::MAX),
    stack_highest: Cell::new(0),
};

impl State {
    pub fn push(&self, pointer: u32, frame_bytes: u32) {
        self.stack_lowest.update(|lowest| lowest.min(pointer));
        self.stack_highest.update(|highest| highest.max(pointer.saturating_add(frame_bytes)));
    }

    pub fn take_stack_bytes(&self) -> u32 {
        self.stack_highest.take().saturating_sub(self.stack_lowest.replace(u32::MAX))
    }
}
