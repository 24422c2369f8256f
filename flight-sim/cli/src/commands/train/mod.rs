//! `flight-sim train`, and `flight-sim quantize` for weights trained elsewhere.

mod checkpoint;
mod comparison;
mod products;
pub mod quantize;
mod recipe;
mod tiles;
mod trainer;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flight_sim_network::trainer::{Checkpoint, Epoch, Job, VERSION};
use flight_sim_network::{LossKind, Measure, Recipe};
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::checkpoint::CheckpointFile;
use self::products::{Products, Sources, folder_path};
use self::recipe::Chosen;
use self::tiles::Folders;
use self::trainer::Trainer;
use crate::Outcome;
use crate::out_folder::OutFolder;
use crate::output::Output;
use crate::show;

/// Without a recipe, the cap on epochs shows the network this many tiles...
const DEFAULT_TILES_SEEN: usize = 25_000;
/// ...unless that takes more epochs than this.
const DEFAULT_EPOCHS_MAX: usize = 20;

#[derive(clap::Args)]
#[command(mut_arg("out", |out| out.help(
    "The folder for the model, its weights and the checkpoint [default: a new one, ./autoencoder]"
)))]
pub struct Args {
    /// A folder of typical 64x64 tiles, with 1 to 8 bands
    #[arg(long, value_name = "DIR")]
    train: PathBuf,
    /// Other typical tiles; the epoch with the lowest loss on them is kept
    #[arg(long, value_name = "DIR")]
    validation: PathBuf,
    /// A TOML file, or mastcam-small (the default), mastcam-deep or mastcam-vae
    #[arg(long, value_name = "FILE", alias = "config")]
    recipe: Option<PathBuf>,
    /// The loss, instead of the recipe's
    #[arg(long, value_parser = one_of::<LossKind>(&["mse", "ssim", "hybrid"]))]
    loss: Option<LossKind>,
    /// The model's own measure, instead of the recipe's
    #[arg(long, value_parser = one_of::<Measure>(&["l2", "outliers", "loss", "latent"]))]
    measure: Option<Measure>,
    /// The most epochs, instead of the recipe's
    #[arg(long, value_name = "N")]
    epochs: Option<u32>,
    /// The seed, instead of the recipe's
    #[arg(long)]
    seed: Option<u64>,
    /// Go on from the checkpoint in --out; give the other options as before
    #[arg(long, requires = "out")]
    resume: bool,
    #[command(flatten)]
    output: Output,
}

/// Reads an option as a recipe's value is read.
fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    products: Products<'a>,
    validation_tiles: usize,
    epochs: &'a [Epoch],
    best_epoch: u32,
    /// Whether the validation loss had stopped falling.
    stopped_early: bool,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let default = Path::new(flight_sim_models::NAMES[0]);
        let chosen = Chosen::read(self.recipe.as_deref().unwrap_or(default))?;
        let Folders { bands, tiles, files, skipped } =
            Folders::read([&self.train, &self.validation], chosen.bands())?;
        let outcome = show::skipped(&skipped);
        let [train_tiles, validation_tiles] = files.map(|files| files.len());
        let recipe = &self.adjusted(chosen.with_bands(bands), train_tiles)?;
        warn_of_shared_tiles(&tiles, recipe);

        let path = folder_path(self.output.out.as_ref());
        let file = CheckpointFile::new(&path, recipe, &tiles);
        let checkpoint = if self.resume { file.resume() } else { file.begin() }?;
        let trainer = Trainer::start()?;
        let mut folder = OutFolder::open(&path)?;
        eprintln!(
            "Training on {train_tiles} tiles of 64x64x{bands}, up to epoch {}; if interrupted, add \
             --resume --out {}",
            recipe.training.epochs,
            path.display()
        );
        let version = VERSION.into();
        let job =
            Job { version, recipe: recipe.clone(), train_tiles, validation_tiles, checkpoint };
        let checkpoint = trainer.run(job, &tiles, |checkpoint| {
            file.save(checkpoint)?;
            announce(checkpoint);
            Ok(())
        })?;

        let weights = &checkpoint.best_weights;
        let quantized = &flight_sim_quantize::quantize(recipe, weights, &tiles[0])?;
        let sources = Sources { recipe, weights, quantized, train_tiles, skipped: &skipped };
        let document = Document {
            products: Products::write(&mut folder, sources)?,
            validation_tiles,
            epochs: &checkpoint.epochs,
            best_epoch: checkpoint.best().context("no epoch was run")?.epoch,
            stopped_early: checkpoint.has_stalled(&recipe.training),
        };
        self.output.deliver(Some(folder), "train", &document, || document.page())?;
        Ok(outcome)
    }

    fn adjusted(&self, mut recipe: Recipe, train_tiles: usize) -> Result<Recipe> {
        let training = &mut recipe.training;
        if self.recipe.is_none() {
            training.epochs =
                DEFAULT_TILES_SEEN.div_ceil(train_tiles).min(DEFAULT_EPOCHS_MAX) as u32;
        }
        training.epochs = self.epochs.unwrap_or(training.epochs);
        training.seed = self.seed.unwrap_or(training.seed);
        recipe.loss.kind = self.loss.unwrap_or(recipe.loss.kind);
        recipe.measure = self.measure.unwrap_or(recipe.measure);
        flight_sim_quantize::check(&recipe)?;
        Ok(recipe)
    }
}

impl Document<'_> {
    fn page(&self) -> show::Page {
        let mut page = self.products.page();
        let ending = if self.stopped_early {
            "training stopped when it no longer fell"
        } else {
            "to go on, raise --epochs and add --resume"
        };
        page.line(format_args!(
            "Epoch {} of {} had the lowest validation loss; {ending}.",
            self.best_epoch,
            self.epochs.len()
        ));
        page
    }
}

/// Folders are searched recursively, so one given as `--train` easily takes in the other.
fn warn_of_shared_tiles([train, validation]: &[Vec<u8>; 2], recipe: &Recipe) {
    let held_out: HashSet<_> = validation.chunks(recipe.tile_samples()).collect();
    let shared = train.chunks(recipe.tile_samples()).filter(|tile| held_out.contains(tile)).count();
    if shared > 0 {
        eprintln!(
            "warning: {shared} training tiles are validation tiles too, which hides overfitting"
        );
    }
}

fn announce(checkpoint: &Checkpoint) {
    if let Some(Epoch { epoch, train_loss, validation_loss }) = checkpoint.epochs.last() {
        eprintln!("epoch {epoch}: loss {train_loss:.4}, validation loss {validation_loss:.4}");
    }
}
