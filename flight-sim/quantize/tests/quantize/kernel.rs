//! The flight code's arithmetic, on models made for the purpose.

use flight_sim_quantize::flight;
use flight_sim_quantize::testing::{Maker, Numbers, Plain, Stored};

fn assert_plain(model: &Stored, tile: &[u8], case: &str) -> Plain {
    let (contents, plain) = (model.contents(), Plain::new(model, tile));
    let flown = flight::load(&contents).unwrap();
    for &(measure, expected, tolerance) in &plain.scores {
        let (score, map) = flight::score(flown, measure, tile).unwrap();
        assert!(map == plain.map, "{case}: the error maps differ");
        assert!(
            (score - expected).abs() <= tolerance,
            "{case}: {measure:?} {score}, not {expected}"
        );
    }
    plain
}

#[test]
fn the_kernel_equals_the_plain_loop_on_random_shapes() {
    for seed in 0..60 {
        let mut maker = Maker::new(seed);
        let recipe = maker.recipe();
        for numbers in [Numbers::Lively, Numbers::Extreme] {
            let (model, tile) = (maker.model(&recipe, numbers), maker.tile(recipe.bands));
            assert_plain(&model, &tile, &format!("seed {seed}, {numbers:?}"));
        }
    }
}
