//! Finds one half of a label and data pair from the other.

use crate::Error;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

/// How detached labels end.
pub const LABEL_EXTENSIONS: [&str; 3] = ["lbl", "xml", "lblx"];

/// The file that a label names. Only the label's own folder is looked in.
pub fn data_file(label_path: &Path, name: &str) -> Result<PathBuf, Error> {
    let found = Path::new(name)
        .file_name()
        .and_then(|name| beside(label_path, &[name.into()]).into_iter().next());
    found.ok_or_else(|| Error::DataMissing(format!("{name:.200}")))
}

/// The product whose attached label this is a copy of, as archives serve `X.IMG.LBL` or `X.LBL`.
pub fn copied_from(label_path: &Path) -> Option<PathBuf> {
    label_path.extension().filter(|extension| extension.eq_ignore_ascii_case("lbl"))?;
    let stem = Path::new(label_path.file_stem()?);
    beside(label_path, &[stem.into(), stem.with_added_extension("IMG").into()]).into_iter().next()
}

/// The files that are named as labels of this one would be: `X.LBL` or `X.IMG.LBL` for `X.IMG`.
pub fn labels_of(data_path: &Path) -> Vec<PathBuf> {
    let named = |extension| {
        [data_path.with_extension(extension), data_path.with_added_extension(extension)]
    };
    let paths = LABEL_EXTENSIONS.into_iter().flat_map(named);
    let names: Vec<OsString> = paths.filter_map(|path| Some(path.file_name()?.into())).collect();
    beside(data_path, &names).into_iter().filter(|found| found != data_path).collect()
}

/// The files with these names, in any letter case, in the same folder as `path`.
fn beside(path: &Path, names: &[OsString]) -> Vec<PathBuf> {
    let files = |names: Vec<OsString>| -> Vec<PathBuf> {
        names.iter().map(|name| path.with_file_name(name)).filter(|it| it.is_file()).collect()
    };
    // The usual spellings spare listing a large folder once for each file in it.
    let spellings = |name: &OsString| {
        let extension = Path::new(name).extension().unwrap_or_default().to_ascii_uppercase();
        let upper_ending = Path::new(name).with_extension(extension).into();
        [name.clone(), upper_ending, name.to_ascii_lowercase(), name.to_ascii_uppercase()]
    };
    let mut found = files(names.iter().flat_map(spellings).collect());
    if found.is_empty() {
        let listed = fs::read_dir(path.with_file_name(".")).into_iter().flatten().flatten();
        let is_wanted = |own: &OsString| names.iter().any(|name| own.eq_ignore_ascii_case(name));
        found = files(listed.map(|entry| entry.file_name()).filter(is_wanted).collect());
        found.sort();
    }
    found
}
