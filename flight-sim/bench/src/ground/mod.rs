//! What is measured through the command line: wall times, scaling, and refusals.

mod desk;
mod refusals;
mod scaling;
mod times;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use self::desk::Desk;
use crate::inputs::{Real, Synthetic};
use crate::{Filter, Sheet};

/// The sheets, each made only when it is asked for.
pub const SHEETS: [fn(&Ground) -> Result<Sheet>; 3] =
    [scaling::sheet, refusals::sheet, times::sheet];

/// What every case starts from.
pub struct Ground<'a> {
    /// A release build of flight-sim.
    pub program: &'a Path,
    /// Where each case has a folder while it runs.
    pub scratch: &'a Path,
    /// Makes the inputs.
    pub synthetic: Synthetic,
    /// Takes their place in the wall times.
    pub real: Option<&'a Real>,
    /// Which cases run.
    pub filter: &'a Filter,
}

/// What one case found.
struct Line {
    cells: Vec<String>,
    document: Value,
    failures: Vec<String>,
}

impl Ground<'_> {
    /// Runs the cases one after another, so that each has the machine to itself.
    fn sheet<C>(
        &self,
        name: &str,
        header: &[&str],
        cases: &[(&str, C)],
        measure: impl Fn(&Desk, &C) -> Result<Line>,
    ) -> Result<Sheet> {
        let mut sheet = Sheet::new(name, &[&["Case"], header].concat());
        for (own_name, case) in cases {
            let name = format!("{name}/{own_name}");
            if !self.filter.takes(&name) {
                sheet.is_partial = true;
                continue;
            }
            eprintln!("timing {name}");
            let mut line = measure(&Desk::new(self)?, case).with_context(|| name.clone())?;
            line.document["name"] = name.clone().into();
            sheet.cases.push(line.document);
            sheet.failures.extend(line.failures.iter().map(|it| format!("{name}: {it}")));
            sheet.rows.push([vec![name], line.cells].concat());
        }
        Ok(sheet)
    }
}

/// Such as `41 ms` or `12.3 s`.
fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1e3) } else { format!("{seconds:.1} s") }
}
