//! Cases with known answers. The reference crate compares random ones with f64.

mod texture;

use dropstone_base::{Carver, Crop, Frame, Pixels, Point, Progress, Window, enclosed_px};
use dropstone_features::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Runs a cursor to its end on scratch memory that starts as garbage.
fn finish(frame: &Frame, mut advance: impl FnMut(&mut Scratch) -> Progress) {
    let carve = |from: &mut Carver| Scratch::carve(frame.width_px(), from).is_some();
    let mut arena = vec![0xA5C3_96F1_5A3C_691F; Carver::bytes_for(carve) / 8];
    let mut scratch = Scratch::carve(frame.width_px(), &mut Carver::of_words(&mut arena)).unwrap();
    while !advance(&mut scratch).is_done() {}
}

fn real<const N: usize>(values: [i32; N], columns: [Column; N]) -> [f64; N] {
    std::array::from_fn(|i| f64::from(values[i]) / f64::from(1 << columns[i].fraction_bits))
}

fn points(vertices: &[(u16, u16)]) -> Vec<Point> {
    vertices.iter().map(|&(x, y)| Point { x, y }).collect()
}

fn shape(frame: &Frame, vertices: &[(u16, u16)]) -> [f64; 9] {
    let (mut cursor, mut out, outline) = (ShapeCursor::default(), [-1; 9], points(vertices));
    finish(frame, |scratch| cursor.advance(frame, &outline, scratch, &mut out));
    real(out, SHAPE_COLUMNS)
}

fn stats(frame: &Frame, window: Window) -> [f64; 7] {
    let (mut cursor, mut out) = (StatsCursor::default(), [-1; 7]);
    finish(frame, |scratch| cursor.advance(frame, window, scratch, &mut out));
    real(out, STATS_COLUMNS)
}

fn pixels(frame: &Frame, window: Window) -> Crop {
    let (mut cursor, mut out) = (PixelsCursor::default(), [1; 4096]);
    finish(frame, |scratch| cursor.advance(frame, window, scratch, &mut out));
    out
}

fn aim(vertices: &[(u16, u16)]) -> (u16, u16) {
    let (mut cursor, mut out, outline) = (AimCursor::default(), Point::default(), points(vertices));
    finish(&flat(), |scratch| cursor.advance(&outline, scratch, &mut out));
    (out.x, out.y)
}

fn flat() -> Frame<'static> {
    Frame::new(200, 300, Pixels::Bits8(&[90; 200 * 300])).unwrap()
}

fn window(x: u32, y: u32, width_px: u32, height_px: u32) -> Window {
    Window { x, y, width_px, height_px }
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64]) {
    let near = |(a, e): (&f64, &f64)| (a - e).abs() <= 3e-4 * e.abs().max(1.0);
    assert!(actual.iter().zip(expected).all(near), "{actual:?} is not {expected:?}");
}

#[test]
fn a_rectangle_has_its_textbook_shape() {
    let (root_3, ruggedness) = (3f64.sqrt(), 1.0 - (std::f64::consts::PI * 800.0).sqrt() / 58.0);
    assert_near(
        &shape(&flat(), &[(5, 7), (44, 7), (44, 26), (5, 26)]),
        &[800.0, root_3 / 2.0, 40.0 / root_3, 20.0 / root_3, 90.0, 0.0, 0.0, 116.0, ruggedness],
    );
}

#[test]
fn orientation_is_positive_when_the_right_end_is_higher() {
    let orientation = |from, to| shape(&flat(), &[from, to])[6];
    assert_near(&[orientation((0, 50), (50, 0)), orientation((0, 0), (50, 50))], &[45.0, -45.0]);
    assert_near(&[orientation((9, 0), (9, 50))], &[90.0]);
}

#[test]
fn one_pixel_is_a_unit_square() {
    let axis = 3f64.sqrt().recip();
    assert_near(&shape(&flat(), &[(3, 3)]), &[1.0, 0.0, axis, axis, 90.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(stats(&flat(), window(3, 3, 1, 1)), [90.0, 90.0, 90.0, 90.0, 0.0, 0.0, 0.0]);
    assert_eq!(aim(&[(3, 4)]), (3, 4));
}

#[test]
fn a_target_outside_the_frame_gives_zeros() {
    for outline in [&[][..], &[(0, 0), (200, 5)], &[(0, 0), (u16::MAX, u16::MAX), (0, 9)]] {
        assert_eq!(shape(&flat(), outline), [0.0; 9]);
    }
    for outside in [window(0, 0, 0, 5), window(190, 0, 11, 5), window(0, u32::MAX, 2, 2)] {
        assert_eq!(stats(&flat(), outside), [0.0; 7]);
        assert_eq!(pixels(&flat(), outside), [0; 4096]);
    }
}

#[test]
fn the_largest_frame_overflows_nothing() {
    // Half black and half past saturation: the largest moments that a frame can have.
    let samples: Vec<u16> = (0..1 << 24).map(|i| if i % 2 == 0 { 0 } else { u16::MAX }).collect();
    let frame = Frame::new(4096, 4096, Pixels::Bits12(&samples)).unwrap();
    let axis = 4096.0 / 3f64.sqrt();
    assert_near(
        &shape(&frame, &[(0, 0), (4095, 0), (4095, 4095), (0, 4095)]),
        &[16_777_216.0, 0.0, axis, axis, 127.5, 127.5, 0.0, 16_380.0, 0.11356],
    );
    let whole = window(0, 0, 4096, 4096);
    assert_near(&stats(&frame, whole), &[0.0, 255.0, 127.5, 127.5, 127.5, 0.0, -2.0]);
    assert_eq!(pixels(&frame, whole), [128; 4096]);
}

#[test]
fn one_hot_pixel_saturates_the_kurtosis() {
    let mut samples = [0; 200 * 300];
    samples[777] = 255;
    let frame = Frame::new(200, 300, Pixels::Bits8(&samples)).unwrap();
    assert_near(&stats(&frame, window(0, 0, 200, 300))[5..], &[244.943, 32_765.0]);
}

#[test]
fn a_window_of_the_crop_s_own_size_is_copied() {
    let samples: Vec<u8> = (0..70 * 70u32).map(|i| (i * i / 7) as u8).collect();
    let frame = Frame::new(70, 70, Pixels::Bits8(&samples)).unwrap();
    let expected: Crop = std::array::from_fn(|i| samples[(i / 64 + 5) * 70 + i % 64 + 2]);
    assert_eq!(pixels(&frame, window(2, 5, 64, 64)), expected);
}

#[test]
fn a_crop_is_square_unless_the_frame_is_too_narrow() {
    let crop = |bounds| crop_window(bounds, &flat());
    assert_eq!(crop(window(50, 50, 30, 10)), window(50, 40, 30, 30));
    assert_eq!(crop(window(0, 20, 4, 40)), window(0, 20, 40, 40));
    assert_eq!(crop(window(10, 295, 40, 5)), window(10, 260, 40, 40));
    assert_eq!(crop(window(90, 10, 8, 250)), window(0, 10, 200, 250));
}

#[test]
fn the_aim_is_in_the_middle_of_the_thickest_part() {
    assert_eq!(aim(&[(10, 10), (110, 10), (110, 30), (10, 30)]), (60, 20));
    let horseshoe = [(0, 0), (40, 0), (40, 90), (80, 90), (80, 0), (90, 0), (90, 100), (0, 100)];
    assert_eq!(aim(&horseshoe), (20, 50));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn the_area_is_the_one_that_a_region_reports(
        floor in prop::collection::vec(150..300u16, 2..9),
        roof in prop::collection::vec(0..150u16, 9),
        step in 1..25u16,
    ) {
        let xs = || (0..floor.len() as u16).map(|i| i * step);
        let outline: Vec<_> = xs().zip(roof).chain(xs().rev().zip(floor.clone())).collect();
        prop_assert_eq!(shape(&flat(), &outline)[0], f64::from(enclosed_px(&points(&outline))));
    }

    #[test]
    fn a_flat_window_stays_flat(width in 1..=200u32, height in 1..=300u32) {
        prop_assert_eq!(pixels(&flat(), window(0, 0, width, height)), [90; 4096]);
    }
}
