//! What the firmware's ELF file says about itself.
//!
//! The file is built with this crate, so anything missing from it is a bug and panics.

use std::iter;

use defmt_decoder::Table;
use object::{File, Object, ObjectSection, ObjectSymbol, SymbolKind};

/// The bare-metal object that ships, as [`FIRMWARE`] was linked with it.
pub static FLIGHT_OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/dropstone.o"));

/// The ELF file that the emulated computer boots.
pub static FIRMWARE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/firmware.elf"));

/// The memory that the library takes, and what the firmware takes beside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Footprint {
    /// The flight object's instructions.
    pub code_bytes: u64,
    /// The flight object's tables and models.
    pub constant_bytes: u64,
    /// The flight object's static variables.
    pub data_bytes: u64,
    /// The deepest that any call of the library has gone below its caller's frame.
    pub stack_bytes: u64,
    /// The most heap in use after any request: the arena, the frame and the server's other buffers.
    pub heap_used_bytes: u64,
    /// What 16 MB leaves for the heap.
    pub heap_cap_bytes: u64,
    /// The firmware's own code and constants, which would not fly.
    pub firmware_code_bytes: u64,
}

pub struct Image {
    elf: File<'static>,
    log_formats: Table,
}

impl Image {
    pub fn embedded() -> Self {
        Self {
            elf: File::parse(FIRMWARE).expect("the firmware is an ELF file"),
            log_formats: Table::parse(FIRMWARE).ok().flatten().expect("the firmware uses defmt"),
        }
    }

    pub fn symbol(&self, name: &str) -> u32 {
        self.elf.symbol_by_name(name).expect("the firmware defines the symbol").address() as u32
    }

    pub fn function_at(&self, address: u32) -> String {
        let function = self.elf.symbols().find(|symbol| {
            let extent = symbol.address()..symbol.address() + symbol.size();
            symbol.kind() == SymbolKind::Text && extent.contains(&address.into())
        });
        match function.and_then(|symbol| symbol.name().ok()) {
            Some(name) => format!("{:#}", rustc_demangle::demangle(name)),
            None => "no function".into(),
        }
    }

    pub fn instruction_at(&self, address: u32) -> Option<u32> {
        let mut sections = self.elf.sections();
        let bytes = sections.find_map(|section| section.data_range(address.into(), 4).ok()?)?;
        Some(u32::from_be_bytes(bytes.try_into().ok()?))
    }

    /// The footprint before anything has run.
    pub fn footprint(&self) -> Footprint {
        let section = |name| self.elf.section_by_name(name).map_or(0, |section| section.size());
        let span = |start, end| u64::from(self.symbol(end) - self.symbol(start));
        Footprint {
            code_bytes: section(".flight.text"),
            constant_bytes: section(".flight.rodata"),
            data_bytes: span("data_start", "flight_data_end") + span("bss_start", "flight_bss_end"),
            stack_bytes: 0,
            heap_used_bytes: 0,
            heap_cap_bytes: span("heap_start", "heap_end"),
            firmware_code_bytes: section(".vectors") + section(".text"),
        }
    }

    /// One line for each whole frame.
    pub fn decode_log(&self, mut bytes: &[u8]) -> impl Iterator<Item = String> {
        iter::from_fn(move || {
            let (frame, length) = self.log_formats.decode(bytes).ok()?;
            bytes = &bytes[length..];
            Some(frame.display(false).to_string())
        })
    }
}
