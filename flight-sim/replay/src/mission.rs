//! The frames of a replay, in order, and the targets that are given for them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dropstone::limits::BANDS_MAX;
use dropstone::{Params, Point};
use flight_sim_formats::tables::{self, Shape};
use flight_sim_formats::{
    Entry, Found, Frame, Header, Redundancy, filter_sets, find, redundancies, stack,
};
use serde::Serialize;

use crate::config::Input;
use crate::form::Form;
use crate::priors::SavedPriors;
use crate::record::Skipped;

/// Twelve-bit samples past this would leave the engine too little of the 16 MB.
const COUNTS_BYTES_MAX: usize = 10 << 20;

/// A target that is not to be found on board.
#[derive(Clone, Debug)]
pub struct GivenTarget {
    /// Its number in the output.
    pub id: u32,
    /// Its polygon, or the corners of its box.
    pub outline: Vec<Point>,
}

/// A readable file that only repeats another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its name.
    pub file: String,
    /// What it is.
    pub reason: Redundancy,
}

impl LeftOut {
    /// The entries that repeat no other, and the rest.
    pub(crate) fn sift(entries: Vec<Entry>) -> (Vec<Entry>, Vec<Self>) {
        let (mut kept, mut left_out) = (Vec::new(), Vec::new());
        for (redundancy, entry) in redundancies(&entries).into_iter().zip(entries) {
            match redundancy {
                Some(reason) => left_out.push(Self { file: entry.name, reason }),
                None => kept.push(entry),
            }
        }
        (kept, left_out)
    }
}

/// Gives a frame, and what a reader should know about it.
type Loader = dyn Fn(&Entry) -> Result<(Frame, Vec<String>)> + Send + Sync;

/// Frames whose pixels are fetched only when their turn comes.
pub struct Mission {
    /// In the order that they were taken.
    pub entries: Vec<Entry>,
    /// The files that were passed over in the search.
    pub skipped: Vec<Skipped>,
    /// The thumbnails and right eyes whose full left frames are there.
    pub left_out: Vec<LeftOut>,
    pub(crate) load: Box<Loader>,
    /// By their headers, so the pixels may turn out to need fewer bands or bits.
    forms: HashMap<PathBuf, Form>,
    /// Each entry's targets, unless they are to be found on board.
    pub(crate) given: Option<Vec<Vec<GivenTarget>>>,
    pub(crate) input: Input,
}

impl Mission {
    /// Grey frames within the default limits, which `load` makes or reads.
    pub fn new(
        entries: Vec<Entry>,
        load: impl Fn(&Entry) -> Result<Frame> + Send + Sync + 'static,
    ) -> Self {
        let load = Box::new(move |entry: &Entry| Ok((load(entry)?, Vec::new())));
        Self { entries, ..Self::empty(load) }
    }

    /// The frames in these files and folders. Only their headers are read now.
    pub fn find(paths: &[PathBuf]) -> Self {
        Self::of(find(paths), |entry| form_of(&[&entry.path]), Box::new(read))
    }

    /// The same, with the filters of each observation stacked into one frame, named by its first.
    pub fn find_stacked(paths: &[PathBuf]) -> Self {
        let found = find(paths);
        let sets = filter_sets(&found.frames);
        let paths = |set: &Vec<Entry>| Vec::from_iter(set.iter().map(|entry| entry.path.clone()));
        let files: HashMap<_, _> =
            sets.iter().map(|set| (set[0].path.clone(), paths(set))).collect();
        let frames = found.frames.into_iter().filter(|it| files.contains_key(&it.path)).collect();
        let own = files.clone();
        let load = move |entry: &Entry| match &own[&entry.path][..] {
            [_] => read(entry),
            all => Ok(fitted(stack(all)?, vec![format!("stacked from {} files", all.len())])),
        };
        Self::of(Found { frames, ..found }, |entry| form_of(&files[&entry.path]), Box::new(load))
    }

    fn of(found: Found, form_of: impl Fn(&Entry) -> Result<Form>, load: Box<Loader>) -> Self {
        let mut mission = Self { skipped: Skipped::all_of(&found), ..Self::empty(load) };
        let mut readable = Vec::new();
        for entry in found.frames {
            match form_of(&entry) {
                Ok(form) => {
                    mission.forms.insert(entry.path.clone(), form);
                    readable.push(entry);
                }
                Err(why) => mission.skipped.push(Skipped::new(entry.path.display(), why)),
            }
        }
        (mission.entries, mission.left_out) = LeftOut::sift(readable);
        mission
    }

    /// Moves the frames that have no sol of their own to after the last sol of saved priors.
    pub fn follow(&mut self, saved: &[u8]) {
        // A prior that cannot be read is refused when it is loaded.
        let mut last_sol = SavedPriors::read(saved).map_or(0, |saved| saved.last_sol());
        for entry in &mut self.entries {
            if !entry.is_dated() {
                entry.sol = last_sol.saturating_add(1);
            }
            last_sol = last_sol.max(entry.sol);
        }
    }

    /// Ranks the boxes or polygons of a table instead of segmenting. Returns how many of its rows
    /// are for other frames.
    pub fn give_targets(&mut self, table: &Path) -> Result<usize> {
        let context = || format!("cannot use the targets in {}", table.display());
        let targets = tables::read_targets(table).with_context(context)?;
        let per_frame = tables::targets_per_frame(&targets, &self.entries).with_context(context)?;
        let used = per_frame.iter().flatten().count();
        ensure!(
            used > 0 || self.entries.is_empty(),
            "{}: none is for the sols of these frames",
            context()
        );
        if per_frame.iter().flatten().any(|target| matches!(target.shape, Shape::Box(_))) {
            self.input = Input::Crops;
        }
        let given = |target: &&tables::Target| GivenTarget {
            id: target.id,
            outline: target.shape.outline(),
        };
        self.given =
            Some(per_frame.iter().map(|targets| targets.iter().map(given).collect()).collect());
        Ok(targets.len().saturating_sub(used))
    }

    fn empty(load: Box<Loader>) -> Self {
        Self {
            entries: Vec::new(),
            skipped: Vec::new(),
            left_out: Vec::new(),
            load,
            forms: HashMap::new(),
            given: None,
            input: Input::Outlines,
        }
    }

    /// The most that an entry needs, if it is sent with at most `bands`.
    pub(crate) fn form(&self, entry: &Entry, bands: u32) -> Form {
        let limits = Params::default().limits;
        let (width_px, height_px) = (limits.width_max_px, limits.height_max_px);
        let usual = Form { width_px, height_px, bands: 1, sample_bytes: 2, is_grey: true };
        let whole = self.forms.get(&entry.path).copied().unwrap_or(usual);
        let form = Form { bands: bands.min(whole.bands), ..whole };
        if form.bytes() > COUNTS_BYTES_MAX { Form { sample_bytes: 1, ..form } } else { form }
    }
}

/// That of the bands of all these files together.
fn form_of(paths: &[impl AsRef<Path>]) -> Result<Form> {
    let headers = paths.iter().map(Header::read).collect::<Result<Vec<_>, _>>()?;
    let Header { width_px, height_px, .. } = headers[0];
    let bands = headers.iter().map(|header| header.bands).sum();
    let sample_bytes = if headers.iter().all(|header| header.has_eight_bits) { 1 } else { 2 };
    Ok(Form { width_px, height_px, bands, sample_bytes, is_grey: bands == 1 })
}

/// In colour, unless its bands are all alike or too many.
fn read(entry: &Entry) -> Result<(Frame, Vec<String>)> {
    let product = flight_sim_formats::open(&entry.path)?;
    let mut notes = product.warnings().to_vec();
    let frame = match product.size() {
        [.., bands] if bands > BANDS_MAX as usize => {
            notes.push(format!("its {bands} bands, more than {BANDS_MAX}, are averaged into grey"));
            product.frame()?
        }
        _ => product.all_bands()?,
    };
    Ok(fitted(frame, notes))
}

fn fitted(mut frame: Frame, mut notes: Vec<String>) -> (Frame, Vec<String>) {
    if frame.is_grey() {
        frame = frame.into_grey();
    }
    let form = Form::of(&frame);
    if form.sample_bytes > 1 && form.bytes() > COUNTS_BYTES_MAX {
        notes.push("its samples are cut to 8 bits, to fit the flight computer's memory".into());
        frame = frame.into_eight_bits();
    }
    (frame, notes)
}
