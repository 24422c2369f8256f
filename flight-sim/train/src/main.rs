//! The trainer that `flight-sim train` starts; `flight_sim_network::trainer` says how they talk.
#![forbid(unsafe_code)]

mod loss;
mod model;
mod run;
mod tiles;
mod weights;

use std::io::{self, IsTerminal, Read, Write};
use std::process::{self, ExitCode};
use std::{env, thread};

use anyhow::{Context, Result, ensure};
use flight_sim_network::trainer::{Job, VERSION};

use crate::run::Run;
use crate::tiles::Tiles;

fn main() -> ExitCode {
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("flight-sim-train: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn serve() -> Result<()> {
    ensure!(
        env::args_os().len() == 1 && !io::stdin().is_terminal(),
        "`flight-sim train` starts this program (version {VERSION}); see `flight-sim train --help`"
    );
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let job: Job = serde_json::from_str(&line)
        .context("cannot read the job; install flight-sim and this program from the same source")?;
    ensure!(job.version == VERSION, "this is version {VERSION}, but flight-sim is {}", job.version);
    job.recipe.check()?;
    let train = read_samples(job.train_tiles * job.recipe.tile_samples())?;
    let validation = read_samples(job.validation_tiles * job.recipe.tile_samples())?;
    // Do not outlive a flight-sim that was killed.
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::exit(2);
    });

    let tiles = Tiles::new(&job.recipe, train, validation);
    let mut run = Run::new(&job.recipe, &tiles, job.checkpoint)?;
    while let Some(checkpoint) = run.next_epoch()? {
        writeln!(io::stdout(), "{}", serde_json::to_string(checkpoint)?)?;
    }
    Ok(())
}

fn read_samples(count: usize) -> Result<Vec<u8>> {
    let mut samples = vec![0; count];
    io::stdin().read_exact(&mut samples).context("cannot read the tiles")?;
    Ok(samples)
}
