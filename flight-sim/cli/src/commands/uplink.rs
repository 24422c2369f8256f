//! `flight-sim uplink`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use dropstone::wire::Format;
use flight_sim_replay::Config;
use flight_sim_replay::config::built_in_model;

use crate::Outcome;
use crate::stored::PendingFile;

#[derive(clap::Args)]
pub struct Args {
    /// Parameters in TOML, or the name of a built-in autoencoder
    source: PathBuf,
    /// Where to write the bytes; `inspect` turns them back into text
    file: PathBuf,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let (format, bytes) = match self.source.to_str().and_then(built_in_model) {
            Some(model) => (Format::AUTOENCODER, model.to_vec()),
            None => {
                let config = Config::read(&self.source)?;
                ensure!(
                    !config.has_keep_out(),
                    "safety.keep_out is no parameter, since on board each frame brings its own: move its volumes to safety.envelope, or take them out"
                );
                (Format::PARAMS, config.flight_params()?.to_stored().into())
            }
        };
        PendingFile::create(&self.file, format)?.finish(&bytes)?;
        eprintln!("wrote {} bytes to {}", bytes.len(), self.file.display());
        Ok(Outcome::Done)
    }
}
