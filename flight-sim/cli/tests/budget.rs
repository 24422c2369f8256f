//! `flight-sim budget`: each of its checks can fail.

use std::fs;
use std::path::Path;
use std::process::Command;

use flight_sim_cross::{Cross, System, workspace};
use flight_sim_emulator::FLIGHT_OBJECT;
use serde_json::Value;
use tempfile::TempDir;

const SMALL: &str = "limits = { width_max_px = 128, height_max_px = 128, sol_targets_max = 100 }\n";

/// The exit status, the JSON if there is any, and the messages.
fn run(folder: &TempDir, arguments: &str) -> (i32, Value, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flight-sim"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code().unwrap(), json, String::from_utf8(output.stderr).unwrap())
}

#[track_caller]
fn assert_ends(folder: &TempDir, arguments: &str, status: i32, words: &[&str]) -> Value {
    let (ended, json, messages) = run(folder, arguments);
    assert!(ended == status && words.iter().all(|it| messages.contains(it)), "{ended}: {messages}");
    json
}

fn folder_with(name: &str, contents: impl AsRef<[u8]>) -> TempDir {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
    folder
}

#[test]
fn a_passed_ceiling_and_a_stale_figure_fail_the_check() {
    let head = format!("# A remark.\n[[engine]]\n{SMALL}[ceilings]\nstack_static_bytes = 8192\n");
    let folder = folder_with("memory-budgets/small.toml", &head);
    let file = folder.path().join("memory-budgets/small.toml");
    assert_ends(&folder, "budget --update", 0, &[]);
    let recorded = fs::read_to_string(&file).unwrap();
    assert!(recorded.starts_with(&head), "{recorded}");
    assert_ends(&folder, "budget --check small", 0, &[]);

    let edited = recorded
        .replace("stack_static_bytes = 8192", "stack_static_bytes = 64\narena_byte = 1")
        .replace("\nscratch = ", "\nscratch = 1")
        .replace("\npavement = ", "\ncobbles = ");
    fs::write(&file, edited).unwrap();
    let words = [
        "past its ceiling of 64",
        "arena_byte has a ceiling, but no such figure",
        "small: arena.scratch is stale",
        "frames.pavement is stale: recorded absent",
        "frames.cobbles is stale",
    ];
    let json = assert_ends(&folder, "budget --check --json", 1, &words);
    assert_eq!(json["profiles"][0]["failures"].as_array().unwrap().len(), words.len());
}

#[test]
fn a_users_configuration_takes_what_replay_says() {
    let folder = folder_with("own.toml", SMALL);
    let budget = assert_ends(&folder, "budget --check --config own.toml --json --out out", 0, &[]);
    assert_eq!(budget["object"]["in_firmware"], true);
    assert_ends(&folder, "synth --out sols --sols 1 --size 128", 0, &[]);
    let replay = assert_ends(&folder, "replay sols --config own.toml --json", 0, &[]);
    let (planned, held) = (&budget["profiles"][0]["measured"], &replay["memory"]);
    let bytes = |of: &Value, name: &str| of[format!("{name}_bytes")].as_u64().unwrap();
    assert_eq!(
        bytes(planned, "total") - bytes(planned, "stack_static"),
        bytes(held, "total") - bytes(held, "stack"),
    );
}

#[test]
fn parameters_past_16_mb_are_added_up_without_being_run() {
    let folder = folder_with("huge.toml", "limits = { width_max_px = 4096, height_max_px = 4096 }");
    let words = ["total_bytes is", "past its ceiling of 16777216"];
    assert_ends(&folder, "budget --check --config huge.toml", 1, &words);
    assert_ends(
        &folder,
        "budget --config huge.toml default",
        0,
        &["warning", "ceiling of 4194304"],
    );
}

#[test]
fn each_broken_flight_rule_fails_the_check() {
    let cross = Cross::open(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()).unwrap();
    let manifest = workspace().join("flight-sim/audit/tests/fixture/Cargo.toml");
    let arguments = ["--quiet", "--features=faults"];
    let object =
        cross.object(System::BareMetal, &manifest, "dropstone_fixture", &arguments, "faulty");
    let folder = folder_with("faulty.o", fs::read(object.unwrap().file).unwrap());
    let words = ["panic path", "allocator", "float routine", "recursion", "lwsync"];
    assert_ends(&folder, "budget --check --object faulty.o", 1, &words);
}

#[test]
fn one_changed_constant_is_not_the_object_in_the_firmware() {
    let mut changed = FLIGHT_OBJECT.to_vec();
    let model = include_bytes!("../../../crates/segment/rocks.model");
    let start = changed.windows(model.len()).position(|bytes| bytes == model).unwrap();
    changed[start] ^= 1;
    let [shipped, changed] = [FLIGHT_OBJECT, &changed].map(|bytes| {
        assert_ends(&folder_with("a.o", bytes), "budget --check --object a.o --json", 0, &[])
    });
    assert_eq!([&shipped, &changed].map(|it| &it["object"]["in_firmware"]), [true, false]);
    assert_ne!(shipped["object"]["sha256"], changed["object"]["sha256"]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = folder_with("bad.toml", "[[engine]]\n[ceiling]");
    assert_ends(&folder, "budget navcam", 2, &["navcam", "default, "]);
    assert_ends(&folder, "budget bad.toml", 2, &["bad.toml", "ceilings"]);
    assert_ends(&folder, "budget --object bad.toml", 2, &["not a flight object"]);
    assert_ends(&folder, "budget --update", 2, &["no memory-budgets folder"]);
}
