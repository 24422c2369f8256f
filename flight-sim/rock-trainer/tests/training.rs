//! The trainer and the built-in model, on synthetic scenes and, where it is at hand, real data.

use std::path::PathBuf;

use dropstone_segment::{BUILT_IN_MODEL, Model, SegmentParams};
use flight_sim_rock_trainer::{Dataset, Error, Scene, Scores, Selection, Settings, train};
use flight_sim_synth::{Conditions, Traverse};

fn synthetic(seed: u64, sols: u32, size_px: u32) -> Dataset {
    let traverse = Traverse { conditions: Conditions::STEADY, ..Traverse::grey(seed, size_px) };
    let scene = |index| Scene::of_synthetic(traverse.sol(index));
    Dataset { rocks: (0..sols).map(scene).collect(), traverse: Vec::new() }
}

fn score(scenes: &Selection, model: &[u8]) -> Scores {
    let mut scores = Scores::default();
    scenes.score(&Model::new(model).unwrap(), &SegmentParams::default(), &mut scores);
    scores
}

#[test]
fn a_short_training_teaches_the_flight_code_to_find_rocks() {
    let model = train(&synthetic(2, 4, 512).all(), Settings { seed: 1, steps: 250 }, || {});
    let scores = score(&synthetic(3, 3, 512).all(), &model);
    assert!(scores.iou.value() > 0.3 && scores.aim.value() > 0.8, "{scores}");
}

#[test]
fn the_seed_decides_the_model() {
    let data = synthetic(2, 1, 128);
    let model = |seed| train(&data.all(), Settings { seed, steps: 3 }, || {});
    assert_eq!(model(1), model(1));
    assert_ne!(model(1), model(2));
}

#[test]
fn the_built_in_model_finds_synthetic_rocks_at_any_size() {
    for size_px in [512, 1024, 1500] {
        let scores = score(&synthetic(4, 2, size_px).all(), BUILT_IN_MODEL);
        assert!(scores.iou.value() > 0.4 && scores.precision.value() > 0.8, "{size_px}: {scores}");
        assert_eq!(scores.aim.value(), 1.0);
    }
}

#[test]
fn folds_share_out_whole_sites() {
    let mut data = synthetic(2, 6, 64);
    for (scene, sol) in data.rocks.iter_mut().zip([10, 25, 40, 300, 301, 900]) {
        scene.sol = sol;
    }
    let sols = |fold| {
        data.all()
            .split(fold, 2)
            .map(|part| part.rocks.iter().map(|scene| scene.sol).collect::<Vec<_>>())
    };
    assert_eq!(sols(0), [[300, 301, 900], [10, 25, 40]]);
    assert_eq!(sols(1), [[10, 25, 40], [300, 301, 900]]);
}

#[test]
fn a_folder_without_images_is_named() {
    let data = tempfile::tempdir().unwrap();
    let images = data.path().join("rocks/images");
    std::fs::create_dir_all(&images).unwrap();
    assert!(matches!(Dataset::read(data.path()), Err(Error::Empty(path)) if path == images));
}

/// The model was trained on these scenes, so this only guards against regressions.
/// The manual's figures are from sites left out of training.
#[test]
fn the_built_in_model_holds_on_real_scenes_and_in_dim_light() {
    let Some(folder) = std::env::var_os("DROPSTONE_DATA").map(PathBuf::from) else {
        return println!("skipped: DROPSTONE_DATA is not set");
    };
    let mut data = Dataset::read(&folder).unwrap();
    let scores = score(&data.all(), BUILT_IN_MODEL);
    assert!(
        scores.on_sand.value() <= 0.01 && scores.frames_with_targets.value() >= 0.85,
        "{scores}"
    );
    data.traverse.clear();
    for grey in data.rocks.iter_mut().flat_map(|scene| &mut scene.grey) {
        *grey = (f32::from(*grey) * 0.4).round() as u8;
    }
    for scores in [scores, score(&data.all(), BUILT_IN_MODEL)] {
        assert!(scores.iou.value() >= 0.68 && scores.aim.value() >= 0.9, "{scores}");
        assert!(scores.recall.value() >= 0.45 && scores.precision.value() >= 0.45, "{scores}");
    }
}
