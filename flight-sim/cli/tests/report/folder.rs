//! Nothing that flight-sim did not write is overwritten, and a second run leaves one report.

use std::fs;
use std::os::unix::fs::symlink;

use crate::Desk;

const REPLAY: &str = "replay sols --target host --out out";
const FIRST_PICTURE: &str = "pictures/synthetic_sol0001.ranked.png";

fn names(desk: &Desk, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(desk.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn edited_and_replaced_files_survive_and_the_report_links_to_its_own() {
    let desk = Desk::with_sols(1);
    desk.run(REPLAY);
    let edited = desk.read("out/replay-targets.csv").replace('1', "2");
    let theirs =
        [("replay-targets.csv", &*edited), ("index.html", "mine"), (FIRST_PICTURE, "mine")];
    for (name, text) in theirs {
        fs::write(desk.path("out").join(name), text).unwrap();
    }
    for _ in 0..2 {
        let errors = String::from_utf8(desk.run(REPLAY).stderr).unwrap();
        assert!(errors.contains("out/index-2.html"), "{errors}");
    }
    for (name, text) in theirs {
        assert_eq!(desk.read(&format!("out/{name}")), text);
    }
    let page = desk.read("out/index-2.html");
    assert!(page.contains("\"replay-targets-2.csv\"") && page.contains("sol0001-2.ranked.png"));
}

#[test]
fn nothing_is_written_through_a_link() {
    let desk = Desk::with_sols(1);
    desk.run(REPLAY);
    // Moved away and linked back, they still match the ledger.
    for name in ["replay.json", "pictures"] {
        fs::rename(desk.path("out").join(name), desk.path(name)).unwrap();
        symlink(desk.path(name), desk.path("out").join(name)).unwrap();
    }
    fs::hard_link(desk.path("out/replay-targets.csv"), desk.path("kept.csv")).unwrap();
    fs::remove_file(desk.path("out/index.html")).unwrap();
    symlink(desk.path("nowhere"), desk.path("out/index.html")).unwrap();
    let outside = || {
        let files = ["replay.json", "kept.csv", FIRST_PICTURE, "nowhere"];
        (files.map(|name| fs::read(desk.path(name)).ok()), names(&desk, "pictures"))
    };
    let before = outside();
    desk.run(&format!("{REPLAY} --ranker random"));
    assert!(outside() == before);
    assert!(desk.path("out/pictures-2/synthetic_sol0001.ranked.png").is_file());
}

#[test]
fn a_ledger_of_another_origin_does_no_harm() {
    let desk = Desk::with_sols(1);
    desk.run(REPLAY);
    let ledger = desk.read("out/.flight-sim-files");
    fs::copy(desk.path("out/replay.json"), desk.path("outside.json")).unwrap();
    let forged = ledger.replace(" replay.json", " ../outside.json");
    fs::write(desk.path("out/.flight-sim-files"), forged).unwrap();
    desk.run(REPLAY);
    assert!(desk.path("outside.json").exists());

    fs::write(desk.path("out/.flight-sim-files"), "mine").unwrap();
    assert_eq!(desk.attempt(REPLAY).status.code(), Some(2));
    assert_eq!(desk.read("out/.flight-sim-files"), "mine");
}

#[test]
fn a_second_run_replaces_its_own_report_and_keeps_another_command_s() {
    let desk = Desk::with_sols(2);
    desk.write_tables();
    desk.run(REPLAY);
    desk.run("rank --prior prior.csv --score score.csv --target host --out out");
    let mut kept = names(&desk, "out");
    kept.retain(|name| name != "sol-1.results");
    assert!(desk.path("out").join(FIRST_PICTURE).exists());
    assert_eq!(desk.read("out/index.html"), desk.read("out/rank.html"));

    desk.run("replay sols/synthetic_sol0002.IMG --target host --out out");
    assert_eq!(names(&desk, "out"), kept);
    assert_eq!(desk.read("out/index.html"), desk.read("out/replay.html"));
    assert!(names(&desk, "out/pictures").iter().all(|name| name.starts_with("synthetic_sol0002")));
}

#[test]
fn a_report_among_frames_adds_none() {
    let desk = Desk::with_sols(2);
    let replay = || desk.run("replay sols --target host --json --out sols/report").stdout;
    assert!(replay() == replay());
}
