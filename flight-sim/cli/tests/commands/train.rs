//! `train` and `quantize`, on synthetic tiles.
//!
//! The ignored tests need `flight-sim-train` on the `PATH`; `cargo xtask test` puts it there.

use std::fs;

use flight_sim_network::{Measure, Recipe};
use flight_sim_quantize::Original;

use crate::{Desk, Run, finish, length};

const RECIPE: &str = r#"
bands = 3
encoder = [{ channels = 4, kernel = 3, stride = 2 }]
decoder = [{ kernel = 3, stride = 2 }]
training = { epochs = 2, batch = 2, learning_rate = 0.02 }
"#;

/// Waves that all bands share, each at a brightness of its own.
fn tile(seed: usize, [bands, side]: [usize; 2]) -> Vec<u8> {
    let sample = |at: usize| {
        let (band, y, x) = (at / side / side, at / side % side, at % side);
        let phase = (x * (1 + seed % 3) + y * (1 + seed % 2) + 7 * seed) as f64 / 9.0;
        (70.0 + 20.0 * band as f64 + 50.0 * phase.sin()) as u8
    };
    (0..bands * side * side).map(sample).collect()
}

impl Desk {
    fn with_tiles() -> Self {
        let desk = Self::new();
        desk.write("tiny.toml", RECIPE);
        for seed in 0..7 {
            desk.add_tile(if seed < 6 { "t" } else { "v" }, seed, [3, 64]);
        }
        desk
    }

    fn add_tile(&self, folder: &str, seed: usize, shape @ [bands, side]: [usize; 2]) {
        let bytes = flight_sim_synth::npy(&[bands, side, side], &tile(seed, shape));
        fs::create_dir_all(self.path(folder)).unwrap();
        self.write(&format!("{folder}/{seed}.npy"), bytes);
    }

    fn train(&self, options: &str) -> Run {
        self.run(&format!("train --train t --validation v --recipe tiny.toml --json {options}"))
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }
}

#[test]
fn a_bad_recipe_or_folder_is_refused_before_training() {
    let desk = Desk::with_tiles();
    let wide = "{ channels = 64, kernel = 7 }, ".repeat(6) + "{ channels = 4";
    let cases = [
        ("batch", "bacth", &["bacth", "`batch`"][..]),
        ("kernel = 3, stride = 2 }]\nt", "kernel = 3 }]\nt", &["32x32x3"]),
        ("{ channels = 4", &wide, &["cannot fly"]),
        ("bands = 3", "bands = 6", &["no usable tile in t", "64x64x3", "64x64x6"]),
    ];
    for (good, bad, words) in cases {
        desk.write("tiny.toml", RECIPE.replace(good, bad));
        desk.train("--out out").assert_refused(words);
    }
    desk.run("train --train t --validation v --epochs 0").assert_refused(&["epochs is 0"]);
    desk.run("train --train t --validation v --recipe deep").assert_refused(&["mastcam-deep"]);
    desk.run("train --train t --validation lost").assert_refused(&["lost"]);
    assert!(!desk.path("out").as_ref().exists() && !desk.path("autoencoder").as_ref().exists());
}

#[test]
fn without_the_trainer_it_says_how_to_install_it() {
    let desk = Desk::with_tiles();
    // A trainer may have been built beside the original.
    let alone = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = alone.path().join("flight-sim");
    fs::hard_link(env!("CARGO_BIN_EXE_flight-sim"), &program).unwrap();
    let mut command = std::process::Command::new(program);
    command.args(["train", "--train", "t", "--validation", "v"]);
    finish(command.env("PATH", alone.path()).current_dir(desk.path("")))
        .assert_refused(&["flight-sim-train", "cargo install"]);
}

#[test]
fn weights_from_elsewhere_are_quantized_and_compared() {
    let desk = Desk::new();
    (0..2).for_each(|seed| desk.add_tile("t", seed, [6, 64]));
    desk.add_tile("t", 2, [6, 32]);
    desk.write("w", include_bytes!("../../../models/mastcam-small/weights.safetensors"));
    desk.write("labels.csv", "name,novel\n0.npy,0\n1.npy,1\n");
    let options = "--weights w --train t --score t --labels labels.csv --json";

    let run = desk.run(&format!("quantize --recipe mastcam-small {options}"));
    assert!(run.status == 1 && run.errors.contains("32x32x6"), "{}", run.errors);
    let document = run.json();
    assert_eq!(document["model_bytes"], desk.read("autoencoder/autoencoder.model").len());
    assert_eq!(document["auc"][0]["measure"], "l2");
    assert_eq!(document["auc"][0]["float"], document["auc"][0]["flight"]);

    desk.run(&format!("quantize --recipe mastcam-deep {options}"))
        .assert_refused(&["layers.0.weight", "[12, 6, 5, 5]"]);
}

/// The quantizer's float network shares no arithmetic with burn's, so this checks the saved
/// weights, their running statistics, the padding and the losses of both.
#[test]
#[ignore = "needs flight-sim-train"]
fn with_the_trainer_the_loss_falls_and_the_validated_network_is_saved() {
    let desk = Desk::with_tiles();
    let cases = [("tile", "hybrid"), ("band", "mse"), ("pixel", "ssim"), ("min-max", "hybrid")];
    for (normalization, loss) in cases {
        desk.write("tiny.toml", format!("normalization = '{normalization}'{RECIPE}"));
        let document = desk.train(&format!("--loss {loss} --out {normalization}")).json();
        let figure = |epoch: usize, name| document["epochs"][epoch][name].as_f64().unwrap();
        assert!(figure(1, "train_loss") < figure(0, "train_loss"), "{document}");

        let recipe: Recipe = serde_json::from_value(document["recipe"].clone()).unwrap();
        let weights = desk.read(&format!("{normalization}/weights.safetensors"));
        let held_out = tile(6, [3, 64]);
        let scores = Original::new(&recipe, &weights, &held_out).unwrap().scores(&held_out);
        let lowest = figure(0, "validation_loss").min(figure(1, "validation_loss"));
        assert!((scores.by(Measure::Loss).unwrap() - lowest).abs() < 1e-4, "{scores:?} {document}");
    }
}

#[test]
#[ignore = "needs flight-sim-train"]
fn with_the_trainer_a_resumed_run_equals_an_unbroken_one() {
    let desk = Desk::with_tiles();
    let with_dropout = RECIPE.replace("decoder = [", "decoder = [{ kernel = 1 }, ");
    desk.write("tiny.toml", format!("variational = true{with_dropout}"));
    let unbroken = desk.train("--out unbroken").json();
    assert_eq!(desk.train("--out broken --epochs 1").status, 0);
    desk.train("--out broken").assert_refused(&["--resume"]);
    desk.train("--out broken --resume --seed 1").assert_refused(&["seed = 0", "seed = 1"]);
    assert_eq!(desk.train("--out broken --resume").json()["epochs"], unbroken["epochs"]);
    for file in ["weights.safetensors", "autoencoder.model"] {
        assert!(desk.read(&format!("broken/{file}")) == desk.read(&format!("unbroken/{file}")));
    }
    assert_ne!(desk.train("--out other --seed 1").json()["epochs"], unbroken["epochs"]);

    let checkpoint = desk.read("broken/train.checkpoint");
    desk.write("broken/train.checkpoint", &checkpoint[..checkpoint.len() / 2]);
    desk.train("--out broken --resume").assert_refused(&["damaged"]);
    desk.add_tile("t", 8, [3, 64]);
    desk.train("--out unbroken --resume").assert_refused(&["other tiles"]);
}

#[test]
#[ignore = "needs flight-sim-train"]
fn with_the_trainer_a_stalled_run_stops_and_spares_the_users_files() {
    let desk = Desk::with_tiles();
    // Steps this small change no weight that matters, and nothing else changes without batch norm.
    let frozen =
        RECIPE.replace("0.02", "1e-9, patience = 1").replace("4,", "4, batch_norm = false,");
    desk.write("tiny.toml", frozen);
    desk.write("recipe.toml", "mine");
    let document = desk.train("--epochs 50 --out .").json();
    assert_eq!(document["stopped_early"], true);
    assert_eq!(length(&document["epochs"]) - 1, document["best_epoch"]);
    assert_eq!(desk.read("recipe.toml"), b"mine");
    assert_eq!(document["files"]["recipe"], "recipe-2.toml");
}

#[test]
#[ignore = "needs flight-sim-train"]
fn with_the_trainer_three_bands_train_by_default_and_fly() {
    let desk = Desk::with_tiles();
    let run = desk.run("train --train v --validation v --epochs 1");
    assert!(run.status == 0 && run.errors.contains("validation tiles too"), "{}", run.errors);
    let rank = "rank --ranker autoencoder --model autoencoder/autoencoder.model --score t --json";
    let items = desk.run(rank).json()["items"].take();
    assert_eq!(length(&items), 6);
    assert!(items[0]["score"].as_f64().unwrap() > 0.0, "{items}");
}
