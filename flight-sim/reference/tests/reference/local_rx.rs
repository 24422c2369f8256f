//! The flight code's Local RX against f64.

use dropstone_base::{Batch, Crop};
use dropstone_lrx::LocalRx;
use dropstone_ranker::testing::rank;
use flight_sim_reference::{DMatrix, local_rx};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Bands that share a slope and speckle of strength `shared`, each with `own` speckle on top.
fn scene(bands: usize, shared: u32, own: u32) -> Vec<Crop> {
    let mut generator = SplitMix64::seed_from_u64(1);
    let mut speckle = |strength: u32| generator.next_u32() % (strength + 1);
    let ground: [u32; 4096] = std::array::from_fn(|i| (i % 64 + i / 128) as u32 + speckle(shared));
    (0..bands).map(|_| ground.map(|level| (level + speckle(own)).min(255) as u8)).collect()
}

#[track_caller]
fn assert_agrees(crops: &[Crop], inner_px: u32, outer_px: u32) {
    let bands = crops.len() as u32;
    let (prior, batch) = (Batch::Crops { bands, crops: &[] }, Batch::Crops { bands, crops });
    let actual = rank(LocalRx { inner_px, outer_px }, prior, batch).scores()[0];
    let image = |crop: &Crop| DMatrix::from_row_iterator(64, 64, crop.map(f64::from));
    let images: Vec<_> = crops.iter().map(image).collect();
    let expected = local_rx(&images, inner_px as usize, outer_px as usize);
    assert!((actual - expected).abs() <= 1e-3 * expected, "{actual} is not {expected}");
}

#[test]
fn one_band_agrees_from_smooth_to_rough() {
    for shared in [0, 1, 20, 250] {
        for (inner_px, outer_px) in [(3, 5), (1, 3), (5, 11), (1, 63), (61, 63)] {
            assert_agrees(&scene(1, shared, 0), inner_px, outer_px);
        }
    }
}

#[test]
fn the_widest_spread_agrees() {
    let black_and_white = scene(1, 20, 0)[0].map(|level| level % 2 * 255);
    assert_agrees(&[black_and_white], 3, 5);
}

#[test]
fn nearly_equal_bands_agree() {
    for (bands, shared, own) in [(2, 0, 1), (3, 150, 1), (6, 30, 4), (8, 150, 1), (8, 0, 150)] {
        assert_agrees(&scene(bands, shared, own), 3, 5);
    }
    assert_agrees(&scene(8, 150, 1), 21, 55);
}

#[test]
fn a_ring_with_no_more_pixels_than_bands_agrees() {
    assert_agrees(&scene(8, 30, 30), 1, 3);
}
