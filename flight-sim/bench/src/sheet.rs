//! A table of results, as Markdown for the terminal and the manual alike.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde_json::Value;

/// What one part of the benchmark found.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// In the manual, its table follows the line `<!-- bench: NAME -->`.
    pub name: String,
    /// The header, then the rows.
    pub rows: Vec<Vec<String>>,
    /// Printed under the table, and not written into the manual.
    pub notes: String,
    /// An object for each case, with its `name`, for `--json`.
    pub cases: Vec<Value>,
    /// Each ceiling that was passed, or check that failed.
    pub failures: Vec<String>,
    /// Whether the filter left some of its cases out.
    pub is_partial: bool,
}

impl Sheet {
    /// With this header, and no rows yet.
    pub fn new(name: &str, header: &[&str]) -> Self {
        let header = header.iter().map(ToString::to_string).collect();
        Self { name: name.into(), rows: vec![header], ..Self::default() }
    }

    /// Replaces its table on whichever page of `manual` has it.
    pub fn write_into(&self, manual: &Path) -> Result<()> {
        for page in fs::read_dir(manual)? {
            let path = page?.path();
            if path.extension().is_some_and(|ending| ending == "md")
                && let Some(text) = self.put_in(&fs::read_to_string(&path)?)
            {
                return fs::write(&path, text).with_context(|| path.display().to_string());
            }
        }
        anyhow::bail!("no page of {} has the line {}", manual.display(), self.mark())
    }

    fn mark(&self) -> String {
        format!("<!-- bench: {} -->\n", self.name)
    }

    fn put_in(&self, page: &str) -> Option<String> {
        let mark = self.mark();
        let (before, after) = page.split_once(&mark)?;
        let rest: String =
            after.split_inclusive('\n').skip_while(|line| line.starts_with('|')).collect();
        Some(format!("{before}{mark}{self}{rest}"))
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max();
        let widths = Vec::from_iter((0..self.rows[0].len()).filter_map(width));
        let rule = Vec::from_iter(widths.iter().map(|&width| "-".repeat(width)));
        for row in [&self.rows[0], &rule].into_iter().chain(&self.rows[1..]) {
            for (cell, &width) in row.iter().zip(&widths) {
                write!(out, "| {cell:width$} ")?;
            }
            writeln!(out, "|")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_its_own_table_is_replaced() {
        let mut sheet = Sheet::new("b", &["Case", "N"]);
        sheet.rows.push(vec!["x".into(), "100".into()]);
        let page = |table: &str| {
            format!("<!-- bench: a -->\n| a |\n\n<!-- bench: b -->\n{table}\n| c |\n")
        };
        let new = page("| Case | N   |\n| ---- | --- |\n| x    | 100 |\n");
        assert_eq!(sheet.put_in(&page("| old |\n| --- |\n")), Some(new));
        assert_eq!(sheet.put_in("| no mark |\n"), None);
    }
}
