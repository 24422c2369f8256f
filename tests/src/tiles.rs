//! Tiles and strips: the alarm on real tiles, and a whole frame on the PowerPC.

use flight_sim_formats::tables::read_flags;
use flight_sim_formats::{Entry, Frame, Samples, SolSource};
use flight_sim_replay::{Per, Rows, Scanned, ScannedFrame, Sets, Setup, Survey, Target};
use flight_sim_synth::Traverse;

use crate::support::*;

fn six_bands(width_px: u32, height_px: u32, index: u32) -> Frame {
    let scene = Traverse { bands: 6, ..Traverse::colour(1, width_px, height_px) }.sol(index);
    Frame { samples: Samples::Bits12(scene.bands.concat()), ..scene.frame }
}

fn scan(setup: &Setup, frames: &[Frame]) -> Scanned {
    let scored = Survey::of(
        (1..)
            .map(|sol| Entry { sol_source: SolSource::Label, ..entry(sol) })
            .zip(frames.iter().cloned()),
    );
    let setup = Setup { save_prior: true, ..setup.clone() };
    Sets { prior: None, typical: None, scored }.scan(&setup, Per::Tile, |_, _| Ok(())).unwrap()
}

fn assert_same_on_the_host(toml: &str, frames: &[Frame]) -> Scanned {
    let [emulated, host] =
        [Target::Ppc750, Target::Host].map(|target| scan(&setup(target, toml), frames));
    for (emulated, host) in emulated.frames.iter().zip(&host.frames) {
        assert_eq!(&ScannedFrame { cost: None, ..emulated.clone() }, host, "{toml}");
        assert!(
            emulated.cost.unwrap().longest_step <= STEP_INSTRUCTIONS_MAX,
            "{:?}",
            emulated.cost
        );
    }
    assert!(emulated.saved_prior == host.saved_prior, "{toml}");
    emulated
}

#[test]
fn a_six_band_mastcam_frame_is_scanned_in_four_mebibytes() {
    let scanned = assert_same_on_the_host("", &[six_bands(640, 448, 0), six_bands(1344, 1200, 3)]);
    assert_memory(scanned.memory, 4 * MIB);
    let ScannedFrame { tiles, dropped, .. } = &scanned.frames[1];
    assert_eq!(tiles.len() + dropped.len(), 21 * 19);
}

#[test]
fn rankers_of_pixels_see_a_whole_frame_before_any_of_it_joins_the_prior() {
    let frames = [six_bands(128, 130, 0), six_bands(128, 130, 1)];
    let scanned = assert_same_on_the_host("ranker = [{ kind = 'rx' }]", &frames);
    assert_eq!((scanned.rankers[0].features, scanned.frames[1].prior_tiles), ("pixels", 6));
}

#[test]
fn a_threshold_for_five_percent_of_validation_tiles_holds_on_the_test_tiles() {
    let Some(folder) = mastcam() else { return };
    let [prior, typical, scored] =
        ["train", "validation", "test"].map(|set| Rows::read(&folder.join(set)).unwrap());
    let sets = Sets { prior: Some(prior), typical: Some(typical), scored };
    let ranked = sets.rank(&setup(Target::Host, "rare_one_in = 20"), |_, _| ()).unwrap();
    let novel = read_flags(folder.join("labels.csv")).unwrap();
    let [false_alarms, found] = [false, true].map(|label| {
        let items = || ranked.items.iter().filter(|item| novel[&item.name] == label);
        items().filter(|item| item.standing.rare).count() as f64 / items().count() as f64
    });
    assert!(false_alarms <= 0.10 && found >= 0.5, "{false_alarms}, {found}");
}
