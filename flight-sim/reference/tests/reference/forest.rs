//! The flight code's forest against one with independent draws, and against the published scores.

use dropstone_base::Batch;
use dropstone_iforest::Forest;
use dropstone_ranker::testing::rank;
use flight_sim_evaluate::spearman;
use flight_sim_reference::{DMatrix, isolation_forest};

fn flight(forest: Forest, prior: &DMatrix<f64>, batch: &DMatrix<f64>) -> Vec<f64> {
    let dims = prior.nrows() as u32;
    let [prior, batch] = [prior, batch].map(|rows| rows.map(|value| (value * 1e6) as i32));
    let [prior, batch] = [&prior, &batch].map(|m| Batch::Vectors { dims, values: m.as_slice() });
    rank(forest, prior, batch).scores()
}

#[test]
fn stratifying_the_draws_biases_no_score() {
    // Features with one, two and three powers of skew, a twin, and one that is constant.
    let rows = |count, scale: f64| {
        DMatrix::from_fn(5, count, |feature, row| match feature {
            4 => 1.0,
            _ => scale * ((row * (feature % 3 + 2)) as f64).sin().powi(feature as i32 % 3 + 1),
        })
    };
    for prior_rows in [5, 40, 700] {
        let (prior, batch) = (rows(prior_rows, 1.0), rows(30, 1.2));
        let actual = flight(Forest { trees: 4000, ..Forest::default() }, &prior, &batch);
        for (actual, expected) in actual.iter().zip(isolation_forest(&prior, &batch, 4000, 256, 0))
        {
            assert!((actual - expected).abs() < 0.01, "{actual} is not {expected}");
        }
    }
}

#[test]
fn every_seed_orders_the_published_targets_as_their_authors_did() {
    let Some(read) = crate::published() else { return };
    let [prior, batch, published] = ["prior", "score", "expected-iforest"].map(read);
    let row_of = |name| published.names.iter().position(|other| other == name).unwrap();
    let expected: Vec<f64> =
        batch.names.iter().map(|name| published.values[row_of(name)]).collect();
    let [prior, batch] = [&prior, &batch]
        .map(|table| DMatrix::from_column_slice(table.dims, table.names.len(), &table.values));

    let agreement = |seed| {
        spearman(&flight(Forest { seed, ..Forest::default() }, &prior, &batch), &expected).unwrap()
    };
    let mut agreements: Vec<f64> = (0..1000).map(agreement).collect();
    agreements.sort_by(f64::total_cmp);
    println!(
        "Spearman over 1,000 seeds: least {:.3}, median {:.3}",
        agreements[0], agreements[500]
    );
    assert!(agreements[0] >= 0.90);
}
