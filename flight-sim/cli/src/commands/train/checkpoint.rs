//! The checkpoint in the output folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use dropstone::wire::{Checksum, Envelope, Format};
use flight_sim_network::Recipe;
use flight_sim_network::trainer::Checkpoint;
use serde::{Deserialize, Serialize};

use crate::stored::{PendingFile, sealed};

const NAME: &str = "train.checkpoint";

/// The checkpoint of one recipe on one set of tiles.
pub struct CheckpointFile {
    path: PathBuf,
    recipe: Recipe,
    tile_checksums: [u32; 2],
}

#[derive(Deserialize, Serialize)]
struct Contents {
    recipe: Recipe,
    tile_checksums: [u32; 2],
    checkpoint: Checkpoint,
}

impl CheckpointFile {
    pub fn new(folder: &Path, recipe: &Recipe, tiles: &[Vec<u8>; 2]) -> Self {
        let tile_checksums = tiles.each_ref().map(|samples| Checksum::default().and(samples).0);
        Self { path: folder.join(NAME), recipe: recipe.clone(), tile_checksums }
    }

    /// A run from the start. An earlier one may have taken hours, so it is not replaced.
    pub fn begin(&self) -> Result<Checkpoint> {
        ensure!(
            self.path.symlink_metadata().is_err(),
            "{} is from an earlier run: add --resume to go on with it, or choose another --out",
            self.path.display()
        );
        Ok(Checkpoint::default())
    }

    pub fn resume(&self) -> Result<Checkpoint> {
        self.read().with_context(|| format!("cannot resume from {}", self.path.display()))
    }

    fn read(&self) -> Result<Checkpoint> {
        ensure!(self.path.exists(), "no epoch has finished there; leave out --resume");
        let bytes = std::fs::read(&self.path)?;
        let envelope = Envelope::open(Format::CHECKPOINT, &bytes)
            .map_err(|_| anyhow!("it is damaged, or from another version of flight-sim"))?;
        let Contents { mut recipe, tile_checksums, checkpoint } =
            serde_json::from_slice(envelope.contents)?;
        ensure!(tile_checksums == self.tile_checksums, "it was trained on other tiles");
        // These have no bearing on the epochs already run.
        recipe.measure = self.recipe.measure;
        recipe.training.epochs = self.recipe.training.epochs;
        recipe.training.patience = self.recipe.training.patience;
        let (then, now) = (recipe.to_toml()?, self.recipe.to_toml()?);
        match then.lines().zip(now.lines()).find(|(then, now)| then != now) {
            Some((then, now)) => Err(anyhow!("its recipe has `{then}` where this one has `{now}`")),
            None => Ok(checkpoint),
        }
    }

    pub fn save(&self, checkpoint: &Checkpoint) -> Result<()> {
        let contents = serde_json::to_vec(&Contents {
            recipe: self.recipe.clone(),
            tile_checksums: self.tile_checksums,
            checkpoint: checkpoint.clone(),
        })?;
        let file = PendingFile::create(&self.path, Format::CHECKPOINT)?;
        file.finish(&sealed(Format::CHECKPOINT, &contents))
    }
}
