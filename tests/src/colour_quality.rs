//! How well the defaults find the novel Mastcam tiles, on the host.

use std::path::Path;

use flight_sim_evaluate::{Case, Detection};
use flight_sim_formats::tables::read_flags;
use flight_sim_replay::{Item, Ranked, Rows, Sets, Target, rank};

use crate::support::{mastcam, setup};

const TILE_BYTES: usize = 64 * 64 * 6;

#[track_caller]
fn assert_finds_novel_tiles(ranked: &Ranked, labels: &Path) {
    let novel = read_flags(labels).unwrap();
    let case = |item: &Item| Case {
        score: item.standing.score,
        alarm: item.standing.rare,
        novel: novel[&item.name],
        kind: None,
        sol: item.sol,
    };
    let detection = Detection::of(ranked.items.iter().map(case).collect(), 0.05);
    let (auc, curves) = (detection.auc.unwrap(), detection.curves.unwrap());
    let (found, alarms) = (curves.at_false_alarm_rate.recall, curves.on_board);
    println!("AUC {auc:.3}, {found:.3} found at 5%; on board {alarms:?}");
    assert_eq!(detection.labelled, novel.len());
    assert!(auc >= 0.90 && found >= 0.55);
    assert!(alarms.false_alarm_rate <= 0.10 && alarms.recall >= 0.40);
}

#[test]
fn novel_tiles_are_found_with_few_false_alarms_at_any_exposure() {
    let Some(data) = mastcam() else { return };
    let rows = |folder| Rows::read(&data.join(folder)).unwrap();
    let mut setup = setup(Target::Host, "rare_one_in = 20\nprior_for_any_ranker = false");
    setup.save_prior = true;
    let (prior, typical) = (Some(rows("train")), Some(rows("validation")));
    let ranked = Sets { prior, typical, scored: rows("test") }.rank(&setup, |_, _| ()).unwrap();
    assert_finds_novel_tiles(&ranked, &data.join("labels.csv"));

    let darker = tempfile::tempdir().unwrap();
    for item in &ranked.items {
        let mut file = std::fs::read(data.join("test").join(&item.name)).unwrap();
        for level in file.last_chunk_mut::<TILE_BYTES>().unwrap() {
            *level = (f64::from(*level) * 0.45).round() as u8;
        }
        std::fs::write(darker.path().join(&item.name), file).unwrap();
    }
    setup.prior = ranked.saved_prior;
    let ranked = rank(&setup, None, Rows::read(darker.path()).unwrap(), |_, _| ()).unwrap();
    assert_finds_novel_tiles(&ranked, &data.join("labels.csv"));
}
