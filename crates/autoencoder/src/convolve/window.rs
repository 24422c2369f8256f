//! Packs the inputs that a step reads.
//!
//! What a pair of kernel rows reads in one step, a pair higher up reads in the next. So the window
//! moves on by `stride` lines, and each channel's new lines replace the oldest of the next channel.

use core::cell::Cell;

use super::sweep::{Place, Sweep, packed_words};
use crate::planes::{COLUMNS_AT_ONCE, MARGIN_PX, OVERHANG};

/// Writes those of a step's lines that are new, which at step 0 is all of them.
#[inline(never)]
pub fn slide(sweep: &Sweep, place: Place, planes: &[u8], window: &mut [u32]) -> Option<()> {
    let (Place { strip, step, .. }, lines) = (place, window.get_mut(sweep.first_word(place)..)?);
    let Sweep { stride, line_words, rows, columns, .. } = *sweep;
    let input = &sweep.layer.input;
    let left = MARGIN_PX + strip * sweep.strip_px * stride - columns.reach;
    let (plane_len, centre) = (input.plane_len(), input.limit * 0x1_0001);
    let words = packed_words(sweep.line_px, columns.count, stride);
    for pair in 0..sweep.new_pairs(step) {
        let row = (2 * step * stride + sweep.lower_row(pair)).wrapping_sub(rows.reach);
        // A row above or below the plane is read from the row of zeros that follows it.
        let start = |row: usize| row.min(input.side_px) * input.pitch() + left;
        let halves = |row: usize| [start(row), start(row.wrapping_add(input.side_px / 2))];
        let starts =
            [halves(row), halves(row.wrapping_sub(stride)), halves(row.wrapping_add(stride))];
        let mut rest = planes;
        sweep.for_lines(pair, lines, line_words, |lines| {
            pack(rest.get(..plane_len + OVERHANG)?, &starts, centre, words, lines)?;
            rest = rest.get(plane_len..)?;
            Some(())
        })?;
    }
    Some(())
}

/// `starts` has each part's row in the upper and in the lower half of `plane`.
#[inline(always)]
fn pack(
    plane: &[u8],
    starts: &[[usize; 2]; 3],
    centre: u32,
    words: usize,
    [shared, upper, lower]: [&[Cell<u32>]; 3],
) -> Option<()> {
    let bytes =
        |start: usize| Some(plane.get(start..start + words)?.as_chunks::<COLUMNS_AT_ONCE>().0);
    let halves = |[high, low]: [usize; 2]| Some([bytes(high)?, bytes(low)?]);
    let (middle, above, below) = (halves(starts[0])?, halves(starts[1])?, halves(starts[2])?);
    let [shared, upper, lower] = [shared.get(..words)?, upper.get(..words)?, lower.get(..words)?]
        .map(|line| line.as_chunks::<COLUMNS_AT_ONCE>().0);
    for block in 0..words / COLUMNS_AT_ONCE {
        for column in 0..COLUMNS_AT_ONCE {
            let packed = |[high, low]: [&[[u8; COLUMNS_AT_ONCE]]; 2]| {
                u32::from(high[block][column]) << 16 | u32::from(low[block][column])
            };
            let middle = packed(middle);
            shared[block][column].set(middle.wrapping_sub(centre));
            upper[block][column].set(packed(above).wrapping_sub(middle));
            lower[block][column].set(packed(below).wrapping_sub(middle));
        }
    }
    Some(())
}
