//! RX, PCA and DEMUD on short vectors, against the exact refit and the published scores.

use dropstone_base::Batch;
use dropstone_base::limits::VALUE_MAX;
use dropstone_demud::Demud;
use dropstone_pca::Pca;
use dropstone_ranker::Ranker;
use dropstone_ranker::testing::{Bench, Outcome, rank, vectors};
use dropstone_rx::Rx;
use flight_sim_reference::{DMatrix, Fit, standardize};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn batch(rows: &DMatrix<i32>) -> Batch<'_> {
    Batch::Vectors { dims: rows.nrows() as u32, values: rows.as_slice() }
}

/// Correlated features, each with a scale and a mean of its own, and every third one skewed.
fn table(dims: usize, rows: usize, seed: u64) -> DMatrix<i32> {
    let noise = |rows, columns, seed| {
        let mut draws = SplitMix64::seed_from_u64(seed);
        DMatrix::from_fn(rows, columns, |_, _| f64::from(draws.next_u32() as i32) / 2f64.powi(31))
    };
    let mixed = (noise(dims, dims, 0) + DMatrix::identity(dims, dims)) * noise(dims, rows, seed);
    mixed.map_with_location(|feature, _, value| match feature % 3 {
        0 => value.powi(3) * 20_000.0,
        1 => value * 300.0 - 1e8,
        _ => value * 5e6,
    } as i32)
}

/// Within `share` of each expected score, or of 1 if that is more.
#[track_caller]
fn assert_close(actual: &[f64], expected: &[f64], share: f64) {
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(expected) {
        assert!(
            (actual - expected).abs() <= share * expected.abs().max(1.0),
            "{actual} is not {expected}"
        );
    }
}

fn explanation(outcome: &Outcome, row: usize) -> Vec<f64> {
    outcome.explanations[row].iter().map(|&amount| f64::from(amount) / 65536.0).collect()
}

/// Ranks after the prior has come in sols of ten.
fn after_sols(ranker: impl Ranker, prior: &DMatrix<i32>, rows: &DMatrix<i32>) -> Outcome {
    let dims = prior.nrows() as u32;
    let mut bench = Bench::new(ranker, dropstone_base::Layout::Vector { dims }, 0);
    for values in prior.as_slice().chunks(10 * prior.nrows()) {
        bench.take_in(Batch::Vectors { dims, values });
    }
    bench.rank(batch(rows))
}

fn assert_like_the_refit(prior: &DMatrix<i32>, rows: &DMatrix<i32>, k: usize) {
    let (standard_prior, standard_rows) = standardize(&prior.clone().cast(), &rows.clone().cast());
    let fit = Fit::of(&standard_prior);
    if prior.ncols() > prior.nrows() {
        assert_close(&after_sols(Rx, prior, rows).scores(), &fit.rx(&standard_rows).unwrap(), 1e-3);
    }

    let pca = after_sols(Pca { k: k as u32 }, prior, rows);
    assert_close(&pca.scores(), &fit.pca(&standard_rows, k), 1e-3);
    assert_close(
        &explanation(&pca, 0),
        fit.residuals(&standard_rows, k).column(0).as_slice(),
        1e-3,
    );

    let demud = after_sols(Demud { k: k as u32 }, prior, rows);
    let scores = demud.scores();
    for (row, pick) in demud.order().into_iter().zip(fit.demud(&standard_rows, k)) {
        assert_close(&[scores[row]], &[pick.residual.norm_squared()], 1e-3);
        if row != pick.target {
            // Two rows tied, as the scores just showed, and the two models part ways here.
            break;
        }
        assert_close(&explanation(&demud, row), pick.residual.as_slice(), 1e-3);
    }
}

#[test]
fn nothing_drifts_over_ten_missions() {
    for prior_rows in [6005, 60_050] {
        assert_like_the_refit(&table(9, prior_rows, 1), &table(9, 58, 2), 3);
    }
}

#[test]
fn every_size_of_table_matches_the_refit() {
    for (dims, prior_rows, rows, k) in [
        (2, 50, 9, 1),
        (7, 12, 30, 6),
        (9, 3, 20, 3),
        (9, 100, 700, 3),
        (21, 500, 31, 5),
        (64, 400, 13, 10),
    ] {
        assert_like_the_refit(&table(dims, prior_rows, 3), &table(dims, rows, 4), k);
    }
}

#[test]
fn rows_hundreds_of_deviations_out_are_still_scored_exactly() {
    let prior = table(6, 300, 5).map(|value| value % 1000);
    let mut rows = table(6, 7, 6).map(|value| value % 1000);
    (rows[(0, 1)], rows[(4, 2)], rows[(3, 6)]) = (20_000, -150_000, 90_000);
    assert_like_the_refit(&prior, &rows, 2);
}

fn all_three(prior: Batch, rows: Batch, k: u32) -> [Outcome; 3] {
    [rank(Rx, prior, rows), rank(Pca { k }, prior, rows), rank(Demud { k }, prior, rows)]
}

#[test]
fn the_point_off_the_line_ranks_first() {
    let mut points: Vec<_> = (0..10).map(|step| [step * 10_000 / 9 - 5000; 2]).collect();
    points.push([1000, -1000]);
    for prior in [&points[..], &points[..10]] {
        for outcome in all_three(vectors(prior), vectors(&points), 1) {
            assert_eq!(outcome.order()[0], 10);
        }
    }
}

#[test]
fn a_constant_or_twin_feature_changes_no_rx_score_until_it_is_broken() {
    let (prior, rows) = (table(4, 200, 7), table(4, 9, 8));
    let expected = rank(Rx, batch(&prior), batch(&rows)).scores();
    let constant = |rows: &DMatrix<i32>| rows.clone().insert_row(1, 700_000);
    let twin = |rows: &DMatrix<i32>| {
        let mut wider = rows.clone().insert_row(1, 0);
        wider.set_row(1, &(rows.row(2) * 3));
        wider
    };
    for widen in [constant as fn(&DMatrix<i32>) -> _, twin] {
        let (prior, mut rows) = (widen(&prior), widen(&rows));
        assert_close(&rank(Rx, batch(&prior), batch(&rows)).scores(), &expected, 1e-3);
        rows[(1, 5)] += 60_000_000;
        for outcome in all_three(batch(&prior), batch(&rows), 2) {
            assert_eq!(outcome.order()[0], 5);
        }
    }
}

#[test]
fn nearly_equal_features_are_still_inverted() {
    let near_twins = |rows, seed, noise: i32| {
        let mut rows = table(6, rows, seed);
        rows.set_row(5, &(rows.row(2) + rows.row(5) / noise));
        rows
    };
    for (noise, share) in [(100, 1e-3), (1000, 0.01)] {
        let (prior, rows) = (near_twins(500, 12, noise), near_twins(40, 13, noise));
        let (standard_prior, standard_rows) =
            standardize(&prior.clone().cast(), &rows.clone().cast());
        let expected = Fit::of(&standard_prior).rx(&standard_rows).unwrap();
        assert_close(&rank(Rx, batch(&prior), batch(&rows)).scores(), &expected, share);
    }
}

#[test]
fn fewer_rows_than_features_leave_the_prior_s_own_rows_ordinary() {
    for (dims, rows) in [(3, 2), (3, 3), (9, 5), (9, 9), (30, 30), (64, 20), (64, 64)] {
        for seed in 0..20 {
            let prior = table(dims, rows, seed);
            let scores = rank(Rx, batch(&prior), batch(&prior)).scores();
            // What the pseudo-inverse gives every row of such a prior.
            let most = ((rows - 1) * (rows - 1)) as f64 / rows as f64;
            assert!(
                scores.iter().all(|score| (0.5 * most..1.05 * most).contains(score)),
                "{scores:?}"
            );
        }
    }
}

#[test]
fn a_tiny_prior_ranks_by_distance_from_what_it_spans() {
    let prior = [[50_000, 80_000, 20_000], [60_000, 70_000, 30_000]];
    let rows = [[50_000, 80_000, 20_000], [53_000, 99_000, 20_000], [51_000, 82_000, 21_000]];
    for outcome in all_three(vectors(&prior[..0]), vectors(&rows), 2) {
        assert_close(&outcome.scores(), &[0.0; 3], 1e-6);
    }
    for count in [1, 2] {
        let [rx, pca, demud] = all_three(vectors(&prior[..count]), vectors(&rows), 2);
        assert_eq!([rx.order(), pca.order()], [[1, 2, 0]; 2]);
        assert_eq!(demud.order()[0], 1);
        assert!(rx.scores()[0] < 1.0 && rx.scores()[1] < 1e9 && pca.scores()[0] < 1e-3);
    }
}

#[test]
fn equal_rows_tie_and_keep_their_order() {
    let rows = table(5, 1, 9) * DMatrix::from_element(1, 7, 1);
    let [rx, pca, demud] = all_three(batch(&table(5, 40, 10)), batch(&rows), 2);
    for outcome in [&rx, &pca] {
        assert!(outcome.verdicts.iter().all(|verdict| *verdict == outcome.verdicts[0]));
    }
    assert_eq!(demud.order(), [0, 1, 2, 3, 4, 5, 6]);
    assert!(demud.scores()[6] < demud.scores()[0]);
}

#[test]
fn scores_rise_and_then_saturate_but_never_wrap() {
    for (dims, prior_rows) in [(3, 100), (64, 5)] {
        let prior = table(dims, prior_rows, 11).map(|value| value % 50);
        let mut before = [0.0; 3];
        for bits in 8..=27 {
            let far = VALUE_MAX >> (27 - bits);
            let row =
                DMatrix::from_fn(dims, 1, |feature, _| if feature % 2 == 0 { far } else { -far });
            let scores =
                all_three(batch(&prior), batch(&row), 1).map(|outcome| outcome.scores()[0]);
            assert!(
                (0..3).all(|ranker| scores[ranker] >= before[ranker] * 0.9),
                "{scores:?} after {before:?}"
            );
            before = scores;
        }
        assert!(before[0] > 1e9 && before[1] > 1e3 && before[2] > 1e6, "{before:?}");
    }
}

#[test]
fn the_published_scores_are_reproduced_in_their_order() {
    let Some(read) = crate::published() else { return };
    let tables = ["prior", "score"].map(&read);
    let [prior, rows] = tables.each_ref().map(|table| {
        let values = table.values.iter().map(|value| (value * 262_144.0).round() as i32);
        DMatrix::from_iterator(table.dims, table.names.len(), values)
    });
    for (name, outcome) in
        ["rx", "pca", "demud"].iter().zip(all_three(batch(&prior), batch(&rows), 3))
    {
        let published = read(&format!("expected-{name}"));
        let (order, scores) = (outcome.order(), outcome.scores());
        assert!(order.iter().map(|&row| &tables[1].names[row]).eq(&published.names));
        let errors =
            order.iter().zip(&published.values).map(|(&row, theirs)| scores[row] / theirs - 1.0);
        let worst = errors.map(f64::abs).fold(0.0, f64::max);
        println!("{name}: off by at most {:.4}%", worst * 100.0);
        assert!(worst < 1e-3);
    }
}
