//! `texture` sees what it names, and neither range nor exposure.

use super::*;
use std::f64::consts::TAU;

const TONE: usize = 0;
const ROUGHNESS: usize = 2;
const LAYERING: usize = 3;
const VEINS: usize = 4;

/// A rock's light against the soil's, where the rock spans -1 to 1 along both axes.
type Surface = fn(f64, f64) -> f64;

const PLAIN: Surface = |x, _| 1.3 + 0.1 * x;
const DARK: Surface = |x, y| 0.4 * PLAIN(x, y);
const SHADED: Surface = |x, y| if x > 0.3 * y { 0.4 } else { 1.6 };
const LAYERED: Surface = |x, y| 1.3 + 0.4 * (TAU * (3.6 * y + x)).sin();
const PITTED: Surface = |x, y| 1.3 + 0.3 * ((TAU * 3.3 * x).sin() + (TAU * 3.3 * y).sin());
const VEINED: Surface = |x, y| 1.3 + 1.2 * (-((x - 0.4 * y) / 0.07).powi(2)).exp();

fn texture(frame: &Frame, crop: Window, vertices: &[(u16, u16)]) -> [f64; 8] {
    let (mut cursor, mut out, outline) = (TextureCursor::default(), [-1; 8], points(vertices));
    finish(frame, |scratch| cursor.advance(frame, crop, &outline, scratch, &mut out));
    real(out, TEXTURE_COLUMNS)
}

/// A round rock on level soil, with an outline long enough to take several units.
fn rock(surface: Surface, radius_px: u32, soil_counts: f64) -> [f64; 8] {
    let (side, radius) = (5 * radius_px, f64::from(radius_px));
    let count = |at: u32| {
        let [x, y] = [at % side, at / side].map(|px| f64::from(px) / radius - 2.5);
        (soil_counts * if x.hypot(y) < 1.0 { surface(x, y) } else { 1.0 }) as u16
    };
    let samples: Vec<u16> = (0..side * side).map(count).collect();
    let pixel = |along: f64| (radius * (2.5 + 0.97 * along)).round() as u16;
    let turns = (0..300).map(|step| (TAU * f64::from(step) / 300.0).sin_cos());
    let outline: Vec<_> = turns.map(|(y, x)| (pixel(x), pixel(y))).collect();
    texture(&Frame::new(side, side, Pixels::Bits12(&samples)).unwrap(), Window::default(), &outline)
}

#[test]
fn each_kind_of_surface_leads_in_its_own_value() {
    let [plain, shaded, dark, layered, pitted, veined] =
        [PLAIN, SHADED, DARK, LAYERED, PITTED, VEINED].map(|surface| rock(surface, 40, 1000.0));
    assert!(plain[TONE] > 0.3 && dark[TONE] < -0.5, "{plain:?} {dark:?}");
    for (column, leader, others) in [
        (LAYERING, layered, [plain, shaded, pitted, veined]),
        (ROUGHNESS, pitted, [plain, shaded, dark, veined]),
        (VEINS, veined, [plain, shaded, dark, layered]),
    ] {
        assert!(
            others.iter().all(|other| leader[column] > 1.5 * other[column]),
            "{leader:?} {others:?}"
        );
    }
}

#[test]
fn exposure_changes_next_to_nothing() {
    for surface in [SHADED, LAYERED, PITTED, VEINED] {
        let [long, short] = [1000.0, 300.0].map(|counts| rock(surface, 40, counts));
        assert!(long.iter().zip(short).all(|(a, b)| (a - b).abs() < 0.06), "{long:?} {short:?}");
    }
}

#[test]
fn a_rock_is_most_like_itself_at_any_range() {
    let surfaces = [DARK, SHADED, LAYERED, PITTED, VEINED];
    let known = surfaces.map(|surface| rock(surface, 40, 1000.0));
    let span = |column: usize| {
        let values = known.map(|values| values[column]).into_iter();
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    for radius_px in [24, 33, 61, 130] {
        for (own, surface) in surfaces.into_iter().enumerate() {
            let seen = rock(surface, radius_px, 1000.0);
            let distances = known.map(|other| {
                (0..8).map(|at| ((seen[at] - other[at]) / span(at)).powi(2)).sum::<f64>()
            });
            assert!(
                distances.iter().all(|&other| other >= distances[own]),
                "{radius_px} {own} {distances:?}"
            );
        }
    }
}

#[test]
fn a_box_is_like_its_own_outline() {
    let samples: Vec<u8> = (0..200 * 300u32).map(|at| (at * (at % 97) / 7) as u8).collect();
    let frame = Frame::new(200, 300, Pixels::Bits8(&samples)).unwrap();
    let corners = [(50, 60), (145, 60), (145, 155), (50, 155)];
    assert_eq!(
        texture(&frame, window(50, 60, 96, 96), &[]),
        texture(&frame, Window::default(), &corners)
    );
}

#[test]
fn a_target_outside_the_frame_has_no_texture() {
    assert_eq!(texture(&flat(), window(190, 0, 11, 50), &[]), [0.0; 8]);
    assert_eq!(texture(&flat(), window(0, 0, 50, 50), &[(0, 0), (200, 5), (9, 90)]), [0.0; 8]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_target_gives_small_values(
        (width, height) in prop_oneof![(1..200u16, 1..200u16), (4000..=4096u16, 1..40u16)],
        counts in prop::collection::vec(prop_oneof![Just(0), Just(1), any::<u16>()], 1..50),
        vertices in prop::collection::vec(any::<(u16, u16)>(), 0..400),
        boxed: bool,
    ) {
        let whole = window(0, 0, width.into(), height.into());
        let samples: Vec<u16> = counts.into_iter().cycle().take(usize::from(width) * usize::from(height)).collect();
        let frame = Frame::new(whole.width_px, whole.height_px, Pixels::Bits12(&samples)).unwrap();
        let outline: Vec<_> = vertices.iter().filter(|_| !boxed).map(|(x, y)| (x % width, y % height)).collect();
        prop_assert!(texture(&frame, whole, &outline).iter().all(|value| value.abs() < 17.0));
    }
}
