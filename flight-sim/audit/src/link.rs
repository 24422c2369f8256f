//! Shows that a firmware holds an object, by linking the object again.

use object::elf::{R_PPC_ADDR16_HA, R_PPC_ADDR16_LO, R_PPC_ADDR32, R_PPC_REL24};
use object::{File, Object, ObjectSection, ObjectSymbol, RelocationFlags, Section};

use crate::Error;
use crate::program::{loaded, symbol_of};

/// The firmware keeps the object's `.text` as `.flight.text`, and so on.
const PREFIX: &str = ".flight";

/// Whether each section of `object`, once relocated, is byte for byte a section of `firmware`.
pub fn is_linked_into(object: &[u8], firmware: &[u8]) -> Result<bool, Error> {
    let (object, firmware) = (File::parse(object)?, File::parse(firmware)?);
    let copy_of = |ours: &Section| firmware.section_by_name(&[PREFIX, ours.name().ok()?].concat());
    for section in loaded(&object).filter(|section| section.size() > 0) {
        let Some(copy) = copy_of(&section) else { return Ok(false) };
        let mut bytes = section.data()?.to_vec();
        for (offset, relocation) in section.relocations() {
            let symbol = symbol_of(&object, &relocation)?;
            let home = symbol.section_index().and_then(|at| object.section_by_index(at).ok());
            let Some(home) = home.and_then(|home| copy_of(&home)) else { return Ok(false) };
            let address =
                (home.address() + symbol.address()).wrapping_add_signed(relocation.addend());
            let field = bytes.get_mut(offset as usize..).unwrap_or_default();
            relocate(field, relocation.flags(), address as u32, (copy.address() + offset) as u32)
                .ok_or_else(|| Error(format!("cannot apply {:?}", relocation.flags())))?;
        }
        if bytes != copy.data()? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Writes `address` into the field that will lie at `place`, as the PowerPC's ELF ABI says.
fn relocate(field: &mut [u8], kind: RelocationFlags, address: u32, place: u32) -> Option<()> {
    const DISPLACEMENT: u32 = 0x03FF_FFFC;
    let RelocationFlags::Elf { r_type } = kind else { return None };
    match r_type {
        R_PPC_ADDR32 => *field.first_chunk_mut()? = address.to_be_bytes(),
        R_PPC_ADDR16_LO => *field.first_chunk_mut()? = (address as u16).to_be_bytes(),
        R_PPC_ADDR16_HA => {
            *field.first_chunk_mut()? = ((address.wrapping_add(0x8000) >> 16) as u16).to_be_bytes();
        }
        R_PPC_REL24 => {
            let word = field.first_chunk_mut()?;
            let rest = u32::from_be_bytes(*word) & !DISPLACEMENT;
            *word = (rest | address.wrapping_sub(place) & DISPLACEMENT).to_be_bytes();
        }
        _ => return None,
    }
    Some(())
}
