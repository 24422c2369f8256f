//! Audits a flight object, and says where in the source each breach is.

use std::fs;
use std::process::Command;

use flight_sim_audit::Audit;
use flight_sim_cross::{Object, Result, output, workspace};

use crate::setup;

/// Prints every breach of the rules, and fails if there is one.
pub fn check(object: &Object) -> Result<Audit> {
    let audit = Audit::of(&fs::read(&object.file)?)?;
    if audit.breaches.is_empty() {
        return Ok(audit);
    }
    setup::packages(&[setup::BINUTILS])?;
    for breach in &audit.breaches {
        let line = breach.place.as_ref().map(|(_, offset)| source_line(object, *offset));
        let line = line.transpose()?.flatten().map(|line| format!(" at {line}"));
        println!("{breach}{}", line.unwrap_or_default());
    }
    Err(format!("{} breaks the flight rules", object.file.display()).into())
}

/// The innermost line of the project's own source that the instruction at `offset` came from.
fn source_line(object: &Object, offset: u32) -> Result<Option<String>> {
    let listing = output(
        Command::new("powerpc-linux-gnu-addr2line")
            .args(["--inlines", "--section=.text", &format!("{offset:#x}"), "--exe"])
            .arg(&object.with_lines),
    )?;
    let root = format!("{}/", workspace().display());
    let is_foreign = |line: &str| {
        ["/rustlib/src/", "/registry/src/", "??"].iter().any(|part| line.contains(part))
    };
    let line = listing.lines().find(|line| !is_foreign(line));
    Ok(line.map(|line| line.strip_prefix(&root).unwrap_or(line).into()))
}
