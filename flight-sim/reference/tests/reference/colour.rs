//! The flight code's `spectral` vector, and its RX over a pixel's bands, against f64.

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Batch, Carver, Crop, Layout};
use dropstone_ranker::testing::{Bench, rank};
use dropstone_rx::Rx;
use dropstone_spectral::{Cursor, Scratch, columns};
use flight_sim_reference::{DMatrix, Fit, spectral};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Rough, sloping ground of one colour, with a patch and a fleck of others, before rounding.
fn scene(bands: usize, seed: u64) -> Vec<[f64; CROP_PX]> {
    let mut draws = SplitMix64::seed_from_u64(seed);
    let mut draw = |reach: f64| 1.0 + reach * (f64::from(draws.next_u32()) / 2f64.powi(31) - 1.0);
    let light: [f64; CROP_PX] = std::array::from_fn(|at| draw(0.1) * (0.8 + at as f64 / 1e4));
    let band = |band: usize| {
        let (ground, patch, fleck) = (80.0 * draw(0.4), draw(0.15), [0.5, 1.3][band % 2]);
        std::array::from_fn(|at| {
            let material = match (at % 64, at / 64) {
                (10..12, 50..52) => fleck,
                (21..45, 9..30) => patch,
                _ => 1.0,
            };
            ground * material * light[at] * draw(0.03)
        })
    };
    (0..bands).map(band).collect()
}

fn exposed(scene: &[[f64; CROP_PX]], exposure: f64) -> Vec<Crop> {
    scene.iter().map(|band| band.map(|level| (level * exposure).round() as u8)).collect()
}

fn flight_vector(crops: &[Crop]) -> Vec<f64> {
    let bands = crops.len() as u32;
    let mut arena =
        vec![0xA5C3_96F1_DA3C_691F; Carver::bytes_for(|c| Scratch::carve(bands, c)) / 8];
    let (mut cursor, mut values) = (Cursor::default(), vec![i32::MIN; columns(bands).len()]);
    loop {
        let mut scratch = Scratch::carve(bands, &mut Carver::of_words(&mut arena)).unwrap();
        if cursor.advance(crops, &mut scratch, &mut values).is_done() {
            let scales = columns(bands).iter().map(|column| f64::from(1 << column.fraction_bits));
            return scales.zip(values).map(|(scale, value)| f64::from(value) / scale).collect();
        }
    }
}

#[track_caller]
fn assert_close(crops: &[Crop], expected: &[f64], tolerance: f64) {
    let actual = flight_vector(crops);
    assert_eq!(actual.len(), expected.len());
    for ((column, actual), expected) in columns(crops.len() as u32).iter().zip(actual).zip(expected)
    {
        assert!((actual - expected).abs() <= tolerance, "{}: {actual}, {expected}", column.name);
    }
}

#[track_caller]
fn assert_agrees(crops: &[Crop], tolerance: f64) {
    let image = |crop: &Crop| DMatrix::from_row_iterator(64, 64, crop.map(f64::from));
    assert_close(crops, &spectral(&crops.iter().map(image).collect::<Vec<_>>()), tolerance);
}

#[test]
fn the_vector_agrees_for_any_number_of_bands() {
    for bands in 1..=8 {
        for exposure in [0.1, 1.0, 2.5] {
            assert_agrees(&exposed(&scene(bands, bands as u64), exposure), 0.004);
        }
    }
}

#[test]
fn extreme_crops_agree() {
    let (black, white) = ([0; CROP_PX], [255; CROP_PX]);
    // The greatest variance against the mean: all the light in the fewest pixels.
    let star = |top: usize| -> Crop {
        std::array::from_fn(|at| 255 * u8::from((top..top + 2).contains(&(at / 64)) && at % 64 < 8))
    };
    let chequer: Crop = std::array::from_fn(|at| 255 * ((at + at / 64) % 2) as u8);
    for crops in [
        &[black][..],
        &[black; 8],
        &[white; 8],
        &[black, white],
        &[star(0); 8],
        &[star(0), black, white],
        &[chequer, chequer.map(|level| !level)],
    ] {
        assert_agrees(crops, 0.02);
    }
}

#[test]
fn exposure_drops_out() {
    for bands in [1, 3, 6] {
        let scene = scene(bands, 5);
        assert_close(&exposed(&scene, 0.4), &flight_vector(&exposed(&scene, 1.3)), 0.04);
    }
}

#[test]
fn equal_bands_have_no_colour() {
    let grey = flight_vector(&[exposed(&scene(1, 2), 1.0)[0]; 3]);
    assert_eq!(grey[6..], [0.0; 12]);
}

#[test]
fn rx_is_the_mean_distance_of_a_crops_pixels() {
    for bands in [2, 3, 6, 8] {
        let crops: Vec<Crop> = (0..9).flat_map(|seed| exposed(&scene(bands, seed), 1.0)).collect();
        let batch = |crops| Batch::Crops { bands: bands as u32, crops };
        let pixels = |crops: &[Crop]| {
            DMatrix::from_fn(bands, crops.len() / bands * CROP_PX, |band, at| {
                f64::from(crops[at / CROP_PX * bands + band][at % CROP_PX])
            })
        };
        let (prior, scored) = crops.split_at(6 * bands);
        let mut bench = Bench::new(Rx, Layout::Crop { bands: bands as u32 }, 0);
        prior.chunks(4 * bands).for_each(|sol| bench.take_in(batch(sol)));
        let fit = Fit::of(&pixels(prior));
        let scores = bench.rank(batch(scored)).scores();
        assert_eq!(scores.len(), 3);
        for (actual, crop) in scores.into_iter().zip(scored.chunks(bands)) {
            let expected = fit.rx(&pixels(crop)).unwrap().iter().sum::<f64>() / CROP_PX as f64;
            assert!((actual - expected).abs() <= 1e-3 * expected, "{actual} is not {expected}");
        }
    }
}

#[test]
fn rx_finds_colour_after_a_grey_prior() {
    let grey = |seed| [exposed(&scene(1, seed), 1.0)[0]; 3];
    let scored = [&grey(2)[..], &exposed(&scene(3, 2), 1.0)].concat();
    let batch = |crops| Batch::Crops { bands: 3, crops };
    let scores = rank(Rx, batch(&grey(1)), batch(&scored)).scores();
    assert!(scores[0] < 100.0 && scores[1] > 1e4, "{scores:?}");
}
