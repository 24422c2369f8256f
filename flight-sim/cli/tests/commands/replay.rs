//! `replay`.

use super::*;

#[test]
fn replay_gives_the_documented_json_and_measures_only_the_powerpc() {
    let desk = Desk::with_sols(2);
    let (emulated, host) = (
        desk.run("replay sols --json").json(),
        desk.run("replay sols --json --target host").json(),
    );
    let frame = &emulated["frames"][1];
    assert_eq!((&frame["file"], &frame["sol"]), (&"synthetic_sol0002.IMG".into(), &2.into()));
    for field in
        ["id", "outline", "area", "aim", "score", "rank", "rare", "range_m", "cleared", "why_not"]
    {
        assert!(frame["targets"][0].get(field).is_some(), "{field}");
    }
    let stages = frame["cost"]["stages"].as_object().unwrap();
    assert_eq!(
        frame["cost"]["instructions"],
        stages.values().filter_map(Value::as_u64).sum::<u64>()
    );
    assert!(
        ["segment", "features", "rank", "commit"]
            .iter()
            .all(|&stage| stages[stage].as_u64() > Some(0))
    );
    assert!(emulated["memory"]["total_bytes"].as_u64().unwrap() <= 4 << 20);
    assert!(host["memory"].is_null() && host["frames"][1]["cost"].is_null());
    assert_eq!(host["frames"][1]["targets"], frame["targets"]);
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_still_run() {
    let desk = Desk::with_sols(2);
    let whole = fs::read(desk.path("sols/synthetic_sol0001.IMG")).unwrap();
    desk.write("sols/cut.IMG", &whole[..whole.len() / 2]);
    desk.write("sols/text.png", "not a picture");
    let run = desk.run("replay sols --json --target host");
    assert_eq!(
        (run.status, length(&run.json()["frames"]), length(&run.json()["skipped"])),
        (1, 2, 2)
    );
    assert!(run.errors.contains("cut.IMG") && run.errors.contains("text.png"), "{}", run.errors);
    desk.run("replay sols/text.png").assert_refused(&["text.png"]);
    desk.run("replay nowhere").assert_refused(&["nowhere"]);
}

#[test]
fn a_missing_qemu_is_named() {
    let desk = Desk::with_sols(1);
    finish(desk.command("replay sols").env("DROPSTONE_QEMU", "./no-such-qemu"))
        .assert_refused(&["no-such-qemu"]);
}

#[test]
fn settings_that_cannot_work_are_refused_with_the_reason() {
    let desk = Desk::with_sols(1);
    desk.run("replay sols --ranker lrx --features shape")
        .assert_refused(&["lrx on shape", "pixels"]);
    desk.run("replay sols --ranker rx --features pixels")
        .assert_refused(&["rx on pixels", "two or more bands"]);
    desk.run("replay sols --ranker pca --features stats --k 7")
        .assert_refused(&["k is 7", "residual"]);
    desk.write("boxes.csv", "sol,id,x,y,width,height\n1,5,10,10,40,40\n");
    desk.run("replay sols --targets boxes.csv --features shape").assert_refused(&["box", "shape"]);
    assert_eq!(
        desk.run("replay sols --targets boxes.csv --json").json()["frames"][0]["targets"][0]["id"],
        5
    );
    for (toml, named) in [
        ("[safety]\nreach = 5", "reach_m"),
        ("safety.reach_m = nan", "reach_m"),
        ("signature.size.min = 1", "area"),
        ("limits.segments = false", "only outlined"),
    ] {
        desk.write("my.toml", toml);
        desk.run("replay sols --config my.toml").assert_refused(&[named]);
    }
}

#[test]
fn settings_without_effect_are_noted_and_the_run_goes_on() {
    let desk = Desk::with_sols(1);
    desk.write("my.toml", "limits.bands = 3\nranker = [{ trees = 9, neighbours = 1 }]");
    for (options, unused) in [
        ("--ranker iforest --k 2 --measure l2 --model none", &["k", "measure", "model"][..]),
        ("--ranker iforest,pca --k 2", &[]),
        ("--config my.toml", &["trees", "limits.bands"]),
    ] {
        let run = desk.run(&format!("replay sols --target host {options}"));
        let noted = Vec::from_iter(run.errors.lines().filter_map(|line| line.split('`').nth(1)));
        assert_eq!((run.status, &noted[..]), (0, unused), "{}", run.errors);
    }
}

#[test]
fn a_replay_in_two_parts_equals_one() {
    let desk = Desk::with_sols(3);
    let whole = desk.run("replay sols --json --target host --save-prior whole.prior").json();
    desk.run(
        "replay sols/synthetic_sol0001.IMG sols/synthetic_sol0002.IMG --save-prior parts.prior",
    );
    let last = "replay sols/synthetic_sol0003.IMG --json --target host --prior parts.prior --save-prior parts.prior";
    assert_eq!(desk.run(last).json()["frames"][0], whole["frames"][2]);
    assert!(
        fs::read(desk.path("parts.prior")).unwrap() == fs::read(desk.path("whole.prior")).unwrap()
    );
    assert_eq!(desk.run("inspect whole.prior --json").json()["last_sol"], 3);
    desk.run("replay sols --prior whole.prior --features stats")
        .assert_refused(&["another representation", "texture"]);
}

#[test]
fn an_arm_whose_angles_cannot_be_read_may_be_anywhere() {
    let desk = Desk::with_sols(1);
    let mut product = fs::read(desk.path("sols/synthetic_sol0001.IMG")).unwrap();
    let find =
        |bytes: &[u8], text: &[u8]| bytes.windows(text.len()).position(|at| at == text).unwrap();
    let keyword = find(&product, b"ARTICULATION_DEVICE_ANGLE");
    let angle = keyword + find(&product[keyword..], b"(") + 1;
    product[angle..][..3].copy_from_slice(b"UNK");
    desk.write("arm.IMG", product);
    let frame = &desk.run("replay arm.IMG --json --target host").json()["frames"][0];
    assert_eq!((length(&frame["picks"]), &frame["rover_left_out"]), (0, &false.into()));
    assert!(frame["notes"].to_string().contains("joint angles"), "{}", frame["notes"]);
}

#[test]
fn frames_without_a_sol_or_of_one_second_all_join_the_prior() {
    let desk = Desk::with_sols(3);
    desk.run("replay sols --target host --out sols");
    assert_eq!(length(&desk.run("replay sols --json --target host").json()["frames"]), 3);
    let picture = |sol| desk.path(&format!("sols/pictures/synthetic_sol000{sol}.ranked.png"));
    let names = [
        "NLB_521691393EDR_D0552068NCAM00385M_.png",
        "NLB_521691393EDR_F0552068NCAM00385M_.png",
        "a.png",
    ];
    names.iter().zip(1..).for_each(|(name, sol)| desk.write(name, fs::read(picture(sol)).unwrap()));
    let options = "--json --target host --save-prior saved";
    let dated = desk.run(&format!("replay {} {} {options}", names[0], names[1])).json();
    let undated = desk.run(&format!("replay a.png --prior saved {options}")).json();
    assert_eq!(undated["frames"][0]["sol"], 1400);
    for frame in [&dated["frames"][1], &undated["frames"][0]] {
        assert!(frame["added_to_prior"].as_u64() > Some(0), "{}", frame["notes"]);
    }
}

#[test]
fn given_polygons_may_be_long_or_cross_themselves() {
    let desk = Desk::with_sols(1);
    let zigzag: Vec<_> = (0..4000).map(|at| format!("{} {}", at % 300, 10 + at % 7)).collect();
    let rows: String = (0..8).map(|id| format!("1,{id},{}\n", zigzag.join(" "))).collect();
    desk.write("given.csv", format!("sol,id,polygon\n1,9,0 0 60 60 60 0 0 60\n{rows}"));
    desk.write("novel.csv", "sol,id\n1,77\n");
    let run =
        desk.run("replay sols --targets given.csv --labels novel.csv --features shape --json");
    let targets = run.json()["frames"][0]["targets"].as_array().unwrap().clone();
    assert_eq!(targets.len(), 9);
    assert!(
        targets.iter().all(|target| target["area"].as_f64() == target["values"]["area"].as_f64())
    );
    assert!(run.errors.contains("no target 77"), "{}", run.errors);
}

#[test]
fn files_of_the_user_are_never_overwritten() {
    let desk = Desk::with_sols(1);
    desk.write("replay.json", "mine");
    for _ in 0..2 {
        assert_eq!(desk.run("replay sols --target host --out .").status, 0);
    }
    assert!(
        fs::exists(desk.path("replay-2.json")).unwrap()
            && !fs::exists(desk.path("replay-3.json")).unwrap()
    );
    desk.run("replay sols --save-prior replay.json").assert_refused(&["replay.json"]);
    assert_eq!(fs::read_to_string(desk.path("replay.json")).unwrap(), "mine");
}
