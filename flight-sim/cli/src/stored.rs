//! Writes files of stored state.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dropstone::wire::{Format, MAGIC};
use flight_sim_replay::stored::starts_with;
pub use flight_sim_replay::stored::{is_stored, read};
use tempfile::NamedTempFile;

/// A file that appears whole or not at all. It is opened before a long run, so that a bad path
/// fails at once.
pub struct PendingFile {
    path: PathBuf,
    temporary: NamedTempFile,
}

impl PendingFile {
    pub fn for_prior(path: &Path) -> Result<Self> {
        Self::create(path, Format::PRIOR)
    }

    /// Refuses to replace anything but an earlier file of the same kind.
    pub fn create(path: &Path, format: Format) -> Result<Self> {
        let is_empty = fs::metadata(path).map_or(true, |found| found.is_file() && found.len() == 0);
        ensure!(
            is_empty || starts_with(path, &[&MAGIC[..], &format.kind.to_be_bytes()].concat()),
            "{} is in the way, and holds something else",
            path.display()
        );
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        let temporary = tempfile::Builder::new()
            .make_in(folder, |name| fs::File::create_new(name))
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path: path.into(), temporary })
    }

    pub fn finish(mut self, bytes: &[u8]) -> Result<()> {
        self.temporary.write_all(bytes)?;
        self.temporary.as_file().sync_all()?;
        self.temporary
            .persist(&self.path)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(())
    }
}
