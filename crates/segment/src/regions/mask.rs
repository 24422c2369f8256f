//! Which cells are rock: the network's verdict on the full grid, less shadows and zone borders.

use core::ops::Range;

use dropstone_base::ZoneMap;

use super::{BARRED, Maps};
use crate::grid::{Grid, Shape, span_mut};
use crate::network::{self, Odds};

/// Fills some rows of the rock map, and clears the other maps there. `columns` is kept between calls.
#[inline(never)]
pub fn mark_rows(
    grid: &Grid,
    zones: &ZoneMap,
    (brightness, lit_min): (&[u8], u8),
    odds: &[Odds],
    rows: Range<usize>,
    columns: &mut [u32],
    maps: &mut Maps,
) {
    let shape = grid.shape;
    if rows.start == 0 {
        for (x, blocks) in columns.iter_mut().take(shape.width).enumerate() {
            let reach = blocks_of(grid.reach_px(x, shape.width, grid.width_px), grid.width_px);
            *blocks = reach.fold(0, |bits, block| bits | 1 << block);
        }
    }
    // The first rows bring the top border with them, and the last the bottom one.
    let start = if rows.start == 0 { 0 } else { shape.index(0, rows.start) - 1 };
    let end = if rows.end == shape.height { shape.len() } else { shape.index(0, rows.end) - 1 };
    span_mut(maps.rock, start, end - start).fill(0);
    span_mut(maps.marks, start, end - start).fill(0);
    span_mut(maps.depths, start, end - start).fill(0);
    let (mut blocks, mut foreign) = (0..0, [0; 3]);
    for y in rows {
        let rock = shape.row_mut(maps.rock, y);
        interpolate_row(
            network::shape_at(shape, 0),
            odds,
            y,
            shape.row(brightness, y),
            lit_min,
            rock,
        );
        let reach = blocks_of(grid.reach_px(y, shape.height, grid.height_px), grid.height_px);
        if reach != blocks {
            foreign = foreign_columns(zones, reach.clone());
            blocks = reach;
        }
        if foreign.iter().all(|&bits| bits != 0) {
            bar_row(foreign, columns, rock);
        }
    }
}

/// Bars the cells whose reach holds, for every zone, something other than it.
#[inline(never)]
fn bar_row([first, second, third]: [u32; 3], columns: &[u32], rock: &mut [i8]) {
    for (cell, reach) in rock.iter_mut().zip(columns) {
        if first & reach != 0 && second & reach != 0 && third & reach != 0 {
            *cell = BARRED;
        }
    }
}

#[inline(never)]
fn interpolate_row(
    coarse: Shape,
    odds: &[Odds],
    y: usize,
    brightness: &[u8],
    lit_min: u8,
    rock: &mut [i8],
) {
    let near = coarse.bordered_row(odds, y / 2 + 1);
    let far = coarse.bordered_row(odds, y / 2 + 2 * (y % 2));
    let mut columns =
        near.iter().zip(far).map(|(near, far)| 3 * i32::from(near[0]) + i32::from(far[0]));
    let (Some(mut left), Some(mut centre)) = (columns.next(), columns.next()) else { return };
    let pairs = rock.as_chunks_mut::<2>().0.iter_mut().zip(brightness.as_chunks::<2>().0);
    for ((pair, tones), right) in pairs.zip(columns) {
        for ((cell, tone), side) in pair.iter_mut().zip(tones).zip([left, right]) {
            let sum = 3 * centre + side;
            if sum > 0 && *tone >= lit_min {
                *cell = ((sum + 8) >> 4) as i8;
            }
        }
        (left, centre) = (centre, right);
    }
}

/// The rows or columns of the zone map that `pixels` lie in.
fn blocks_of(pixels: Range<u32>, side_px: u32) -> Range<usize> {
    ZoneMap::block_of(pixels.start, side_px)..ZoneMap::block_of(pixels.end - 1, side_px) + 1
}

/// For each zone, a bit for each column of blocks that holds another zone within `rows`.
fn foreign_columns(zones: &ZoneMap, rows: Range<usize>) -> [u32; 3] {
    const SIDE: u32 = ZoneMap::SIDE as u32;
    let mut foreign = [0; 3];
    for row in rows {
        for column in 0..SIDE {
            let here = zones.at(column, row as u32, SIDE, SIDE) as usize;
            for (zone, bits) in foreign.iter_mut().enumerate() {
                *bits |= u32::from(zone != here) << column;
            }
        }
    }
    foreign
}
