//! The C example on a big-endian PowerPC beside the Rust example on this machine.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use flight_sim_synth::Traverse;
use tempfile::TempDir;

/// Builds the C example round the shipped object, with `more` on the command line, and runs it.
fn run_c(folder: &Path, more: &str) -> Output {
    fs::write(folder.join("dropstone.o"), flight_sim_emulator::FLIGHT_OBJECT).unwrap();
    let script = format!(
        r#"powerpc-linux-gnu-gcc -std=c11 -Wall -Wextra -Werror -O2 -mcpu=750 -mhard-float -static \
            -I "$ROOT/crates/capi/include" "$ROOT"/examples/c/*.c dropstone.o {more} -lm -o rover &&
        qemu-ppc -cpu 750 rover *.IMG"#
    );
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    Command::new("sh").args(["-c", &script]).env("ROOT", root).current_dir(folder).output().unwrap()
}

fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn they_pick_the_same_rocks_and_keep_their_prior_through_resets() {
    let folder = TempDir::new().unwrap();
    let frames = [0, 1, 2].map(|index| {
        let counts = Traverse::grey(5, 1024).sol(index).bands.remove(0);
        let path = folder.path().join(format!("{index}.IMG"));
        fs::write(&path, Vec::from_iter(counts.into_iter().flat_map(u16::to_be_bytes))).unwrap();
        path
    });
    let rust = |frames: &[_]| {
        printed(Command::new(env!("CARGO_BIN_EXE_rover")).args(frames).output().unwrap())
    };
    let text = printed(run_c(folder.path(), ""));
    assert_eq!(text, rust(&frames));

    let count = |start| text.lines().filter(|line| line.starts_with(start)).count();
    let blank_slots = format!("cause {}\n", dropstone::Cause::NoWholeSlot as u32);
    assert!(count("pick") >= 3 && count("downlink") == 3, "{text}");
    assert!(count("event") == 1 && text.contains(&blank_slots), "{text}");
    // Only the slots can carry the first sol's frame over to the third sol's results.
    let other_start = rust(&[1, 1, 2].map(|index| frames[index].clone()));
    assert_ne!(text.lines().last(), other_start.lines().last());
}

#[test]
fn the_c_example_notices_a_displaced_sqrt() {
    let folder = TempDir::new().unwrap();
    // What a soft-float routine looks like to a hard-float caller.
    fs::write(folder.path().join("sqrt.c"), "double sqrt(double x) { return x; }").unwrap();
    let output = run_c(folder.path(), "sqrt.c");
    assert!(String::from_utf8_lossy(&output.stderr).contains("has been displaced"), "{output:?}");
}
