//! `rank` on tiles.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::*;

/// A NumPy file of `height` x `width` x `bands` bytes.
pub fn npy([height, width, bands]: [usize; 3], level: impl Fn([usize; 3]) -> u8) -> Vec<u8> {
    let levels = (0..height * width * bands)
        .map(|at| level([at / bands % width, at / bands / width, at % bands]));
    flight_sim_synth::npy(&[height, width, bands], &Vec::from_iter(levels))
}

/// Reddish, grainy ground, different for each `seed`.
pub fn ground(seed: usize) -> impl Fn([usize; 3]) -> u8 {
    let hash = BuildHasherDefault::<DefaultHasher>::default();
    move |[x, y, band]| {
        let noise = hash.hash_one([seed, x, y]).to_le_bytes();
        150 - 15 * band as u8 + noise[7] / 8 + noise[band] / 64
    }
}

/// The same with a blue square of 40 pixels from `corner`.
pub fn with_patch(seed: usize, corner: [usize; 2]) -> impl Fn([usize; 3]) -> u8 {
    move |[x, y, band]| {
        let is_inside =
            (corner[0]..corner[0] + 40).contains(&x) && (corner[1]..corner[1] + 40).contains(&y);
        ground(seed)([x, y, if is_inside { 5 - band } else { band }])
    }
}

impl Desk {
    /// Six-band tiles in a new folder, ten to a sol.
    fn tiles(&self, folder: &str, seeds: std::ops::Range<usize>) {
        fs::create_dir(self.path(folder)).unwrap();
        for seed in seeds {
            self.write(
                &format!("{folder}/sol{}_{seed}.npy", seed / 10),
                npy([64, 64, 6], ground(seed)),
            );
        }
    }
}

pub fn items_where<'a>(list: &'a Value, field: &'a str) -> impl Iterator<Item = &'a Value> {
    list.as_array().unwrap().iter().filter(move |item| item[field] == true)
}

#[test]
fn tiles_get_a_calibrated_alarm_that_is_saved_with_the_prior() {
    let desk = Desk::new();
    desk.tiles("prior", 0..200);
    desk.tiles("typical", 200..300);
    desk.tiles("today", 300..400);
    desk.write("today/sol40_odd.npy", npy([64, 64, 6], with_patch(400, [10, 10])));
    let rows: String = (300..400).map(|seed| format!("sol{}_{seed},0,sand\n", seed / 10)).collect();
    desk.write("labels.csv", format!("name,novel,kind\nsol40_odd.npy,1,blue\n{rows}"));
    let options = "--score today --false-alarm-rate 10% --labels labels.csv --json --target host";
    let first = desk
        .run(&format!(
            "rank --prior prior --calibrate typical --save-prior saved --out out {options}"
        ))
        .json();
    let (top, labels) = (&first["items"][0], &first["labels"]);
    assert_eq!(
        (&first["rankers"][0]["features"], &top["name"]),
        (&"spectral".into(), &"sol40_odd.npy".into())
    );
    assert!(top["rare"] == true && top["resembles_sol"].as_u64().unwrap() < 20, "{top}");
    assert!(fs::exists(desk.path(&format!("out/{}", top["picture"].as_str().unwrap()))).unwrap());
    assert_eq!(
        (&first["prior_rows"], &first["alarm"]["calibrated_on"]),
        (&200.into(), &100.into())
    );
    assert_eq!((&labels["labelled"], &labels["kinds"][0]["kind"]), (&101.into(), &"blue".into()));
    let false_alarms = labels["on_board"]["false_positives"].as_u64().unwrap();
    assert!((2..=20).contains(&false_alarms), "{false_alarms}");

    let again = desk.run(&format!("rank --prior saved {options}")).json();
    assert_eq!((&again["alarm"], &again["labels"]), (&first["alarm"], labels));
    let held_out = desk.run(&format!("rank --prior prior {options}")).json();
    assert_eq!(
        (&held_out["prior_rows"], &held_out["alarm"]["calibrated_on"]),
        (&200.into(), &50.into())
    );
    let strict =
        desk.run("rank --prior saved --score today --false-alarm-rate 0.001 --target host");
    assert!(
        strict.out.contains("too little typical data") && !strict.out.contains("RARE"),
        "{}",
        strict.out
    );
    desk.run("rank --prior saved --score today --false-alarm-rate 5").assert_refused(&["50%"]);

    desk.write("rgb.npy", npy([64, 64, 3], ground(0)));
    desk.run("scan rgb.npy --prior saved").assert_refused(&["3 bands", "prior has 6"]);

    // The same tile, as the corner of a frame.
    desk.write("frame.npy", npy([64, 100, 6], with_patch(400, [10, 10])));
    for prior in ["prior", "saved"] {
        let scanned =
            desk.run(&format!("scan frame.npy --prior {prior} --json --target host")).json();
        assert_eq!(scanned["frames"][0]["tiles"][0]["score"], top["score"], "{prior}");
    }
}

#[test]
fn a_tile_of_the_wrong_shape_is_named_with_the_reason() {
    let desk = Desk::new();
    desk.tiles("tiles", 0..2);
    desk.write("tiles/flat.npy", npy([64, 64, 6], |_| 90));
    desk.write("tiles/rgb.npy", npy([64, 64, 3], ground(2)));
    desk.write("small.npy", npy([32, 32, 6], ground(3)));
    let run = desk.run("rank --score tiles --ranker autoencoder --json --out out");
    let ranked = run.json();
    assert_eq!(
        (run.status, length(&ranked["items"]), &ranked["ranked_against"]),
        (1, 3, &"model".into())
    );
    assert!(
        run.errors.contains("rgb.npy: it has 3 bands, and the model mastcam-small takes 6"),
        "{}",
        run.errors
    );
    assert!(ranked["memory"]["arena_bytes"].as_u64().unwrap() <= 256 << 10, "{}", ranked["memory"]);
    assert!(
        ranked["cost"]["score_instructions"].as_u64().unwrap() <= 3 * 33_000_000,
        "{}",
        ranked["cost"]
    );
    assert!(ranked["cost"]["score_seconds"][0].as_f64() > Some(0.1), "{}", ranked["cost"]);
    let error_map = ranked["items"][0]["error_map"].as_str().unwrap();
    assert!(fs::exists(desk.path(&format!("out/{error_map}"))).unwrap());
    desk.run("rank --score small.npy --ranker autoencoder").assert_refused(&["32x32", "64x64"]);
    desk.run("rank --prior tiles --score tiles/rgb.npy")
        .assert_refused(&["3 bands", "prior has 6"]);
}

#[test]
fn a_tile_of_zeros_is_named_wherever_it_is() {
    let desk = Desk::new();
    desk.tiles("prior", 0..3);
    desk.tiles("today", 3..5);
    assert_eq!(desk.run("rank --prior prior --score today --target host").errors, "");
    for name in ["prior/gap.npy", "today/lost.npy"] {
        desk.write(name, npy([64, 64, 6], |_| 0));
    }
    let run = desk.run("rank --prior prior --score today --json --target host");
    let blank =
        Vec::from_iter(items_where(&run.json()["items"], "blank").map(|it| it["name"].clone()));
    assert_eq!((run.status, blank), (0, vec!["lost.npy".into()]));
    for words in ["prior, gap.npy is all zero", "score, lost.npy is all zero"] {
        assert!(run.errors.contains(words), "{}", run.errors);
    }
}

#[test]
fn flight_memory_does_not_follow_the_number_of_tiles_rows_or_targets() {
    let desk = Desk::new();
    let memory = |count: usize| {
        desk.tiles(&format!("tiles{count}"), 0..count / 20);
        desk.write("frame.npy", npy([64, 4 * count.max(64), 1], ground(0)));
        desk.write(
            "rows.csv",
            String::from_iter((0..count).map(|id| format!("r{id},{id},{}\n", id % 7))),
        );
        desk.write(
            "boxes.csv",
            String::from_iter((0..count).map(|id| format!("1,{id},{},9,4,4\n", id % 200))),
        );
        [
            &format!("rank --prior tiles{count} --score tiles{count}"),
            "scan frame.npy",
            "rank --prior rows.csv --score rows.csv",
            "replay frame.npy --targets boxes.csv --ranker random",
        ]
        .map(|command| {
            let memory = desk.run(&format!("{command} --json")).json()["memory"].take();
            memory["total_bytes"].as_u64().unwrap() - memory["stack_bytes"].as_u64().unwrap()
        })
    };
    let [few, many] = [25, 250].map(memory);
    assert!(few == many && many.iter().all(|&bytes| bytes < 4 << 20), "{few:?} {many:?}");
}
