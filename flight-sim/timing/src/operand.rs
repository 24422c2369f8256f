//! How long multiplies take: a cycle more for each further byte of the second operand.
//!
//! QEMU before 9.0 shows a plugin no registers. So an operand's size is bounded by the way it was
//! made: what a byte load gives cannot be large.

use powerpc::Ins;
use powerpc::Opcode::*;

use crate::written_registers;

/// For each register, two bits that bound its bytes after the first. An OR of two bounds both.
pub type Sizes = u64;

/// Where nothing is known.
pub const ANY_SIZES: Sizes = !0;

/// What a block's multiplies add to the two cycles of each, and the sizes that the block leaves.
#[derive(Debug, Default)]
pub struct Operands {
    /// Cycles that constants are sure to add.
    pub least: u64,
    /// The most that those, and the operands made in the block, can add.
    most: u64,
    /// The multiplies whose operand an earlier block made: its register, and whether it is unsigned.
    inherited: Vec<(usize, bool)>,
    /// The registers that the block does not change.
    kept: Sizes,
    /// The sizes of the others.
    made: Sizes,
}

impl Operands {
    pub fn of(block: &[Ins]) -> Self {
        let mut operands = Self::default();
        let mut bits: [Option<u32>; 32] = [None; 32];
        for &instruction in block {
            let (register, is_unsigned) = (instruction.field_rb().into(), instruction.op == Mulhwu);
            match (instruction.op, bits[register]) {
                (Mulli, _) => {
                    let cycles = further_bytes(bits_of(instruction.field_simm().into()));
                    operands.least += cycles;
                    operands.most += cycles;
                }
                (Mullw | Mulhw | Mulhwu, None) => operands.inherited.push((register, is_unsigned)),
                (Mullw | Mulhw | Mulhwu, Some(bits)) => {
                    operands.most += further_cycles(further_bytes(bits), is_unsigned);
                }
                _ => {}
            }
            let result =
                result_bits(instruction, |register| bits[usize::from(register)].unwrap_or(32));
            // A load with update writes its base second.
            for (register, result) in written_registers(instruction).zip([result, 32]) {
                bits[register] = Some(result.clamp(1, 32));
            }
        }
        for (register, bits) in bits.into_iter().enumerate() {
            match bits {
                None => operands.kept |= 3 << (2 * register),
                Some(bits) => operands.made |= further_bytes(bits) << (2 * register),
            }
        }
        operands
    }

    /// The most cycles that the operands add to a run which starts with `sizes`.
    pub fn most(&self, sizes: Sizes) -> u64 {
        let cycles = |&(register, is_unsigned): &(usize, bool)| {
            further_cycles(sizes >> (2 * register) & 3, is_unsigned)
        };
        self.most + self.inherited.iter().map(cycles).sum::<u64>()
    }

    #[inline]
    pub fn sizes_after(&self, before: Sizes) -> Sizes {
        before & self.kept | self.made
    }
}

fn further_bytes(bits: u32) -> u64 {
    ((bits - 1) / 8).into()
}

/// `mulhwu` can take one more than the others, for an operand with its top bit set.
fn further_cycles(further_bytes: u64, is_unsigned: bool) -> u64 {
    further_bytes + u64::from(is_unsigned && further_bytes == 3)
}

/// With the sign.
fn bits_of(value: i32) -> u32 {
    33 - (value ^ value >> 31).leading_zeros()
}

/// A bound on the bits of an instruction's result, given those of the registers.
fn result_bits(instruction: Ins, bits: impl Fn(u8) -> u32) -> u32 {
    let (s, a) = (bits(instruction.field_rs()), bits(instruction.field_ra()));
    let (b, constant) = (bits(instruction.field_rb()), bits_of(instruction.field_simm().into()));
    let (shift, mask_start) = (u32::from(instruction.field_sh()), instruction.field_mb());
    match instruction.op {
        Lbz | Lbzu | Lbzx | Lbzux => 9,
        Lha | Lhau | Lhax | Lhaux | Extsh => 16,
        Lhz | Lhzu | Lhzx | Lhzux | Lhbrx => 17,
        Extsb => 8,
        Cntlzw => 7,
        Addi if instruction.field_ra() == 0 => constant,
        Addi | Subfic => a.max(constant) + 1,
        Add | Subf => a.max(b) + 1,
        Neg => a + 1,
        Mulli => a + constant,
        Mullw => a + b,
        And | Or | Xor => s.max(b),
        Andi_ => bits_of(instruction.field_uimm().into()),
        Sraw => s,
        Srawi => s.saturating_sub(shift),
        Rlwinm if mask_start <= instruction.field_me() => 33 - u32::from(mask_start),
        _ => 32,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MULTIPLY_BY_R5: u32 = 0x7C64_29D6;

    #[test]
    fn an_operand_is_bounded_by_what_made_it_in_this_block_or_an_earlier_one() {
        let cases: [(&str, &[u32], u64); 7] = [
            ("li r5,-128", &[0x38A0_FF80], 0),
            ("li r5,128", &[0x38A0_0080], 1),
            ("lhau r5,2(r6)", &[0xACA6_0002], 1),
            ("lhau r6,2(r5)", &[0xACC5_0002], 3),
            ("lha r6,0(r6); add r5,r6,r6", &[0xA8C6_0000, 0x7CA6_3214], 2),
            ("srwi r5,r6,25", &[0x54C5_3E7E], 0),
            ("lwz r5,0(r6)", &[0x80A6_0000], 3),
        ];
        let operands = |words: &[u32]| Operands::of(&crate::decoded(words));
        for (text, maker, further_cycles) in cases {
            let together = operands(&[maker, &[MULTIPLY_BY_R5]].concat()).most(ANY_SIZES);
            let apart = operands(&[MULTIPLY_BY_R5]).most(operands(maker).sizes_after(ANY_SIZES));
            assert_eq!([together, apart], [further_cycles; 2], "{text}");
        }
    }
}
