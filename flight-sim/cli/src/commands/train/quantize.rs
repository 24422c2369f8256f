//! `flight-sim quantize`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use flight_sim_quantize::quantize;
use serde::Serialize;

use super::comparison::{Labelled, MeasureAuc};
use super::products::{Products, Sources, folder_path};
use super::recipe::Chosen;
use super::tiles::Folders;
use crate::Outcome;
use crate::out_folder::OutFolder;
use crate::output::Output;
use crate::{show, stored};

#[derive(clap::Args)]
#[command(mut_arg("out", |out| out.help(
    "The folder for the model [default: a new one, ./autoencoder]"
)))]
pub struct Args {
    /// The network that the weights are for: a TOML file, or the name of a built-in model
    #[arg(long, value_name = "FILE")]
    recipe: PathBuf,
    /// The float weights, in safetensors
    #[arg(long, value_name = "FILE")]
    weights: PathBuf,
    /// A folder of typical tiles, which set the ranges and the latent statistics
    #[arg(long, value_name = "DIR")]
    train: PathBuf,
    /// Labelled tiles on which to compare the flight model's AUC with the float network's
    #[arg(long, value_name = "DIR", requires = "labels")]
    score: Option<PathBuf>,
    /// Which of those are novel
    #[arg(long, value_name = "CSV", requires = "score")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    products: Products<'a>,
    auc: Vec<MeasureAuc>,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let chosen = Chosen::read(&self.recipe)?;
        let weights = stored::read(&self.weights)?;
        let Folders { bands, tiles: [tiles], files: [files], mut skipped } =
            Folders::read([&self.train], chosen.bands())?;
        let recipe = &chosen.with_bands(bands);
        let labelled = (self.score.as_ref().zip(self.labels.as_ref()))
            .map(|(folder, labels)| Labelled::read(folder, labels, bands, &mut skipped))
            .transpose()?;
        let outcome = show::skipped(&skipped);

        let quantized = &quantize(recipe, &weights, &tiles)
            .with_context(|| format!("cannot quantize {}", self.weights.display()))?;
        let auc = labelled.map_or(Ok(Vec::new()), |labelled| labelled.compare(quantized))?;

        let mut folder = OutFolder::open(&folder_path(self.output.out.as_ref()))?;
        let (weights, skipped) = (&weights, &skipped);
        let sources = Sources { recipe, weights, quantized, train_tiles: files.len(), skipped };
        let document = Document { products: Products::write(&mut folder, sources)?, auc };
        self.output.deliver(Some(folder), "quantize", &document, || {
            let mut page = document.products.page();
            MeasureAuc::list(&document.auc, &mut page);
            page
        })?;
        Ok(outcome)
    }
}
