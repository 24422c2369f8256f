//! `flight-sim train-rocks`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use dropstone::wire::Format;
use flight_sim_rock_trainer::{Dataset, Selection, Settings, cross_validate, train};
use serde_json::json;

use crate::Outcome;
use crate::show::{self, Page};
use crate::stored::{PendingFile, sealed};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("task").required(true))]
pub struct Args {
    /// The folder that holds rocks/ and traverse/, each with images/ and masks/
    data: PathBuf,
    /// Train on every scene, and write the model here, ready for uplink
    #[arg(long, value_name = "FILE", group = "task")]
    out: Option<PathBuf>,
    /// Cross-validate over this many groups of sites instead, training once for each
    #[arg(long, value_name = "N", group = "task")]
    folds: Option<u8>,
    /// The same seed, steps and scenes give the same model
    #[arg(long, default_value_t = Settings::default().seed)]
    seed: u64,
    /// How many times the weights are updated
    #[arg(long, default_value_t = Settings::default().steps, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    steps: u32,
    /// Print one JSON document instead of text
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let data = Dataset::read(&self.data)?;
        let settings = Settings { seed: self.seed, steps: self.steps };
        let (line, document) = match &self.out {
            Some(path) => write_model(&data.all(), settings, path)?,
            None => validate(&data.all(), settings, self.folds.unwrap_or_default().into())?,
        };
        if self.json {
            show::json(&document)?;
        } else {
            let mut page = Page::default();
            page.line(line);
            page.print()?;
        }
        Ok(Outcome::Done)
    }
}

/// What happened, as text and as JSON.
type Account = (String, serde_json::Value);

fn write_model(scenes: &Selection, settings: Settings, path: &Path) -> Result<Account> {
    let file = PendingFile::create(path, Format::ROCK_MODEL)?;
    let bar = show::progress(settings.steps as usize, "steps");
    let model = train(scenes, settings, || bar.inc(1));
    file.finish(&sealed(Format::ROCK_MODEL, &model))?;
    let (rocks, traverse) = (scenes.rocks.len(), scenes.traverse.len());
    Ok((
        format!(
            "Trained on {rocks} rock scenes and {traverse} traverse frames; wrote {}",
            path.display()
        ),
        json!({ "rock_scenes": rocks, "traverse_frames": traverse, "model_bytes": model.len() }),
    ))
}

fn validate(scenes: &Selection, settings: Settings, folds: usize) -> Result<Account> {
    let bar = show::progress(folds * settings.steps as usize, "steps");
    let scores = cross_validate(scenes, folds, settings, || bar.inc(1))?;
    let document = json!({
        "folds": folds,
        "iou": scores.iou.value(),
        "aim": scores.aim.value(),
        "recall": scores.recall.value(),
        "precision": scores.precision.value(),
        "on_sand": scores.on_sand.value(),
        "frames_with_targets": scores.frames_with_targets.value(),
    });
    Ok((format!("On sites left out of training, in {folds} folds:\n{scores}"), document))
}
