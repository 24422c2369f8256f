//! The one place where a table's bytes become rows of cells, and cells become numbers.

use super::TableError;
use crate::text;
use csv::{ReaderBuilder, StringRecord};
use std::collections::HashMap;
use std::path::Path;

const TABLE_BYTES_MAX: u64 = 256 << 20;

/// A tie goes to the earlier, since commas also stand inside numbers.
const DELIMITERS: [u8; 4] = *b"\t;|,";
const ROWS_SAMPLED: usize = 50;

pub struct Row {
    /// In the file, from 1.
    pub line: usize,
    record: StringRecord,
    /// The empty columns to the left of the table.
    margin: usize,
}

impl Row {
    /// Trimmed; empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(self.margin + column).unwrap_or_default().trim()
    }

    /// Up to the last that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    pub fn width(&self) -> usize {
        (0..self.record.len())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn check_width(&self, expected: usize) -> Result<(), TableError> {
        let (line, given) = (self.line, self.width());
        if given > expected { Err(TableError::RowLong { line, given, expected }) } else { Ok(()) }
    }

    /// The error for a cell that is not as `expected`.
    pub fn refuse(&self, column: usize, place: String, expected: &str) -> TableError {
        let found = match self.cell(column) {
            "" => "an empty cell".to_owned(),
            cell => format!("\"{cell:.40}\""),
        };
        TableError::Cell { line: self.line, place, expected: expected.to_owned(), found }
    }
}

/// The rows that are not empty, from the first that is more than a title.
pub struct Sheet {
    pub rows: Vec<Row>,
    /// Whether 1,5 is one and a half. A table has one decimal mark, so 1.500 is then refused.
    pub decimal_comma: bool,
}

impl Sheet {
    pub fn read(path: &Path) -> Result<Self, TableError> {
        let text = text::read(path, TABLE_BYTES_MAX)?;
        let delimiter = DELIMITERS.into_iter().rev().max_by_key(|&mark| regularity(&text, mark));
        let delimiter = delimiter.unwrap_or(b',');
        let mut rows = rows_of(&text, delimiter)?;
        let is_title = |row: &Row| {
            let mut filled = row.cells().filter(|cell| !cell.is_empty());
            filled.next().is_some_and(|cell| !is_number(cell)) && filled.next().is_none()
        };
        rows.drain(..rows.iter().take_while(|row| is_title(row)).count());
        if rows.iter().all(|row| row.width() < 2) {
            return Err(TableError::NoTable);
        }
        let indents = rows.iter().map(|row| row.cells().take_while(|cell| cell.is_empty()).count());
        let margin = indents.min().unwrap_or(0);
        rows.iter_mut().for_each(|row| row.margin = margin);

        let shows_decimal_comma = |cell: &str| {
            cell.contains(',')
                && is_number(cell)
                && (delimiter == b';' || !could_be_thousands(cell))
        };
        let decimal_comma = rows.iter().any(|row| row.cells().skip(1).any(shows_decimal_comma));
        Ok(Self { rows, decimal_comma })
    }

    /// A finite number, written with the table's decimal mark.
    pub fn number(&self, cell: &str) -> Option<f64> {
        let other_mark = if self.decimal_comma { '.' } else { ',' };
        parse(cell).filter(|value| value.is_finite() && !cell.contains(other_mark))
    }
}

/// With either decimal mark; NaN and infinity count.
pub fn is_number(cell: &str) -> bool {
    parse(cell).is_some()
}

/// A column's name without case, spaces or punctuation between words.
pub fn key(name: &str) -> String {
    name.to_lowercase().replace([' ', '_', '-', '#'], "")
}

fn parse(cell: &str) -> Option<f64> {
    cell.parse().or_else(|_| cell.replace(',', ".").replace('\u{2212}', "-").parse()).ok()
}

fn could_be_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(high, low)| {
        (1..=3).contains(&high.len()) && !high.starts_with('0') && low.len() == 3
    })
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    builder.from_reader(text.as_bytes()).into_records()
}

/// How many of the first rows this delimiter splits alike.
fn regularity(text: &str, delimiter: u8) -> usize {
    let mut rows_by_width = HashMap::new();
    for record in records(text, delimiter).take(ROWS_SAMPLED).flatten() {
        *rows_by_width.entry(record.len()).or_insert(0) += usize::from(record.len() > 1);
    }
    rows_by_width.into_values().max().unwrap_or(0)
}

fn rows_of(text: &str, delimiter: u8) -> Result<Vec<Row>, TableError> {
    let mut rows = Vec::new();
    for record in records(text, delimiter) {
        let record = record?;
        // A record's position lies before the blank lines above it.
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte(), at.line()));
        let blank_lines =
            text.bytes().skip(byte as usize).take_while(|&byte| byte == b'\n').count();
        let row = Row { line: line as usize + blank_lines, record, margin: 0 };
        if row.width() > 0 {
            rows.push(row);
        }
    }
    // An open quote takes in the rest of the file as one cell.
    let swallowed = |row: &&Row| row.cells().last().is_some_and(|cell| cell.contains('\n'));
    match rows.last().filter(swallowed) {
        Some(row) if text.matches('"').count() % 2 == 1 => {
            Err(TableError::OpenQuote { line: row.line })
        }
        _ => Ok(rows),
    }
}
