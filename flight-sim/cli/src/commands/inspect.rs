//! `flight-sim inspect`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::show::{self, Page};
use crate::{Outcome, stored, stored_text};

#[derive(clap::Args)]
pub struct Args {
    /// A frame, either half of a label and data pair, or a prior, model, parameters or results
    file: PathBuf,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let cannot_read = || format!("cannot read {}", self.file.display());
        let facts = if stored::is_stored(&self.file) {
            let bytes = stored::read(&self.file)?;
            match stored_text::config(&bytes).with_context(cannot_read)? {
                Some(config) if self.json => serde_json::to_value(config)?,
                Some(config) => {
                    std::io::stdout().write_all(toml::to_string(&config)?.as_bytes())?;
                    return Ok(Outcome::Done);
                }
                None => stored_text::facts(&bytes).with_context(cannot_read)?,
            }
        } else {
            serde_json::to_value(
                flight_sim_formats::open(&self.file).with_context(cannot_read)?.summary(),
            )?
        };
        if self.json {
            show::json(&facts)?;
        } else {
            let (mut page, mut tables) = (Page::default(), Vec::new());
            list(&mut page, "", &facts, &mut tables);
            tables.into_iter().for_each(|rows| table(&mut page, rows));
            page.print()?;
        }
        Ok(Outcome::Done)
    }
}

/// Lists of records are left to `tables`.
fn list<'v>(page: &mut Page, name: &str, value: &'v Value, tables: &mut Vec<&'v [Value]>) {
    match value {
        Value::Object(fields) => {
            let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
            for (field, value) in fields {
                list(page, &format!("{prefix}{}", show::text(field)), value, tables);
            }
        }
        Value::Array(rows) if rows.first().is_some_and(Value::is_object) => tables.push(rows),
        other => page.line(format_args!("{name}\t{}", cell(other))),
    }
}

fn table(page: &mut Page, rows: &[Value]) {
    let records = Vec::from_iter(rows.iter().filter_map(Value::as_object));
    page.line(format_args!("\n{}", Vec::from_iter(records[0].keys().cloned()).join("\t")));
    for record in records {
        page.line(Vec::from_iter(record.values().map(cell)).join("\t"));
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".into(),
        Value::String(string) => show::text(string),
        other => other.to_string(),
    }
}
