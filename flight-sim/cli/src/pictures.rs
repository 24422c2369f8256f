//! Draws frames, heat maps and tiles into the `--out` folder.

use std::path::Path;

use anyhow::Result;
use dropstone::TILE_SIDE_PX;
use dropstone::geometry::WhyNot;
use flight_sim_formats::Frame;
use flight_sim_replay::{FrameRecord, Item, ScannedFrame, Setup, TargetRecord, clearance_map};
use flight_sim_report::{
    Bands, Closed, Mark, Status, Tile, crops, error_map, heat_map, ranked_frame, thumbnail,
};

use crate::out_folder::OutFolder;

/// The paths of one frame's pictures.
pub struct Drawn {
    frame: String,
    /// By the target's place in the frame's ranking.
    crops: Vec<(usize, String)>,
}

impl Drawn {
    /// Writes the marked frame, and a crop of each pick and of the most novel target.
    pub fn write(
        folder: &mut OutFolder,
        setup: &Setup,
        (frame, record): (&Frame, &FrameRecord),
        caption: &str,
    ) -> Result<Self> {
        let all = || record.targets.iter().chain(&record.left_out);
        let outlines: Vec<_> = all().map(TargetRecord::points).collect();
        let marks: Vec<_> =
            all().zip(&outlines).map(|(target, outline)| mark(record, target, outline)).collect();
        let closed: Vec<Vec<_>> = (clearance_map(setup, frame)?.into_iter())
            .map(|row| row.into_iter().map(closed).collect())
            .collect();
        let (bands, stem) = (bands(frame), stem(&record.file));
        let frame = folder.picture(&stem, &ranked_frame(bands, &marks, &closed, caption))?;

        let (places, shown): (Vec<_>, Vec<_>) = (marks.into_iter().enumerate())
            .filter(|(_, mark)| mark.status == Status::Pick || mark.rank == Some(1))
            .unzip();
        let write = |(place, png): (usize, Vec<u8>)| {
            Ok((
                place,
                folder.picture(&format!("{stem}.target{}", record.targets[place].id), &png)?,
            ))
        };
        let crops =
            places.into_iter().zip(crops(bands, &shown)).map(write).collect::<Result<_>>()?;
        Ok(Self { frame, crops })
    }

    pub fn name_in(self, record: &mut FrameRecord) {
        record.picture = Some(self.frame);
        for (place, path) in self.crops {
            record.targets[place].picture = Some(path);
        }
    }
}

/// Writes a scanned frame's heat map, and names it in the record.
pub fn write_heat_map(
    folder: &mut OutFolder,
    frame: &Frame,
    record: &mut ScannedFrame,
    caption: &str,
) -> Result<()> {
    let tiles: Vec<_> = (record.tiles.iter())
        .map(|it| Tile { x: it.corner.x, y: it.corner.y, score: it.score, alarm: it.rare })
        .collect();
    let png = heat_map(bands(frame), &tiles, TILE_SIDE_PX, caption);
    record.heat_map = Some(folder.picture(&format!("{}.heat", stem(&record.file)), &png)?);
    Ok(())
}

/// Writes the picture and any error map of an item that has its pixels, and names them in it.
pub fn write_item(folder: &mut OutFolder, item: &mut Item) -> Result<()> {
    let (Some(bands), stem) = (item.pixels.as_ref().map(bands), stem(&item.name)) else {
        return Ok(());
    };
    item.picture = Some(folder.picture(&stem, &thumbnail(bands))?);
    if !item.errors.is_empty() {
        item.error_map =
            Some(folder.picture(&format!("{stem}.error"), &error_map(bands, &item.errors))?);
    }
    Ok(())
}

fn bands(frame: &Frame) -> Bands<'_> {
    Bands {
        width_px: frame.width_px,
        height_px: frame.height_px,
        pixels: frame.samples.as_flight(),
    }
}

fn stem(file: &str) -> String {
    Path::new(file).with_extension("").to_string_lossy().into_owned()
}

fn mark<'a>(
    frame: &FrameRecord,
    target: &TargetRecord,
    outline: &'a [dropstone::Point],
) -> Mark<'a> {
    let standing = target.standing.as_ref();
    let status = match standing {
        None => Status::LeftOut,
        Some(_) if frame.picks.contains(&target.id) => Status::Pick,
        Some(_) if target.cleared => Status::Cleared,
        Some(_) => Status::Uncleared,
    };
    let (rank, rare) = (standing.map(|it| it.rank), standing.is_some_and(|it| it.rare));
    Mark { outline, aim: standing.map(|_| target.aim_point()), rank, status, rare }
}

/// What is merely unknown holds for the whole frame, and its notes say so.
fn closed(verdict: WhyNot) -> Option<Closed> {
    use WhyNot::{KeepOut, NearRover, NearSun, OnRover, OutOfReach, Sky};
    match verdict {
        OnRover | NearRover | KeepOut | NearSun => Some(Closed::KeepOut),
        Sky | OutOfReach => Some(Closed::OutOfReach),
        _ => None,
    }
}
