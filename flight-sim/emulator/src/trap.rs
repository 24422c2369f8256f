use std::fmt;

use flight_sim_timing::pushed_bytes;

use crate::Error;
use crate::image::Image;

const DATA_ACCESS: u32 = 0x300;
const ALIGNMENT: u32 = 0x600;

/// An exception that the processor took.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trap {
    /// The offset of the exception's vector.
    pub vector: u32,
    /// The address of the instruction.
    pub pc: u32,
    /// The function that holds the instruction.
    pub function: String,
    /// The function that the link register points into, which tells more after a wild call.
    pub link_function: String,
    /// The address of the data, if the fault was in reaching it.
    pub address: Option<u32>,
}

/// Reads the registers that the firmware saved.
pub(crate) fn explain([vector, pc, address, link]: [u32; 4], image: &Image) -> Error {
    let function = image.function_at(pc);
    // The call is the instruction before the return address.
    let link_function = image.function_at(link.wrapping_sub(4));
    if vector == DATA_ACCESS && image.instruction_at(pc).and_then(pushed_bytes).is_some() {
        let stack_bytes = image.symbol("stack_top");
        return Error::StackOverflow { stack_bytes, function, caller: link_function };
    }
    let address = matches!(vector, DATA_ACCESS | ALIGNMENT).then_some(address);
    Error::Trap(Trap { vector, pc, function, link_function, address })
}

impl fmt::Display for Trap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { vector, pc, function, link_function, address } = self;
        formatter.write_str(match *vector {
            0x200 => "machine check",
            DATA_ACCESS => "forbidden load or store",
            0x400 => "forbidden instruction fetch",
            ALIGNMENT => "misaligned load or store",
            0x700 => "illegal or trap instruction",
            0x800 => "floating-point instruction with the FPU off",
            _ => "unexpected exception",
        })?;
        if let Some(address) = address {
            write!(formatter, " at address {address:#010x}")?;
        }
        write!(
            formatter,
            " (vector {vector:#x}, pc {pc:#010x} in {function}, link register in {link_function})"
        )
    }
}
