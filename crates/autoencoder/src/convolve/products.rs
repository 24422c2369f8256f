//! The products: where nearly all of the time goes.

use dropstone_base::multiply_add;

use super::sweep::{NARROW_STRIP_PX, STRIP_PX, Sweep, line_words};

/// Makes a 16-bit sum unsigned, so that it borrows nothing from the other in its word.
pub const LANE_OFFSET: u32 = 0x8000;

/// Fills `sums`, for one channel out after another, with three strips for each group: the shared
/// part, the upper row and the lower row.
#[inline(always)]
pub fn add_up(sweep: &Sweep, lines: &[u32], weights: &[i16], sums: &mut [u32]) -> Option<()> {
    macro_rules! by_shape {
        ($(($taps:literal, $stride:literal)),*) => {
            match (sweep.columns.count.max(1), sweep.stride, sweep.strip_px == STRIP_PX) {
                $(($taps, $stride, true) => by_shape!(STRIP_PX, $taps, $stride),
                ($taps, $stride, false) => by_shape!(NARROW_STRIP_PX, $taps, $stride),)*
                _ => None,
            }
        };
        ($strip:ident, $taps:literal, $stride:literal) => {
            add_up_shape::<$strip, $taps, $stride, { line_words($strip, $taps, $stride) }>(
                sweep, lines, weights, sums,
            )
        };
    }
    by_shape!((1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (7, 1), (1, 2), (3, 2), (5, 2), (7, 2))
}

#[inline(never)]
fn add_up_shape<const STRIP: usize, const TAPS: usize, const STRIDE: usize, const LINE: usize>(
    sweep: &Sweep,
    lines: &[u32],
    weights: &[i16],
    sums: &mut [u32],
) -> Option<()> {
    let (all_lines, mut weights) = (lines.as_chunks::<LINE>().0, weights.as_chunks::<TAPS>().0);
    let (mut lines, mut channels_left, mut channels) = (all_lines, 0, 0);
    let (mut start, mut part) = (&[0; STRIP], 0);
    // One loop for channels, groups and parts, so that its long body is compiled once.
    for finished in sums.as_chunks_mut::<STRIP>().0 {
        if part == 0 {
            if channels_left == 0 {
                (lines, channels_left) = (all_lines, sweep.layer.input.channels.len());
            }
            channels = channels_left.min(sweep.layer.group_channels);
            channels_left -= channels;
            start = &[LANE_OFFSET * 0x1_0001; STRIP];
        }
        let (count, mut sums) = (channels * sweep.lines.get(part)?, *start);
        for (line, weights) in lines.split_off(..count)?.iter().zip(weights.split_off(..count)?) {
            add_line::<STRIP, TAPS, STRIDE, LINE>(&mut sums, line, weights);
        }
        *finished = sums;
        if part == 0 {
            start = finished;
        }
        part = if part < 2 { part + 1 } else { 0 };
    }
    Some(())
}

#[inline(always)]
fn add_line<const STRIP: usize, const TAPS: usize, const STRIDE: usize, const LINE: usize>(
    sums: &mut [u32; STRIP],
    line: &[u32; LINE],
    weights: &[i16; TAPS],
) {
    let weights = weights.map(i32::from);
    // The compiler would leave a loop this long rolled up, and so the sums in memory.
    macro_rules! unrolled {
        ($($at:literal)*) => {$(
            if const { $at < LINE } {
                add_input::<STRIP, TAPS, STRIDE>(sums, $at, line[$at % LINE], weights);
            }
        )*};
    }
    const { assert!((STRIP - 1) * STRIDE + TAPS <= 37) };
    unrolled!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
    unrolled!(19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36);
}

/// Adds the word `at` of a line to every sum whose kernel covers it.
#[inline(always)]
fn add_input<const STRIP: usize, const TAPS: usize, const STRIDE: usize>(
    sums: &mut [u32; STRIP],
    at: usize,
    inputs: u32,
    weights: [i32; TAPS],
) {
    for (tap, &weight) in weights.iter().enumerate() {
        let left = at.wrapping_sub(tap);
        if left.is_multiple_of(STRIDE) && left / STRIDE < STRIP {
            sums[left / STRIDE] = multiply_add(sums[left / STRIDE], inputs, weight);
        }
    }
}
