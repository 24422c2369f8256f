//! `--json` and `--out`: where every command's results go.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::out_folder::OutFolder;
use crate::show::{self, Page};

/// Where the results go.
#[derive(clap::Args)]
pub struct Output {
    /// Print one JSON document instead of tables
    #[arg(long)]
    pub json: bool,
    /// Write the JSON, and a picture of each frame, to this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Output {
    /// Opens the `--out` folder, before a long run rather than after it.
    pub fn folder(&self) -> Result<Option<OutFolder>> {
        self.out.as_deref().map(OutFolder::open).transpose()
    }

    /// Prints the document or its page, and leaves the document in the folder.
    pub fn deliver(
        &self,
        folder: Option<OutFolder>,
        name: &str,
        document: &impl Serialize,
        page: impl FnOnce() -> Page,
    ) -> Result<()> {
        if let Some(mut folder) = folder {
            folder.write(name, ".json", &serde_json::to_vec(document)?)?;
            folder.finish(name)?;
        }
        if self.json { show::json(document) } else { page().print() }
    }
}
