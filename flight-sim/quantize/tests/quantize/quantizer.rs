//! From safetensors to scores.

use flight_sim_network::Measure::{L2, Latent, Loss, Outliers};
use flight_sim_network::{Measure, Normalization};
use flight_sim_quantize::testing::Maker;
use flight_sim_quantize::{Quantized, check, flight, flight_measure, quantize};

use crate::trained::{Trained, smooth_tile};

const THREE_BANDS: &str = "bands = 3
    variational = true
    encoder = [{ channels = 5 }, { channels = 4, stride = 2 }, { channels = 2, kernel = 3, stride = 2 }]
    decoder = [{ channels = 3, kernel = 3, stride = 2 }, { channels = 5 }, { stride = 2 }]";

fn quantized(trained: &Trained) -> Quantized {
    quantize(&trained.recipe, &trained.safetensors(), &trained.tiles).unwrap()
}

fn flown(quantized: &Quantized, measure: Measure, tile: &[u8]) -> (f64, Vec<u8>) {
    let model = flight::load(&quantized.sealed[dropstone_wire::HEADER_BYTES..]).unwrap();
    flight::score(model, flight_measure(measure), tile).unwrap()
}

fn assert_near_original(quantized: &Quantized, tile: &[u8]) {
    for (measure, share) in [(L2, 0.01), (Outliers, 0.02), (Loss, 0.03), (Latent, 0.1)] {
        let exact = quantized.original.scores(tile).by(measure).unwrap();
        let score = flown(quantized, measure, tile).0;
        assert!(
            (score - exact).abs() <= share * exact.abs().max(0.2),
            "{measure:?}: {score}, not {exact}"
        );
    }
}

/// Among others, for the fault of a transposed convolution that fills only its first channel.
#[test]
fn every_band_follows_the_trained_network_under_every_normalization() {
    for normalization in ["tile", "band", "pixel", "min-max"] {
        let trained = Trained::new(&format!("normalization = '{normalization}'\n{THREE_BANDS}"));
        let (quantized, tile) = (quantized(&trained), smooth_tile(&mut Maker::new(9), 3));
        let errors = trained.errors(&tile);
        let length = errors.iter().map(|&error| f64::from(error).powi(2)).sum::<f64>().sqrt();
        let original = quantized.original.scores(&tile).by(L2).unwrap();
        assert!(
            (original / length - 1.0).abs() < 1e-5,
            "{normalization}: {original}, not {length}"
        );

        assert_near_original(&quantized, &tile);
        let counts =
            if trained.recipe.normalization == Normalization::MinMax { 512.0 } else { 64.0 };
        for (map, errors) in flown(&quantized, L2, &tile).1.chunks(4096).zip(errors.chunks(4096)) {
            let off = |(&shown, error): (&u8, &f32)| {
                (f32::from(shown) - (error.abs() * counts).min(255.0)).abs()
            };
            let mean = map.iter().zip(errors).map(off).sum::<f32>() / 4096.0 / counts;
            assert!(mean < 0.05, "{normalization}: a band's map is off by {mean}");
        }
        assert!(quantized.report.l2_error_max < 0.02, "{:?}", quantized.report);
    }
}

#[test]
fn a_flat_tile_scores_as_the_original_does() {
    for normalization in ["tile", "min-max"] {
        let recipe = format!("normalization = '{normalization}'\n{THREE_BANDS}");
        let quantized = quantized(&Trained::new(&recipe));
        for measure in [L2, Outliers, Loss, Latent] {
            let scores = [0, 77, 255].map(|count| flown(&quantized, measure, &[count; 3 * 4096]).0);
            assert_eq!(scores, [scores[0]; 3]);
        }
        let exact = quantized.original.scores(&[77; 3 * 4096]).by(L2).unwrap();
        let score = flown(&quantized, L2, &[77; 3 * 4096]).0;
        assert!((score / exact - 1.0).abs() < 0.1, "{normalization}: {score}, not {exact}");
    }
}

#[test]
fn the_latent_distance_is_in_deviations_of_the_training_tiles() {
    let trained = Trained::new(THREE_BANDS);
    let quantized = quantized(&trained);
    let distance = |tile: &[u8]| quantized.original.scores(tile).by(Latent).unwrap();
    let squares = trained.tiles.chunks(3 * 4096).map(|tile| distance(tile).powi(2));
    let share = squares.sum::<f64>() / 40.0 / (16.0 * 16.0 * 2.0);
    assert!((0.8..1.0).contains(&share), "the mean square of a value is {share}");
    let (typical, novel) = (&trained.tiles[..3 * 4096], Maker::new(1).tile(3));
    assert!(flown(&quantized, Latent, &novel).0 > 1.5 * flown(&quantized, Latent, typical).0);
}

#[test]
fn dead_layers_and_flat_calibration_tiles_still_quantize() {
    let mut trained = Trained::new(THREE_BANDS);
    trained.tensors.get_mut("layers.1.weight").unwrap().1.fill(0.0);
    assert!(quantized(&trained).report.l2_error_max < 0.02);
    trained.tiles = vec![9; 3 * 4096];
    assert!(quantized(&trained).report.l2_error_max < 0.05);
}

#[test]
fn bad_weights_and_tiles_are_refused_with_the_reason() {
    let refusal = |spoil: fn(&mut Trained)| {
        let mut trained = Trained::new(THREE_BANDS);
        spoil(&mut trained);
        quantize(&trained.recipe, &trained.safetensors(), &trained.tiles).unwrap_err().to_string()
    };
    fn tensor<'a>(trained: &'a mut Trained, name: &str) -> &'a mut (Vec<usize>, Vec<f32>) {
        trained.tensors.entry(name.into()).or_insert((vec![1], vec![0.0]))
    }
    let cases: [(fn(&mut Trained), _); _] = [
        (|it| drop(it.tensors.remove("layers.1.norm.bias")), "no tensor layers.1.norm.bias"),
        (|it| tensor(it, "layers.6.weight").1.fill(1.0), "no use for the tensor layers.6.weight"),
        (
            |it| tensor(it, "layers.3.weight").0.swap(0, 1),
            "[3, 2, 3, 3], but the recipe needs [2, 3,",
        ),
        (
            |it| tensor(it, "layers.0.bias").1[2] = f32::NAN,
            "value 2 of tensor layers.0.bias is NaN",
        ),
        (
            |it| tensor(it, "layers.0.norm.running_var").1[0] = -1.0,
            "is -1; it must be zero or more",
        ),
        (|it| tensor(it, "layers.5.weight").1.fill(1e6), "layer 5 gives values too large"),
        (|it| tensor(it, "layers.0.weight").1.fill(3e38), "values too large"),
        (|it| it.tiles.truncate(4096), "4096 bytes are not one or more whole tiles of 64x64x3"),
        (|it| it.tiles.clear(), "0 bytes are not"),
    ];
    for (spoil, reason) in cases {
        let message = refusal(spoil);
        assert!(message.contains(reason), "{message}");
    }
    let trained = Trained::new(THREE_BANDS);
    let garbage = quantize(&trained.recipe, b"not safetensors", &trained.tiles).unwrap_err();
    assert!(garbage.to_string().starts_with("the weights are not a safetensors file"));
}

#[test]
fn a_network_too_large_to_fly_is_refused_before_training() {
    let recipe = "bands = 3
        encoder = [{ channels = 64 }, { channels = 64, kernel = 7 }]
        decoder = [{ channels = 64 }, {}]";
    let message = check(&recipe.parse().unwrap()).unwrap_err().to_string();
    assert!(message.contains("too large") && message.contains("at most 262144"), "{message}");
}
