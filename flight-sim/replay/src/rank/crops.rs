//! Feeds folders of crops to the flight code, which resizes and describes them.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use dropstone::{CropSize, Pixels, Purpose, RankerKind};
use flight_sim_formats::{Frame, Product, Samples};

use super::{Feed, Ranked, Task};
use crate::computer::{Computer, Downlink};
use crate::config::Input;
use crate::mission::Mission;
use crate::record::Skipped;
use crate::setup::Setup;

/// An image file that is one target.
pub struct Crop {
    name: String,
    product: Product,
}

pub(super) fn read(path: &Path) -> (Vec<Crop>, Vec<Skipped>) {
    let Mission { entries, mut skipped, .. } = Mission::find(&[path.into()]);
    let mut crops = Vec::new();
    for entry in entries {
        match flight_sim_formats::open(&entry.path)
            .and_then(|product| product.check_limits().and(Ok(product)))
        {
            Ok(product) => crops.push(Crop { name: entry.name, product }),
            Err(error) => skipped.push(Skipped::new(entry.path.display(), error)),
        }
    }
    (crops, skipped)
}

/// The bands of each crop.
struct Planes(Vec<Vec<Frame>>);

fn is_eight_bit(crops: &[Vec<Frame>]) -> bool {
    crops.iter().flatten().all(|band| matches!(band.samples, Samples::Bits8(_)))
}

impl Feed for Planes {
    const BATCH_ROWS: usize = 32;

    fn input_bytes(&self, rows: usize) -> usize {
        let samples =
            |bands: &Vec<Frame>| bands.len() * (bands[0].width_px * bands[0].height_px) as usize;
        let most_samples = self.0.windows(rows).map(|batch| batch.iter().map(samples).sum()).max();
        let sample_bytes = if is_eight_bit(&self.0) { 1 } else { 2 };
        Computer::buffer_bytes_for([
            most_samples.unwrap_or(0usize) * sample_bytes,
            rows * size_of::<CropSize>(),
        ])
    }

    fn send(
        &self,
        computer: &mut Computer,
        rows: Range<usize>,
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let batch = &self.0[rows];
        let size = |bands: &Vec<Frame>| CropSize {
            width_px: bands[0].width_px,
            height_px: bands[0].height_px,
        };
        let sizes: Vec<_> = batch.iter().map(size).collect();
        let (mut levels, mut counts) = (Vec::new(), Vec::new());
        let is_eight_bit = is_eight_bit(batch);
        for band in batch.iter().flatten() {
            match &band.samples {
                Samples::Bits8(samples) if is_eight_bit => levels.extend(samples),
                // A batch has one depth. This is the least count that gives the same grey level back.
                Samples::Bits8(samples) => {
                    counts.extend(
                        samples.iter().map(|&level| (u32::from(level) * 4095).div_ceil(255) as u16),
                    );
                }
                Samples::Bits12(samples) => counts.extend(samples),
            }
        }
        computer.crops(
            &sizes,
            if is_eight_bit { Pixels::Bits8(&levels) } else { Pixels::Bits12(&counts) },
            dropstone::UNKNOWN_SOL,
            purpose,
        )
    }
}

pub(super) fn rank(
    setup: &Setup,
    prior: Vec<Crop>,
    scored: Vec<Crop>,
    on_rows: impl FnMut(usize, usize),
) -> Result<Ranked> {
    let mut params = setup.config.params(Input::Crops)?;
    let takes_bands =
        params.active_rankers().iter().all(|each| each.kind == RankerKind::Lrx as u32);
    let (prior_rows, names) = (prior.len(), scored.iter().map(|crop| crop.name.clone()).collect());
    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px) = (1, 1);
    let mut planes: Vec<Vec<Frame>> = Vec::new();
    // One dark 16-bit crop could pass for 12-bit counts, so the depth is judged over all of them.
    let is_full_range = prior.iter().chain(&scored).any(|crop| crop.product.is_full_range());
    for Crop { name, mut product } in prior.into_iter().chain(scored) {
        if is_full_range {
            product.assume_full_range();
        }
        let bands =
            if takes_bands { product.bands() } else { product.frame().map(|grey| vec![grey]) };
        let bands = bands.map_err(|error| anyhow::anyhow!("cannot use {name}: {error}"))?;
        limits.bands = planes.first().unwrap_or(&bands).len() as u32;
        ensure!(
            bands.len() == limits.bands as usize,
            "{name} has {} bands, and the crops before it have {}",
            bands.len(),
            limits.bands
        );
        limits.width_max_px = limits.width_max_px.max(bands[0].width_px);
        limits.height_max_px = limits.height_max_px.max(bands[0].height_px);
        planes.push(bands);
    }
    Task { feed: Planes(planes), params, prior_rows, names, column_titles: Vec::new() }
        .run(setup, on_rows)
}
