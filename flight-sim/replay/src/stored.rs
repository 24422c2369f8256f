//! Stored state, in files and in envelopes.

use std::fs;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dropstone::wire::{Format, MAGIC, header_of};

/// Reads a whole file of stored state.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    /// Twice the flight computer's memory.
    const BYTES_MAX: u64 = 32 << 20;
    let read = || {
        ensure!(fs::metadata(path)?.len() <= BYTES_MAX, "it is larger than {BYTES_MAX} bytes");
        Ok(fs::read(path)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Whether a file starts as everything that dropstone stores does.
pub fn is_stored(path: &Path) -> bool {
    starts_with(path, &MAGIC)
}

/// Whether a file starts with these bytes.
pub fn starts_with(path: &Path, expected: &[u8]) -> bool {
    let mut start = vec![0; expected.len()];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == expected
}

/// `contents` in an envelope.
pub fn sealed(format: Format, contents: &[u8]) -> Vec<u8> {
    [&header_of(format, contents)[..], contents].concat()
}
