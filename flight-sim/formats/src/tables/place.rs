//! Which frame a row of a table speaks of.

use super::TableError;
use super::keyed::{FILE, Keyed, SOL};
use super::sheet::Row;
use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The frame that a row speaks of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// Its sol.
    pub sol: u32,
    /// Its file, where a sol has several frames.
    pub file: Option<String>,
}

impl Place {
    /// Finds the columns, and gives the reader of each row's place.
    pub(super) fn reader(
        table: &Keyed,
    ) -> Result<impl Fn(&Row) -> Result<Self, TableError>, TableError> {
        let (sol, file) = (table.required(SOL)?, table.optional(FILE)?);
        Ok(move |row: &Row| {
            let file = file.map(|file| file.of(row).to_owned()).filter(|file| !file.is_empty());
            Ok(Self { sol: table.whole(row, sol, 0, u32::MAX)?, file })
        })
    }
}

/// A sol, and the last part of a file's stem.
type Key = (u32, Option<OsString>);

/// The places of a table's rows, for finding those of one frame without trying them all.
#[derive(Clone, Debug)]
pub struct Places {
    /// Each row's number, and the whole stem of its file.
    rows: HashMap<Key, Vec<(usize, PathBuf)>>,
}

impl Places {
    /// Numbers the rows from 0.
    pub fn of<'a>(places: impl IntoIterator<Item = &'a Place>) -> Self {
        let mut rows = HashMap::<_, Vec<_>>::new();
        for (row, Place { sol, file }) in places.into_iter().enumerate() {
            let stem = stem(file.as_deref().unwrap_or_default());
            rows.entry((*sol, stem.file_name().map(Into::into))).or_default().push((row, stem));
        }
        Self { rows }
    }

    /// The rows that fit the frame of this sol and name, in order. Letter case, the ending and
    /// leading folders of the file's name may differ.
    pub fn fitting(&self, sol: u32, name: &str) -> Vec<usize> {
        self.rows_for(sol, name, true)
    }

    /// Those of them that name a file. They alone can speak of an undated frame among dated ones,
    /// whose sol is made up and may be that of real frames.
    pub fn naming(&self, sol: u32, name: &str) -> Vec<usize> {
        self.rows_for(sol, name, false)
    }

    fn rows_for(&self, sol: u32, name: &str, or_no_file: bool) -> Vec<usize> {
        let name = stem(name);
        let keys = or_no_file
            .then_some(None)
            .into_iter()
            .chain(name.file_name().map(|last| Some(last.into())));
        let candidates = keys.filter_map(|last| self.rows.get(&(sol, last))).flatten();
        let fitting = candidates.filter(|(_, file)| name.ends_with(file) || file.ends_with(&name));
        let mut rows = Vec::from_iter(fitting.map(|&(row, _)| row));
        rows.sort_unstable();
        rows
    }
}

fn stem(name: &str) -> PathBuf {
    Path::new(&name.to_lowercase().replace('\\', "/")).with_extension("")
}
