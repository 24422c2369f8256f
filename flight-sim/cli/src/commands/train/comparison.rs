//! The flight model against its float original, on labelled tiles.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use dropstone::wire::HEADER_BYTES;
use flight_sim_evaluate::auc;
use flight_sim_formats::tables::read_flags;
use flight_sim_network::{Measure, TILE_AREA_PX};
use flight_sim_quantize::{Quantized, flight, flight_measure};
use flight_sim_replay::Skipped;
use serde::Serialize;

use super::tiles::Folders;
use crate::show::{self, Page};

/// Tiles of both kinds, and which of them are novel.
pub struct Labelled {
    tiles: Vec<Vec<u8>>,
    novel: Vec<bool>,
}

/// The areas under the ROC curve by one measure.
#[derive(Serialize)]
pub struct MeasureAuc {
    measure: Measure,
    float: f64,
    flight: f64,
}

impl Labelled {
    pub fn read(
        folder: &Path,
        labels: &Path,
        bands: usize,
        skipped: &mut Vec<Skipped>,
    ) -> Result<Self> {
        let flags =
            read_flags(labels).with_context(|| format!("cannot use {}", labels.display()))?;
        let mut read = Folders::read([folder], Some(bands))?;
        skipped.append(&mut read.skipped);
        let tiles = read.tiles[0].chunks(bands * TILE_AREA_PX).zip(&read.files[0]);
        let labelled = tiles.filter_map(|(tile, file)| {
            let mut tails = file.match_indices('/').map(|(at, _)| &file[at + 1..]);
            Some((tile.to_vec(), *tails.find_map(|name| flags.get(name))?))
        });
        let (tiles, novel): (_, Vec<_>) = labelled.unzip();
        ensure!(
            novel.contains(&true) && novel.contains(&false),
            "{} must name both novel and typical tiles of {}",
            labels.display(),
            folder.display()
        );
        Ok(Self { tiles, novel })
    }

    /// Runs the flight code on the host, where it gives the same scores as on the PowerPC.
    pub fn compare(&self, quantized: &Quantized) -> Result<Vec<MeasureAuc>> {
        let model = flight::load(&quantized.sealed[HEADER_BYTES..])?;
        let exact: Vec<_> = self.tiles.iter().map(|tile| quantized.original.scores(tile)).collect();
        let area = |scores: Vec<f64>| auc(&scores, &self.novel).expect("there are both kinds");
        let measures = [Measure::L2, Measure::Outliers, Measure::Loss, Measure::Latent];
        let mut areas = Vec::new();
        for measure in show::progress(measures.len(), "measures").wrap_iter(measures.into_iter()) {
            let Some(float) = exact.iter().map(|scores| scores.by(measure)).collect() else {
                continue;
            };
            let fly = |tile: &Vec<u8>| Ok(flight::score(model, flight_measure(measure), tile)?.0);
            let flown = self.tiles.iter().map(fly).collect::<Result<_>>()?;
            areas.push(MeasureAuc { measure, float: area(float), flight: area(flown) });
        }
        Ok(areas)
    }
}

impl MeasureAuc {
    pub fn list(areas: &[Self], page: &mut Page) {
        if !areas.is_empty() {
            page.line("\nmeasure\tfloat AUC\tflight AUC");
        }
        for Self { measure, float, flight } in areas {
            let name = format!("{measure:?}").to_lowercase();
            page.line(format_args!("{name}\t{float:.3}\t{flight:.3}"));
        }
    }
}
