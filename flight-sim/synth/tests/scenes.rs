//! Scenes keep their promises, and their files read back as they were made.

use dropstone_base::{Window, enclosed_px};
use flight_sim_formats::tables::{read_novel, read_targets};
use flight_sim_formats::{Frame, Samples, find, open};
use flight_sim_synth::{Conditions, Error, Novelty, Rock, Scene, Traverse, write};
use glam::DVec3;
use std::fs;

const SMALL: Traverse =
    Traverse { seed: 5, width_px: 256, height_px: 256, bands: 1, conditions: Conditions::VARIED };

fn middle(rock: &Rock) -> (u32, u32) {
    let window = Window::around(&rock.outline);
    (window.x + window.width_px / 2, window.y + window.height_px / 2)
}

/// The range to the ground behind a rock's middle, and that place.
fn sighting(frame: &Frame, rock: &Rock) -> (f64, DVec3) {
    let (camera, (x, y)) = (frame.view.camera.unwrap(), middle(rock));
    let [c, a, h, v] = [camera.c, camera.a, camera.h, camera.v].map(DVec3::from);
    let ray = (h - a * f64::from(x)).cross(v - a * f64::from(y));
    let to_ground = ray * (-c.z / ray.z);
    (to_ground.length(), c + to_ground)
}

fn planted(scene: &Scene) -> Option<&Rock> {
    scene.rocks.iter().find(|rock| rock.novelty.is_some())
}

#[test]
fn range_exposure_and_sun_vary_along_a_traverse() {
    let scenes: Vec<Scene> = (3..33).map(|index| SMALL.sol(index)).collect();
    let most_over_least = |measure: fn(&Scene) -> Option<f64>| {
        let values = || scenes.iter().filter_map(measure);
        values().fold(0.0, f64::max) / values().fold(f64::MAX, f64::min)
    };
    assert!(most_over_least(|scene| Some(sighting(&scene.frame, planted(scene)?).0)) > 1.8);
    assert!(
        most_over_least(|scene| Some(scene.bands[0].iter().copied().map(f64::from).sum())) > 2.5
    );
    assert!(most_over_least(|scene| Some((-scene.frame.view.sun?[2]).asin().tan())) > 5.0);
}

#[test]
fn a_planted_colour_is_the_oddest_in_its_scene() {
    for (index, bands) in [(3, 3), (4, 3), (5, 6)] {
        let scene = Traverse { bands, ..Traverse::colour(5, 448, 400) }.sol(index);
        assert_eq!(
            scene.bands.iter().map(Vec::len).collect::<Vec<_>>(),
            vec![448 * 400; bands as usize]
        );
        let colour = |rock: &Rock| {
            let (x, y) = middle(rock);
            DVec3::from([0, 1, 2].map(|band| scene.bands[band][(y * 448 + x) as usize].into()))
                .normalize()
        };
        let oddness = |rock: &Rock| {
            scene.rocks.iter().map(|other| colour(other).distance(colour(rock))).sum::<f64>()
        };
        let oddest = scene.rocks.iter().max_by(|a, b| oddness(a).total_cmp(&oddness(b)));
        assert_eq!(oddest, planted(&scene));
    }
}

#[test]
fn a_scene_depends_on_seed_and_index_alone() {
    assert!(SMALL.sol(2) == SMALL.sol(2));
    assert!(SMALL.sol(2).frame != SMALL.sol(1).frame);
    assert!(SMALL.sol(2).frame != Traverse { seed: 6, ..SMALL }.sol(2).frame);
}

#[test]
fn novelties_start_on_the_fourth_sol_and_take_turns() {
    let planted = |index| -> Vec<Novelty> {
        Traverse::grey(5, 512).sol(index).rocks.iter().filter_map(|rock| rock.novelty).collect()
    };
    let turns = [Novelty::Vein, Novelty::Layering, Novelty::Rough, Novelty::Dark];
    assert_eq!((0..3).flat_map(planted).count(), 0);
    assert_eq!((3..7).flat_map(planted).collect::<Vec<_>>(), turns);
}

#[test]
fn the_dark_rock_is_where_its_outline_says() {
    let Scene { frame, rocks, .. } = SMALL.sol(6);
    let Samples::Bits12(counts) = frame.samples else { panic!("not 12 bits") };
    let (x, y) = middle(rocks.iter().find(|rock| rock.novelty == Some(Novelty::Dark)).unwrap());
    let mean = counts.iter().map(|&count| u32::from(count)).sum::<u32>() / counts.len() as u32;
    assert!(u32::from(counts[(y * frame.width_px + x) as usize]) < mean * 2 / 3);
    assert!(counts.iter().all(|count| (1..=4095).contains(count)));
}

#[test]
fn steady_rocks_lie_in_reach_and_beyond_the_wheels() {
    let steady = Traverse { conditions: Conditions::STEADY, ..Traverse::grey(5, 384) };
    for index in 0..12 {
        let Scene { frame, rocks, .. } = steady.sol(index);
        assert!(rocks.len() >= 8, "{} rocks", rocks.len());
        for rock in rocks {
            let (range_m, foot) = sighting(&frame, &rock);
            assert!(range_m < 7.0 && foot.y > 1.7, "{foot}");
            assert!(enclosed_px(&rock.outline) >= 100);
        }
    }
}

#[test]
fn written_frames_read_back_with_their_geometry() {
    let folder = tempfile::tempdir().unwrap();
    let mut scenes = Vec::new();
    write(&SMALL, 4, folder.path(), |scene| scenes.push(scene.clone())).unwrap();
    let found = find([folder.path()]);
    assert_eq!((found.frames.len(), found.skipped.len()), (4, 0));
    for (entry, scene) in found.frames.iter().zip(scenes) {
        assert_eq!((entry.sol, entry.clock, entry.synthetic), (scene.sol, Some(scene.clock), true));
        let mut frame = open(&entry.path).unwrap().frame().unwrap();
        let [read, made] = [frame.view.sun, scene.frame.view.sun].map(Option::unwrap);
        assert!(DVec3::from(read).distance(made.into()) < 1e-12);
        frame.view.sun = Some(made);
        assert!(frame == scene.frame);
    }
}

#[test]
fn the_written_tables_are_the_ground_truth() {
    let folder = tempfile::tempdir().unwrap();
    let mut rocks = Vec::new();
    let keep =
        |scene: &Scene| rocks.extend(scene.rocks.iter().map(|rock| (scene.sol, rock.clone())));
    write(&SMALL, 4, folder.path(), keep).unwrap();
    let targets = read_targets(folder.path().join("targets.csv")).unwrap();
    let read = targets.iter().map(|target| (target.place.sol, target.id, target.shape.outline()));
    assert!(read.eq(rocks.iter().map(|(sol, rock)| (*sol, rock.id, rock.outline.clone()))));
    let novel = read_novel(folder.path().join("novel.csv")).unwrap();
    let (sol, planted) = rocks.iter().find(|(_, rock)| rock.novelty.is_some()).unwrap();
    assert_eq!((novel.len(), novel[0].place.sol, novel[0].id), (1, *sol, planted.id));
}

#[test]
fn only_an_earlier_runs_files_are_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let run = |sols| write(&Traverse::grey(5, 64), sols, folder.path(), |_| ());
    run(3).unwrap();
    run(2).unwrap();
    assert_eq!(find([folder.path()]).frames.len(), 2);
    for name in ["targets.csv", "novel.csv", "synthetic_sol0002.IMG"] {
        let path = folder.path().join(name);
        fs::write(&path, "mine").unwrap();
        assert!(matches!(run(2), Err(Error::ForeignFile(named)) if named == path));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
        assert_eq!(fs::read_to_string(&path).unwrap(), "mine");
        fs::remove_file(path).unwrap();
        run(2).unwrap();
    }
}

#[test]
fn a_size_out_of_range_is_refused_with_the_range() {
    let error = Traverse::grey(5, 5000).check().unwrap_err();
    assert_eq!(error.to_string(), "the width is 5000; it must be from 64 to 4096");
}

#[test]
fn sols_rendered_together_are_those_rendered_alone() {
    let traverse = Traverse::grey(4, 64);
    assert!(traverse.sols(2..7).eq((2..7).map(|index| traverse.sol(index))));
}
