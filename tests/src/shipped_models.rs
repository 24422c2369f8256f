//! The shipped autoencoders against their float originals.

use std::path::Path;

use dropstone::wire::{Envelope, Format};
use flight_sim_evaluate::auc;
use flight_sim_formats::tables::read_flags;
use flight_sim_formats::{Samples, open_alike};
use flight_sim_models::{NAMES, built_in, recipe};
use flight_sim_network::Recipe;
use flight_sim_quantize::{Original, flight, flight_measure};

use crate::support::mastcam;

/// The float network's scores and the flight model's, by the model's own measure.
fn scores(name: &str, tiles: &[Vec<u8>]) -> (Vec<f64>, Vec<f64>) {
    let recipe: Recipe = recipe(name).unwrap().parse().unwrap();
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../flight-sim/models");
    let weights = std::fs::read(models.join(name).join("weights.safetensors")).unwrap();
    let original = Original::new(&recipe, &weights, &tiles[0]).unwrap();
    let sealed = Envelope::open(Format::AUTOENCODER, built_in(name).unwrap()).unwrap();
    let (model, measure) = (flight::load(sealed.contents).unwrap(), recipe.measure);
    assert_eq!(model.default_measure(), flight_measure(measure), "{name}");
    let both = |tile: &Vec<u8>| {
        let flown = flight::score(model, flight_measure(measure), tile).unwrap().0;
        (original.scores(tile).by(measure).unwrap(), flown)
    };
    tiles.iter().map(both).unzip()
}

#[test]
fn each_flight_model_comes_from_the_weights_and_recipe_beside_it() {
    let speckle = |at: u32| (at / 64 % 64 + at.wrapping_mul(at).wrapping_mul(40_503) % 61) as u8;
    let tile = [(0..6 * 64 * 64).map(speckle).collect()];
    for name in NAMES {
        let (float, flown) = scores(name, &tile);
        assert!((flown[0] / float[0] - 1.0).abs() < 0.02, "{name}: {flown:?} for {float:?}");
    }
}

#[test]
fn quantizing_keeps_the_auc_on_the_mars_tiles() {
    let Some(folder) = mastcam() else { return };
    let (paths, novel): (Vec<_>, Vec<_>) = (read_flags(folder.join("labels.csv")).unwrap())
        .into_iter()
        .map(|(name, novel)| (folder.join("test").join(name), novel))
        .unzip();
    let tiles = open_alike(&paths).into_iter().map(|frame| match frame.unwrap().samples {
        Samples::Bits8(levels) => levels,
        Samples::Bits12(_) => panic!("the tiles have 8 bits"),
    });
    let tiles: Vec<_> = tiles.collect();
    for &name in NAMES {
        let (float, flown) = scores(name, &tiles);
        let [float, flown] = [float, flown].map(|scores| auc(&scores, &novel).unwrap());
        println!("{name}: AUC {flown:.3}, and {float:.3} in floating point");
        assert!((flown - float).abs() <= 0.01, "{name}: {flown} for {float}");
        assert!(name != "mastcam-small" || flown >= 0.67, "{flown}");
    }
}
