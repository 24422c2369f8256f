//! Gets patches ready for the flood: opens those that surround another zone, and sorts the cells
//! by height.
//!
//! Height is the odds of rock. In a sheet, whose odds are high throughout, it is mostly brightness,
//! so that cuts follow the dark cracks.

use dropstone_base::{Zone, ZoneMap};

use super::flood::{HEIGHTS, SHEET_FLOOR};
use super::runs::{Run, Runs};
use super::{Maps, patch_of};
use crate::brightness::{LEVEL, OCTAVE};
use crate::grid::{Grid, Shape, span, span_mut};
use crate::params::SegmentParams;

/// In a sheet, darker cells are the shadows between its rocks, and less likely ones the sand.
const SHEET_TONE_MIN: u32 = (LEVEL - OCTAVE / 2) as u32;
const SHEET_ODDS_MIN: i8 = 16;

/// A patch of more cells than this is too large for one rock. Where the rover or the sky hides part
/// of the ground, it hides part of a sheet too, so the bound shrinks with the ground, by up to half.
pub fn sheet_cells(grid: &Grid, zones: &ZoneMap, params: &SegmentParams) -> u32 {
    let most_of_grid = (grid.shape.width * grid.shape.height) as u32 / 4 * 3;
    let blocks = zones.blocks.as_flattened();
    let ground = blocks.iter().filter(|&&zone| zone == Zone::Ground as u8).count();
    let cells = most_of_grid.min(params.sheet_area_px >> (2 * grid.shift));
    cells * ground.max(blocks.len() / 2) as u32 / blocks.len() as u32
}

/// Clears the marks of row `y`, cuts the slits that open islands, and queues its rock cells
/// for the flood unless `sheets`, the [`sheet_cells`], is `None`.
#[inline(never)]
pub fn prepare_row(
    shape: Shape,
    sheets: Option<u32>,
    brightness: &[u8],
    y: usize,
    maps: &mut Maps,
) {
    if y == 0 && sheets.is_some() {
        maps.queues.fill(0);
        maps.slots.fill(0);
    }
    let mut runs = Runs::of_row(shape, y);
    while let Some(run) = runs.next(maps) {
        if let Some(marks) = maps.marks.get_mut(run.start..).and_then(<[_]>::first_chunk_mut) {
            *marks = [0; 2];
        }
        let Some(&mut patch) = patch_of(maps.patches, run.label) else { continue };
        let slit = (shape.index(0, y) + patch.island as usize - 1).wrapping_sub(run.start);
        if let Some(odds) = span_mut(maps.rock, run.start, run.length).get_mut(slit) {
            *odds = (*odds).min(0);
        }
        match sheets {
            Some(cells) if patch.cells > cells => queue_sheet(run, shape.stride, brightness, maps),
            Some(_) => queue_rock(run, maps),
            None => None,
        };
    }
}

#[inline(always)]
fn queue_rock(Run { start, length, .. }: Run, maps: &mut Maps) -> Option<()> {
    let queues = maps.queues.first_chunk_mut::<HEIGHTS>()?;
    let cells = span(maps.rock, start, length).iter().zip(span_mut(maps.slots, start, length));
    for (cell, (&odds, slot)) in (start as u32..).zip(cells) {
        if odds > 0 {
            *slot = core::mem::replace(&mut queues[odds as usize], cell);
        }
    }
    Some(())
}

#[inline(never)]
fn queue_sheet(run: Run, stride: usize, brightness: &[u8], maps: &mut Maps) -> Option<()> {
    let Run { start, length, .. } = run;
    let queues = maps.queues.first_chunk_mut::<HEIGHTS>()?;
    let tones = |from: usize, count| brightness.get(from..)?.get(..count);
    let flanks = tones(start - stride, length)?.iter().zip(tones(start + stride, length)?);
    let cells = maps.rock.get_mut(start..)?.iter_mut().zip(maps.slots.get_mut(start..)?);
    let (mut cell, mut left) = (start as u32, u32::from(*brightness.get(start - 1)?));
    let mut here = u32::from(*brightness.get(start)?);
    for ((odds, slot), (&right, (&above, &below))) in
        cells.zip(tones(start + 1, length)?.iter().zip(flanks))
    {
        if *odds >= SHEET_ODDS_MIN && here >= SHEET_TONE_MIN {
            let light = left + 2 * here + u32::from(right) + u32::from(above) + u32::from(below);
            let height = SHEET_FLOOR + (light + 4 * *odds as u32) / 16;
            *slot = core::mem::replace(&mut queues[height as usize % HEIGHTS], cell);
        } else {
            *odds = (*odds).min(0);
        }
        (cell, left, here) = (cell + 1, here, right.into());
    }
    Some(())
}
