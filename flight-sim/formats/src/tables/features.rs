//! Tables of feature vectors.

use super::TableError;
use super::sheet::{Row, Sheet, is_number, key};
use std::{collections::HashMap, path::Path};

/// A first cell like these marks a header even if the other names are numbers.
const CORNER_NAMES: [&str; 7] = ["", "id", "name", "index", "file", "target", "targetid"];

/// One of these names the rows from any column.
const ROW_NAMES: [&str; 3] = ["id", "name", "targetid"];

/// Columns of remarks, which are no features.
const NOTE_NAMES: [&str; 6] = ["note", "notes", "remarks", "comment", "comments", "description"];

/// A spreadsheet's sum, taken for a target, would be the most novel of all.
const SUM_NAMES: [&str; 4] = ["total", "totals", "grandtotal", "sum"];

/// Named rows of finite numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// The names of the features, if the table has a header.
    pub columns: Option<Vec<String>>,
    /// The values in each row; at least 1.
    pub dims: usize,
    /// Each row's name.
    pub names: Vec<String>,
    /// Row by row.
    pub values: Vec<f64>,
}

impl Features {
    /// Reads a table whose `id`, `name` or first column names the rows. A header alone gives no rows.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, TableError> {
        let sheet = Sheet::read(path.as_ref())?;
        let (header, rows) = split_header(&sheet.rows);
        let width =
            header.map_or_else(|| rows.iter().map(Row::width).max(), |row| Some(row.width()));
        let width = width.filter(|&width| width > 1).ok_or(TableError::NoTable)?;
        let title = |column| header.map_or(String::new(), |row| key(row.cell(column)));
        let is_titled = |column, names: &[&str]| names.contains(&title(column).as_str());
        let naming = match is_titled(0, &CORNER_NAMES) {
            true => 0,
            false => (0..width).find(|&column| is_titled(column, &ROW_NAMES)).unwrap_or(0),
        };
        let features: Vec<usize> = (0..width)
            .filter(|&column| column != naming && !is_titled(column, &NOTE_NAMES))
            .collect();
        if features.is_empty() {
            return Err(TableError::NoTable);
        }
        let is_sum = |row: &&Row| SUM_NAMES.contains(&key(row.cell(naming)).as_str());
        if let Some(row) = rows.last().filter(is_sum) {
            return Err(TableError::SumRow { line: row.line });
        }
        let expected = match sheet.decimal_comma {
            true => "a finite number with a decimal comma, as elsewhere in the table",
            false => "a finite number",
        };
        let mut values = Vec::new();
        for row in rows {
            row.check_width(width)?;
            for &column in &features {
                values.push(sheet.number(row.cell(column)).ok_or_else(|| {
                    let name = header.map(|row| row.cell(column)).filter(|name| !name.is_empty());
                    let name = name.map_or((column + 1).to_string(), |name| format!("\"{name}\""));
                    row.refuse(
                        column,
                        format!("row \"{}\", column {name}", row.cell(naming)),
                        expected,
                    )
                })?);
            }
        }
        Ok(Self {
            columns: header
                .map(|row| features.iter().map(|&column| row.cell(column).into()).collect()),
            dims: features.len(),
            names: rows.iter().map(|row| row.cell(naming).to_owned()).collect(),
            values,
        })
    }

    /// Each row's values.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.dims)
    }

    /// This table with its columns in the prior's order: by name if both have names.
    pub fn aligned_to(self, prior: &Self) -> Result<Self, TableError> {
        let order = match (&self.columns, &prior.columns) {
            (Some(own), Some(wanted)) if own != wanted => Some(positions(own, wanted)?),
            _ => None,
        };
        if self.dims != prior.dims {
            return Err(TableError::ColumnCount { given: self.dims, expected: prior.dims });
        }
        let Some(order) = order else { return Ok(self) };
        let values = self.rows().flat_map(|row| order.iter().map(|&from| row[from])).collect();
        Ok(Self { columns: prior.columns.clone(), values, ..self })
    }
}

/// The header is the first of the widest rows above the numbers; what is above it is a title.
fn split_header(rows: &[Row]) -> (Option<&Row>, &[Row]) {
    let is_data = |row: &Row| row.cells().skip(1).any(is_number);
    let mut above = rows.iter().take_while(|row| !is_data(row)).count();
    let cornered = |row: &Row| CORNER_NAMES.contains(&key(row.cell(0)).as_str());
    if !rows[..above].iter().any(cornered) && rows.get(above).is_some_and(cornered) {
        above += 1;
    }
    match (0..above).rev().max_by_key(|&index| rows[index].width()) {
        Some(index) => (Some(&rows[index]), &rows[index + 1..]),
        None => (None, rows),
    }
}

/// Where each wanted name stands among `own`.
fn positions(own: &[String], wanted: &[String]) -> Result<Vec<usize>, TableError> {
    let mut unused = HashMap::new();
    for (position, name) in own.iter().enumerate() {
        if unused.insert(key(name), position).is_some() {
            return Err(TableError::ColumnTwice(name.clone()));
        }
    }
    let take = |name: &String| {
        let missing = || TableError::ColumnMissing(format!("{name}, which the prior has"));
        unused.remove(&key(name)).ok_or_else(missing)
    };
    wanted.iter().map(take).collect()
}
