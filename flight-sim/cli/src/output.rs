//! `--json` and `--out`: where every command's results go.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::out_folder::OutFolder;
use crate::show::{self, Page};

/// Where the results go.
#[derive(clap::Args)]
pub struct Output {
    /// Print one JSON document instead of tables
    #[arg(long)]
    pub json: bool,
    /// Write a report to this folder: index.html, with pictures, CSV tables and the JSON
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Output {
    /// Opens the `--out` folder, before a long run rather than after it.
    pub fn folder(&self) -> Result<Option<OutFolder>> {
        self.out.as_deref().map(OutFolder::open).transpose()
    }

    /// Prints the document or its page, and writes its report to the folder.
    pub fn deliver(
        &self,
        folder: Option<OutFolder>,
        name: &str,
        document: &impl Serialize,
        page: impl FnOnce() -> Page,
    ) -> Result<()> {
        // Each is done even if the other fails: a long run's results must land somewhere.
        let printed = if self.json { show::json(document) } else { page().print() };
        if let Some(folder) = folder {
            report(folder, name, document)?;
        }
        printed
    }
}

fn report(mut folder: OutFolder, command: &str, document: &impl Serialize) -> Result<()> {
    let document = serde_json::to_string(document)?;
    let json = folder.write(command, ".json", document.as_bytes())?;
    let mut reserve = |stem: &str, ending: &str| folder.reserve(stem, ending);
    let files = flight_sim_report::report(command, &document, &json, &mut reserve)
        .context("cannot make the report")?;
    files.iter().try_for_each(|file| folder.fill(&file.name, &file.bytes))?;
    let first_page = folder.path().join(files.last().map_or(&json, |file| &file.name));
    folder.finish(command)?;
    eprintln!("Report: {}", first_page.display());
    Ok(())
}
