//! The flight code's `nearest` against f64 with every row, and what its prototypes keep.

use dropstone_base::{Layout, UNKNOWN_SOL};
use dropstone_nearest::Nearest;
use dropstone_ranker::testing::{Bench, rank, vectors};
use dropstone_ranker::{Ranker, Unsuited};
use flight_sim_evaluate::spearman;
use flight_sim_reference::{DMatrix, nearest};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const DIMS: usize = 5;
type Row = [i32; DIMS];
const LAYOUT: Layout = Layout::Vector { dims: DIMS as u32 };
const FEW: Nearest = Nearest { prototypes: 32, neighbours: 2, rising_columns: 0 };

/// Rows within `reach` of `centre`, before each column gets a scale of its own.
fn terrain(rows: usize, centre: Row, reach: i32, seed: u64) -> Vec<Row> {
    let mut draws = SplitMix64::seed_from_u64(seed);
    let mut value = |column: usize| {
        let offset = (draws.next_u32() % (2 * reach as u32 + 1)) as i32 - reach;
        (centre[column] + offset) << (3 * column)
    };
    (0..rows).map(|_| std::array::from_fn(&mut value)).collect()
}

fn exact(prior: &[Row], batch: &[Row], ranker: Nearest) -> Vec<(f64, usize)> {
    let matrix = |rows: &[Row]| DMatrix::from_fn(DIMS, rows.len(), |at, row| rows[row][at].into());
    nearest(&matrix(prior), &matrix(batch), ranker.neighbours as _, ranker.rising_columns as _)
}

#[test]
fn a_prior_that_fits_gives_the_exact_scores_and_sols() {
    let prior = terrain(256, [500; DIMS], 100, 1);
    let batch = terrain(40, [500; DIMS], 400, 2);
    for (rows, neighbours, rising_columns) in [(256, 2, 0), (200, 1, 2), (90, 8, 4), (3, 8, 1)] {
        let ranker = Nearest { neighbours, rising_columns, ..Nearest::default() };
        let mut bench = Bench::new(ranker, LAYOUT, 0);
        for (rows, sols) in prior[..rows].chunks(70).zip(Vec::from_iter(0..256).chunks(70)) {
            bench.take_in_sols(vectors(rows), sols);
        }
        let verdicts = bench.rank(vectors(&batch)).verdicts;
        for (verdict, (score, row)) in verdicts.iter().zip(exact(&prior[..rows], &batch, ranker)) {
            assert!((verdict.score().to_num::<f64>() / score - 1.0).abs() < 1e-4);
            assert_eq!(verdict.resembles_sol, row as u32);
        }
    }
}

#[test]
fn prototypes_follow_a_long_mission_whose_scales_drift() {
    let sites = (0..60).map(|site| terrain(100, [0, site * site, 40 * site, 0, 0], 100, site as _));
    let prior: Vec<Row> = sites.flatten().collect();
    let batch = terrain(200, [0, 1500, 1000, 0, 0], 400, 99);
    let expected = Vec::from_iter(exact(&prior, &batch, FEW).into_iter().map(|exact| exact.0));
    for sol_rows in [1, 17, 4096] {
        let mut bench = Bench::new(Nearest::default(), LAYOUT, 0);
        prior.chunks(sol_rows).for_each(|sol| bench.take_in(vectors(sol)));
        let agreement = spearman(&bench.rank(vectors(&batch)).scores(), &expected).unwrap();
        assert!(agreement > 0.98, "{agreement} in sols of {sol_rows}");
    }
}

#[test]
fn terrain_seen_once_is_kept_whether_early_or_late() {
    let rare = [[700, 0, 0, 0, 0], [0, 0, -700, 0, 0]].map(|centre| terrain(1, centre, 0, 0)[0]);
    let mut bench = Bench::new(FEW, LAYOUT, 0);
    for sol in 0..1000 {
        let mut rows = terrain(20, [0; DIMS], 100, sol.into());
        rows.extend([3, 990].iter().zip(rare).filter(|seen| *seen.0 == sol).map(|seen| seen.1));
        bench.take_in_sols(vectors(&rows), &[sol; 21]);
    }
    let outcome = bench.with(Nearest { neighbours: 1, ..FEW }).rank(vectors(&rare));
    assert_eq!(outcome.scores(), [0.0, 0.0]);
    assert_eq!([0, 1].map(|row| outcome.verdicts[row].resembles_sol), [3, 990]);
}

#[test]
fn an_outlier_comes_first_in_a_tiny_prior_and_among_its_own_rows() {
    for rows in [3, 10, 32, 500] {
        let mut batch = terrain(rows, [900; DIMS], 50, 4);
        batch[1] = terrain(1, [1300, 500, 1300, 900, 500], 0, 0)[0];
        assert_eq!(rank(FEW, vectors(&batch), vectors(&batch)).order()[0], 1, "{rows}");
        for prior_rows in 1..4 {
            let prior = terrain(prior_rows, [900; DIMS], 50, 5);
            assert_eq!(rank(FEW, vectors(&prior), vectors(&batch)).order()[0], 1);
        }
    }
}

#[test]
fn the_explanation_is_the_departure_from_the_nearest_that_differs() {
    let outcome = rank(FEW, vectors(&[[0, 0], [200, 20]]), vectors(&[[150, 40], [0, 0]]));
    assert_eq!(outcome.explanations, [[-1 << 15, 2 << 16], [-2 << 16; 2]]);
    assert_eq!(outcome.verdicts[0].resembles_sol, UNKNOWN_SOL);
}

#[test]
fn an_empty_prior_finds_nothing_novel() {
    let outcome = rank(FEW, vectors::<2>(&[]), vectors(&[[5, 9]]));
    assert_eq!((outcome.scores(), outcome.explanations), (vec![0.0], vec![vec![0, 0]]));
    assert_eq!(outcome.verdicts[0].resembles_sol, UNKNOWN_SOL);
}

#[test]
fn settings_out_of_range_are_refused() {
    let wide = Layout::Vector { dims: 64 };
    for (ranker, layout, given, limit) in [
        (Nearest { prototypes: 0, ..FEW }, LAYOUT, 0, 2),
        (Nearest { prototypes: 1025, ..FEW }, LAYOUT, 1025, 1024),
        (Nearest { prototypes: 257, ..FEW }, wide, 257, 256),
        (Nearest { neighbours: 0, ..FEW }, LAYOUT, 0, 1),
        (Nearest { neighbours: 9, ..FEW }, LAYOUT, 9, 8),
        (Nearest { rising_columns: 5, ..FEW }, LAYOUT, 5, 4),
    ] {
        assert_eq!(ranker.needs(layout), Err(Unsuited::Setting { given, limit }));
    }
    assert_eq!(FEW.needs(Layout::Crop { bands: 3 }), Err(Unsuited::NeedsVectors));
}
