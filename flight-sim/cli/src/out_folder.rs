//! The folder given as `--out`. Nothing that flight-sim did not write there is overwritten.
//!
//! A ledger gives the checksum of each file written, so a file counts as ours only while its bytes
//! are. Files are unlinked and created anew, never opened for writing, so no link is written through.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use crc::{CRC_64_XZ, Crc, Table};
use flight_sim_formats::PICTURE_ENDING;

const LEDGER: &str = ".flight-sim-files";
const LEDGER_HEADING: &str = "# What flight-sim wrote here: command, bytes, CRC-64, name.";
const PICTURES: &str = "pictures";

/// The command of a file whose run has not finished.
const UNFINISHED: &str = "-";

static CHECKSUM: Crc<u64, Table<16>> = Crc::<u64, Table<16>>::new(&CRC_64_XZ);

struct Written {
    command: String,
    bytes: u64,
    checksum: u64,
}

pub struct OutFolder {
    path: PathBuf,
    ledger: File,
    ours: BTreeMap<String, Written>,
    /// This run's names, in lower case since some file systems ignore it.
    taken: BTreeSet<String>,
}

impl OutFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            fs::create_dir_all(path)?;
            let ours = read_ledger(&path.join(LEDGER))?;
            let ledger = write_ledger(path, &ours)?;
            anyhow::Ok(Self { path: path.into(), ledger, ours, taken: BTreeSet::new() })
        };
        open().with_context(|| format!("cannot write to {}", path.display()))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes `stem` and `ending` as one plain name, numbered if that name is taken, and returns it.
    pub fn write(&mut self, stem: &str, ending: &str, bytes: &[u8]) -> Result<String> {
        let name = self.reserve(stem, ending);
        self.fill(&name, bytes)?;
        Ok(name)
    }

    /// Writes a PNG that no later search will take for a frame, and returns its path in the folder.
    pub fn picture(&mut self, stem: &str, png: &[u8]) -> Result<String> {
        let is_usable = |name: &String| {
            self.path.join(name).symlink_metadata().map_or(true, |entry| entry.is_dir())
        };
        let folder = numbered(PICTURES, "").find(is_usable).expect("numbers do not end");
        fs::create_dir_all(self.path.join(&folder))
            .with_context(|| format!("cannot make {}", self.path.join(&folder).display()))?;
        let name = self.free_name(&format!("{folder}/{}", plain(stem)), PICTURE_ENDING);
        self.fill(&name, png)?;
        Ok(name)
    }

    /// The name that [`write`](Self::write) would use, for files that link to each other.
    pub fn reserve(&mut self, stem: &str, ending: &str) -> String {
        self.free_name(&plain(stem), ending)
    }

    /// Writes under a reserved name.
    pub fn fill(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let (command, checksum) = (UNFINISHED.into(), CHECKSUM.checksum(bytes));
        let written = Written { command, bytes: bytes.len() as u64, checksum };
        let path = self.path.join(name);
        let mut fill = || {
            self.remove_if_ours(name)?;
            File::create_new(&path)?.write_all(bytes)?;
            self.ledger.write_all(line(name, &written).as_bytes())
        };
        fill().with_context(|| format!("cannot write {}", path.display()))?;
        self.ours.insert(name.into(), written);
        Ok(())
    }

    /// Ends a run, and removes what an earlier one of the same command wrote and this did not.
    pub fn finish(mut self, command: &str) -> Result<()> {
        // A run that failed may have left a model, which is worth more than tidiness.
        let is_stale = |name: &String, written: &Written| {
            let is_stray = written.command == UNFINISHED && name.ends_with(PICTURE_ENDING);
            (is_stray || written.command == command) && !self.taken.contains(&name.to_lowercase())
        };
        let stale: BTreeSet<_> =
            self.ours.iter().filter(|it| is_stale(it.0, it.1)).map(|it| it.0.clone()).collect();
        for name in &stale {
            self.remove_if_ours(name)
                .with_context(|| format!("cannot remove {}", self.path.join(name).display()))?;
        }
        self.ours.retain(|name, _| !stale.contains(name));
        for (name, written) in &mut self.ours {
            if written.command == UNFINISHED && self.taken.contains(&name.to_lowercase()) {
                written.command = command.into();
            }
        }
        write_ledger(&self.path, &self.ours)
            .with_context(|| format!("cannot write to {}", self.path.display()))?;
        Ok(())
    }

    fn free_name(&mut self, stem: &str, ending: &str) -> String {
        let is_free = |name: &String| {
            !self.taken.contains(&name.to_lowercase())
                && (self.path.join(name).symlink_metadata().is_err() || self.is_ours(name))
        };
        let name = numbered(stem, ending).find(is_free).expect("numbers do not end");
        self.taken.insert(name.to_lowercase());
        name
    }

    fn is_ours(&self, name: &str) -> bool {
        let (Some(written), path) = (self.ours.get(name), self.path.join(name)) else {
            return false;
        };
        let is_linked = name.split_once('/').is_some_and(|it| self.path.join(it.0).is_symlink());
        !is_linked
            && path.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() == written.bytes)
            && fs::read(path).is_ok_and(|bytes| CHECKSUM.checksum(&bytes) == written.checksum)
    }

    fn remove_if_ours(&self, name: &str) -> io::Result<()> {
        if self.is_ours(name) { fs::remove_file(self.path.join(name)) } else { Ok(()) }
    }
}

/// One visible name that needs no escaping in a link.
fn plain(stem: &str) -> String {
    /// Leaves room for the number and the ending within a file system's 255 bytes.
    const CHARS_MAX: usize = 200;
    let safe = |(place, c): (usize, char)| {
        if c.is_ascii_alphanumeric() || (place > 0 && "-.".contains(c)) { c } else { '_' }
    };
    stem.chars().enumerate().map(safe).take(CHARS_MAX).collect()
}

fn numbered(stem: &str, ending: &str) -> impl Iterator<Item = String> {
    let later = (2..).map(move |number| format!("{stem}-{number}{ending}"));
    [format!("{stem}{ending}")].into_iter().chain(later)
}

fn line(name: &str, Written { command, bytes, checksum }: &Written) -> String {
    format!("{command} {bytes} {checksum:016x} {name}\n")
}

fn read_ledger(path: &Path) -> Result<BTreeMap<String, Written>> {
    let Ok(entry) = path.symlink_metadata() else { return Ok(BTreeMap::new()) };
    let bytes = if entry.is_file() { fs::read(path)? } else { Vec::new() };
    let text = String::from_utf8_lossy(&bytes);
    ensure!(text.starts_with(LEDGER_HEADING), "its {LEDGER} is not flight-sim's; move it away");
    let parse = |line: &str| {
        let [command, bytes, checksum, name] =
            line.split(' ').collect::<Vec<_>>().try_into().ok()?;
        let (bytes, checksum) = (bytes.parse().ok()?, u64::from_str_radix(checksum, 16).ok()?);
        // A ledger that came with a copied folder must not name a file outside it.
        let is_inside = str::splitn(name, 2, '/')
            .all(|part| !part.starts_with('.') && !part.is_empty() && !part.contains('/'));
        is_inside.then(|| (name.into(), Written { command: command.into(), bytes, checksum }))
    };
    Ok(text.lines().filter_map(parse).collect())
}

/// Replaces the ledger in one step, and leaves it open for more lines.
fn write_ledger(folder: &Path, ours: &BTreeMap<String, Written>) -> io::Result<File> {
    let lines: String = ours.iter().map(|(name, written)| line(name, written)).collect();
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(format!("{LEDGER_HEADING}\n{lines}").as_bytes())?;
    Ok(file.persist(folder.join(LEDGER))?)
}
