//! An object file, as functions of decoded instructions.

use std::collections::{BTreeMap, BTreeSet};

use object::elf::{R_PPC_REL14, R_PPC_REL24, SHF_ALLOC};
use object::{
    Architecture, File, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation,
    RelocationFlags, RelocationTarget, Section, SectionFlags, SectionKind, Symbol, SymbolKind,
};
use powerpc::{Extensions, Ins};

use crate::Error;

pub const INSTRUCTION_BYTES: u32 = 4;

pub struct Function {
    pub name: String,
    /// In the section of code.
    pub start: u32,
    pub is_exported: bool,
    code: Vec<Ins>,
}

impl Function {
    pub fn instructions(&self) -> impl Iterator<Item = (u32, Ins)> {
        (self.start..).step_by(INSTRUCTION_BYTES as usize).zip(self.code.iter().copied())
    }

    pub fn instruction_at(&self, offset: u32) -> Option<Ins> {
        self.code.get((offset.checked_sub(self.start)? / INSTRUCTION_BYTES) as usize).copied()
    }
}

/// Where a direct branch leads.
#[derive(Clone)]
pub enum Destination {
    Code(u32),
    /// A symbol that is not in the section of code.
    Elsewhere(String),
}

pub struct Program<'a> {
    elf: File<'a>,
    /// In the order of their offsets.
    pub functions: Vec<Function>,
    pub exports: Vec<String>,
    pub undefined: Vec<String>,
    /// The places in the code whose addresses are taken: all that an indirect branch can lead to.
    pub addresses_taken: BTreeSet<u32>,
    relocated_branches: BTreeMap<u32, Destination>,
}

impl<'a> Program<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let elf = File::parse(bytes)?;
        if (elf.architecture(), elf.kind()) != (Architecture::PowerPc, ObjectKind::Relocatable) {
            return Err(Error("it is not a relocatable 32-bit PowerPC file".into()));
        }
        let is_code = |section: &Section| section.kind() == SectionKind::Text && section.size() > 0;
        let code: Vec<_> = elf.sections().filter(is_code).collect();
        let [code] = &code[..] else {
            return Err(Error(format!("it has {} sections of code, not one", code.len())));
        };

        let (mut addresses_taken, mut relocated_branches) = (BTreeSet::new(), BTreeMap::new());
        for (offset, relocation) in loaded(&elf).flat_map(|section| section.relocations()) {
            let symbol = symbol_of(&elf, &relocation)?;
            let place = (symbol.section_index() == Some(code.index()))
                .then(|| symbol.address().wrapping_add_signed(relocation.addend()) as u32);
            if let RelocationFlags::Elf { r_type: R_PPC_REL24 | R_PPC_REL14 } = relocation.flags() {
                let elsewhere = || Destination::Elsewhere(name_of(&symbol));
                relocated_branches
                    .insert(offset as u32, place.map_or_else(elsewhere, Destination::Code));
            } else {
                addresses_taken.extend(place);
            }
        }

        let names = |is_defined| {
            let globals = elf.symbols().filter(|symbol| symbol.is_global());
            let chosen = globals.filter(|symbol| symbol.is_undefined() != is_defined);
            Vec::from_iter(chosen.map(|symbol| name_of(&symbol)).collect::<BTreeSet<_>>())
        };
        let (functions, exports, undefined) = (functions(&elf, code)?, names(true), names(false));
        Ok(Self { elf, functions, exports, undefined, addresses_taken, relocated_branches })
    }

    pub fn compiler(&self) -> String {
        let comment = self.elf.section_by_name(".comment").and_then(|it| it.data().ok());
        let text = String::from_utf8_lossy(comment.unwrap_or(b"unknown"));
        text.split('\0').filter(|line| !line.is_empty()).collect::<Vec<_>>().join("; ")
    }

    /// The memory taken by sections of these kinds.
    pub fn bytes_of(&self, counts: impl Fn(SectionKind) -> bool) -> u64 {
        loaded(&self.elf).filter(|section| counts(section.kind())).map(|it| it.size()).sum()
    }

    /// `None` unless the instruction is a direct branch.
    pub fn destination(&self, offset: u32, instruction: Ins) -> Option<Destination> {
        let unrelocated = Destination::Code(instruction.branch_dest(offset)?);
        Some(self.relocated_branches.get(&offset).cloned().unwrap_or(unrelocated))
    }

    /// The index of the function that starts at `offset`.
    pub fn function_at(&self, offset: u32) -> Option<usize> {
        self.functions.binary_search_by_key(&offset, |function| function.start).ok()
    }
}

fn functions(elf: &File, code: &Section) -> Result<Vec<Function>, Error> {
    let mut by_start = BTreeMap::new();
    let is_function = |symbol: &Symbol| {
        symbol.kind() == SymbolKind::Text && symbol.section_index() == Some(code.index())
    };
    // Identical functions are merged under several names. Global names come last, and so win.
    for symbol in elf.symbols().filter(is_function) {
        let (name, start) = (name_of(&symbol), symbol.address() as u32);
        let bytes = code.data_range(symbol.address(), symbol.size())?.filter(|it| !it.is_empty());
        let bytes = bytes.ok_or_else(|| Error(format!("{name} has no code")))?;
        let decode = |word: &[u8; 4]| Ins::new(u32::from_be_bytes(*word), Extensions::none());
        let code = bytes.as_chunks().0.iter().map(decode).collect();
        by_start.insert(start, Function { name, start, is_exported: symbol.is_global(), code });
    }
    if !by_start.values().any(|function| function.is_exported) {
        return Err(Error("it exports no function".into()));
    }
    Ok(by_start.into_values().collect())
}

/// The sections that take memory at run time.
pub fn loaded<'a, 'f>(elf: &'f File<'a>) -> impl Iterator<Item = Section<'a, 'f>> {
    elf.sections().filter(|section| {
        matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(SHF_ALLOC) != 0)
    })
}

pub fn symbol_of<'a, 'f>(
    elf: &'f File<'a>,
    relocation: &Relocation,
) -> Result<Symbol<'a, 'f>, Error> {
    match relocation.target() {
        RelocationTarget::Symbol(index) => Ok(elf.symbol_by_index(index)?),
        _ => Err(Error("a relocation names no symbol".into())),
    }
}

fn name_of(symbol: &Symbol) -> String {
    let name = String::from_utf8_lossy(symbol.name_bytes().unwrap_or_default());
    format!("{:#}", rustc_demangle::demangle(&name)).escape_debug().to_string()
}
