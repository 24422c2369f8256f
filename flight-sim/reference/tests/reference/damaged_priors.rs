//! A loaded prior may hold any bits. RX, PCA, DEMUD and `nearest` must still finish, without overflow.

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Batch, Layout};
use dropstone_demud::Demud;
use dropstone_nearest::Nearest;
use dropstone_pca::Pca;
use dropstone_ranker::Ranker;
use dropstone_ranker::testing::{Bench, vectors};
use dropstone_rx::Rx;
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

fn damaged<R: Ranker>(ranker: R, layout: Layout, seed: u64) -> Bench<R> {
    let mut draws = SplitMix64::seed_from_u64(seed);
    let mut word = || {
        let (draw, extremes) = (draws.next_u32(), [0, 1, u32::MAX, 1 << 31, !(1 << 31), 40]);
        u64::from(extremes.get(draw as usize % 11).map_or(draw, |&extreme| extreme))
    };
    let mut bench = Bench::new(ranker, layout, 0);
    bench.words().fill_with(|| word() << 32 | word());
    bench
}

fn survives_alone(ranker: impl Ranker, layout: Layout, batch: Batch, seed: u64) {
    let mut bench = damaged(ranker, layout, seed);
    for _ in 0..2 {
        assert!(bench.rank(batch).scores().iter().all(|&score| score >= 0.0));
        bench.take_in(batch);
    }
}

fn survives(layout: Layout, batch: Batch, seed: u64) {
    let mut bench = damaged(Pca { k: 2 }, layout, seed);
    for _ in 0..2 {
        let demud = bench.with(Demud { k: 2 }).rank(batch);
        let mut turns: Vec<u32> = demud.verdicts.iter().map(|verdict| verdict.turn).collect();
        turns.sort();
        assert_eq!(turns, [0, 1, 2]);
        let mut scores = [demud.scores(), bench.rank(batch).scores()].concat();
        if matches!(layout, Layout::Vector { .. }) {
            scores.extend(bench.with(Rx).rank(batch).scores());
        }
        assert!(scores.iter().all(|&score| score >= 0.0), "{scores:?}");
        bench.take_in(batch);
    }
}

#[test]
fn any_prior_of_vectors_gives_scores() {
    let rows = [[i32::MIN, i32::MAX, 0, 7, -9], [1, 2, 3, 4, 5], [i32::MAX; 5]];
    let nearest = Nearest { prototypes: 41, neighbours: 8, rising_columns: 4 };
    let layout = Layout::Vector { dims: 5 };
    (0..3000).for_each(|seed| survives(layout, vectors(&rows), seed));
    (0..1000).for_each(|seed| survives_alone(nearest, layout, vectors(&rows), seed));
}

#[test]
fn any_prior_of_crops_gives_scores() {
    let crops = [[0; CROP_PX], [255; CROP_PX], std::array::from_fn(|pixel| pixel as u8)];
    let batch = Batch::Crops { bands: 1, crops: &crops };
    (0..60).for_each(|seed| survives(Layout::Crop { bands: 1 }, batch, seed));
    let batch = Batch::Crops { bands: 3, crops: &crops };
    (0..60).for_each(|seed| survives_alone(Rx, Layout::Crop { bands: 3 }, batch, seed));
}
