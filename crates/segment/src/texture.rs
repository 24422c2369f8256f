//! The network's input: eight texture values for each 2 x 2 block of the grid.

use crate::grid::Shape;
use crate::network::Cell;

/// `128 d / (d + 16)`, level from 255 on: faint texture keeps its resolution, and hard edges do not
/// swamp it. The tables cover every difference that bytes can give, which saves clamping.
static SOFTENED: [u8; 1024] = {
    let mut table = [0; 1024];
    let mut index = 0;
    while index < table.len() {
        let difference = if index < 255 { index } else { 255 };
        table[index] = (128 * difference / (difference + 16)) as u8;
        index += 1;
    }
    table
};

/// The same of half a signed difference, about 128. Negative differences count from the end.
static SIGNED: [u8; 4096] = {
    let mut table = [128; 4096];
    let mut size = 1;
    while size < table.len() / 2 {
        table[size] += SOFTENED[size / 2];
        table[table.len() - size] -= SOFTENED[size / 2];
        size += 1;
    }
    table
};

/// Fills row `y` of the blocks from the 4 x 4 cells around each.
#[inline(never)]
pub fn measure_row(shape: Shape, brightness: &[u8], y: usize, blocks: &mut [Cell]) {
    let pairs =
        |row| shape.bordered_row(brightness, 2 * y + row).as_chunks::<2>().0.array_windows();
    let windows = pairs(0).zip(pairs(1)).zip(pairs(2).zip(pairs(3)));
    let widen = |&[[a, b], [c, d]]: &[[u8; 2]; 2]| [a, b, c, d].map(i32::from);
    for (block, ((first, second), (third, fourth))) in blocks.iter_mut().zip(windows) {
        *block = measure([widen(first), widen(second), widen(third), widen(fourth)]);
    }
}

#[inline(always)]
fn measure(window: [[i32; 4]; 4]) -> Cell {
    let [[_, above_a, above_b, _], [left_a, a, b, right_b], lower, [_, below_c, below_d, _]] =
        window;
    let [left_c, c, d, right_d] = lower;
    let (left, right) = (left_a + left_c, right_b + right_d);
    let (above, below) = (above_a + above_b, below_c + below_d);
    let sum = a + b + c + d;
    // Second differences ignore smooth shading, such as the flank of a ripple.
    let bend = |before: i32, centre: i32, after: i32| (before + after - 2 * centre).abs();
    let bend_x = bend(left_a, a, b) + bend(c, d, right_d);
    let bend_y = bend(above_b, b, d) + bend(a, c, below_c);
    let slope_x = right + b + d - a - c - left;
    let slope_y = below + c + d - a - b - above;
    [
        (sum / 4) as u8,
        magnitude(bend_x),
        magnitude(bend_y),
        magnitude(2 * (a + d - b - c).abs()),
        magnitude((slope_x.abs() + slope_y.abs()) >> 1),
        signed(2 * sum - left - right - above - below),
        signed(slope_x),
        signed(slope_y),
    ]
}

#[inline(always)]
fn magnitude(difference: i32) -> u8 {
    SOFTENED[difference as usize % SOFTENED.len()]
}

#[inline(always)]
fn signed(difference: i32) -> u8 {
    SIGNED[difference as usize % SIGNED.len()]
}
