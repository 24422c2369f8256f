//! `cargo xtask`: sets up, demonstrates, tests, benchmarks and packs the workspace.

mod dist;
mod flight_check;
mod setup;
mod test;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use flight_sim_cross::{Cross, Result, System, run, workspace};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  setup                  install whatever the other commands lack
  demo [ARGUMENT...]     run `flight-sim demo`
  test [STEP...]         check formatting, lints, the flight object and the budgets, and run every test
  bench [ARGUMENT...]    count every stage and ranker, and time flight-sim; --help lists the arguments
  check-flight           audit only the flight object, and give the source line of each breach
  update-budgets         measure again, and rewrite the figures in memory-budgets/
  dist [--out DIR] [--flight-sim FILE]
                         pack the header, the PowerPC objects and flight-sim, which is built
                         in release unless one is given [default DIR: target/dist]";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let outcome = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["setup"] => setup::programs().and_then(|()| setup::compiler()),
        ["demo", ref arguments @ ..] => demo(arguments),
        ["bench", ref arguments @ ..] => bench(arguments),
        ["test", ref steps @ ..] => test::run_steps(steps),
        ["check-flight"] => check_flight(),
        ["update-budgets"] => update_budgets(),
        ["dist", ref options @ ..] if let Some(dist) = dist::Dist::parse(options) => dist.pack(),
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

fn demo(arguments: &[&str]) -> Result<()> {
    prepare_to_emulate()?;
    hand_over(cargo("run --release --package=flight-sim --bin=flight-sim -- demo").args(arguments))
}

fn bench(arguments: &[&str]) -> Result<()> {
    prepare_to_emulate()?;
    setup::packages(&[flight_sim_cross::Need::XZ])?;
    if arguments.contains(&"--peers") && arguments.contains(&"--update") {
        setup::compiler()?;
        // CI cannot lint this driver, since that downloads a peer.
        let manifest = "flight-sim/peers/drivers/math/Cargo.toml";
        let mut clippy =
            cargo(&format!("clippy --locked --manifest-path={manifest} -- -Dwarnings"));
        run(clippy.env("CARGO_TARGET_DIR", target()?))?;
    }
    // The benchmark times the flight-sim that lies beside it.
    run(&mut cargo("build --release --package=flight-sim --package=flight-sim-bench"))?;
    hand_over(Command::new(target()?.join("release/flight-sim-bench")).args(arguments))
}

fn prepare_to_emulate() -> Result<()> {
    setup::packages(&[setup::QEMU])?;
    // Opening the folder installs rust-src, here in plain view and not inside a build script.
    cross().map(drop)
}

/// Runs a program from the caller's folder, so that paths in its arguments mean what they seem to.
fn hand_over(program: &mut Command) -> Result<()> {
    let status = program.current_dir(env::current_dir()?).status()?;
    // It has said what went wrong, and its status tells a failed check from bad input.
    std::process::exit(status.code().unwrap_or(2))
}

fn check_flight() -> Result<()> {
    println!("{}", flight_check::check(&cross()?.flight_object(System::BareMetal)?)?);
    Ok(())
}

fn update_budgets() -> Result<()> {
    prepare_to_emulate()?;
    run(&mut cargo("run --package=flight-sim -- budget --update"))
}

/// Cargo's `target` folder.
fn target() -> Result<PathBuf> {
    // This program is TARGET/debug/xtask.
    Ok(env::current_exe()?.ancestors().nth(2).ok_or("xtask is not in a target folder")?.into())
}

fn cross() -> Result<Cross> {
    Cross::open(&target()?)
}

fn cargo(arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(workspace());
    cargo
}
