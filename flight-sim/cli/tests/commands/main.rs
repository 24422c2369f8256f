//! The command line as a user meets it, on synthetic files.

mod cameras;
mod rank;
mod replay;
mod scan;
mod stored;
mod tiles;
mod train;

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

struct Run {
    status: i32,
    out: String,
    errors: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("no JSON; errors: {}", self.errors))
    }

    fn assert_refused(&self, words: &[&str]) {
        assert_eq!((self.status, self.out.as_str()), (2, ""), "{}", self.errors);
        assert!(words.iter().all(|word| self.errors.contains(word)), "{}", self.errors);
    }
}

/// An empty working folder.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with_sols(sols: u32) -> Self {
        let desk = Self::new();
        assert_eq!(
            desk.run(&format!("synth --out sols --size 384 --seed 3 --sols {sols}")).status,
            0
        );
        desk
    }

    fn path(&self, name: &str) -> impl AsRef<Path> + use<> {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flight-sim"));
        command.args(arguments.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Run {
        finish(&mut self.command(arguments))
    }
}

fn finish(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        errors: text(output.stderr),
    }
}

fn length(list: &Value) -> usize {
    list.as_array().unwrap().len()
}

#[test]
fn the_demo_needs_no_files_and_says_that_it_is_synthetic() {
    let desk = Desk::new();
    let run = desk.run("demo --out .");
    assert_eq!(run.status, 0, "{}", run.errors);
    for words in ["Synthetic sol 1", "each other", "PICK", "planted novelty", "modelled", "Memory:"]
    {
        assert!(run.out.contains(words), "{words}: {}", run.out);
    }
    assert_eq!(
        desk.run("inspect --json pictures/synthetic_sol0008.ranked.png").json()["samples"],
        1024
    );
}

#[test]
fn study_scores_every_pairing_on_given_or_found_outlines() {
    let desk = Desk::with_sols(5);
    for outlines in ["--targets", "--truth"] {
        let study = desk.run(&format!("study sols --labels sols/novel.csv {outlines} sols/targets.csv --json --target host")).json();
        assert_eq!((length(&study["pairings"]), length(&study["agreement"])), (20, 20));
        assert_eq!(
            (&study["synthetic"], &study["possible"]),
            (&true.into(), &length(&study["sols"]).into())
        );
        assert_eq!(study["agreement"][0][0], 2 * length(&study["sols"]));
    }
}
