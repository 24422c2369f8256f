//! The frames of a scan. Each is measured first, so that one engine can be planned for them all.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use dropstone::TILE_SIDE_PX;
use flight_sim_formats::{Entry, Frame, filter_sets, redundancies, stack_any_size};

use super::strips::{PANEL_ROWS_MAX, Strip};
use crate::mission::LeftOut;
use crate::rank::fit::{Fit, Shape, with_bands};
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
    pub shape: Shape,
    /// A whole frame's are read again when its turn comes, so memory does not grow with the frames.
    pixels: Option<Frame>,
}

impl Survey {
    /// The frames in these files and folders.
    pub fn find(paths: &[PathBuf], stacking: Stacking) -> Self {
        let found = flight_sim_formats::find(paths);
        let skipped = found.skipped.iter().map(|(path, why)| Skipped::new(path.display(), why));
        let (mut survey, mut files) =
            (Self { skipped: skipped.collect(), ..Self::default() }, vec![]);
        for (redundancy, entry) in redundancies(&found.frames).into_iter().zip(found.frames) {
            match redundancy {
                Some(reason) => survey.left_out.push(LeftOut { file: entry.name, reason }),
                None => files.push(entry),
            }
        }
        let sets = match (stacking, filter_sets(&files)) {
            (Stacking::Off, _) => files.into_iter().map(|entry| vec![entry]).collect(),
            (Stacking::Always, sets) if sets.len() == files.len() => by_folder(files),
            (_, sets) => sets,
        };
        for entries in sets {
            match read(&entries) {
                Ok(frame) => {
                    let shape = Shape::of(&frame);
                    let pixels = shape.is_tile().then_some(frame);
                    survey.frames.push(Surveyed { entries, shape, pixels });
                }
                Err(why) => survey.skipped.push(Skipped::new(&entries[0].name, why)),
            }
        }
        survey
    }

    /// Frames that are already in memory.
    pub fn of(frames: impl IntoIterator<Item = (Entry, Frame)>) -> Self {
        let surveyed = |(entry, frame)| Surveyed {
            entries: vec![entry],
            shape: Shape::of(&frame),
            pixels: Some(frame),
        };
        Self { frames: frames.into_iter().map(surveyed).collect(), ..Self::default() }
    }

    /// How many frames were found.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub(super) fn shapes(&self) -> Vec<Shape> {
        self.frames.iter().map(|frame| frame.shape).collect()
    }

    /// Skips the frames that are known to be of another camera than most are.
    pub(super) fn keep_one_camera(&mut self) {
        let camera = |frame: &Surveyed| frame.entries[0].shot.camera.clone();
        let mut counts = BTreeMap::<_, usize>::new();
        self.frames
            .iter()
            .filter_map(camera)
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let Some((usual, _)) = counts.into_iter().max_by_key(|&(_, count)| count) else { return };
        self.frames.retain(|frame| {
            let Some(other) = camera(frame).filter(|name| *name != usual) else { return true };
            let why = anyhow!("it is of {other}, and a scan has one prior, here {usual}'s: scan each camera by itself");
            self.skipped.push(Skipped::new(&frame.entries[0].name, why));
            false
        });
    }

    /// Skips the frames that hold no tile, are too tall, or have other bands.
    pub(super) fn keep_fitting(&mut self, fit: &Fit) {
        let check = |shape @ Shape { width_px, height_px, .. }| {
            ensure!(
                width_px.min(height_px) >= TILE_SIDE_PX,
                "it is {width_px}x{height_px}, and a frame must hold one {TILE_SIDE_PX}x{TILE_SIDE_PX} \
                 tile; `rank` takes smaller crops"
            );
            ensure!(
                Strip::all_of(shape)[0].all_rows <= PANEL_ROWS_MAX,
                "it is {width_px}x{height_px}, and the limit is {PANEL_ROWS_MAX} rows, counted once \
                 for each panel of a wide frame"
            );
            fit.check(shape)
        };
        self.frames.retain(|frame| {
            let refusal = check(frame.shape).err();
            self.skipped
                .extend(refusal.as_ref().map(|why| Skipped::new(&frame.entries[0].name, why)));
            refusal.is_none()
        });
    }
}

impl Surveyed {
    pub fn load(&self, bands: u32) -> Result<Cow<'_, Frame>> {
        Ok(match &self.pixels {
            Some(frame) if frame.bands() == bands => Cow::Borrowed(frame),
            Some(frame) => Cow::Owned(with_bands(frame.clone(), bands)),
            None => Cow::Owned(with_bands(read(&self.entries)?, bands)),
        })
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
