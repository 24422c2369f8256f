//! The frames of a scan. Each is measured first, so that one engine can be planned for them all.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use dropstone::TILE_SIDE_PX;
use flight_sim_formats::{Entry, Frame, filter_sets, stack_any_size};

use super::strips::{PANEL_ROWS_MAX, Strip};
use crate::ahead::all_at_once;
use crate::form::Form;
use crate::mission::LeftOut;
use crate::rank::crops::Crop;
use crate::rank::fit::with_bands;
use crate::record::Skipped;

/// Which files are the bands of one frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stacking {
    /// Those whose labels or names differ only in the filter.
    Filters,
    /// The same, or if no file names a filter, all that share a folder.
    Always,
    /// None.
    Off,
}

/// Frames in the order that they were taken.
#[derive(Default)]
pub struct Survey {
    pub(super) frames: Vec<Surveyed>,
    pub(super) skipped: Vec<Skipped>,
    pub(super) left_out: Vec<LeftOut>,
}

pub(super) struct Surveyed {
    /// One for each file; the first names the frame.
    pub entries: Vec<Entry>,
    pub form: Form,
    /// A file's are read again when its turn comes, so memory does not grow with the frames.
    pixels: Option<Frame>,
}

impl Survey {
    /// The frames in these files and folders.
    pub fn find(paths: &[PathBuf], stacking: Stacking) -> Self {
        let found = flight_sim_formats::find(paths);
        let skipped = Skipped::all_of(&found);
        let (files, left_out) = LeftOut::sift(found.frames);
        let mut survey = Self { frames: Vec::new(), skipped, left_out };
        let sets = match (stacking, filter_sets(&files)) {
            (Stacking::Off, _) => files.into_iter().map(|entry| vec![entry]).collect(),
            (Stacking::Always, sets) if sets.len() == files.len() => by_folder(files),
            (_, sets) => sets,
        };
        let forms = all_at_once(&sets, |entries| read(entries).map(|frame| Form::of(&frame)));
        for (entries, form) in sets.into_iter().zip(forms) {
            survey.add(entries, form.map_err(Into::into), None);
        }
        survey
    }

    /// Frames that are already in memory.
    pub fn of(frames: impl IntoIterator<Item = (Entry, Frame)>) -> Self {
        let mut survey = Self::default();
        for (entry, frame) in frames {
            survey.add(vec![entry], Ok(Form::of(&frame)), Some(frame));
        }
        survey
    }

    /// How many frames were found.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    fn add(&mut self, entries: Vec<Entry>, form: Result<Form>, pixels: Option<Frame>) {
        match form.and_then(scannable) {
            Ok(form) => self.frames.push(Surveyed { entries, form, pixels }),
            Err(why) => self.skipped.push(Skipped::new(&entries[0].name, why)),
        }
    }
}

/// Refuses a frame that holds no tile, or is too tall.
fn scannable(form @ Form { width_px, height_px, .. }: Form) -> Result<Form> {
    ensure!(
        width_px.min(height_px) >= TILE_SIDE_PX,
        "it is {width_px}x{height_px}, and a frame must hold one {TILE_SIDE_PX}x{TILE_SIDE_PX} \
         tile; `rank` takes smaller crops"
    );
    ensure!(
        Strip::all_of(form)[0].all_rows <= PANEL_ROWS_MAX,
        "it is {width_px}x{height_px}, and the limit is {PANEL_ROWS_MAX} rows, counted once for \
         each panel of a wide frame"
    );
    Ok(form)
}

impl Surveyed {
    /// As an engine of so many bands takes it.
    pub fn load(&self, bands: u32) -> Result<Frame> {
        Ok(with_bands(self.pixels()?, bands))
    }

    pub fn camera(&self) -> Option<&str> {
        self.entry().shot.camera.as_deref()
    }
}

impl Crop for Surveyed {
    fn entry(&self) -> &Entry {
        &self.entries[0]
    }

    fn form(&self) -> Form {
        self.form
    }

    fn pixels(&self) -> Result<Frame> {
        let again = || {
            read(&self.entries).with_context(|| format!("cannot read {} again", self.entry().name))
        };
        self.pixels.clone().map_or_else(again, Ok)
    }
}

fn read(entries: &[Entry]) -> Result<Frame, flight_sim_formats::Error> {
    stack_any_size(&Vec::from_iter(entries.iter().map(|entry| &entry.path)))
}

fn by_folder(entries: Vec<Entry>) -> Vec<Vec<Entry>> {
    let (mut sets, mut places) = (Vec::<Vec<Entry>>::new(), HashMap::new());
    for entry in entries {
        let place = *places.entry(entry.path.with_file_name("")).or_insert(sets.len());
        sets.resize_with(sets.len().max(place + 1), Vec::new);
        sets[place].push(entry);
    }
    sets
}
