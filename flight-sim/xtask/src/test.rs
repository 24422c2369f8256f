//! `cargo xtask test`: every check, ordered so that nothing is compiled twice and no core idles.

use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use flight_sim_cross::{Result, run, workspace};

use crate::{cargo, check_flight, cross, setup, target};

/// Every step selects these packages, since another choice would change the features of their
/// dependencies and compile those again. The trainer's dependencies take minutes, so it goes apart.
const PACKAGES: &str = "--locked --workspace --exclude=flight-sim-train";

type Step = (&'static str, fn() -> Result<()>);

/// These need only the compiler.
const CHECKS: [Step; 4] =
    [("format", format), ("flight", check_flight), ("check", check), ("clippy", clippy)];

/// This and the rest need the programs that `setup` installs.
const TESTS: [Step; 1] = [("tests", tests)];

/// These run beside `INSTALL`, which leaves a core idle for much of its time.
const MEASURES: [Step; 2] = [("budgets", budgets), ("counts", counts)];
const INSTALL: [Step; 1] = [("install", install)];

/// The first runs beside all of the above, and the second after everything.
const TRAINER: [Step; 2] = [("trainer", trainer), ("training", training)];

/// Runs the steps that are named, or else all.
pub fn run_steps(names: &[&str]) -> Result<()> {
    let known: Vec<_> = [&CHECKS[..], &TESTS, &MEASURES, &INSTALL, &TRAINER]
        .concat()
        .iter()
        .map(|step| step.0)
        .collect();
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(format!("{name} is not one of the steps {}", known.join(", ")).into());
    }
    let failures = |steps: &[Step]| -> Vec<_> {
        let chosen = steps.iter().filter(|(name, _)| names.is_empty() || names.contains(name));
        chosen.filter(|step| !passes(step)).map(|step| step.0).collect()
    };

    setup::compiler()?;
    let mut failed = thread::scope(|scope| {
        let programs = scope.spawn(|| passes(&("setup", setup::programs)));
        let trainer = scope.spawn(|| failures(&TRAINER[..1]));
        let mut failed = failures(&CHECKS);
        if programs.join().expect("no step panics") {
            failed.extend(failures(&TESTS));
            let measures = scope.spawn(|| failures(&MEASURES));
            failed.extend(failures(&INSTALL));
            failed.extend(measures.join().expect("no step panics"));
        } else {
            failed.push("setup");
        }
        failed.extend(trainer.join().expect("no step panics"));
        failed
    });
    failed.extend(failures(&TRAINER[1..]));
    if !failed.is_empty() {
        return Err(
            format!("to run what failed again: cargo xtask test {}", failed.join(" ")).into()
        );
    }
    eprintln!("==> all passed");
    Ok(())
}

fn passes((name, step): &Step) -> bool {
    eprintln!("==> {name}");
    let start = Instant::now();
    let outcome = step();
    let verdict =
        outcome.as_ref().map_or_else(|error| format!("FAILED: {error}"), |()| "ok".into());
    eprintln!("==> {name}, after {} s: {verdict}", start.elapsed().as_secs());
    outcome.is_ok()
}

fn format() -> Result<()> {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("fmt --manifest-path=flight-sim/peers/drivers/math/Cargo.toml --check"))?;
    run(&mut cargo("fmt --manifest-path=fuzz/Cargo.toml --check"))
}

fn check() -> Result<()> {
    run(&mut cargo(&format!("check {PACKAGES} --all-targets")))
}

fn clippy() -> Result<()> {
    run(&mut cargo(&format!("clippy {PACKAGES} --all-targets -- -Dwarnings")))?;
    cross()?.clippy()?;

    // With the workspace's versions and settings, most of its dependencies are checked already.
    fs::copy(workspace().join("Cargo.lock"), workspace().join("fuzz/Cargo.lock"))?;
    run(cargo("clippy --manifest-path=fuzz/Cargo.toml --all-targets -- -Dwarnings")
        .env("CARGO_TARGET_DIR", target()?)
        .envs([("CARGO_PROFILE_DEV_OPT_LEVEL", "1"), ("CARGO_PROFILE_DEV_DEBUG", "false")])
        // Nothing is linked, so libFuzzer's C++ need not be compiled.
        .env("CUSTOM_LIBFUZZER_PATH", "/dev/null"))
}

fn cargo_test(arguments: &str) -> Command {
    // Not captured, so that a test can say that it skipped real data.
    cargo(&format!("test {PACKAGES} {arguments} --nocapture"))
}

fn tests() -> Result<()> {
    run(&mut cargo_test("--no-fail-fast --"))
}

fn budgets() -> Result<()> {
    run(built("flight-sim")?.args(["budget", "--check"]))
}

fn counts() -> Result<()> {
    run(built("flight-sim-bench")?.arg("--counts"))
}

fn built(program: &str) -> Result<Command> {
    // Building its tests builds the program too, with the features of the steps before.
    run(&mut cargo(&format!("test {PACKAGES} --no-run --quiet")))?;
    let mut command = Command::new(target()?.join("debug").join(program));
    command.current_dir(workspace());
    Ok(command)
}

fn install() -> Result<()> {
    run(&mut cargo_test("--test=install -- --ignored"))
}

/// Lints and tests in one build. It prints when it ends, so as not to mix with the other steps.
fn trainer() -> Result<()> {
    let log = target()?.join("trainer.log");
    let file = fs::File::create(&log)?;
    let outcome = ["build", "test"].into_iter().try_for_each(|verb| {
        run(cargo(&format!("{verb} --locked --profile=unoptimized --package=flight-sim-train"))
            .env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver")
            .env("CLIPPY_ARGS", "-Dwarnings")
            .stdout(file.try_clone()?)
            .stderr(file.try_clone()?))
    });
    eprint!("{}", fs::read_to_string(log)?);
    outcome
}

/// `flight-sim train`, with the trainer on the path.
fn training() -> Result<()> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = [target()?.join("unoptimized")].into_iter().chain(env::split_paths(&path));
    run(cargo_test("--tests -- --ignored with_the_trainer").env("PATH", env::join_paths(folders)?))
}
