//! `cargo xtask`: sets up, demonstrates and tests the workspace.

mod flight_check;
mod setup;

use std::env;
use std::process::{Command, ExitCode};

use flight_sim_cross::{Cross, Result, System, run, workspace};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  setup                   install whatever the other commands lack
  demo [ARGUMENT...]      run `flight-sim demo`
  test                    check formatting, lints and the flight object, and run every test
  check-flight            audit only the flight object, and give the source line of each breach";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["setup"] => setup_everything(),
        ["demo", ref arguments @ ..] => demo(arguments),
        ["test"] => test(),
        ["check-flight"] => check_flight(),
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn setup_everything() -> Result<()> {
    setup::packages(&[setup::QEMU, setup::BINUTILS, setup::C_COMPILER, setup::QEMU_USER])?;
    setup::linters()?;
    cross().map(drop)
}

fn demo(arguments: &[&str]) -> Result<()> {
    setup::packages(&[setup::QEMU])?;
    // Opening the folder installs rust-src, here in plain view and not inside a build script.
    cross()?;
    // From the caller's folder, so that paths in the arguments mean what they seem to.
    let mut demo = cargo("run --release --package=flight-sim --bin=flight-sim -- demo");
    let status = demo.current_dir(env::current_dir()?).args(arguments).status()?;
    // It has said what went wrong, and its status tells a failed check from bad input.
    std::process::exit(status.code().unwrap_or(2))
}

fn test() -> Result<()> {
    setup_everything()?;
    let steps: [(&str, &dyn Fn() -> Result<()>); _] = [
        ("formatting", &|| run(&mut cargo("fmt --all --check"))),
        ("the flight object", &|| check_flight()),
        ("cargo check", &|| {
            run(&mut cargo("check --locked --workspace --exclude=flight-sim-train --all-targets"))
        }),
        ("clippy, host", &|| {
            run(&mut cargo(
                "clippy --workspace --exclude=flight-sim-train --all-targets -- -Dwarnings",
            ))
        }),
        ("clippy, PowerPC", &|| cross()?.clippy()),
        // Not captured, so that a test can say that it skipped real data.
        ("tests", &|| {
            run(&mut cargo(
                "test --workspace --exclude=flight-sim-train --no-fail-fast -- --nocapture",
            ))
        }),
    ];
    let mut failed = Vec::new();
    for (name, step) in steps {
        eprintln!("==> {name}");
        if let Err(error) = step() {
            eprintln!("error: {error}");
            failed.push(name);
        }
    }
    if !failed.is_empty() {
        return Err(format!("these steps failed: {}", failed.join("; ")).into());
    }
    eprintln!("==> all passed");
    Ok(())
}

fn check_flight() -> Result<()> {
    println!("{}", flight_check::check(&cross()?.flight_object(System::BareMetal)?)?);
    Ok(())
}

fn cross() -> Result<Cross> {
    // This program is TARGET/debug/xtask.
    Cross::open(env::current_exe()?.ancestors().nth(2).ok_or("xtask is not in a target folder")?)
}

fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(workspace());
    cargo
}
