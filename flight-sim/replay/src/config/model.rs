//! The autoencoder's model: named in the configuration, and read when it is first needed.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use anyhow::{Context, Result, ensure};
use dropstone::wire::{Envelope, Format};
use flight_sim_models::{NAMES, built_in};
use serde::{Deserialize, Serialize};

use crate::stored;

pub(super) static USUAL: LazyLock<ModelName> = LazyLock::new(|| NAMES[0].into());

/// A built-in model or a file. It and its clones read it once.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct ModelName {
    name: String,
    #[serde(skip)]
    read: Arc<OnceLock<Model>>,
}

/// A model's bytes, and what an engine must know to take them.
#[derive(Debug)]
pub(crate) struct Model {
    pub stored: Vec<u8>,
    pub contents_bytes: u32,
    pub scratch_bytes: u32,
    pub bands: u32,
}

impl ModelName {
    /// A file is named from the folder of the configuration at `path`.
    pub(super) fn beside(self, path: &Path) -> Self {
        if built_in(&self.name).is_some() {
            return self;
        }
        path.with_file_name("").join(self.name).to_string_lossy().as_ref().into()
    }

    pub(crate) fn read(&self) -> Result<&Model> {
        if let Some(model) = self.read.get() {
            return Ok(model);
        }
        let model =
            Model::read(&self.name).with_context(|| format!("cannot use the model {self}"))?;
        Ok(self.read.get_or_init(|| model))
    }
}

impl From<&str> for ModelName {
    fn from(name: &str) -> Self {
        Self { name: name.into(), read: Arc::default() }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.name.fmt(out)
    }
}

impl Model {
    fn read(name: &str) -> Result<Self> {
        let stored = match built_in(name) {
            Some(bytes) => bytes.into(),
            None => {
                let names = NAMES.join(", ");
                ensure!(Path::new(name).exists(), "it is neither a file nor one of {names}");
                stored::read(Path::new(name))?
            }
        };
        let envelope =
            Envelope::open(Format::AUTOENCODER, &stored).map_err(dropstone::Error::from)?;
        let model = dropstone::autoencoder::Model::new(envelope.contents)?;
        let (scratch_bytes, bands) = (model.scratch_bytes(), model.bands());
        Ok(Self { contents_bytes: envelope.contents.len() as u32, scratch_bytes, bands, stored })
    }
}
