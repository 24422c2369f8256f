//! Finds each patch's aim point: deep inside, surely rock, and lit.
//!
//! Depth is the city-block distance to the nearest cell that is not rock, found in two sweeps.

use dropstone_base::Point;

use super::{Maps, patch_of};
use crate::brightness::{LEVEL, OCTAVE};
use crate::grid::{Shape, span};
use crate::network::{self, Odds};

/// No darker cell is aimed at.
const DIM: u8 = (LEVEL - OCTAVE) as u8;

/// More light than this is no better.
const WELL_LIT: u8 = (LEVEL - OCTAVE * 3 / 4) as u8;

/// The first sweep, from the top left.
#[inline(never)]
pub fn descend_row(shape: Shape, y: usize, maps: &mut Maps) {
    let Some((before, row)) = maps.depths.split_at_mut_checked(shape.index(0, y)) else { return };
    let above = span(before, shape.index(0, y) - shape.stride, shape.width);
    let mut left = 0;
    for ((depth, &above), &odds) in row.iter_mut().zip(above).zip(shape.row(maps.rock, y)) {
        // No cell is further than half a side from the border, so saturating changes nothing.
        left = if odds > 0 { above.min(left).saturating_add(1) } else { 0 };
        *depth = left;
    }
}

/// The second sweep, from the bottom right, which also totals each patch's odds.
#[inline(never)]
pub fn ascend_row(shape: Shape, brightness: &[u8], verdicts: &[Odds], y: usize, maps: &mut Maps) {
    let Some((before, below)) = maps.depths.split_at_mut_checked(shape.index(0, y + 1)) else {
        return;
    };
    let (rock, labels, tones) =
        (shape.row(maps.rock, y), shape.row(maps.labels, y), shape.row(brightness, y));
    let cells =
        shape.row_mut(before, y).iter_mut().zip(&*below).zip(rock.iter().zip(labels).zip(tones));
    let verdicts = network::shape_at(shape, 0).row(verdicts, y / 2);
    let mut right = 0;
    for (x, ((depth, &below), ((&odds, &label), &tone))) in cells.enumerate().rev() {
        if *depth == 0 {
            right = 0;
            continue;
        }
        right = u32::from(*depth).min(right.min(below.into()) + 1);
        *depth = right as u8;
        let Some(patch) = patch_of(maps.patches, label) else { continue };
        patch.odds += odds as u32;
        let firmness = verdicts.get(x / 2).map_or(0, |verdict| verdict[1]);
        patch.firmness += i32::from(firmness);
        let merit = merit(right as u8, odds.min(firmness).max(0), tone);
        if merit > u32::from(patch.aim_merit) {
            (patch.aim, patch.aim_merit) = (Point { x: x as u16, y: y as u16 }, merit as u16);
        }
    }
}

/// Zero on a patch's rim and in shade, so that a patch with no lit inside is no target. Depth counts
/// for less and less, and light hardly at all, or bright sand between dark rocks would attract.
#[inline(always)]
fn merit(depth: u8, odds: i8, tone: u8) -> u32 {
    static DEPTH_WORTH: [u8; 256] = {
        let mut worth = [0; 256];
        let mut depth = 1;
        while depth < 256 {
            worth[depth] = (256 * (depth - 1) / (depth + 10)) as u8;
            depth += 1;
        }
        worth
    };
    let light = if tone < DIM { 0 } else { u32::from(tone.min(WELL_LIT)) };
    let sure_and_lit = (odds as u32 + 4) * light / 8;
    (u32::from(DEPTH_WORTH[usize::from(depth)]) * sure_and_lit * sure_and_lit).div_ceil(1 << 15)
}
