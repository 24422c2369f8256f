//! Checks the manual against the parser. This is a module of the program, whose parser is private.

mod pages;

use std::fs;

use clap::Parser;
use clap::error::ErrorKind;

use pages::{Code, checkout, is_placeholder, pages, words};

/// A mention may leave out what is required.
fn check_flight_sim(words: &[&str], is_mention: bool) -> Result<(), String> {
    let plain = words.iter().map(|word| word.trim_matches(['[', ']']));
    let filled = plain.map(|word| if is_placeholder(word) { "2" } else { word });
    let Err(error) = crate::Command::try_parse_from(filled) else { return Ok(()) };
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => Ok(()),
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => Err(error.to_string()),
        _ if is_mention => Ok(()),
        _ => Err(error.to_string()),
    }
}

fn check_cargo(words: &[&str]) -> Result<(), String> {
    let holds =
        |file, text: String| fs::read_to_string(checkout().join(file)).unwrap().contains(&text);
    let is_example = |name: &str| {
        let groups = ["crates", "flight-sim"].map(|it| fs::read_dir(checkout().join(it)).unwrap());
        let mut paths =
            groups.into_iter().flatten().map(|it| it.unwrap().path().join("examples").join(name));
        paths.any(|path| path.is_dir() || path.with_extension("rs").is_file())
    };
    let exists = |pair: &&[&str]| match pair {
        [_, name] if is_placeholder(name) => true,
        ["xtask", name] => holds("flight-sim/xtask/src/main.rs", format!("[\"{name}\"")),
        ["-p" | "--package", name] => holds("Cargo.lock", format!("name = \"{name}\"")),
        ["--example", name] => is_example(name),
        _ => true,
    };
    words.windows(2).find(|pair| !exists(pair)).map_or(Ok(()), |it| Err(format!("no {}", it[1])))
}

fn check(code: &Code) -> Result<(), String> {
    let (Code::Command(line) | Code::Mention(line)) = code else { return Ok(()) };
    let words = words(line);
    match words.first().and_then(|program| program.rsplit('/').next()) {
        Some("flight-sim") => check_flight_sim(&words, matches!(code, Code::Mention(_))),
        Some("cargo") => check_cargo(&words),
        _ => Ok(()),
    }
    .map_err(|why| format!("{line}\n{why}"))
}

#[test]
fn every_command_in_the_manual_parses() {
    let mut failures = Vec::new();
    for (page, code) in pages() {
        failures
            .extend(code.iter().filter_map(|it| check(it).err()).map(|it| format!("{page}: {it}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn mistakes_are_caught() {
    for line in [
        "flight-sim replay FRAMES --rankers rx",
        "flight-sim replay FRAMES --ranker forest",
        "target/release/flight-sim replay",
        "cargo xtask tests",
        "cargo run -p flight-simulator",
        "cargo run -p flight-sim --example none",
    ] {
        assert!(check(&Code::Command(line.into())).is_err(), "{line}");
    }
    assert!(check(&Code::Mention("flight-sim replay".into())).is_ok());
    assert!(check(&Code::Mention("flight-sim replays".into())).is_err());
}
