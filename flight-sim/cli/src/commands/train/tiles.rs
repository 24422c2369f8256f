//! Folders of tiles, as the trainer and the quantizer take them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use dropstone_base::Sample;
use flight_sim_formats::{Frame, Samples, find, open_alike};
use flight_sim_network::TILE_SIDE_PX;
use flight_sim_replay::Skipped;

use crate::show::text;

/// The usable tiles of some folders.
pub struct Folders<const N: usize> {
    pub bands: usize,
    /// Each folder's tiles, end to end. They are sorted by their samples, so that the names of
    /// the files have no bearing on the model.
    pub tiles: [Vec<u8>; N],
    /// The file of each tile.
    pub files: [Vec<String>; N],
    pub skipped: Vec<Skipped>,
}

/// A file, and what it holds or why it cannot be read.
type Opened = (String, Result<Frame, String>);

impl<const N: usize> Folders<N> {
    /// Without `bands`, a tile must have as many as most files do.
    pub fn read(paths: [&Path; N], bands: Option<usize>) -> Result<Self> {
        let opened = open(paths);
        let bands = bands.unwrap_or_else(|| commonest_bands(opened.iter().flatten()));
        let (tiles, files) = ([const { Vec::new() }; N], [const { Vec::new() }; N]);
        let mut folders = Self { bands, tiles, files, skipped: Vec::new() };
        for (index, files) in opened.into_iter().enumerate() {
            let (mut tiles, mut skipped) = (Vec::new(), Vec::new());
            for (file, frame) in files {
                match frame.and_then(|frame| samples(frame, bands)) {
                    Ok(samples) => tiles.push((samples, file)),
                    Err(reason) => skipped.push(Skipped { file, reason }),
                }
            }
            let folder = paths[index].display();
            match (tiles.is_empty(), skipped.first()) {
                (true, None) => bail!("{folder} holds no tiles"),
                (true, Some(Skipped { file, reason })) => {
                    bail!("no usable tile in {folder}; {}: {}", text(file), text(reason))
                }
                (false, _) => tiles.sort_unstable(),
            }
            let (samples, files): (Vec<_>, _) = tiles.into_iter().unzip();
            (folders.tiles[index], folders.files[index]) = (samples.concat(), files);
            folders.skipped.append(&mut skipped);
        }
        Ok(folders)
    }
}

/// All folders at once, so that they share one scale of brightness.
fn open<const N: usize>(paths: [&Path; N]) -> [Vec<Opened>; N] {
    let found = paths.map(|path| find([path]));
    let all: Vec<_> =
        found.iter().flat_map(|found| &found.frames).map(|entry| &entry.path).collect();
    let mut frames = open_alike(&all).into_iter();
    found.map(|found| {
        let unread = found.skipped.into_iter().map(|(path, error)| (path, Err(error)));
        let read = found.frames.into_iter().map(|entry| entry.path).zip(&mut frames);
        let named = |(path, frame): (PathBuf, Result<_, flight_sim_formats::Error>)| {
            (path.display().to_string(), frame.map_err(|error| error.to_string()))
        };
        read.chain(unread).map(named).collect()
    })
}

fn commonest_bands<'a>(files: impl Iterator<Item = &'a Opened>) -> usize {
    let mut counts = BTreeMap::new();
    for frame in files.filter_map(|(_, frame)| frame.as_ref().ok()) {
        *counts.entry(frame.bands() as usize).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or(1, |(bands, _)| bands)
}

fn samples(frame: Frame, bands: usize) -> Result<Vec<u8>, String> {
    let shape = [frame.width_px, frame.height_px, frame.bands()].map(|count| count as usize);
    if shape != [TILE_SIDE_PX, TILE_SIDE_PX, bands] {
        let [width, height, found] = shape;
        return Err(format!(
            "it is {width}x{height}x{found}, and a tile must be {TILE_SIDE_PX}x{TILE_SIDE_PX}x{bands}"
        ));
    }
    Ok(match frame.samples {
        Samples::Bits8(levels) => levels,
        Samples::Bits12(counts) => counts.iter().map(|count| count.grey() as u8).collect(),
    })
}
