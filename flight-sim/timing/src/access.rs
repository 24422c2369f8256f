//! Which of a block's loads and stores have to be watched.
//!
//! Watching one costs more than emulating ten instructions. But a block's accesses mostly lie at fixed
//! distances from each other, so one address gives away all the lines of a group.

use powerpc::{Ins, Opcode};

use crate::cache::LINE_BYTES;
use crate::class::Transfer;
use crate::written_registers;

/// Loads, or else stores, that between them use every line of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The place in the block of the earliest, whose address is to be watched.
    pub index: usize,
    pub(crate) is_store: bool,
    /// The range's first and last byte, from that address.
    pub(crate) reach: [i32; 2],
}

/// A register's contents: a constant, added to a value that is known only by a number of its own.
#[derive(Clone, Copy, Default)]
struct Value {
    unknown: usize,
    constant: i32,
}

/// The groups of a block, in the order in which they start.
pub fn accesses(block: &[Ins]) -> Vec<Access> {
    let mut unknowns = 1..;
    let mut fresh = || Value { unknown: unknowns.next().unwrap_or_default(), constant: 0 };
    let mut registers: [Value; 32] = std::array::from_fn(|_| fresh());
    // Beside each group, the two unknowns and the constant that add up to its watched address.
    let mut groups: Vec<(Access, [usize; 2], i32)> = Vec::new();
    for (index, &instruction) in block.iter().enumerate() {
        let ra = usize::from(instruction.field_ra());
        // As a base, r0 stands for zero.
        let base = if ra == 0 { Value::default() } else { registers[ra] };
        let is_indexed = instruction.code >> 26 == 31;
        let offset = match is_indexed {
            true => registers[usize::from(instruction.field_rb())],
            false => Value { unknown: 0, constant: instruction.field_offset().into() },
        };
        let (unknowns, constant) =
            ([base.unknown, offset.unknown], base.constant + offset.constant);

        let transfer = Transfer::of(instruction);
        if let Some(Transfer { bytes, is_store }) = transfer {
            let is_joined = groups.iter_mut().any(|(group, theirs, origin)| {
                let first = constant - *origin;
                (*theirs, group.is_store) == (unknowns, is_store) && group.join(first, bytes)
            });
            if !is_joined {
                groups.push((
                    Access { index, is_store, reach: [0, bytes - 1] },
                    unknowns,
                    constant,
                ));
            }
        }
        for register in written_registers(instruction) {
            let is_updated_base =
                transfer.is_some_and(|_| updates_base(instruction) && register == ra);
            registers[register] = match is_updated_base || instruction.op == Opcode::Addi {
                true => Value { unknown: base.unknown, constant },
                false => fresh(),
            };
        }
    }
    groups.into_iter().map(|(group, ..)| group).collect()
}

/// Of a load or store: whether it adds a constant to its base register. Those have odd opcodes.
fn updates_base(instruction: Ins) -> bool {
    let opcode = instruction.code >> 26;
    opcode > 31 && opcode % 2 == 1
}

impl Access {
    /// Takes in `bytes` from `first` on, unless a whole line could lie unused in between.
    fn join(&mut self, first: i32, bytes: i32) -> bool {
        let ([low, high], last) = (self.reach, first + bytes - 1);
        let is_near = (first - high).max(low - last) <= LINE_BYTES as i32;
        if is_near {
            self.reach = [low.min(first), high.max(last)];
        }
        is_near
    }
}

/// If the instruction `word` pushes a stack frame, the least size that the frame can have.
///
/// The ABI lets a function take stack only by `stwu r1,-N(r1)` or `stwux r1,r1,rN`, and use none below
/// r1. Both store at the new r1, so their addresses trace the stack exactly.
pub fn pushed_bytes(word: u32) -> Option<u32> {
    let instruction = Ins::new(word, powerpc::Extensions::none());
    match (instruction.op, instruction.field_ra()) {
        (Opcode::Stwu, 1) => Some(instruction.field_offset().unsigned_abs().into()),
        (Opcode::Stwux, 1) => Some(0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_share_a_group_until_their_base_is_replaced() {
        let block = crate::decoded(&[
            0x80A3_0008, // lwz r5,8(r3)
            0x8CA3_0004, // lbzu r5,4(r3)
            0x3883_0020, // addi r4,r3,32
            0xA0A4_0000, // lhz r5,0(r4), at 36
            0x80A4_0040, // lwz r5,64(r4), over a line away
            0x90A3_0000, // stw r5,0(r3)
            0x8063_0000, // lwz r3,0(r3), at 4
            0x80A3_0008, // lwz r5,8(r3), through the new r3
        ]);
        let groups: Vec<_> =
            accesses(&block).iter().map(|group| (group.index, group.reach)).collect();
        assert_eq!(groups, [(0, [-4, 29]), (4, [0, 3]), (5, [0, 3]), (7, [0, 3])]);
    }
}
