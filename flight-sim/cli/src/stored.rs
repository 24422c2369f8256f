//! Writes files of stored state.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dropstone::wire::{Format, MAGIC};
use flight_sim_replay::stored::starts_with;
pub use flight_sim_replay::stored::{is_stored, read, sealed};
use tempfile::NamedTempFile;

/// A file that appears whole or not at all. It is opened before a long run, so that a bad path
/// fails at once.
pub struct PendingFile {
    path: PathBuf,
    temporary: NamedTempFile,
    keeps_earlier: bool,
}

impl PendingFile {
    /// The file that a run is to save its prior in, if any. A prior that is there already is kept
    /// under another name, unless the run `continues` it.
    pub fn for_prior(path: Option<&Path>, continues: Option<&Path>) -> Result<Option<Self>> {
        let Some(path) = path else { return Ok(None) };
        let is_continued = continues
            .is_some_and(|prior| fs::canonicalize(prior).ok() == fs::canonicalize(path).ok());
        Ok(Some(Self { keeps_earlier: !is_continued, ..Self::create(path, Format::PRIOR)? }))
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
        Ok(Self { path: path.into(), temporary, keeps_earlier: false })
    }

    pub fn finish(mut self, bytes: &[u8]) -> Result<()> {
        let earlier =
            if self.keeps_earlier && self.path.exists() { read(&self.path)? } else { Vec::new() };
        if !earlier.is_empty() && earlier != bytes {
            let mut numbered =
                (1..).map(|number| self.path.with_added_extension(format!("{number}.old")));
            let kept =
                numbered.find(|path| path.symlink_metadata().is_err()).expect("numbers do not end");
            Self::create(&kept, Format::PRIOR)?.finish(&earlier)?;
            eprintln!(
                "note: {} held another prior, which is now {}",
                self.path.display(),
                kept.display()
            );
        }
        self.temporary.write_all(bytes)?;
        self.temporary.as_file().sync_all()?;
        self.temporary
            .persist(&self.path)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok(())
    }
}
