//! Feeds folders of crops or tiles to the flight code, which resizes and describes them.

use anyhow::{Result, ensure};
use dropstone::{CropSize, Features, Params, Purpose, RankerParams, TILE_SIDE_PX, UNKNOWN_SOL};
use flight_sim_formats::{Entry, Found, Frame, Samples, SolSource, open_alike};

use super::fit::{Fit, Shape, with_bands};
use super::task::{Feed, Task};
use super::{Ranked, Sets};
use crate::computer::{Computer, Downlink};
use crate::config::Input;
use crate::record::Skipped;
use crate::setup::Setup;

/// A row of a Mastcam frame has a few more tiles, so a scan needs no more memory to learn from these.
pub(crate) const TILE_BATCH_ROWS: usize = 16;
const CROP_BATCH_ROWS: usize = 32;

/// An image file that is one target or one tile.
pub(crate) struct Crop {
    pub entry: Entry,
    pub pixels: Frame,
}

/// Reads sets of files, all on one scale.
fn read<const SETS: usize>(
    sets: [Vec<Entry>; SETS],
    skipped: &mut Vec<Skipped>,
) -> [Vec<Crop>; SETS] {
    let paths: Vec<_> = sets.iter().flatten().map(|entry| &entry.path).collect();
    let mut frames = open_alike(&paths).into_iter();
    sets.map(|entries| {
        let crop = |(entry, frame): (Entry, Result<_, _>)| match frame {
            Ok(pixels) => Some(Crop { entry, pixels }),
            Err(error) => {
                skipped.push(Skipped::new(entry.path.display(), error));
                None
            }
        };
        entries.into_iter().zip(&mut frames).filter_map(crop).collect()
    })
}

/// Grey images of a tile's size are tiles too, unless they get the first paper's representations.
fn are_tiles(params: &Params, shapes: &[Shape]) -> bool {
    let is_for_tiles = |ranker: &RankerParams| {
        matches!(Features::from_code(ranker.features), Some(Features::Spectral | Features::Texture))
    };
    params.limits.bands > 1
        || params.has_autoencoder()
        || shapes.iter().all(Shape::is_tile) && params.active_rankers().iter().all(is_for_tiles)
}

fn keep_fitting(crops: Vec<Crop>, fit: &Fit, skipped: &mut Vec<Skipped>) -> Vec<Crop> {
    let check = |shape @ Shape { width_px, height_px, .. }| {
        // A model knows textures at one scale, so resizing would give a wrong score quietly.
        ensure!(
            shape.is_tile() || !fit.params.has_autoencoder(),
            "it is {width_px}x{height_px}, and an autoencoder takes tiles of \
             {TILE_SIDE_PX}x{TILE_SIDE_PX}; `scan` cuts larger frames"
        );
        fit.check(shape)
    };
    let fitting = |Crop { entry, pixels }| match check(Shape::of(&pixels)) {
        Ok(()) => Some(Crop { entry, pixels: with_bands(pixels, fit.params.limits.bands) }),
        Err(reason) => {
            skipped.push(Skipped::new(entry.path.display(), reason));
            None
        }
    };
    crops.into_iter().filter_map(fitting).collect()
}

pub(crate) struct Crops {
    pub all: Vec<Crop>,
    pub batch_rows: usize,
}

impl Feed for Crops {
    fn batch_rows(&self) -> usize {
        self.batch_rows
    }

    fn input_bytes(&self, rows: usize) -> usize {
        let samples = || self.all.iter().map(|crop| &crop.pixels.samples);
        let is_eight_bit = samples().all(|samples| matches!(samples, Samples::Bits8(_)));
        let mut counts: Vec<_> = samples().map(|samples| samples.as_flight().count()).collect();
        counts.sort_unstable();
        let most_samples: usize = counts.iter().rev().take(rows).sum();
        let sample_bytes = if is_eight_bit { 1 } else { 2 };
        Computer::buffer_bytes_for([most_samples * sample_bytes, rows * size_of::<CropSize>()])
    }

    fn sol(&self, row: usize) -> Option<u32> {
        let entry = &self.all[row].entry;
        (entry.sol_source != SolSource::NameOrder).then_some(entry.sol)
    }

    fn send(
        &self,
        computer: &mut Computer,
        rows: &[usize],
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let (mut sizes, mut samples) = (Vec::new(), Samples::Bits8(Vec::new()));
        for crop in rows.iter().map(|&row| &self.all[row].pixels) {
            sizes.push(CropSize { width_px: crop.width_px, height_px: crop.height_px });
            samples.append(&crop.samples);
        }
        let sol = self.sol(rows[0]).unwrap_or(UNKNOWN_SOL);
        computer.crops(&sizes, samples.as_flight(), sol, purpose)
    }
}

pub(super) fn rank(
    setup: &Setup,
    files: Sets<Found>,
    on_rows: impl FnMut(usize, usize),
) -> Result<Ranked> {
    let (mut skipped, has_prior, has_typical) =
        (Vec::new(), files.prior.is_some(), files.typical.is_some());
    let entries = [files.prior, files.typical, Some(files.scored)].map(|found| {
        let Some(found) = found else { return Vec::new() };
        skipped.extend(found.skipped.iter().map(|(path, why)| Skipped::new(path.display(), why)));
        found.frames
    });
    let sets = read(entries, &mut skipped);
    let [prior_shapes, _, scored_shapes] =
        sets.each_ref().map(|set| Vec::from_iter(set.iter().map(|crop| Shape::of(&crop.pixels))));

    let fit = Fit::new(setup, Input::Crops, &prior_shapes, &scored_shapes)?;
    let [prior, typical, scored] = sets.map(|set| keep_fitting(set, &fit, &mut skipped));
    ensure!(!scored.is_empty(), "there is nothing to score{}", Skipped::last_of(&skipped));
    ensure!(
        !has_prior || !prior.is_empty(),
        "there is no image to learn from{}",
        Skipped::last_of(&skipped)
    );
    ensure!(
        !has_typical || !typical.is_empty(),
        "there is nothing to calibrate on{}",
        Skipped::last_of(&skipped)
    );

    let mut params = fit.params;
    let names = scored.iter().map(|crop| crop.entry.name.clone()).collect();
    let (prior_rows, typical_rows) = (prior.len(), typical.len());
    let all: Vec<_> = [prior, typical, scored].into_iter().flatten().collect();
    let longest = |side: fn(&Frame) -> u32| all.iter().map(|it| side(&it.pixels)).fold(1, u32::max);
    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px) =
        (longest(|it| it.width_px), longest(|it| it.height_px));
    let of_tiles = are_tiles(&params, &scored_shapes);
    let batch_rows = match of_tiles {
        // Each tile in a batch takes its own rows and error map in the arena.
        _ if params.has_autoencoder() => 1,
        true => TILE_BATCH_ROWS,
        false => CROP_BATCH_ROWS,
    };
    let crops = Crops { all, batch_rows };
    let task = Task { params, prior_rows, typical_rows, names, column_titles: vec![], of_tiles };
    let mut ranked = task.run(&crops, setup, on_rows)?;
    for (item, crop) in ranked.items.iter_mut().rev().zip(crops.all.into_iter().rev()) {
        item.pixels = Some(crop.pixels);
    }
    Ok(Ranked { skipped, ..ranked })
}
