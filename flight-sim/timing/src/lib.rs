//! The model that turns PowerPC 750 instructions into a range of cycles.
//!
//! It follows every instruction of a run, so as much as can be is worked out once, when a [`Block`] of
//! code is first seen. The [`Processor`] holds what one block leaves for the next.

#![forbid(unsafe_code)]

mod access;
mod block;
mod cache;
mod class;
mod operand;
mod tally;

pub use access::{Access, pushed_bytes};
pub use block::{Block, Processor};
pub use tally::Tally;

use powerpc::{Argument, GPR, Ins};

/// The general registers that `instruction` changes.
fn written_registers(instruction: Ins) -> impl Iterator<Item = usize> {
    instruction.defs().into_iter().filter_map(|argument| match argument {
        Argument::GPR(GPR(register)) => Some(register.into()),
        _ => None,
    })
}

#[cfg(test)]
fn decoded(words: &[u32]) -> Vec<Ins> {
    words.iter().map(|&word| Ins::new(word, powerpc::Extensions::none())).collect()
}
