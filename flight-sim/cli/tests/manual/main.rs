//! Runs the manual's commands, each page in an empty folder.

mod pages;

use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use pages::{Code, is_placeholder, pages, words};

fn is_runnable(line: &str) -> bool {
    let words = words(line);
    let is_slow = line.split_once('#').is_some_and(|(_, comment)| comment.contains("slow"));
    if words.first() != Some(&"flight-sim") || is_slow || words.into_iter().any(is_placeholder) {
        return false;
    }
    let lacks_data = line.contains("$DROPSTONE_DATA") && env::var_os("DROPSTONE_DATA").is_none();
    if lacks_data {
        eprintln!("skipped: DROPSTONE_DATA is not set, so this is only parsed: {line}");
    }
    !lacks_data
}

/// Returns how many commands ran.
fn run_page(page: &str, code: &[Code]) -> Result<usize, String> {
    let folder = tempfile::tempdir().unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_flight-sim")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut count = 0;
    for code in code {
        match code {
            Code::File { name, contents } => fs::write(folder.path().join(name), contents).unwrap(),
            Code::Command(line) if is_runnable(line) => {
                let mut bash = Command::new("bash");
                bash.args(["-euo", "pipefail", "-c", line]).env("PATH", &path).current_dir(&folder);
                let output = bash.output().unwrap();
                if !output.status.success() {
                    return Err(format!(
                        "{page}: {line}\n{}",
                        String::from_utf8_lossy(&output.stderr)
                    ));
                }
                count += 1;
            }
            Code::Command(_) | Code::Mention(_) => {}
        }
    }
    Ok(count)
}

#[test]
fn the_manuals_commands_run() {
    let pages = pages();
    let outcomes: Vec<_> = thread::scope(|scope| {
        let runs: Vec<_> =
            pages.iter().map(|(page, code)| scope.spawn(|| run_page(page, code))).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    let failures: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(outcomes.into_iter().flatten().sum::<usize>() >= 10, "hardly any command was found");
}

#[test]
fn a_failing_command_is_reported() {
    let code =
        ["flight-sim --version", "flight-sim inspect FILE", "flight-sim inspect missing.png"];
    let code = code.map(|line| Code::Command(line.into()));
    assert_eq!(run_page("page", &code[..2]), Ok(1));
    assert!(run_page("page", &code).unwrap_err().contains("missing.png"));
}
