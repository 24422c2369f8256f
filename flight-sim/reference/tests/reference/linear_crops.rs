//! PCA and DEMUD on synthetic crops, against the exact refit. `examples/streaming.rs` does the same
//! on real ones.

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Batch, Crop, Layout};
use dropstone_demud::Demud;
use dropstone_pca::Pca;
use dropstone_ranker::testing::{Bench, Outcome, rank};
use flight_sim_reference::{DMatrix, Fit};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn batch(crops: &[Crop]) -> Batch<'_> {
    Batch::Crops { bands: 1, crops }
}

/// The side of the flat cells that the crops are made of, which keep the exact refit small.
const CELL_PX: usize = 8;

fn cell_of(pixel: usize) -> usize {
    pixel / 64 / CELL_PX * 8 + pixel % 64 / CELL_PX
}

/// Waves of falling strength around a mid grey.
fn crops(count: usize, seed: u64) -> Vec<Crop> {
    let mut draws = SplitMix64::seed_from_u64(seed);
    let crop = |_| {
        let heights = [(); 40].map(|()| f64::from(draws.next_u32() as i32) / 2f64.powi(31));
        let cells: [u8; 64] = std::array::from_fn(|cell| {
            let wave = |(order, height): (usize, &f64)| {
                height * ((order * cell * (cell + order)) as f64).cos() * 60.0 / (order + 1) as f64
            };
            (110.0 + heights.iter().enumerate().map(wave).sum::<f64>()) as u8
        });
        std::array::from_fn(|pixel| cells[cell_of(pixel)])
    };
    (0..count).map(crop).collect()
}

/// Each crop's cells, scaled so that lengths are those of its pixels.
fn cells(crops: &[Crop]) -> DMatrix<f64> {
    DMatrix::from_fn(64, crops.len(), |cell, crop| {
        f64::from(crops[crop][(cell / 8 * 64 + cell % 8) * CELL_PX]) * CELL_PX as f64
    })
}

#[track_caller]
fn assert_explains(outcome: &Outcome, row: usize, residual: &[f64]) {
    for (block, &amount) in outcome.explanations[row].iter().enumerate() {
        let corner = block / 4 * 16 + block % 4 * 2;
        let exact = [0, 1, 8, 9].map(|cell| residual[corner + cell]).iter().sum::<f64>() / 32.0;
        assert!((f64::from(amount) / 65536.0 - exact).abs() < 0.5, "block {block} is not {exact}");
    }
}

/// `bench` holds `prior` so many `times`. Residual lengths may be off by `share`.
fn assert_like_the_refit(
    bench: &mut Bench<Pca>,
    prior: &[Crop],
    times: usize,
    k: usize,
    share: f64,
) {
    let (fit, rows) = (Fit::of(&cells(prior)).repeated(times), crops(9, 99));
    let assert_close = |actual: f64, expected: f64| {
        assert!((actual / expected - 1.0).abs() < share, "{actual} is not {expected}");
    };
    let pca = bench.rank(batch(&rows));
    for (row, residual) in fit.residuals(&cells(&rows), k).column_iter().enumerate() {
        assert_close(pca.scores()[row], residual.norm());
        assert_explains(&pca, row, residual.as_slice());
    }
    let demud = bench.with(Demud { k: k as u32 }).rank(batch(&rows));
    for (row, pick) in demud.order().into_iter().zip(fit.demud(&cells(&rows), k)) {
        assert_eq!(row, pick.target);
        assert_close(demud.scores()[row].sqrt(), pick.residual.norm());
        assert_explains(&demud, row, pick.residual.as_slice());
    }
}

fn bench(k: usize) -> Bench<Pca> {
    Bench::new(Pca { k: k as u32 }, Layout::Crop { bands: 1 }, 0)
}

#[test]
fn priors_of_any_size_and_sols_of_any_length_match_the_refit() {
    for (count, sol, k) in
        [(1, 1, 10), (2, 1, 10), (7, 7, 10), (16, 5, 3), (150, 37, 10), (90, 3, 20)]
    {
        let (prior, mut bench) = (crops(count, 1), bench(k));
        prior.chunks(sol).for_each(|sol| bench.take_in(batch(sol)));
        // These waves fall off slowly, so the weakest of twenty components are hard to follow.
        assert_like_the_refit(&mut bench, &prior, 1, k, if k > 10 { 0.04 } else { 0.02 });
    }
}

#[test]
fn a_mission_of_crops_does_not_drift() {
    let (prior, mut bench) = (crops(1201, 2), bench(10));
    (0..5).for_each(|_| bench.take_in(batch(&prior)));
    assert_like_the_refit(&mut bench, &prior, 5, 10, 0.01);
}

#[test]
fn identical_crops_span_nothing() {
    let (prior, rows) = (crops(1, 3).repeat(19), crops(1, 4));
    let distance = (cells(&rows) - cells(&prior[..1])).norm();
    let pca = rank(Pca { k: 10 }, batch(&prior), batch(&[rows[0], prior[0]])).scores();
    assert!((pca[0] - distance).abs() < 1e-3 && pca[1] == 0.0, "{pca:?}");
    let demud = rank(Demud { k: 10 }, batch(&prior), batch(&[prior[0], rows[0], rows[0]]));
    assert_eq!(demud.order()[0], 1);
    assert!(demud.scores()[0] < 1.0 && demud.scores()[2] < 1e-4 * demud.scores()[1]);
}

#[test]
fn the_starkest_crops_overflow_nothing() {
    let pattern = |is_white: fn(usize) -> bool| -> Crop {
        std::array::from_fn(|pixel| 255 * u8::from(is_white(pixel)))
    };
    let [black, white, stripes, spot] =
        [|_| false, |_| true, |pixel| pixel % 2 == 0, |pixel| pixel == 77].map(pattern);
    for prior in
        [vec![black, white], [black, white].repeat(24), [vec![black; 99], vec![white]].concat()]
    {
        let rows = [black, white, stripes, spot];
        let pca = rank(Pca { k: 10 }, batch(&prior), batch(&rows)).scores();
        let demud = rank(Demud { k: 10 }, batch(&prior), batch(&rows));
        let half_contrast = 127.5 * (CROP_PX as f64).sqrt();
        assert!(
            pca[0].max(pca[1]) < 0.02 * half_contrast && (pca[3] - 255.0).abs() < 10.0,
            "{pca:?}"
        );
        assert!(
            (pca[2] - half_contrast).abs() < 1.0
                && (demud.scores()[2].sqrt() - half_contrast).abs() < 1.0
        );
        assert_eq!(demud.order()[..2], [2, 3]);
    }
    let of_no_prior = rank(Pca { k: 10 }, batch(&[]), batch(&[black, white])).scores();
    assert_eq!(of_no_prior, [0.0, 255.0 * 64.0]);
    assert_eq!(rank(Demud { k: 10 }, batch(&[]), batch(&[black, white])).order(), [1, 0]);
}
