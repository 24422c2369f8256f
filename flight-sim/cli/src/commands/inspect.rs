//! `flight-sim inspect`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use dropstone::wire::{Envelope, Format, WireError};
use dropstone::{Features, SavedPrior};
use flight_sim_replay::config::pairing_name;
use serde_json::{Value, json};

use crate::show::{self, Page};
use crate::{Outcome, stored};

#[derive(clap::Args)]
pub struct Args {
    /// A frame, either half of a label and data pair, a saved prior or a rock model
    file: PathBuf,
    /// Print one JSON document instead of a table
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let facts = self.facts().with_context(|| format!("cannot read {}", self.file.display()))?;
        if self.json {
            show::json(&facts)?;
        } else {
            let mut page = Page::default();
            list(&mut page, "", &facts);
            page.print()?;
        }
        Ok(Outcome::Done)
    }

    fn facts(&self) -> Result<Value> {
        if !stored::is_stored(&self.file) {
            return Ok(serde_json::to_value(flight_sim_formats::open(&self.file)?.summary())?);
        }
        let bytes = stored::read(&self.file)?;
        match Envelope::open(Format::ROCK_MODEL, &bytes) {
            Ok(model) => Ok(json!({ "format": "rock model", "bytes": model.contents.len() })),
            Err(WireError::Format { found, wanted }) if found.kind != wanted.kind => {
                Ok(prior(&bytes)?)
            }
            Err(error) => Err(dropstone::Error::from(error).into()),
        }
    }
}

fn prior(bytes: &[u8]) -> Result<Value, dropstone::Error> {
    Envelope::open(Format::PRIOR, bytes)?;
    let saved = SavedPrior::read(bytes)?;
    let kept = Features::ALL.into_iter().zip(saved.records).filter(|(_, record)| record.values > 0);
    let rankers = saved
        .histories(bytes)
        .filter(|(scorer, _)| scorer.of_frames == 0 && saved.tally.targets > 0)
        .map(|(scorer, _)| dropstone::RankerParams {
            kind: scorer.kind,
            features: scorer.features,
            ..Default::default()
        });
    Ok(json!({
        "format": "prior",
        "targets": saved.tally.targets,
        "frames": saved.tally.frames,
        "last_sol": (saved.tally.frames > 0).then_some(saved.tally.newest.sol),
        "features": kept.map(|(features, _)| features.name()).collect::<Vec<_>>(),
        "rankers": rankers.map(|it| pairing_name(&it)).collect::<Vec<_>>(),
        "bytes": bytes.len(),
    }))
}

fn list(page: &mut Page, name: &str, value: &Value) {
    match value {
        Value::Object(fields) => {
            let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
            fields.iter().for_each(|(field, value)| list(page, &format!("{prefix}{field}"), value));
        }
        Value::Null => page.line(format_args!("{name}\t-")),
        Value::String(string) => page.line(format_args!("{name}\t{}", show::text(string))),
        other => page.line(format_args!("{name}\t{other}")),
    }
}
