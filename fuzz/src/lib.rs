//! What the fuzz targets share.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs, process};

/// This process's own, with `data.raw` in it for detached labels to point at.
static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = env::temp_dir().join(format!("dropstone-fuzz-{}", process::id()));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("data.raw"), Vec::from_iter((0..=255).cycle().take(1024))).unwrap();
    folder
});

/// A file that holds these bytes until the next call.
pub fn file_of(bytes: &[u8]) -> PathBuf {
    let path = FOLDER.join("input");
    fs::write(&path, bytes).unwrap();
    path
}
