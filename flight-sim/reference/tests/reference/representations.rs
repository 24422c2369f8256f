//! The flight code's `shape`, `stats` and `pixels` against f64, on random outlines and windows.

use dropstone_base::{Carver, Frame, Pixels, Point, Progress, Window};
use dropstone_features::*;
use flight_sim_reference::{DMatrix, covers, pixels, shape, stats};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

// Tall enough for three bands of the rasterizer.
const WIDTH: usize = 150;
const HEIGHT: usize = 170;

/// 12-bit counts: a slope, under speckle whose strength and skew depend on `seed`.
fn counts(seed: u32) -> Vec<u16> {
    let count = |pixel: u32| {
        let noise = (pixel ^ seed).wrapping_mul(pixel + 77).wrapping_mul(0x9E37_79B9) >> 26;
        (pixel / 40 + noise * noise / (2 + seed % 30)) as u16
    };
    (0..(WIDTH * HEIGHT) as u32).map(count).collect()
}

fn unrounded(counts: &[u16]) -> DMatrix<f64> {
    DMatrix::from_row_iterator(HEIGHT, WIDTH, counts.iter().map(|&c| f64::from(c) * 255.0 / 4095.0))
}

fn finish(counts: &[u16], mut advance: impl FnMut(&Frame, &mut Scratch) -> Progress) {
    let frame = Frame::new(WIDTH as u32, HEIGHT as u32, Pixels::Bits12(counts)).unwrap();
    let mut arena =
        vec![u64::MAX; Carver::bytes_for(|from| Scratch::carve(WIDTH as u32, from)) / 8];
    let mut scratch = Scratch::carve(WIDTH as u32, &mut Carver::of_words(&mut arena)).unwrap();
    while !advance(&frame, &mut scratch).is_done() {}
}

/// Within two counts of the column's fixed point, plus 0.01% of the value or of one.
fn assert_near(columns: &[Column], actual: &[i32], expected: &[f64]) {
    for ((column, &actual), &expected) in columns.iter().zip(actual).zip(expected) {
        let count = 0.5f64.powi(column.fraction_bits as i32);
        let mut error = (f64::from(actual) * count - expected).abs();
        if column.name == "orientation" {
            error = error.min(180.0 - error);
        }
        let allowed = 2.0 * count + 1e-4 * expected.abs().max(1.0);
        assert!(error <= allowed, "{}: off {expected} by {error}", column.name);
    }
}

fn outlines() -> impl Strategy<Value = Vec<(i64, i64)>> {
    // Small extents give repeated vertices, level edges and edges that overlap.
    (2..=WIDTH as i64, 2..=HEIGHT as i64, 1..40usize)
        .prop_flat_map(|(width, height, count)| prop::collection::vec((0..width, 0..height), count))
}

fn windows() -> impl Strategy<Value = Window> {
    (1..=WIDTH as u32, 1..=HEIGHT as u32).prop_map(|(width_px, height_px)| {
        let (x, y) = ((WIDTH as u32 - width_px) / 3, HEIGHT as u32 - height_px);
        Window { x, y, width_px, height_px }
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_polygon_has_the_reference_s_shape_and_an_aim_inside(seed: u32, vertices in outlines()) {
        let counts = counts(seed);
        let outline: Vec<_> =
            vertices.iter().map(|&(x, y)| Point { x: x as u16, y: y as u16 }).collect();
        let (mut cursor, mut values) = (ShapeCursor::default(), [0; 9]);
        finish(&counts, |frame, scratch| cursor.advance(frame, &outline, scratch, &mut values));
        let expected = shape(&unrounded(&counts), &vertices);
        prop_assert_eq!(f64::from(values[0]), expected[0]);
        assert_near(&SHAPE_COLUMNS, &values, &expected);

        let (mut cursor, mut aim) = (AimCursor::default(), Point::default());
        finish(&counts, |_, scratch| cursor.advance(&outline, scratch, &mut aim));
        prop_assert!(covers(&vertices, aim.x.into(), aim.y.into()));
    }

    #[test]
    fn any_window_has_the_reference_s_stats_and_pixels(seed: u32, window in windows()) {
        let counts = counts(seed);
        let Window { x, y, width_px, height_px } = window;
        let size = (height_px as usize, width_px as usize);
        let image = unrounded(&counts).view((y as usize, x as usize), size).map(f64::floor);

        let (mut cursor, mut values) = (StatsCursor::default(), [0; 7]);
        finish(&counts, |frame, scratch| cursor.advance(frame, window, scratch, &mut values));
        assert_near(&STATS_COLUMNS, &values, &stats(&image));

        let (mut cursor, mut crop) = (PixelsCursor::default(), [0; 4096]);
        finish(&counts, |frame, scratch| cursor.advance(frame, window, scratch, &mut crop));
        let actual = DMatrix::from_row_iterator(64, 64, crop.map(f64::from));
        prop_assert!((actual - pixels(&image)).amax() <= 0.51);
    }
}
