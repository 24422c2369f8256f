//! Finds each patch's aim point: deep inside, surely rock, and lit.
//!
//! Depth is the city-block distance to the nearest cell that is not rock, found in two sweeps.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::runs::{Run, Runs};
use super::{Maps, patch_of};
use crate::brightness::{LEVEL, OCTAVE};
use crate::grid::{CELLS_MAX, Shape, span};
use crate::network::{self, Odds};

/// No darker cell is aimed at.
const DIM: u8 = (LEVEL - OCTAVE) as u8;

/// More light than this is no better.
const WELL_LIT: u8 = (LEVEL - OCTAVE * 3 / 4) as u8;

/// A patch's best cell so far: its merit, above the bits that give its place in a map.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Aim(u32);

impl Aim {
    const PLACE_BITS: u32 = CELLS_MAX.ilog2() + 1;

    /// Its place, if any cell will do.
    pub fn cell(self) -> Option<usize> {
        (self.0 >> Self::PLACE_BITS != 0).then_some(self.0 as usize % (1 << Self::PLACE_BITS))
    }
}

/// The first sweep, from the top left.
#[inline(never)]
pub fn descend_row(shape: Shape, y: usize, maps: &mut Maps) {
    let mut runs = Runs::of_row(shape, y);
    while let Some(Run { start, length, .. }) = runs.next(maps) {
        let Some((before, row)) = maps.depths.split_at_mut_checked(start) else { return };
        let above = span(before, start - shape.stride, length);
        let mut left = 0;
        for ((depth, &above), &odds) in
            row.iter_mut().zip(above).zip(span(maps.rock, start, length))
        {
            left = if odds > 0 { u32::from(above).min(left) + 1 } else { 0 };
            // No cell is further than half a side from the border, so saturating changes nothing.
            *depth = left.min(255) as u8;
        }
    }
}

/// The second sweep, from the bottom right, which also totals each patch's odds.
#[inline(never)]
pub fn ascend_row(shape: Shape, brightness: &[u8], verdicts: &[Odds], y: usize, maps: &mut Maps) {
    let verdicts = network::shape_at(shape, 0).row(verdicts, y / 2);
    let mut runs = Runs::of_row(shape, y);
    while let Some(run) = runs.next(maps) {
        ascend_run(run, run.start - shape.index(0, y), shape.stride, brightness, verdicts, maps);
    }
}

/// The run starts in column `x`, and `verdicts` are those of its row.
#[inline(never)]
fn ascend_run(
    Run { start, length, label }: Run,
    x: usize,
    stride: usize,
    brightness: &[u8],
    verdicts: &[Odds],
    maps: &mut Maps,
) -> Option<()> {
    let patch = patch_of(maps.patches, label)?;
    let (depths, below) = maps.depths.get_mut(start..)?.split_at_mut_checked(stride)?;
    let (depths, rock) = (depths.get_mut(..length)?, maps.rock.get(start..)?.get(..length)?);
    let (mut odds_sum, mut firmness_sum, mut best) = (patch.odds, patch.firmness, patch.aim.0);
    let (mut depth, mut x, row_start) = (0, x + length, start - x);
    let mut cells = depths.iter_mut().zip(below.get(..length)?).zip(rock);
    while let Some(((stored, &below), &odds)) = cells.next_back() {
        x -= 1;
        depth = u32::from(*stored).min(depth.min(below.into()) + 1);
        if depth == 0 {
            continue;
        }
        *stored = depth as u8;
        let (odds, firmness) = (u32::from(odds as u8), i32::from(verdicts.get(x / 2)?[1]));
        odds_sum += odds;
        firmness_sum += firmness;
        // Few cells would be the best even if they were well lit and firm.
        let depth_worth = u32::from(DEPTH_WORTH[usize::from(depth as u8)]);
        if merit(depth_worth, odds, WELL_LIT) >= best >> Aim::PLACE_BITS {
            let tone = *brightness.get(row_start + x)?;
            let merit = merit(depth_worth, odds.min(firmness.max(0) as u32), tone);
            best = best.max(merit << Aim::PLACE_BITS | (row_start + x) as u32);
        }
    }
    (patch.odds, patch.firmness, patch.aim) = (odds_sum, firmness_sum, Aim(best));
    Some(())
}

/// Zero on a patch's rim, and then rising less and less.
static DEPTH_WORTH: [u8; 256] = {
    let mut worth = [0; 256];
    let mut depth = 1;
    while depth < 256 {
        worth[depth] = (256 * (depth - 1) / (depth + 10)) as u8;
        depth += 1;
    }
    worth
};

/// Zero on a patch's rim and in shade, so that a patch with no lit inside is no target. Light counts
/// for little, or bright sand between dark rocks would attract. It is under 2^15.
#[inline(always)]
fn merit(depth_worth: u32, odds: u32, tone: u8) -> u32 {
    let light = if tone < DIM { 0 } else { u32::from(tone.min(WELL_LIT)) };
    let sure_and_lit = (odds + 4) * light / 8;
    (sure_and_lit * sure_and_lit * depth_worth + 0x7fff) >> 15
}
