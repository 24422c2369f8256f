//! Every vector ranker on tables, from floating-point rows to ranks, on the PowerPC.

use flight_sim_bench::ceilings;
use flight_sim_evaluate::spearman;
use flight_sim_formats::tables::Features;
use flight_sim_replay::{Basis, Ranked, Rows, Setup, Target, rank};
use flight_sim_synth::Chance;

use crate::support::*;

const RANKERS: [&str; 4] = ["iforest", "rx", "pca", "demud"];
const DIMS: usize = 5;

fn table(values: Vec<f64>) -> Features {
    let names = (0..values.len() / DIMS).map(|row| row.to_string()).collect();
    Features { columns: None, dims: DIMS, names, values }
}

fn cloud(seed: u64, rows: usize) -> Vec<f64> {
    let mut chance = Chance::new(seed, 0);
    let mut uniform = move || f64::from(chance.between(-0.5, 0.5));
    // A shared term gives the columns correlations for PCA to find.
    let row = |_| {
        let shared = [uniform(), uniform(), uniform()];
        std::array::from_fn::<_, DIMS, _>(|column| {
            shared[column % 3] * (1 + column) as f64 + uniform()
        })
    };
    (0..rows).flat_map(row).collect()
}

fn with(target: Target, ranker: &str) -> Setup {
    setup(target, &format!("ranker = [{{ kind = '{ranker}' }}]"))
}

fn ranked(setup: &Setup, prior: Features, scored: Features) -> Ranked {
    rank(setup, Some(Rows::Table(prior)), Rows::Table(scored), |_, _| ()).unwrap()
}

fn on_powerpc(ranker: &str, prior: Vec<f64>, scored: Vec<f64>) -> Ranked {
    let ranked = ranked(&with(Target::Ppc750, ranker), table(prior), table(scored));
    assert!(
        ranked.cost.unwrap().whole.longest_step <= STEP_INSTRUCTIONS_MAX,
        "{ranker}: {:?}",
        ranked.cost
    );
    assert!(
        ranked.items.iter().zip(1..).all(|(item, rank)| item.standing.rank == rank),
        "{ranker}"
    );
    ranked
}

/// In the order of the rows, which are named by number.
fn scores(ranked: &Ranked) -> Vec<f64> {
    let mut items: Vec<_> = ranked.items.iter().collect();
    items.sort_by_key(|item| item.name.parse::<usize>().unwrap());
    items.iter().map(|item| item.standing.score).collect()
}

fn assert_close(scores: &[f64], expected: &[f64], what: &str) {
    assert_eq!(scores.len(), expected.len());
    for (score, expected) in scores.iter().zip(expected) {
        assert!(
            (score - expected).abs() <= 1e-3 * expected.max(1.0),
            "{what}: {score}, not {expected}"
        );
    }
}

#[test]
fn columns_around_a_millionth_or_a_billion_rank_as_ordinary_ones_do() {
    let moved = |values: Vec<f64>| {
        let units = [(1e-6, 0.0), (1e9, 0.0), (1.0, 1e9), (1e-9, 1e-6), (1.0, 0.0)];
        values
            .iter()
            .zip(units.iter().cycle())
            .map(|(x, (scale, offset))| x * scale + offset)
            .collect()
    };
    for ranker in RANKERS {
        let plain = scores(&on_powerpc(ranker, cloud(1, 300), cloud(2, 20)));
        let scaled = scores(&on_powerpc(ranker, moved(cloud(1, 300)), moved(cloud(2, 20))));
        assert_close(&scaled, &plain, ranker);
    }
}

#[test]
fn values_far_outside_the_prior_rank_first_and_are_rare() {
    for ranker in RANKERS {
        let mut scored = cloud(2, 20);
        (scored[0], scored[DIMS + 4], scored[2 * DIMS + 1]) = (1e300, -1e12, 500.0);
        let ranked = on_powerpc(ranker, cloud(1, 300), scored);
        for item in &ranked.items {
            let is_far = item.name.parse::<usize>().unwrap() < 3;
            assert_eq!(item.standing.rare, is_far, "{ranker}: {item:?}");
            // The forest cannot see how far out a value is.
            assert!(
                ranker == "iforest" || is_far == (item.standing.rank <= 3),
                "{ranker}: {item:?}"
            );
        }
    }
}

#[test]
fn constant_and_twin_columns_leave_the_odd_row_first() {
    let degenerate = |mut values: Vec<f64>| {
        values.chunks_mut(DIMS).for_each(|row| (row[0], row[1]) = (7.0, row[2]));
        values
    };
    for ranker in RANKERS {
        let mut scored = degenerate(cloud(2, 20));
        scored[1..DIMS].copy_from_slice(&[9.0, 9.0, 9.0, -9.0]);
        // Three directions are left, so the usual three components would leave no residual.
        let k = if matches!(ranker, "pca" | "demud") { ", k = 1" } else { "" };
        let setup = setup(Target::Ppc750, &format!("ranker = [{{ kind = '{ranker}'{k} }}]"));
        let ranked = ranked(&setup, table(degenerate(cloud(1, 300))), table(scored));
        assert_eq!(ranked.items[0].name, "0", "{ranker}");
    }
}

#[test]
fn a_score_does_not_depend_on_the_other_scored_rows() {
    let mut prior = cloud(1, 100);
    prior.chunks_mut(DIMS).for_each(|row| row[0] = 0.0);
    let [near, far] = [0.0, 1e3].map(|other| {
        let mut scored = cloud(2, 2);
        (scored[0], scored[DIMS]) = (1e-3, other);
        scores(&on_powerpc("rx", prior.clone(), scored))[0]
    });
    assert_eq!(near, far);
}

#[test]
fn tiny_priors_give_ranks_and_ties_go_by_position() {
    for (ranker, prior_rows) in
        RANKERS.into_iter().flat_map(|ranker| [0, 1, 2].map(|rows| (ranker, rows)))
    {
        let scored = [cloud(2, 1), cloud(2, 1), cloud(3, 10)].concat();
        let ranked = on_powerpc(ranker, cloud(1, prior_rows), scored);
        assert_eq!(ranked.ranked_against == Basis::EachOther, prior_rows == 0);
        assert!(ranked.items.iter().all(|item| item.standing.score >= 0.0 && !item.standing.rare));
        let place = |name| ranked.items.iter().position(|item| item.name == name);
        assert!(place("0") < place("1"), "{ranker} on {prior_rows}");
    }
}

#[test]
fn long_tables_rank_across_batches() {
    let long = on_powerpc("rx", cloud(1, 2500), cloud(2, 5000));
    assert!(long.items.is_sorted_by(|a, b| a.standing.score >= b.standing.score));
    assert_eq!(scores(&long)[..10], scores(&on_powerpc("rx", cloud(1, 2500), cloud(2, 10))));
    assert_eq!(on_powerpc("rx", vec![], cloud(2, 4096)).items.len(), 4096);
}

fn published(setup: &Setup, ranker: &str) -> Option<(Ranked, Vec<f64>)> {
    let folder = real("aegis/features")?;
    let read = |name: &str| Features::read(folder.join(name)).unwrap();
    let theirs = read(&format!("expected-{ranker}.csv"));
    let mut by_row: Vec<_> =
        theirs.names.iter().map(|id| id.parse::<usize>().unwrap()).zip(theirs.values).collect();
    by_row.sort_by_key(|&(row, _)| row);
    Some((
        ranked(setup, read("prior.csv"), read("score.csv")),
        by_row.into_iter().map(|(_, score)| score).collect(),
    ))
}

#[test]
fn rx_pca_and_demud_give_the_authors_scores() {
    for ranker in ["rx", "pca", "demud"] {
        let Some((ours, theirs)) = published(&with(Target::Ppc750, ranker), ranker) else { return };
        assert_close(&scores(&ours), &theirs, ranker);
    }
}

#[test]
fn the_forest_gives_the_authors_order_for_each_of_ten_seeds() {
    for seed in 0..10 {
        let Some((ours, theirs)) =
            published(&setup(Target::Ppc750, &format!("seed = {seed}")), "iforest")
        else {
            return;
        };
        let (agreement, cost) = (spearman(&scores(&ours), &theirs).unwrap(), ours.cost.unwrap());
        assert!(agreement >= 0.90, "seed {seed}: {agreement}");
        assert_eq!(ceilings::passed(&cost.whole, ceilings::FOREST), [""; 0], "seed {seed}");
    }
}

#[test]
fn nearest_keeps_its_steps_short_when_no_prototype_can_be_ruled_out() {
    for (prototypes, dims) in [(8, 2), (256, 4), (1024, 16)] {
        // Beside one far row, all the others lie within rounding of each other.
        let huddled = |rows: usize| {
            let value = |at| if at < dims { 1e4 } else { (at * at % 97) as f64 };
            let names = (0..rows).map(|row| row.to_string()).collect();
            Features { columns: None, dims, names, values: (0..rows * dims).map(value).collect() }
        };
        let settings =
            format!("ranker = [{{ kind = 'nearest', prototypes = {prototypes}, neighbours = 8 }}]");
        let ranked =
            ranked(&setup(Target::Ppc750, &settings), huddled(prototypes + 40), huddled(400));
        let longest = ranked.cost.unwrap().whole.longest_step;
        assert!(longest <= ceilings::STEP, "{prototypes} prototypes: {longest}");
    }
}
