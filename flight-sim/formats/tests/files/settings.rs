//! TOML as people save it.

use crate::*;
use flight_sim_formats::read_toml;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    seed: u32,
    limits: Limits,
}

#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Limits {
    targets_max: u32,
    sol_targets_max: u32,
    reach_m: f64,
}

fn settings(file: impl AsRef<[u8]>) -> Result<Settings, String> {
    read_toml(&Folder::new().write("a.toml", file)).map_err(|error| error.to_string())
}

#[test]
fn the_encoding_and_the_line_ends_do_not_matter() {
    let text = "seed = 3 # café\n[limits]\nreach_m = 2.5\n";
    let clean = settings(text).unwrap();
    assert_eq!((clean.seed, clean.limits.reach_m), (3, 2.5));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for file in [
        marked.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.chars().map(|latin1| latin1 as u8).collect(),
    ] {
        assert_eq!(settings(file).as_ref(), Ok(&clean));
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    for (text, expected) in [
        (
            "[limits]\n\ntarget_max = 1",
            "line 3: unknown key `target_max`; the nearest is `targets_max`",
        ),
        ("[Limits]", "line 1: unknown key `Limits`; the nearest is `limits`"),
        ("[limits]\nreach_m = 2,5", "decimal point"),
        ("seed = -1", "line 1, `seed = -1`: invalid value"),
    ] {
        let message = settings(text).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}
