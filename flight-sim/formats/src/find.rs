//! Lists the frames under some paths, in the order in which they were taken.

use crate::names::{self, When};
use crate::pair::LABEL_EXTENSIONS;
use crate::source::Source;
use crate::{Error, Shot, SolSource};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

/// In a folder, only files with these endings are looked at.
const IMAGE_EXTENSIONS: [&str; 16] = [
    "img", "png", "jpg", "jpeg", "vic", "vicar", "raw", "tif", "tiff", "npy", "imq", "jp2", "gif",
    "bmp", "pgm", "webp",
];

/// The outcome of a search.
#[derive(Debug)]
pub struct Found {
    /// By sol, then clock, then name.
    pub frames: Vec<Entry>,
    /// The named or image-like files whose headers could not be read.
    pub skipped: Vec<(PathBuf, Error)>,
}

/// A frame whose pixels have not been read yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The file to [`open`](crate::open).
    pub path: PathBuf,
    /// The file with the pixels, relative to the folder that was given, with `/` between parts.
    pub name: String,
    /// The sol on which it was taken.
    pub sol: u32,
    /// How that is known.
    pub sol_source: SolSource,
    /// The spacecraft clock, in whole seconds.
    pub clock: Option<u32>,
    /// Whether its label says that the scene is made up.
    pub synthetic: bool,
    /// Which camera took it, and how.
    pub shot: Shot,
}

impl Entry {
    /// Whether its sol is a real one, and not just a number in name order.
    pub fn is_dated(&self) -> bool {
        self.sol_source.is_dated()
    }
}

/// Searches files and folders, the latter recursively. A frame that is reached twice counts once.
pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Found {
    let mut search = Search::default();
    for path in paths {
        let path = path.as_ref();
        if path.is_dir() {
            search.folder(path, "");
        } else if let Err(error) = search.file(path, "") {
            search.skipped.push((path.to_owned(), error));
        }
    }
    let Search { frames, mut skipped, mut folders, .. } = search;
    // Bare pixels are no fault if a label of another name claimed them.
    skipped.retain(|(path, _)| !frames.contains_key(&folders.identity(path)));
    Found { frames: in_order(frames.into_values().collect()), skipped }
}

#[derive(Default)]
struct Search {
    /// By the identity of the file with the pixels.
    frames: HashMap<PathBuf, Entry>,
    skipped: Vec<(PathBuf, Error)>,
    visited_folders: HashSet<PathBuf>,
    folders: Folders,
}

/// How the pictures that flight-sim draws end. They are not frames, even beside them.
pub const PICTURE_ENDING: &str = ".ranked.png";

impl Search {
    fn folder(&mut self, folder: &Path, prefix: &str) {
        let children = match self.unvisited_children(folder) {
            Ok(children) => children,
            Err(error) => return self.skipped.push((folder.to_owned(), error.into())),
        };
        for path in children {
            let name = file_name(&path);
            if name.starts_with('.') || name.ends_with(PICTURE_ENDING) {
                continue;
            }
            if path.is_dir() {
                self.folder(&path, &format!("{prefix}{name}/"));
            } else if has_extension(&path, &IMAGE_EXTENSIONS) || is_label_file(&path) {
                match self.file(&path, prefix) {
                    // Archives give tables labels too, and not all XML is a label.
                    Err(Error::NoImage) if is_label_file(&path) => {}
                    Ok(()) => {}
                    Err(error) => self.skipped.push((path, error)),
                }
            }
        }
    }

    /// Links come last, so that a folder goes by its own name.
    fn unvisited_children(&mut self, folder: &Path) -> std::io::Result<Vec<PathBuf>> {
        if !self.visited_folders.insert(folder.canonicalize()?) {
            return Ok(Vec::new());
        }
        let children = fs::read_dir(folder)?.map(|child| Ok(child?.path()));
        let mut children = children.collect::<std::io::Result<Vec<_>>>()?;
        children.sort_by_cached_key(|path| (path.is_symlink(), path.clone()));
        Ok(children)
    }

    fn file(&mut self, path: &Path, prefix: &str) -> Result<(), Error> {
        let source = Source::locate(path)?;
        let identity = self.folders.identity(&source.data_path);
        // Of a pair, the detached label is the archive's word on the product.
        let replaces = |known: &Entry| is_label_file(path) && !has_extension(&known.path, &["lbl"]);
        if self.frames.get(&identity).is_none_or(replaces) {
            let When { sol, clock } = names::when(&source);
            let (sol, sol_source) = sol.unwrap_or((0, SolSource::NameOrder));
            let name = format!("{prefix}{}", file_name(&source.data_path));
            let (path, synthetic) = (path.to_owned(), source.facts.synthetic);
            let shot = Shot::of(&source);
            let entry = Entry { path, name, sol, sol_source, clock, synthetic, shot };
            self.frames.insert(identity, entry);
        }
        Ok(())
    }
}

/// Frames without a sol follow the others, a sol each.
fn in_order(mut frames: Vec<Entry>) -> Vec<Entry> {
    frames.sort_by_cached_key(|entry| {
        let name = (natural_key(&entry.name), entry.path.clone());
        (!entry.is_dated(), entry.sol, entry.clock, name)
    });
    let mut last_sol = 0u32;
    for entry in &mut frames {
        if !entry.is_dated() {
            entry.sol = last_sol.saturating_add(1);
        }
        last_sol = entry.sol;
    }
    frames
}

/// Pads numbers, so that `2.png` comes before `10.png`.
fn natural_key(name: &str) -> Vec<u8> {
    const NUMBER_WIDTH: usize = 32;
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + NUMBER_WIDTH.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

/// The canonical path of each folder, which takes a system call for each of its parts.
#[derive(Default)]
struct Folders(HashMap<PathBuf, PathBuf>);

impl Folders {
    /// The same for every route to a folder's entry. Two links to one file stay two frames.
    fn identity(&mut self, path: &Path) -> PathBuf {
        let canonical = |folder: &PathBuf| folder.canonicalize().unwrap_or_else(|_| folder.clone());
        let folder = self.0.entry(path.with_file_name(".")).or_insert_with_key(canonical);
        folder.join(path.file_name().unwrap_or_default())
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

fn is_label_file(path: &Path) -> bool {
    has_extension(path, &LABEL_EXTENSIONS)
}
