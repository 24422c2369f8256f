//! Ranks folders of crops or tiles. The flight code resizes and describes them.

use anyhow::{Context, Result, ensure};
use dropstone::{Features, Params, RankerParams, TILE_SIDE_PX};
use flight_sim_formats::{Entry, Found, Frame, Gamut};

use super::crops::{Crop, Crops, TILE_BATCH_ROWS};
use super::fit::{Fit, with_bands};
use super::task::Task;
use super::{Ranked, Sets};
use crate::ahead::all_at_once;
use crate::config::Input;
use crate::form::Form;
use crate::record::Skipped;
use crate::setup::Setup;

const CROP_BATCH_ROWS: usize = 32;

/// What each set is for.
const USES: [&str; 3] = ["no image to learn from", "nothing to calibrate on", "nothing to score"];

/// An image that has been read once, and is read again when its turn comes.
struct File {
    entry: Entry,
    form: Form,
    is_blank: bool,
    /// That of all the images of the run.
    gamut: Gamut,
}

impl Crop for File {
    fn entry(&self) -> &Entry {
        &self.entry
    }

    fn form(&self) -> Form {
        self.form
    }

    fn pixels(&self) -> Result<Frame> {
        let path = &self.entry.path;
        self.gamut.open(path).with_context(|| format!("cannot read {} again", path.display()))
    }
}

pub(super) fn rank(
    setup: &Setup,
    files: Sets<Found>,
    on_rows: impl FnMut(usize, usize),
) -> Result<Ranked> {
    let found = [files.prior, files.typical, Some(files.scored)];
    let (is_given, mut skipped) = (found.each_ref().map(Option::is_some), Vec::new());
    let mut sets = survey(found, &mut skipped);
    let [prior_forms, _, scored_forms] =
        sets.each_ref().map(|set| Vec::from_iter(set.iter().map(File::form)));
    let fit = Fit::new(setup, Input::Crops, &prior_forms, &scored_forms)?;
    for ((set, is_given), lack) in sets.iter_mut().zip(is_given).zip(USES) {
        keep_fitting(set, &fit, &mut skipped);
        ensure!(!is_given || !set.is_empty(), "there is {lack}{}", Skipped::last_of(&skipped));
    }

    let ([prior, typical, scored], mut params) = (&sets, fit.params);
    let all = Vec::from_iter(sets.iter().flatten());
    let longest = |side: fn(&Form) -> u32| all.iter().map(|it| side(&it.form)).fold(1, u32::max);
    let (limits, bands) = (&mut params.limits, fit.params.limits.bands);
    (limits.width_max_px, limits.height_max_px) =
        (longest(|it| it.width_px), longest(|it| it.height_px));
    let of_tiles = are_tiles(&params, &scored_forms);
    let batch_rows = match of_tiles {
        // Each tile in a batch takes its own rows and error map in the arena.
        _ if params.has_autoencoder() => 1,
        true => TILE_BATCH_ROWS,
        false => CROP_BATCH_ROWS,
    };
    let names = scored.iter().map(|file| file.entry.name.clone()).collect();
    let (prior_rows, typical_rows) = (prior.len(), typical.len());
    let task = Task { params, prior_rows, typical_rows, names, column_titles: vec![], of_tiles };
    let mut ranked = task.run(&Crops::new(all, bands, batch_rows), setup, on_rows)?;
    for (item, file) in ranked.items.iter_mut().zip(scored) {
        item.blank = file.is_blank;
        if item.standing.rank as usize <= setup.pictures {
            item.pixels = Some(with_bands(file.pixels()?, bands));
        }
    }
    ranked.notes.extend(blank_notes(&sets));
    Ok(Ranked { skipped, ..ranked })
}

/// Reads every file, to find its form and the scale that all share.
fn survey(found: [Option<Found>; 3], skipped: &mut Vec<Skipped>) -> [Vec<File>; 3] {
    let mut joint = Gamut::default();
    let mut sets = found.map(|found| {
        let Some(found) = found else { return Vec::new() };
        skipped.extend(Skipped::all_of(&found));
        let read = all_at_once(&found.frames, |entry| {
            let (gamut, frame) =
                Gamut::of(&entry.path).map_err(|why| Skipped::new(entry.path.display(), why))?;
            Ok(File {
                entry: entry.clone(),
                form: Form::of(&frame),
                is_blank: frame.is_blank(),
                gamut,
            })
        });
        read.into_iter().filter_map(|file| file.map_err(|why| skipped.push(why)).ok()).collect()
    });
    sets.iter().flatten().for_each(|file| joint.join(file.gamut));
    sets.iter_mut().flatten().for_each(|file| file.gamut = joint);
    sets
}

fn keep_fitting(files: &mut Vec<File>, fit: &Fit, skipped: &mut Vec<Skipped>) {
    let check = |form @ Form { width_px, height_px, .. }| {
        // A model knows textures at one scale, so resizing would give a wrong score quietly.
        ensure!(
            form.is_tile() || !fit.params.has_autoencoder(),
            "it is {width_px}x{height_px}, and an autoencoder takes tiles of \
             {TILE_SIDE_PX}x{TILE_SIDE_PX}; `scan` cuts larger frames"
        );
        fit.check(form)
    };
    files.retain(|File { entry, form, .. }| {
        check(*form).map_err(|why| skipped.push(Skipped::new(entry.path.display(), why))).is_ok()
    });
}

/// Grey images of a tile's size are tiles too, unless they get the first paper's representations.
fn are_tiles(params: &Params, forms: &[Form]) -> bool {
    let is_for_tiles = |ranker: &RankerParams| {
        matches!(Features::from_code(ranker.features), Some(Features::Spectral | Features::Texture))
    };
    params.limits.bands > 1
        || params.has_autoencoder()
        || forms.iter().all(Form::is_tile) && params.active_rankers().iter().all(is_for_tiles)
}

fn blank_notes(sets: &[Vec<File>; 3]) -> impl Iterator<Item = String> {
    let effects = [
        ("of the prior", "the prior takes such images as typical"),
        ("to calibrate on", "such images can raise the alarm's threshold"),
        ("to score", "their scores say nothing of the ground"),
    ];
    sets.iter().zip(effects).filter_map(|(set, (which, effect))| {
        let mut blanks = set.iter().filter(|file| file.is_blank);
        let first = &blanks.next()?.entry.name;
        let names = match blanks.count() {
            0 => format!("{first} is"),
            more => format!("{first} and {more} more are"),
        };
        Some(format!("among the images {which}, {names} all zero, which means no data: {effect}"))
    })
}
