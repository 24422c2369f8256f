//! `scan`.

use super::tiles::{ground, items_where, npy, with_patch};
use super::*;

#[test]
fn a_scan_covers_the_edges_drops_blank_tiles_and_sends_the_odd_frame_first() {
    let desk = Desk::new();
    fs::create_dir(desk.path("frames")).unwrap();
    let blanks = |[x, y, band]: [usize; 3]| match (x / 64, y / 64) {
        (0, 0) => 0,
        (1, 0) => 255,
        _ => ground(2)([x, y, band]),
    };
    desk.write("frames/1.npy", npy([512, 640, 3], ground(1)));
    desk.write("frames/2.npy", npy([200, 300, 3], blanks));
    desk.write("frames/3.npy", npy([200, 300, 3], with_patch(3, [260, 160])));
    desk.write("frames/4.npy", npy([64, 64, 3], |_| 0));
    desk.write("frames/5.npy", npy([63, 300, 3], ground(5)));
    let run = desk.run("scan frames --json --out out");
    let (scanned, host) = (run.json(), desk.run("scan frames --json --target host").json());
    assert!(run.status == 1 && run.errors.contains("5.npy: it is 300x63"), "{}", run.errors);
    let [first, blank, odd, black] = [0, 1, 2, 3].map(|index| &scanned["frames"][index]);
    assert_eq!((&first["ranked_against"], &odd["prior_tiles"]), (&"each_other".into(), &98.into()));
    assert_eq!(blank["dropped"].to_string(), r#"[{"x":0,"y":0},{"x":64,"y":0}]"#);
    assert_eq!(
        (length(&odd["tiles"]), &odd["tiles"][19]["x"], &odd["tiles"][19]["y"]),
        (20, &236.into(), &136.into())
    );
    assert!(
        odd["worst"][0] == 236 && odd["rank"] == 1 && black["score"].is_null(),
        "{}",
        odd["worst"]
    );
    assert_eq!(
        (&scanned["downlink"][0], &scanned["downlink"][3]),
        (&"3.npy".into(), &"4.npy".into())
    );
    assert!(fs::exists(desk.path(&format!("out/{}", odd["heat_map"].as_str().unwrap()))).unwrap());
    assert_eq!(host["frames"][2]["tiles"], odd["tiles"]);
    desk.run("scan frames/5.npy").assert_refused(&["300x63", "64x64"]);

    let alone = desk.run("scan frames/3.npy --json --target host").json();
    assert_eq!(
        (&alone["frames"][0]["worst"][0], &alone["alarm"]["calibrated"]),
        (&236.into(), &false.into())
    );
}

#[test]
fn a_frame_wider_than_the_flight_limit_is_scanned_in_panels() {
    let desk = Desk::new();
    desk.write("wide.npy", npy([128, 4100, 3], with_patch(1, [2060, 70])));
    desk.write(
        "part.npy",
        npy([128, 192, 3], |[x, y, band]| with_patch(1, [2060, 70])([x + 1984, y, band])),
    );
    desk.write("prior.npy", npy([256, 256, 3], ground(2)));
    let scanned =
        desk.run("scan wide.npy part.npy --prior prior.npy --json --target host --out out").json();
    let (part, wide) = (&scanned["frames"][0], &scanned["frames"][1]);
    assert_eq!((length(&wide["tiles"]), &wide["tiles"][64]["x"]), (130, &4036.into()));
    assert_eq!((wide["worst"].to_string(), &wide["score"]), ("[2048,64]".into(), &part["score"]));
}

#[test]
fn one_file_a_filter_scans_as_the_whole_frame_does() {
    let desk = Desk::new();
    let pixels = with_patch(1, [70, 70]);
    desk.write("whole.npy", npy([128, 192, 3], &pixels));
    for folder in ["filters", "plain"] {
        fs::create_dir(desk.path(folder)).unwrap();
    }
    for (band, name) in ["a", "b", "c"].iter().enumerate() {
        let file = npy([128, 192, 1], |[x, y, _]| pixels([x, y, band]));
        desk.write(&format!("filters/rock_L{}.npy", band + 1), &file);
        desk.write(&format!("plain/{name}.npy"), &file);
    }
    let frames = |arguments: &str| {
        desk.run(&format!("scan {arguments} --json --target host")).json()["frames"].take()
    };
    let whole = frames("whole.npy");
    for stacked in [frames("filters"), frames("plain --stack")] {
        assert_eq!((&stacked[0]["tiles"], length(&stacked[0]["stacked"])), (&whole[0]["tiles"], 3));
    }
    assert_eq!(length(&frames("filters --no-stack")), 3);
}

#[test]
fn a_rate_per_frame_is_calibrated_on_frames_and_outlasts_the_run() {
    let desk = Desk::new();
    for (folder, seeds) in [("prior", 0..12), ("typical", 12..52), ("today", 52..72)] {
        fs::create_dir(desk.path(folder)).unwrap();
        seeds.for_each(|seed| {
            desk.write(&format!("{folder}/{seed}.npy"), npy([128, 256, 3], ground(seed)))
        });
    }
    desk.write("today/99.npy", npy([128, 256, 3], with_patch(99, [70, 70])));
    let options = "--per frame --false-alarm-rate 0.1 --json --target host";
    let scan = |arguments: &str| desk.run(&format!("scan today {arguments} {options}")).json();
    let first = scan("--prior prior --calibrate typical --save-prior saved");
    assert_eq!(
        (&first["alarm"]["calibrated_on"], &first["frames"][20]["alarm"]),
        (&40.into(), &true.into())
    );
    assert!(items_where(&first["frames"], "alarm").count() <= 7);
    assert_eq!(scan("--prior prior --calibrate typical")["frames"], first["frames"]);
    let later = scan("--prior saved");
    assert_eq!(
        (&later["alarm"]["calibrated_on"], &later["frames"][0]["prior_tiles"]),
        (&61.into(), &264.into())
    );
    let few = scan("--prior prior");
    assert!(few["alarm"]["note"].as_str().unwrap().contains("too little"), "{}", few["alarm"]);
    assert_eq!(items_where(&few["frames"], "alarm").count(), 0);
}
