//! What each instruction asks of the processor.

use powerpc::Ins;
use powerpc::Opcode::*;

/// A part of the processor that works beside the others, on one instruction at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// There are two of these, so the dispatcher is never quicker than they are.
    Integer,
    /// The first integer unit, which alone can multiply and divide.
    Multiplier,
    LoadStore,
    Float,
    Branch,
    /// Logic on the condition register, and moves to and from special registers.
    System,
}

pub const UNITS: usize = Unit::System as usize + 1;

/// The cycles that an instruction takes when it hits the caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class {
    pub unit: Unit,
    /// Until the unit can start another.
    pub busy: u64,
    /// Until the result is ready.
    pub latency: u64,
}

impl Class {
    /// A multiply is taken to have a second operand of one byte.
    pub fn of(instruction: Ins) -> Self {
        let (unit, busy, latency) = match instruction.op {
            Mulli | Mullw | Mulhw | Mulhwu => (Unit::Multiplier, 2, 2),
            Divw | Divwu => (Unit::Multiplier, 19, 19),
            B | Bc | Bcctr | Bclr => (Unit::Branch, 1, 2),
            Crand | Crandc | Creqv | Crnand | Crnor | Cror | Crorc | Crxor | Mcrf | Mfcr
            | Mtcrf | Mfspr | Mtspr | Isync | Sync => (Unit::System, 1, 2),
            Fmul | Fmadd | Fmsub | Fnmadd | Fnmsub => (Unit::Float, 2, 4),
            Fres => (Unit::Float, 10, 10),
            Fdivs => (Unit::Float, 17, 17),
            Fdiv => (Unit::Float, 31, 31),
            // These two primary opcodes hold all float arithmetic.
            _ if matches!(instruction.code >> 26, 59 | 63) => (Unit::Float, 1, 3),
            Lmw | Stmw | Lwarx | Stwcx_ | Dcbz | Dcbt | Dcbtst => (Unit::LoadStore, 1, 2),
            _ if Transfer::of(instruction).is_some() => (Unit::LoadStore, 1, 2),
            _ => (Unit::Integer, 0, 1),
        };
        Self { unit, busy, latency }
    }
}

/// A load or a store of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    pub bytes: i32,
    pub is_store: bool,
}

impl Transfer {
    pub fn of(instruction: Ins) -> Option<Self> {
        let (bytes, is_store) = match instruction.op {
            Lbz | Lbzu | Lbzx | Lbzux => (1, false),
            Lha | Lhau | Lhax | Lhaux | Lhz | Lhzu | Lhzx | Lhzux | Lhbrx => (2, false),
            Lwz | Lwzu | Lwzx | Lwzux | Lwbrx | Lfs | Lfsu | Lfsx | Lfsux => (4, false),
            Lfd | Lfdu | Lfdx | Lfdux => (8, false),
            Stb | Stbu | Stbx | Stbux => (1, true),
            Sth | Sthu | Sthx | Sthux | Sthbrx => (2, true),
            Stw | Stwu | Stwx | Stwux | Stwbrx => (4, true),
            Stfs | Stfsu | Stfsx | Stfsux | Stfiwx => (4, true),
            Stfd | Stfdu | Stfdx | Stfdux => (8, true),
            _ => return None,
        };
        Some(Self { bytes, is_store })
    }
}

#[cfg(test)]
mod tests {
    use super::Unit::*;
    use super::*;

    #[test]
    fn assembled_instructions_fall_in_their_classes() {
        let cases = [
            ("add r3,r4,r5", 0x7C64_2A14, (Integer, 0, 1)),
            ("rlwinm r3,r4,5,6,7", 0x5483_298E, (Integer, 0, 1)),
            ("lbzu r3,1(r4)", 0x8C64_0001, (LoadStore, 1, 2)),
            ("lwbrx r3,r4,r5", 0x7C64_2C2C, (LoadStore, 1, 2)),
            ("stbx r3,r4,r5", 0x7C64_29AE, (LoadStore, 1, 2)),
            ("lfs f1,0(r4)", 0xC024_0000, (LoadStore, 1, 2)),
            ("mulhwu r3,r4,r5", 0x7C64_2816, (Multiplier, 2, 2)),
            ("divw r3,r4,r5", 0x7C64_2BD6, (Multiplier, 19, 19)),
            ("bctrl", 0x4E80_0421, (Branch, 1, 2)),
            ("cror gt,eq,so", 0x4C22_1B82, (System, 1, 2)),
            ("mtctr r3", 0x7C69_03A6, (System, 1, 2)),
            ("fmadds f1,f2,f3,f4", 0xEC22_20FA, (Float, 1, 3)),
            ("fmadd f1,f2,f3,f4", 0xFC22_20FA, (Float, 2, 4)),
            ("fdivs f1,f2,f3", 0xEC22_1824, (Float, 17, 17)),
            ("fdiv f1,f2,f3", 0xFC22_1824, (Float, 31, 31)),
        ];
        for (text, word, (unit, busy, latency)) in cases {
            let class = Class::of(crate::decoded(&[word])[0]);
            assert_eq!(class, Class { unit, busy, latency }, "{text}");
        }
    }
}
