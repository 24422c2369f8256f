//! Which targets or rows are novel.

use super::keyed::{Column, ID, Keyed, Names, SOL};
use super::sheet::Row;
use super::{Place, TableError};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

const FLAG: Names = &["novel", "isnovel", "label"];
const KIND: Names = &["kind", "class", "category"];
const NAME: Names = &["name", "id", "file", "filename", "targetid", "target"];

/// A target that was labelled novel.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NovelTarget {
    /// Its frame.
    pub place: Place,
    /// Its id there.
    pub id: u32,
}

/// Reads `sol,id` rows, each target once. A row without an id, or whose `novel` is 0, names none.
pub fn read_novel(path: impl AsRef<Path>) -> Result<Vec<NovelTarget>, TableError> {
    let table = Keyed::read(path.as_ref(), SOL, |_| &["sol", "id"])?;
    let (place, id, novel) = (Place::reader(&table)?, table.required(ID)?, table.optional(FLAG)?);
    let (mut targets, mut seen) = (Vec::new(), HashSet::new());
    for row in table.rows().iter().filter(|row| !id.of(row).is_empty()) {
        let target = NovelTarget { place: place(row)?, id: table.whole(row, id, 0, u32::MAX)? };
        if novel.map_or(Ok(true), |novel| flag(&table, row, novel))? && seen.insert(target.clone())
        {
            targets.push(target);
        }
    }
    Ok(targets)
}

/// Reads `id,novel` or `name,novel` rows: whether each named row or file is novel.
pub fn read_flags(path: impl AsRef<Path>) -> Result<BTreeMap<String, bool>, TableError> {
    let table = Keyed::read(path.as_ref(), FLAG, |_| &["name", "novel"])?;
    let (name, novel) = (table.required(NAME)?, table.required(FLAG)?);
    let mut flags = BTreeMap::new();
    for row in table.rows() {
        let is_novel = flag(&table, row, novel)?;
        if flags.insert(name.of(row).to_owned(), is_novel) == Some(!is_novel) {
            let what = format!("\"{}\", with another label,", name.of(row));
            return Err(TableError::Repeated { line: row.line, what });
        }
    }
    Ok(flags)
}

/// Reads the `kind` column of the same table, for the rows that fill it. It is optional.
pub fn read_kinds(path: impl AsRef<Path>) -> Result<BTreeMap<String, String>, TableError> {
    let table = Keyed::read(path.as_ref(), FLAG, |_| &["name", "novel"])?;
    let (name, kind) = (table.required(NAME)?, table.optional(KIND)?);
    let cells = table.rows().iter().filter_map(|row| Some((name.of(row), kind?.of(row))));
    let filled = cells.filter(|(_, kind)| !kind.is_empty());
    Ok(filled.map(|(name, kind)| (name.into(), kind.into())).collect())
}

fn flag(table: &Keyed, row: &Row, column: Column) -> Result<bool, TableError> {
    match column.of(row).to_lowercase().as_str() {
        "true" | "yes" | "novel" => Ok(true),
        "false" | "no" | "typical" => Ok(false),
        _ => Ok(table.whole(row, column, 0, 1)? == 1),
    }
}
