//! Feature tables, targets and labels, from CSV files as people save them.

mod features;
mod keyed;
mod labels;
mod place;
mod sheet;
mod targets;

pub use features::Features;
pub use labels::{NovelTarget, read_flags, read_kinds, read_novel};
pub use place::{Place, Places};
pub use targets::{Shape, Target, read_targets, targets_per_frame};

/// Why a table cannot be used. The message leaves the file's own name to the caller.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum TableError {
    #[error(transparent)]
    Text(#[from] crate::TextError),
    #[error(transparent)]
    Csv(#[from] csv::Error),
    #[error("no row has two cells with a comma, a semicolon or a tab between them")]
    NoTable,
    #[error("line {line}: a quotation mark is never closed")]
    OpenQuote { line: usize },
    #[error("the header has no column named {0}")]
    ColumnMissing(String),
    #[error("the header has two columns named {0}")]
    ColumnTwice(String),
    #[error("line {line} has {given} cells; the table has {expected} columns")]
    RowLong { line: usize, given: usize, expected: usize },
    #[error("line {line}, {place}: expected {expected}, found {found}")]
    Cell { line: usize, place: String, expected: String, found: String },
    #[error("line {line}: {what} is listed twice")]
    Repeated { line: usize, what: String },
    #[error("line {line} looks like a sum of the rows above; remove or rename it")]
    SumRow { line: usize },
    #[error("it has {given} feature columns; the prior has {expected}")]
    ColumnCount { given: usize, expected: usize },
    #[error("target {id} fits both {first} and {second}; name its frame in a `file` column")]
    FrameAmbiguous { id: u32, first: String, second: String },
}
