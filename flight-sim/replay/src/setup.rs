//! What a run starts from.

use anyhow::{Context, Result};
use dropstone::Params;

use crate::computer::{Bench, Computer};
use crate::config::{self, Config};

/// How to run, and from which stored state.
#[derive(Clone, Debug)]
pub struct Setup {
    /// Where the flight code runs.
    pub bench: Bench,
    /// The parameters.
    pub config: Config,
    /// A saved prior to start from.
    pub prior: Option<Vec<u8>>,
    /// Whether to return the prior at the end.
    pub save_prior: bool,
    /// A rock model to uplink in place of the built-in one.
    pub rock_model: Option<Vec<u8>>,
    /// How many of a ranking's first images keep their pixels and error maps, to be drawn.
    pub pictures: usize,
}

impl Setup {
    /// An empty prior and the built-in model.
    pub fn new(bench: Bench, config: Config) -> Self {
        Self { bench, config, prior: None, save_prior: false, rock_model: None, pictures: 0 }
    }

    /// Starts an engine with the stored state loaded, and room for jobs of `input_bytes`.
    pub fn start(&self, params: &Params, input_bytes: usize) -> Result<Computer> {
        let saved_bytes = config::check(params)?.saved_prior_bytes();
        let model = params.has_autoencoder().then(|| self.config.model().read()).transpose()?;
        let autoencoder = model.map(|model| &model.stored);
        let stored = [self.prior.as_ref(), self.rock_model.as_ref(), autoencoder];
        let stored_bytes = (stored.into_iter().flatten().map(Vec::len))
            .fold(if self.save_prior { saved_bytes } else { 0 }, usize::max);
        let mut computer =
            Computer::start_with_room(self.bench, params, input_bytes, stored_bytes)?;
        if let Some(prior) = &self.prior {
            computer.load_prior(prior).context("cannot use the saved prior")?;
        }
        if let Some(model) = &self.rock_model {
            computer.load_rock_model(model).context("cannot use the rock model")?;
        }
        if let Some(model) = autoencoder {
            computer
                .load_autoencoder(model)
                .with_context(|| format!("cannot use the model {}", self.config.model()))?;
        }
        computer.take_cost();
        Ok(computer)
    }
}
