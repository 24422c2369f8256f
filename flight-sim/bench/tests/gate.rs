//! The program as CI runs it, on one quick case.

use std::fs;
use std::process::Command;

use serde_json::Value;

const CASE: &str = "table/rx/32x4:8";

/// The exit status, the JSON and the messages.
fn bench(arguments: &[&str]) -> (Option<i32>, Value, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_flight-sim-bench"));
    let output =
        program.arg("--json").args(arguments).env_remove("DROPSTONE_DATA").output().unwrap();
    let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
    (output.status.code(), json, String::from_utf8(output.stderr).unwrap())
}

fn against(record: &str) -> (Option<i32>, Value, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, record).unwrap();
    bench(&[CASE, "--record", file.path().to_str().unwrap()])
}

#[test]
fn a_count_fails_without_a_record_or_more_than_two_percent_over_it() {
    let (status, json, said) = against("");
    assert_eq!(status, Some(1));
    assert!(said.contains(&format!("FAILED: {CASE}: learn has no record")), "{said}");
    assert!(said.contains("skipped the real inputs"), "{said}");

    let [learn, rank, whole] = ["learn", "rank", "whole"]
        .map(|part| json["cases"][0]["counts"][part]["instructions"].as_u64().unwrap());
    let record = |learn| format!("['{CASE}']\nlearn = {learn}\nrank = {rank}\nwhole = {whole}");
    let least = (learn * 100).div_ceil(102);
    assert_eq!(against(&record(least)).0, Some(0));
    let (status, json, _) = against(&record(least - 1));
    let failure =
        format!("{CASE}: learn rose from {} to {learn} instructions, by more than 2%", least - 1);
    assert_eq!((status, &json["failures"]), (Some(1), &Value::from([failure])));
}

#[test]
fn another_seed_gives_other_inputs_and_a_profile_names_functions() {
    let [first, second] = ["1", "2"].map(|seed| {
        let (status, json, said) = bench(&["table/iforest/32x4", "--profile", "--seed", seed]);
        assert_eq!(status, Some(0), "{said}");
        json["cases"][0].clone()
    });
    assert_ne!(first["counts"]["learn"], second["counts"]["learn"]);
    assert!(first["profile"].to_string().contains("dropstone_iforest"), "{first}");
}

#[test]
fn a_word_that_names_no_case_is_an_error() {
    let (status, _, said) = bench(&["no-such-case"]);
    assert!(status == Some(2) && said.contains("no case's name holds no-such-case"), "{said}");
}
