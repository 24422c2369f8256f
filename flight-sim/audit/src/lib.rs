//! Proves the flight rules, and bounds the stack, on the machine code that ships.

#![forbid(unsafe_code)]

mod flow;
mod link;
mod program;
mod rules;
mod stack;

use std::fmt;

use object::SectionKind;
use sha2::{Digest, Sha256};

pub use link::is_linked_into;
use program::Program;
pub use rules::{Breach, Rule};
pub use stack::{BLIND_SPOTS, Link, Stack};

/// Why a file cannot be audited.
#[derive(Debug)]
pub struct Error(String);

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "not a flight object: {}", self.0)
    }
}

impl std::error::Error for Error {}

impl From<object::Error> for Error {
    fn from(error: object::Error) -> Self {
        Self(error.to_string())
    }
}

/// What a flight object is, and which rules it breaks.
#[derive(Clone, Debug)]
pub struct Audit {
    /// Of the whole file, in hexadecimal.
    pub sha256: String,
    /// As the compiler signed the object.
    pub compiler: String,
    /// The symbols that a program can link to.
    pub exports: Vec<String>,
    /// The symbols that it needs from outside.
    pub undefined: Vec<String>,
    /// Instructions.
    pub code_bytes: u64,
    /// Tables and built-in models.
    pub constant_bytes: u64,
    /// Static variables.
    pub data_bytes: u64,
    /// The worst case; `None` if a breach leaves the stack without a bound.
    pub stack: Option<Stack>,
    /// Empty if it may fly.
    pub breaches: Vec<Breach>,
}

impl Audit {
    /// Audits a relocatable PowerPC object with one section of code.
    pub fn of(object: &[u8]) -> Result<Self, Error> {
        let program = Program::parse(object)?;
        let flows: Vec<_> = program.functions.iter().map(|it| flow::trace(&program, it)).collect();
        let mut breaches = rules::breaches(&program, &flows);
        let stack = stack::worst_case(&program, &flows).map_err(|why| breaches.extend(why)).ok();
        breaches.sort();
        Ok(Self {
            sha256: format!("{:x}", Sha256::digest(object)),
            compiler: program.compiler(),
            code_bytes: program.bytes_of(|kind| kind == SectionKind::Text),
            constant_bytes: program.bytes_of(is_constant),
            data_bytes: program.bytes_of(|kind| kind != SectionKind::Text && !is_constant(kind)),
            exports: program.exports,
            undefined: program.undefined,
            stack,
            breaches,
        })
    }
}

fn is_constant(kind: SectionKind) -> bool {
    matches!(kind, SectionKind::ReadOnlyData | SectionKind::ReadOnlyString)
}

/// All but the breaches, as lines of text.
impl fmt::Display for Audit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let undefined =
            if self.undefined.is_empty() { "none".into() } else { self.undefined.join(", ") };
        writeln!(out, "SHA-256: {}", self.sha256)?;
        writeln!(out, "Compiler: {}", self.compiler)?;
        writeln!(out, "Exported symbols: {}; undefined: {undefined}", self.exports.len())?;
        writeln!(
            out,
            "Bytes of code: {}; constants: {}; static data: {}",
            self.code_bytes, self.constant_bytes, self.data_bytes
        )?;
        if self.breaches.is_empty() {
            writeln!(out, "No panic path, allocator, floating point, recursion or lwsync")?;
        }
        match &self.stack {
            Some(stack) => write!(out, "{stack}"),
            None => write!(out, "The stack has no static bound"),
        }
    }
}
