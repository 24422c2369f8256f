//! The page of `train`, and of `quantize`, which has no epochs.

use flight_sim_replay::Skipped;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use super::run;
use crate::chart::{self, Axis, BLUE, Pen, Series, VERMILION};
use crate::parts::{Column, facts, figures, notices, panel, table};
use crate::sheet::{Sheet, list};
use crate::site::{Page, Section, Site};
use crate::words::{count, number, percent, several, size};

#[derive(Deserialize)]
struct Training {
    train_tiles: usize,
    validation_tiles: Option<usize>,
    #[serde(default)]
    epochs: Vec<Epoch>,
    best_epoch: Option<u32>,
    #[serde(default)]
    stopped_early: bool,
    layers: Vec<Layer>,
    model_bytes: u64,
    quantizer: Quantizer,
    #[serde(default)]
    auc: Vec<Auc>,
    skipped: Vec<Skipped>,
}

#[derive(Deserialize)]
struct Quantizer {
    scratch_bytes: u64,
    calibration_tiles: usize,
    l2_error_median: f64,
    l2_error_max: f64,
}

#[derive(Deserialize)]
struct Auc {
    measure: String,
    float: f64,
    flight: f64,
}

#[derive(Deserialize)]
struct Epoch {
    epoch: u32,
    train_loss: f64,
    validation_loss: f64,
}

#[derive(Deserialize)]
struct Layer {
    name: String,
    output: [u32; 3],
    multiply_adds: u64,
}

pub fn page(site: &mut Site, document: &Value) -> serde_json::Result<Page> {
    let training = Training::deserialize(document)?;
    site.sheet("epochs", "epoch", Sheet::of(list(document, "epochs"), &[]));
    site.sheet("layers", "layer", Sheet::of(list(document, "layers"), &[]));
    site.sheet("auc", "measure", Sheet::of(list(document, "auc"), &[]));
    let layers = [
        Column::words("Layer", |it: &Layer| it.name.clone()),
        Column::number("Output", |it: &Layer| it.output.map(|side| side.to_string()).join(" × ")),
        Column::number("Multiply-adds", |it: &Layer| count(it.multiply_adds)),
    ];
    let mut sections = Vec::from_iter(training.best().map(|best| training.curves(best)));
    sections.push(Section::new("Network", html! { div.columns {
        (panel("Layers", table(&training.layers, layers), "An output is width × height × channels."))
        (panel("Recipe", facts(&document["recipe"]), ""))
    } }));
    sections.push(Section::new("Flight model", training.flight_model(&document["files"])));
    sections.extend(run::skipped_section(&training.skipped));
    let title = if training.epochs.is_empty() {
        "A quantized autoencoder"
    } else {
        "Training of an autoencoder"
    };
    Ok(Page { title: title.into(), badges: Vec::new(), summary: training.summary(), sections })
}

impl Training {
    fn best(&self) -> Option<&Epoch> {
        self.epochs.iter().find(|it| Some(it.epoch) == self.best_epoch)
    }

    fn summary(&self) -> Markup {
        let loss = |best: &Epoch| {
            (
                number(best.validation_loss),
                format!("validation loss at the best epoch, {}", best.epoch),
            )
        };
        let multiply_adds = self.layers.iter().map(|layer| layer.multiply_adds).sum();
        let sizes = [
            (count(multiply_adds), "multiply-adds a tile".into()),
            (size(self.model_bytes), "flight model".into()),
        ];
        html! {
            p.lead {
                @if let Some(validation_tiles) = self.validation_tiles {
                    "Trained for " (several(self.epochs.len(), "epoch")) " on " (several(self.train_tiles, "tile"))
                    " and checked on " (several(validation_tiles, "other")) ". "
                    @if self.stopped_early { "It stopped early, once the validation loss no longer fell. " }
                    "The best epoch's weights were quantized for flight."
                } @else {
                    "Weights from a file were quantized for flight."
                }
            }
            (figures(self.best().map(loss).into_iter().chain(sizes)))
            (notices(run::skipped_notice(&self.skipped)))
        }
    }

    fn flight_model(&self, files: &Value) -> Markup {
        let Quantizer { scratch_bytes, calibration_tiles, l2_error_median, l2_error_max } =
            self.quantizer;
        let columns = [
            Column::words("Measure", |it: &Auc| it.measure.clone()),
            Column::number("Float network", |it: &Auc| format!("{:.3}", it.float)),
            Column::number("Flight model", |it: &Auc| format!("{:.3}", it.flight)),
        ];
        html! {
            p {
                "It was calibrated on " (several(calibration_tiles, "tile")) ", and needs " (size(scratch_bytes))
                " of scratch memory on board. Its l2 scores differ from the float network's by "
                (percent(l2_error_median)) " at the median, and by " (percent(l2_error_max)) " at worst."
            }
            div.columns {
                @if !self.auc.is_empty() { (panel("AUC on the labelled tiles", table(&self.auc, columns), "")) }
                (panel("Files", facts(files), ""))
            }
        }
    }

    fn curves(&self, best: &Epoch) -> Section {
        let points =
            |loss: fn(&Epoch) -> f64| self.epochs.iter().map(move |it| (it.epoch.into(), loss(it)));
        let series = vec![
            Series::new("training", Pen::Dashes, BLUE, points(|it| it.train_loss)),
            Series::new("validation", Pen::Line, VERMILION, points(|it| it.validation_loss)),
            Series::new(
                "the epoch kept",
                Pen::Rings,
                VERMILION,
                [(best.epoch.into(), best.validation_loss)],
            ),
        ];
        let chart = chart::wide([Axis::Whole("Epoch"), Axis::Amount("Loss")], series);
        let note = "Lower is better. A loss with an SSIM term may be negative.";
        Section::new("Training curves", panel("Loss by epoch", chart, note))
    }
}
