//! The flight code's arithmetic, on models made for the purpose.

use dropstone_autoencoder::{Autoencoder, Measure};
use dropstone_base::Batch;
use dropstone_ranker::testing::rank;
use flight_sim_network::Recipe;
use flight_sim_quantize::flight;
use flight_sim_quantize::testing::{Maker, Numbers, Plain};

fn assert_plain(maker: &mut Maker, recipe: &Recipe, numbers: Numbers) -> Plain {
    let (model, tile) = (maker.model(recipe, numbers), maker.tile(recipe.bands));
    let (contents, plain) = (model.contents(), Plain::new(&model, &tile));
    for &(measure, _, _) in &plain.scores {
        let (score, map) = flight::score(flight::load(&contents).unwrap(), measure, &tile).unwrap();
        assert!(plain.is(measure, score, &map), "{measure:?} {score} of {numbers:?} {recipe:?}");
    }
    plain
}

#[test]
fn the_kernel_equals_the_plain_loop_on_random_shapes() {
    let mut maker = Maker::new(1);
    for _ in 0..60 {
        let recipe = maker.recipe();
        let map = assert_plain(&mut maker, &recipe, Numbers::Lively).map;
        let saturated = map.iter().filter(|&&error| error == 255).count();
        assert!(saturated < map.len() * 3 / 4, "the map would hide a fault: {recipe:?}");
        assert_plain(&mut maker, &recipe, Numbers::Extreme);
    }
}

#[test]
fn the_widest_layers_stop_and_resume_within_a_step() {
    let recipe = "bands = 2
        normalization = 'band'
        encoder = [{ channels = 1, stride = 2 }, { channels = 64, kernel = 1, stride = 2 }]
        decoder = [{ channels = 64, kernel = 7 }, { channels = 5, stride = 2 }, { stride = 2 }]";
    for numbers in [Numbers::Lively, Numbers::Extreme] {
        assert_plain(&mut Maker::new(2), &recipe.parse().unwrap(), numbers);
    }
}

#[test]
fn each_row_of_a_batch_is_scored_alone_and_explained_by_its_map() {
    let mut maker = Maker::new(3);
    let recipe = Maker::every_sampling(3);
    let stored = maker.model(&recipe, Numbers::Lively);
    let (contents, bands) = (stored.contents(), recipe.bands);
    let model = flight::load(&contents).unwrap();
    let scratch_bytes = model.scratch_bytes() + 1001;
    let ranker = Autoencoder { model: Some(model), measure: Measure::L2, scratch_bytes };
    let tiles = [maker.tile(bands), maker.tile(bands), maker.tile(bands)];
    let samples = tiles.concat();
    let batch = |crops| Batch::Crops { bands: bands as u32, crops };
    let outcome = rank(ranker, batch(&[]), batch(samples.as_chunks().0));

    for ((tile, score), amounts) in tiles.iter().zip(outcome.scores()).zip(&outcome.explanations) {
        let plain = Plain::new(&stored, tile);
        assert!(plain.is(Measure::L2, score, &plain.map));
        let mut sums = [0; 16];
        for (at, &error) in plain.map.iter().enumerate() {
            sums[at / 1024 % 4 * 4 + at / 16 % 4] += i32::from(error);
        }
        // A count is 1/64, or 1024 in Q16.16.
        assert_eq!(amounts, &sums.map(|sum| sum * 1024 / (256 * bands as i32)));
    }
}
