//! Packs the inputs that a step reads.
//!
//! What a pair of kernel rows reads in one step, a pair higher up reads in the next. So the window
//! moves on by `stride` lines, and each channel's new lines replace the oldest of the next channel.

use core::num::NonZeroUsize;

use super::sweep::Sweep;
use crate::planes::MARGIN_PX;

/// Writes the lines that are new at `step`, which at step 0 is all of them.
#[inline(never)]
pub fn slide(
    sweep: &Sweep,
    strip: usize,
    step: usize,
    planes: &[u8],
    window: &mut [u32],
) -> Option<()> {
    let Sweep { stride, line_words, taps: [rows, columns], .. } = *sweep;
    let input = &sweep.layer.input;
    let left = MARGIN_PX + strip * sweep.strip_px * stride - columns.reach;
    let pairs = if step == 0 { sweep.lines[0] } else { sweep.lines[0].min(stride) };
    for pair in 0..pairs {
        let row = (2 * step * stride + sweep.lower_row(pair)).wrapping_sub(rows.reach);
        // A row above or below the plane is read from the row of zeros that follows it.
        let starts = [row, row.wrapping_sub(stride), row.wrapping_add(stride)].map(|row| {
            [row, row.wrapping_add(input.side_px / 2)]
                .map(|row| row.min(input.side_px) * input.pitch() + left)
        });
        let planes = planes.chunks_exact(NonZeroUsize::new(input.plane_len())?.get());
        for (plane, last_lines) in planes.zip(sweep.last_lines()) {
            let mut lines =
                last_lines.map(|last| last.wrapping_add(step * stride).wrapping_sub(pair));
            if pair >= sweep.lines[1] {
                lines[1] = sweep.window_lines() - 1;
            }
            let lines = lines.map(|line| line * line_words..(line + 1) * line_words);
            pack(plane, &starts, input.limit, window.get_disjoint_mut(lines).ok()?)?;
        }
    }
    Some(())
}

/// `starts` has each part's row in the upper and in the lower half of `plane`.
#[inline(always)]
fn pack(
    plane: &[u8],
    starts: &[[usize; 2]; 3],
    limit: u32,
    [shared, upper, lower]: [&mut [u32]; 3],
) -> Option<()> {
    let count = shared.len();
    let packed = |[high, low]: [usize; 2]| {
        let (high, low) = (plane.get(high..)?.get(..count)?, plane.get(low..)?.get(..count)?);
        Some(high.iter().zip(low).map(|(&high, &low)| u32::from(high) << 16 | u32::from(low)))
    };
    let words = packed(starts[0])?.zip(packed(starts[1])?).zip(packed(starts[2])?);
    let lines = shared.iter_mut().zip(upper).zip(lower);
    for (((middle, above), below), ((shared, upper), lower)) in words.zip(lines) {
        *shared = middle.wrapping_sub(limit * 0x1_0001);
        *upper = above.wrapping_sub(middle);
        *lower = below.wrapping_sub(middle);
    }
    Some(())
}
