//! A training run, an epoch at a time.

use anyhow::{Result, ensure};
use burn::module::Module;
use burn::optim::{AdamConfig, GradientsParams, ModuleOptimizer};
use burn::store::ModuleRecord;
use burn::tensor::{Bytes, Device, Tensor};
use flight_sim_network::Recipe;
use flight_sim_network::trainer::{Checkpoint, Epoch};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::loss::loss;
use crate::model::Autoencoder;
use crate::tiles::Tiles;
use crate::weights::export;

pub struct Run<'a> {
    recipe: &'a Recipe,
    tiles: &'a Tiles<'a>,
    model: Autoencoder,
    optimizer: ModuleOptimizer,
    checkpoint: Checkpoint,
}

impl<'a> Run<'a> {
    pub fn new(recipe: &'a Recipe, tiles: &'a Tiles, checkpoint: Checkpoint) -> Result<Self> {
        let mut model = Autoencoder::new(recipe, &seeded_device(recipe, 0));
        let mut optimizer = AdamConfig::new().with_epsilon(1e-8).init();
        if checkpoint.epochs_done() > 0 {
            let record = ModuleRecord::from_bytes(Bytes::from_bytes_vec(checkpoint.model.clone()))?;
            model = model.try_load_record(record)?;
            optimizer =
                optimizer.from_bytes(Bytes::from_bytes_vec(checkpoint.optimizer.clone()))?;
        }
        Ok(Self { recipe, tiles, model, optimizer, checkpoint })
    }

    /// Runs one more epoch, unless the run is finished.
    pub fn next_epoch(&mut self) -> Result<Option<&Checkpoint>> {
        if self.checkpoint.is_finished(&self.recipe.training) {
            return Ok(None);
        }
        let epoch = self.checkpoint.epochs_done() + 1;
        let train_loss = self.learn(epoch)?;
        let settled = self.model.valid();
        let validation_loss = self.validate(&settled)?;

        let checkpoint = &mut self.checkpoint;
        checkpoint.epochs.push(Epoch { epoch, train_loss, validation_loss });
        if checkpoint.best().is_some_and(|best| best.epoch == epoch) {
            checkpoint.best_weights = export(&settled, self.recipe, &self.tiles.statistics)?;
        }
        checkpoint.model = settled.into_record().into_bytes()?.to_vec();
        checkpoint.optimizer = self.optimizer.into_bytes()?.to_vec();
        Ok(Some(checkpoint))
    }

    fn learn(&mut self, epoch: u32) -> Result<f32> {
        let device = seeded_device(self.recipe, epoch);
        let tiles = self.tiles.shuffled_train(&device);
        let bar = ProgressBar::new(tiles.len() as u64)
            .with_style(ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} tiles, {eta}")?)
            .with_message(format!("epoch {epoch}"))
            .with_finish(ProgressFinish::AndClear);
        let mut total = 0.0;
        for input in self.tiles.batches(&tiles, &device) {
            let count = input.dims()[0];
            let loss = loss(self.recipe, input.clone(), self.model.forward(input));
            total += finite(loss.clone())? * count as f64;
            let gradients = GradientsParams::from_grads(loss.backward(), &self.model);
            let rate = self.recipe.training.learning_rate;
            self.model = self.optimizer.step(rate, self.model.clone(), gradients);
            bar.inc(count as u64);
        }
        Ok((total / tiles.len() as f64) as f32)
    }

    fn validate(&self, model: &Autoencoder) -> Result<f32> {
        let tiles = self.tiles.validation();
        let mut total = 0.0;
        for input in self.tiles.batches(&tiles, &Device::flex()) {
            let count = input.dims()[0];
            total += finite(loss(self.recipe, input.clone(), model.forward(input)))? * count as f64;
        }
        Ok((total / tiles.len() as f64) as f32)
    }
}

/// Each epoch has a stream of its own, so that a resumed run draws what an unbroken one would.
fn seeded_device(recipe: &Recipe, epoch: u32) -> Device {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let device = Device::flex().autodiff();
    device.seed(recipe.training.seed ^ u64::from(epoch).wrapping_mul(GOLDEN_RATIO));
    device
}

fn finite(loss: Tensor<1>) -> Result<f64> {
    let loss: f64 = loss.into_scalar();
    ensure!(loss.is_finite(), "the loss became {loss}; lower training.learning_rate");
    Ok(loss)
}
