//! What `train` and `quantize` both leave: the flight model in a folder, and an account of it.

use std::path::PathBuf;

use anyhow::Result;
use flight_sim_network::{Layer, Recipe};
use flight_sim_quantize::{Quantized, Report};
use flight_sim_replay::Skipped;
use serde::Serialize;

use crate::out_folder::OutFolder;
use crate::show::{self, Page};

#[derive(Serialize)]
pub struct Products<'a> {
    folder: String,
    files: Files,
    recipe: &'a Recipe,
    train_tiles: usize,
    layers: Vec<LayerRecord>,
    model_bytes: usize,
    quantizer: &'a Report,
    skipped: &'a [Skipped],
}

/// Names within the folder.
#[derive(Serialize)]
struct Files {
    model: String,
    weights: String,
    recipe: String,
}

#[derive(Serialize)]
struct LayerRecord {
    name: String,
    /// Width, height and channels.
    output: [usize; 3],
    multiply_adds: usize,
}

/// A quantized network, and what it was made from.
pub struct Sources<'a> {
    pub recipe: &'a Recipe,
    pub weights: &'a [u8],
    pub quantized: &'a Quantized,
    pub train_tiles: usize,
    pub skipped: &'a [Skipped],
}

/// `given`, or else `autoencoder`, numbered if that is taken.
pub fn folder_path(given: Option<&PathBuf>) -> PathBuf {
    let numbered = (2..).map(|number| format!("autoencoder-{number}"));
    let mut paths = ["autoencoder".into()].into_iter().chain(numbered).map(PathBuf::from);
    let is_free = |path: &PathBuf| path.symlink_metadata().is_err();
    given.cloned().or_else(|| paths.find(is_free)).expect("numbers do not end")
}

impl<'a> Products<'a> {
    pub fn write(folder: &mut OutFolder, from: Sources<'a>) -> Result<Self> {
        let Sources { recipe, weights, quantized, train_tiles, skipped } = from;
        Ok(Self {
            folder: folder.path().display().to_string(),
            files: Files {
                model: folder.write("autoencoder", ".model", &quantized.sealed)?,
                weights: folder.write("weights", ".safetensors", weights)?,
                recipe: folder.write("recipe", ".toml", recipe.to_toml()?.as_bytes())?,
            },
            recipe,
            train_tiles,
            layers: recipe.layers().iter().map(LayerRecord::of).collect(),
            model_bytes: quantized.sealed.len(),
            quantizer: &quantized.report,
            skipped,
        })
    }

    pub fn page(&self) -> Page {
        let mut page = Page::default();
        page.line("layer\toutput\tmultiply-adds");
        for LayerRecord { name, output: [width, height, channels], multiply_adds } in &self.layers {
            let work = show::count(*multiply_adds as u64);
            page.line(format_args!("{name}\t{width}x{height}x{channels}\t{work}"));
        }
        let model = PathBuf::from(&self.folder).join(&self.files.model);
        page.line(format_args!(
            "\nWrote {}: {}, and {} of scratch memory on board.",
            model.display(),
            show::size(self.model_bytes as u64),
            show::size(self.quantizer.scratch_bytes.into())
        ));
        page.line(format_args!(
            "Its l2 scores are {:.1}% from the float network's, and {:.1}% at worst.",
            100.0 * self.quantizer.l2_error_median,
            100.0 * self.quantizer.l2_error_max
        ));
        page
    }
}

impl LayerRecord {
    fn of(layer: &Layer) -> Self {
        let Layer { index, kernel, stride, .. } = layer;
        let kind = if layer.transposed { " transposed" } else { "" };
        Self {
            name: format!("{index}: {kernel}x{kernel}{kind}, stride {stride}"),
            output: [layer.side_out_px(), layer.side_out_px(), layer.channels_out],
            multiply_adds: layer.multiply_adds(),
        }
    }
}
