//! Folders as they are downloaded: several cameras, both eyes, thumbnails, colour and large frames.

use super::*;
use flight_sim_formats::{Samples, open};

/// One band of grey levels, from a synthetic sol of 384x384.
fn levels(desk: &Desk, sol: u32) -> Vec<u8> {
    let frame = open(desk.path(&format!("sols/synthetic_sol{sol:04}.IMG"))).unwrap().frame();
    let Samples::Bits8(levels) = frame.unwrap().into_eight_bits().samples else { panic!() };
    levels
}

/// An array of bands, lines and samples.
fn write_array(desk: &Desk, name: &str, shape: [usize; 3], levels: &[u8]) {
    fs::create_dir_all(desk.path(name).as_ref().parent().unwrap()).unwrap();
    desk.write(&format!("{name}.npy"), flight_sim_synth::npy(&shape, levels));
}

fn column(list: &Value, field: &str) -> Vec<Value> {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

/// Sols 1347 and 1349 in `download/early`, and sols 1371 and 1372 in `download/late`.
fn download() -> Desk {
    let desk = Desk::with_sols(3);
    for (name, scene) in [
        ("early/NLA_517071516EDR_F0541490NCAM00001M1", 1),
        ("early/NRA_517071516EDR_F0541490NCAM00001M1", 1),
        ("early/NLA_517071516EDR_T0541490NCAM00001M1", 1),
        ("early/FLB_517071516EDR_F0541490FHAZ00001M1", 2),
        ("early/1349ML0009350080201949C00_DRCX", 3),
        ("late/NLB_519216253EDR_F0542784NCAM00001M1", 2),
        ("late/1372MR0009350080201950C00_DRCX", 1),
    ] {
        write_array(&desk, &format!("download/{name}"), [1, 384, 384], &levels(&desk, scene));
    }
    desk
}

#[test]
fn each_camera_keeps_a_prior_and_repeats_are_left_out() {
    let desk = download();
    let run = desk.run("replay download --json --target host");
    let (json, frames) = (run.json(), &run.json()["frames"]);
    assert_eq!((run.status, length(&json["skipped"])), (0, 0));
    assert_eq!(column(frames, "prior"), ["Hazcam", "Navcam", "Mastcam", "Navcam", "Mastcam"]);
    let (before, added) = (column(frames, "prior_targets"), column(frames, "added_to_prior"));
    assert!(added.iter().all(|count| count.as_u64() > Some(0)));
    assert_eq!(before, [0.into(), 0.into(), 0.into(), added[1].clone(), added[2].clone()]);
    assert_eq!(column(&json["left_out"], "reason"), ["thumbnail", "right_eye"]);
    let page = desk.run("replay download --target host").out;
    for words in ["own prior", "Hazcam: 1 frame", "the thumbnail of", "right eye", "by file name"] {
        assert!(page.contains(words), "{words}: {page}");
    }
}

#[test]
fn a_scan_gives_each_camera_a_prior_and_a_turn_in_the_downlink() {
    let desk = download();
    let scan = |rest: &str| desk.run(&format!("scan --json --target host download{rest}"));
    let whole = scan(" --save-prior whole --out out");
    let frames = &whole.json()["frames"];
    assert_eq!(whole.status, 0, "{}", whole.errors);
    assert_eq!(column(frames, "prior"), ["Hazcam", "Navcam", "Mastcam", "Navcam", "Mastcam"]);
    let mut by_rank = frames.as_array().unwrap().clone();
    by_rank.sort_by_key(|frame| frame["rank"].as_u64());
    assert!(
        by_rank[3]["prior"] != by_rank[4]["prior"]
            && by_rank[..3].iter().any(|it| it["prior"] == "Hazcam")
    );

    scan("/early --save-prior early");
    for prior in ["early", "download/early"] {
        let late = scan(&format!("/late --prior {prior}")).json();
        assert_eq!(column(&late["frames"], "score"), column(frames, "score")[3..], "{prior}");
    }
    let run = scan("/early --prior download/late");
    assert!(run.status == 0 && run.errors.contains("nothing for Hazcam"), "{}", run.errors);
}

#[test]
fn a_scanned_picture_goes_with_a_camera_of_its_bands_and_a_bare_prior_with_one_camera() {
    let desk = Desk::with_sols(3);
    let colour = [1, 2, 3].map(|sol| levels(&desk, sol)).concat();
    write_array(&desk, "m/0001ML000935000C", [3, 384, 384], &colour);
    write_array(&desk, "m/0002ML000935001C", [3, 384, 384], &colour);
    write_array(&desk, "m/grey_sol3", [3, 384, 384], &levels(&desk, 1).repeat(3));
    let json = desk.run("scan m --json --target host").json();
    assert_eq!(column(&json["frames"], "prior")[1..], ["Mastcam in 3 bands", "Navcam"]);

    let desk = download();
    desk.run(
        "scan download/late/NLB_519216253EDR_F0542784NCAM00001M1.npy --target host --save-prior p",
    );
    let saved = fs::read(desk.path("p")).unwrap();
    let list =
        dropstone::wire::Envelope::open(dropstone::wire::Format::PRIOR, &saved).unwrap().rest;
    desk.write("bare", &saved[..saved.len() - list.len()]);
    desk.run("scan download --prior bare --target host").assert_refused(&["whose it is"]);
}

#[test]
fn an_undated_frame_is_not_given_the_targets_of_a_real_sol() {
    let desk = Desk::with_sols(1);
    for name in ["f/sol1", "f/picture"] {
        write_array(&desk, name, [1, 384, 384], &levels(&desk, 1));
    }
    for (file, count) in [("", 0), ("picture", 1)] {
        let rows = format!("1,,1,10,10,40,40\n2,{file},1,10,10,40,40\n");
        desk.write("t.csv", format!("sol,file,id,x,y,width,height\n{rows}"));
        let json = desk.run("replay f --targets t.csv --json --target host").json();
        assert_eq!([0, 1].map(|at| length(&json["frames"][at]["targets"])), [1, count]);
    }
}

#[test]
fn undated_frames_take_no_sol_from_real_ones() {
    let desk = Desk::with_sols(3);
    let names = ["early/sol1", "early/a", "early/b", "late/sol2", "undated/a", "undated/b"];
    for (name, scene) in names.into_iter().zip([1, 2, 3].into_iter().cycle()) {
        write_array(&desk, name, [1, 384, 384], &levels(&desk, scene));
    }
    for command in ["replay", "scan"] {
        let run = |paths: &str| {
            let options = format!("--json --target host --save-prior {command}");
            let frames = desk.run(&format!("{command} {paths} {options}")).json()["frames"].take();
            let saved = desk.run(&format!("inspect {command} --json")).json();
            (column(&frames, "sol"), saved["frames"].as_u64(), saved["last_sol"].as_u64())
        };
        assert_eq!(run("undated"), (vec![1.into(), 2.into()], Some(2), None));
        assert_eq!(run(&format!("late --prior {command}")), (vec![2.into()], Some(3), Some(2)));
        assert_eq!(run("early"), (vec![1.into(), 2.into(), 3.into()], Some(3), Some(1)));
        assert_eq!(run(&format!("late --prior {command}")), (vec![2.into()], Some(4), Some(2)));
        assert_eq!(
            run(&format!("undated --prior {command}")),
            (vec![4.into(), 5.into()], Some(6), Some(2))
        );
    }
    desk.run("scan late --prior early --target host --save-prior both");
    assert_eq!(desk.run("inspect both --json").json()["frames"], 4);
}

#[test]
fn a_right_eye_stands_in_for_a_damaged_left_one() {
    let desk = download();
    desk.write("download/early/NLA_517071516EDR_F0541490NCAM00001M1.npy", "cut");
    let json = desk.run("replay download/early --json --target host").json();
    assert!(json["frames"].to_string().contains("NRA_"), "{}", json["left_out"]);
}

#[test]
fn a_mixed_replay_in_two_parts_equals_one_and_loses_no_camera() {
    let desk = download();
    let replay =
        |rest: &str| desk.run(&format!("replay --json --target host download{rest}")).json();
    let whole = replay(" --save-prior whole");
    replay("/early --save-prior parts");
    let late = replay("/late --prior parts --save-prior parts");
    for field in ["targets", "prior_targets"] {
        assert_eq!(column(&late["frames"], field), column(&whole["frames"], field)[3..]);
    }
    let saved = fs::read(desk.path("parts")).unwrap();
    assert!(saved == fs::read(desk.path("whole")).unwrap());

    // Hazcam's comes first, and this run would not load it.
    let mut damaged = saved.clone();
    damaged[100] ^= 1;
    for file in [&damaged[..], &saved[..saved.len() / 2], &saved[..saved.len() - 1]] {
        desk.write("bad", file);
        desk.run("replay download/late --prior bad").assert_refused(&["saved prior"]);
    }
}

#[test]
fn a_large_frame_runs_if_it_fits_and_no_limit_is_set() {
    let desk = Desk::with_sols(1);
    let scene = levels(&desk, 1);
    for (name, side) in [("a", 2048), ("b", 4096)] {
        let mut large = vec![0; side * side];
        large
            .chunks_mut(side)
            .zip(scene.chunks(384))
            .for_each(|(to, row)| to[..384].copy_from_slice(row));
        write_array(&desk, &format!("large/{name}"), [1, side, side], &large);
    }
    let run = desk.run("replay large --json");
    assert_eq!((run.status, &run.json()["frames"][0]["size"][0]), (1, &2048.into()));
    assert!(run.errors.contains("b.npy") && run.errors.contains("16 MB"), "{}", run.errors);
    desk.write("my.toml", "limits.width_max_px = 1024");
    desk.run("replay large/a.npy --config my.toml").assert_refused(&["limits.width_max_px"]);
}

#[test]
#[cfg(target_os = "linux")]
fn cut_files_and_vast_claims_are_refused_within_512_mb() {
    let desk = Desk::with_sols(1);
    let whole = fs::read(desk.path("sols/synthetic_sol0001.IMG")).unwrap();
    desk.write("cut.img", &whole[..whole.len() - 1]);
    desk.write("vast.vic", "LBLSIZE=46 FORMAT='HALF' NL=90000 NS=90000    ");
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (8, 60000, 60000)}";
    desk.write("vast.npy", [b"\x93NUMPY\x01\0v\0", format!("{header:117}\n").as_bytes()].concat());
    for (file, cause) in [("cut.img", "cut short"), ("vast.vic", "limit"), ("vast.npy", "limit")] {
        let mut capped = Command::new("sh");
        capped.args([
            "-c",
            "ulimit -v 524288 && exec \"$@\"",
            "sh",
            env!("CARGO_BIN_EXE_flight-sim"),
        ]);
        finish(capped.args(["replay", file]).current_dir(&desk.0)).assert_refused(&[file, cause]);
    }
}

#[test]
fn colour_is_ranked_as_colour_and_kept_apart_from_grey() {
    let desk = Desk::with_sols(2);
    let tinted = |sol| {
        let band = |share: u32| {
            levels(&desk, sol).into_iter().map(move |it| (u32::from(it) * share / 8) as u8)
        };
        Vec::from_iter([8, 6, 4].into_iter().flat_map(band))
    };
    write_array(&desk, "m/0001ML000935000C", [3, 384, 384], &tinted(1));
    write_array(&desk, "m/0002ML000935001C", [3, 384, 384], &levels(&desk, 1).repeat(3));
    write_array(&desk, "m/unnamed_sol3", [3, 384, 384], &tinted(2));
    let json = desk.run("replay m --json --out out").json();
    let colour = "Mastcam in 3 bands";
    assert_eq!(column(&json["frames"], "prior"), [colour, "Mastcam", colour]);
    assert_eq!(json["priors"][0]["rankers"][0]["features"], "spectral");
    assert_eq!(json["frames"][2]["prior_targets"], json["frames"][0]["added_to_prior"]);
    assert!(length(&json["frames"][2]["targets"]) > 0);
    let packet = fs::read(desk.path("out/sol-2-Mastcam.results")).unwrap();
    assert_eq!(json["packets"][1]["bytes"], packet.len());

    let by_shape = desk.run("replay m --json --target host --features shape").json();
    assert_eq!(column(&by_shape["frames"], "prior"), ["Mastcam"; 3]);

    for (filter, band) in tinted(1).chunks(384 * 384).enumerate() {
        write_array(&desk, &format!("filters/sol1_L{filter}"), [1, 384, 384], band);
    }
    let stacked = desk.run("replay filters --stack --json --target host").json();
    let scores = |json: &Value| column(&json["frames"][0]["targets"], "score");
    assert_eq!((length(&stacked["frames"]), scores(&stacked)), (1, scores(&json)));
}
