//! Ranks table rows, crops or tiles against a prior of the same kind.

mod columns;
pub(crate) mod crops;
pub(crate) mod feed;
pub(crate) mod fit;
mod folders;
pub(crate) mod lessons;
mod results;
mod table;
pub(crate) mod task;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flight_sim_formats::tables::{Features, TableError};
use flight_sim_formats::{Found, TextError};

pub use self::results::{Item, RankCost, Ranked};
use crate::priors::SavedPriors;
use crate::setup::Setup;

/// Things to learn from or to rank.
pub enum Rows {
    /// Named rows of numbers.
    Table(Features),
    /// Image files, each one target or tile.
    Crops(Found),
}

impl Rows {
    /// Reads a table, or finds a folder's crops or one crop.
    pub fn read(path: &Path) -> Result<Self> {
        let found = flight_sim_formats::find([path]);
        if path.is_dir() || !found.frames.is_empty() {
            return Ok(Self::Crops(found));
        }
        match Features::read(path) {
            // The search has a better reason for a damaged image.
            Err(TableError::Text(TextError::NotText)) if !is_table_name(path) => {
                Ok(Self::Crops(found))
            }
            table => table
                .map(Self::Table)
                .with_context(|| format!("cannot use the table {}", path.display())),
        }
    }
}

fn is_table_name(path: &Path) -> bool {
    path.extension().is_some_and(|ending| {
        ["csv", "tsv", "xls", "xlsx"].iter().any(|it| ending.eq_ignore_ascii_case(it))
    })
}

/// Three sets of one kind.
pub struct Sets<T> {
    /// What to learn from, besides any saved prior in the setup.
    pub prior: Option<T>,
    /// Typical data that is only scored, to calibrate the alarm.
    pub typical: Option<T>,
    /// What to rank.
    pub scored: T,
}

impl<T> Sets<T> {
    /// `None` if any set gives `None`.
    fn all<U>(self, each: impl Fn(T) -> Option<U>) -> Option<Sets<U>> {
        let optional = |set: Option<T>| set.map_or(Some(None), |set| each(set).map(Some));
        let (prior, typical) = (optional(self.prior)?, optional(self.typical)?);
        Some(Sets { prior, typical, scored: each(self.scored)? })
    }
}

impl Sets<Rows> {
    /// `on_rows` is told how many more rows are done, and how many there are.
    pub fn rank(self, setup: &Setup, on_rows: impl FnMut(usize, usize)) -> Result<Ranked> {
        // What is wrong with any other prior is said when it is loaded.
        if let Ok(saved) = SavedPriors::to_start(setup.prior.as_deref()) {
            let cameras = Vec::from_iter(saved.iter().map(|(track, _)| track.to_string()));
            ensure!(
                cameras.len() <= 1,
                "the saved prior is of several cameras ({}), which only `replay` and `scan` keep apart",
                cameras.join(", ")
            );
        }
        let ranked = match self.scored {
            Rows::Table(_) => self
                .all(|rows| if let Rows::Table(table) = rows { Some(table) } else { None })
                .map(|tables| table::rank(setup, tables, on_rows)),
            Rows::Crops(_) => self
                .all(|rows| if let Rows::Crops(found) = rows { Some(found) } else { None })
                .map(|files| folders::rank(setup, files, on_rows)),
        };
        let Some(ranked) = ranked else {
            bail!("the prior and the items must be of one kind: all tables, or all images");
        };
        let mut ranked = ranked?;
        ranked.items.sort_by_key(|item| item.standing.rank);
        Ok(ranked)
    }
}

/// [`Sets::rank`] without typical data.
pub fn rank(
    setup: &Setup,
    prior: Option<Rows>,
    scored: Rows,
    on_rows: impl FnMut(usize, usize),
) -> Result<Ranked> {
    Sets { prior, typical: None, scored }.rank(setup, on_rows)
}
