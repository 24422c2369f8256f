//! The rules that need no call graph search: on symbols, calls and single instructions.

use std::collections::BTreeSet;
use std::fmt;

use powerpc::Opcode;

use crate::flow::{Call, Callee, Flow, is_trap};
use crate::program::{Function, Program};

/// What the flight object's panic handler calls.
const PANIC_SYMBOL: &str = "dropstone_panic_path_exists";

const API_PREFIX: &str = "dropstone_";

/// What flight code must not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// A way to the panic handler, or to a trap.
    PanicPath,
    /// A need for `malloc` or its kin.
    Allocator,
    /// A call of a soft-float routine.
    FloatRoutine,
    /// A use of the FPU.
    FloatInstruction,
    /// An instruction that the PowerPC 750 lacks, such as `lwsync`, which QEMU runs all the same.
    ForeignInstruction,
    /// A cycle in the call graph.
    Recursion,
    /// Anything else that defeats the static bound.
    UnboundedStack,
    /// Any other need from outside.
    UndefinedSymbol,
    /// A global symbol outside the API, which could displace one of the program's own.
    StrayExport,
}

impl Rule {
    /// Its name in messages.
    pub fn name(self) -> &'static str {
        match self {
            Self::PanicPath => "panic path",
            Self::Allocator => "allocator",
            Self::FloatRoutine => "float routine",
            Self::FloatInstruction => "float instruction",
            Self::ForeignInstruction => "not a 750 instruction",
            Self::Recursion => "recursion",
            Self::UnboundedStack => "unbounded stack",
            Self::UndefinedSymbol => "undefined symbol",
            Self::StrayExport => "export outside the API",
        }
    }
}

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Breach {
    /// Which.
    pub rule: Rule,
    /// The symbol, instruction or reason.
    pub detail: String,
    /// The function, and the instruction's offset in the section of code.
    pub place: Option<(String, u32)>,
}

impl Breach {
    pub(crate) fn at(
        rule: Rule,
        detail: impl Into<String>,
        within: &Function,
        offset: u32,
    ) -> Self {
        Self { rule, detail: detail.into(), place: Some((within.name.clone(), offset)) }
    }
}

impl fmt::Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} ({})", self.rule.name(), self.detail)?;
        self.place.iter().try_for_each(|(function, _)| write!(out, " in {function}"))
    }
}

pub fn breaches(program: &Program, flows: &[Flow]) -> Vec<Breach> {
    [symbols(program), calls(program, flows), instructions(program)].concat()
}

fn symbols(program: &Program) -> Vec<Breach> {
    let breach = |rule, name: &String| Breach { rule, detail: name.clone(), place: None };
    let undefined = program.undefined.iter().map(|name| match name.as_str() {
        PANIC_SYMBOL => breach(Rule::PanicPath, name),
        _ if name.contains("alloc") || name == "free" => breach(Rule::Allocator, name),
        _ => breach(Rule::UndefinedSymbol, name),
    });
    let stray = program.exports.iter().filter(|name| !name.starts_with(API_PREFIX));
    undefined.chain(stray.map(|name| breach(Rule::StrayExport, name))).collect()
}

fn calls(program: &Program, flows: &[Flow]) -> Vec<Breach> {
    let name_of = |call: &Call| match &call.callee {
        Callee::Function(index) => program.functions[*index].name.clone(),
        Callee::Outside(name) => name.clone(),
    };
    let all = || {
        let by_caller = program.functions.iter().zip(flows);
        by_caller.flat_map(|(caller, flow)| flow.calls.iter().map(move |call| (caller, call)))
    };
    // A panic is blamed on the last of the project's own functions on the way to the handler.
    let is_ours = |function: &Function| function.name.contains("dropstone");
    let mut panicking = BTreeSet::from([PANIC_SYMBOL.to_string()]);
    while all().any(|(caller, call)| {
        !is_ours(caller)
            && panicking.contains(&name_of(call))
            && panicking.insert(caller.name.clone())
    }) {}

    let breaches = all().filter_map(|(caller, call)| {
        let callee = name_of(call);
        let rule = match call.callee {
            _ if is_ours(caller) && panicking.contains(&callee) => Rule::PanicPath,
            Callee::Function(_) if is_float_routine(&callee) => Rule::FloatRoutine,
            _ => return None,
        };
        Some(Breach::at(rule, callee, caller, call.offset))
    });
    breaches.collect()
}

/// Beside the API, only the compiler's run-time routines have plain C names. Listing the integer
/// ones catches `fmod` and its kin as well as `__mulsf3`.
fn is_float_routine(name: &str) -> bool {
    let is_integer = ["memcpy", "memmove", "memset", "memcmp", "bcmp", "strlen"].contains(&name)
        || ["si2", "di2", "di3", "di4", "ti2", "ti3", "ti4"].iter().any(|end| name.ends_with(end));
    !name.contains("::") && !name.starts_with(API_PREFIX) && !is_integer
}

fn instructions(program: &Program) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for function in &program.functions {
        for (offset, instruction) in function.instructions() {
            let mnemonic = instruction.simplified().mnemonic;
            let floats = ["f", "lf", "stf", "mffs", "mtfs", "mcrfs"];
            let rule = match instruction.op {
                Opcode::Illegal => Rule::ForeignInstruction,
                _ if mnemonic == "lwsync" => Rule::ForeignInstruction,
                _ if is_trap(instruction) => Rule::PanicPath,
                _ if floats.iter().any(|start| mnemonic.starts_with(start)) => {
                    Rule::FloatInstruction
                }
                _ => continue,
            };
            breaches.push(Breach::at(rule, mnemonic, function, offset));
        }
    }
    breaches
}
