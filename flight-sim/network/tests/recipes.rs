//! Recipes, normalizations and the rule for stopping.

use flight_sim_network::trainer::{Checkpoint, Epoch};
use flight_sim_network::{Normalization, Recipe, TILE_AREA_PX, Training};

const RECIPE: &str = "
bands = 3
variational = true
encoder = [{ channels = 6, stride = 2 }, { channels = 2, kernel = 3, stride = 2 }]
decoder = [{ channels = 4, stride = 2 }, { stride = 2 }, { transposed = false, kernel = 1 }]
";

#[test]
fn layers_take_their_defaults_from_their_place() {
    let recipe: Recipe = RECIPE.parse().unwrap();
    let layers: Vec<_> = (recipe.layers().iter())
        .map(|layer| (layer.weight_shape(), layer.side_out_px(), layer.activation, layer.latent))
        .collect();
    let expected = [
        ([6, 3, 5, 5], 32, true, false),
        ([2, 6, 3, 3], 16, false, true),
        ([2, 4, 5, 5], 32, true, false),
        ([4, 3, 5, 5], 64, true, false),
        ([3, 3, 1, 1], 64, false, false),
    ];
    assert_eq!(layers, expected);
    assert_eq!(recipe.to_toml().unwrap().parse(), Ok(recipe));
}

#[test]
fn a_refusal_names_the_key_and_the_value() {
    let cases = [
        ("bands = 3", "bands = 9", "bands is 9; it must be from 1 to 8"),
        ("kernel = 3", "kernel = 4", "encoder[1].kernel is 4"),
        ("channels = 4", "channels = 0", "decoder[0].channels is 0"),
        ("{ stride = 2 }", "{ stride = 3 }", "decoder[1].stride is 3"),
        ("{ stride = 2 }", "{}", "the decoder gives 32x32x3, but a tile is 64x64x3"),
        ("kernel = 1", "channels = 2", "the decoder gives 64x64x2"),
        ("transposed = false", "stride = 2", "the output of decoder[2] is 128"),
        ("variational = true", "training.dropout = nan", "training.dropout is NaN"),
        ("variational = true", "training.epochs = 0", "training.epochs is 0"),
        ("variational", "varational", "unknown field `varational`"),
    ];
    for (good, bad, expected) in cases {
        let error = RECIPE.replace(good, bad).parse::<Recipe>().unwrap_err().to_string();
        assert!(error.contains(expected), "{bad}: {error}");
    }
}

/// Two bands, in each of which even and odd pixels have a value of their own.
fn tile(bands: [[u8; 2]; 2]) -> Vec<u8> {
    bands.map(|pair| pair.repeat(TILE_AREA_PX / 2)).concat()
}

#[test]
fn each_normalization_uses_its_own_statistics() {
    let first = tile([[10, 30], [50, 90]]);
    let training = [first.clone(), tile([[30, 10], [90, 50]])].concat();
    let cases = [
        (Normalization::Tile, tile([[0, 8], [7, 3]]), [-1.0, 1.0, 1.0, -1.0]),
        (Normalization::Band, tile([[0, 25], [70, 130]]), [-2.0, 0.5, 0.0, 3.0]),
        (Normalization::MinMax, first.clone(), [0.0, 0.25, 0.5, 1.0]),
        (Normalization::Pixel, first, [-35.0, -15.0, 5.0, 45.0].map(|gap| gap / 875f32.sqrt())),
    ];
    for (normalization, tile, expected) in cases {
        let input = normalization.apply(&tile, &normalization.fit(&training, 2));
        let found = [0, 1, TILE_AREA_PX, TILE_AREA_PX + 1].map(|place| input[place]);
        assert_eq!(found, expected, "{normalization:?}");
    }
}

#[test]
fn a_flat_tile_is_normalized_to_zeros() {
    use Normalization::*;
    let flat = tile([[200; 2]; 2]);
    for normalization in [Tile, Band, Pixel, MinMax] {
        let input = normalization.apply(&flat, &normalization.fit(&flat, 2));
        assert_eq!(input, vec![0.0; flat.len()], "{normalization:?}");
    }
}

#[test]
fn training_stops_when_patience_runs_out_and_keeps_the_best_epoch() {
    let training = Training { patience: 2, ..Training::default() };
    let mut checkpoint = Checkpoint::default();
    for (epoch, validation_loss) in (1..).zip([0.5, 0.6, -0.3, -0.3, -0.1]) {
        assert!(!checkpoint.is_finished(&training), "before epoch {epoch}");
        checkpoint.epochs.push(Epoch { epoch, train_loss: 0.0, validation_loss });
    }
    assert!(checkpoint.is_finished(&training));
    assert_eq!(checkpoint.best().unwrap().epoch, 3);
}
