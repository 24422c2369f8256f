//! The `flight-sim` command.
#![forbid(unsafe_code)]

mod commands;
#[cfg(test)]
#[path = "../tests/manual/parsing.rs"]
mod manual;
mod options;
mod out_folder;
mod output;
mod pictures;
mod show;
mod stored;
mod stored_text;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Replays sols through dropstone on an emulated RAD750, and measures time and memory.
///
/// Exit status: 0 done; 1 done, but a check failed or a file was skipped; 2 nothing could be done.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Replay built-in synthetic sols and scan colour frames; needs no files
    Demo(commands::demo::Args),
    /// Find, rank and pick the rocks of frames, in sol order
    Replay(commands::replay::Args),
    /// Compare every ranker on every representation against labels
    Study(commands::study::Args),
    /// Rank the rows of a table, or a folder of crops or tiles, against a prior
    Rank(commands::rank::Args),
    /// Score the tiles of whole frames, and order the frames for downlink
    Scan(commands::scan::Args),
    /// Say what a frame, a prior, a model, parameters or a packet of results holds
    Inspect(commands::inspect::Args),
    /// Turn a TOML configuration, or a built-in model, into the bytes to uplink
    Uplink(commands::uplink::Args),
    /// Flip bits in stored bytes and in RAM, and check what the flight code does
    Faults(commands::faults::Args),
    /// Audit the flight object, and measure memory and instructions against their ceilings
    Budget(commands::budget::Args),
    /// Write synthetic sols with their ground truth
    Synth(commands::synth::Args),
    /// Train an autoencoder on typical tiles, and quantize it for flight
    Train(commands::train::Args),
    /// Quantize an autoencoder that was trained elsewhere
    Quantize(commands::train::quantize::Args),
    /// Train the segmenter's rock model on labelled frames, or cross-validate it
    TrainRocks(commands::train_rocks::Args),
}

/// How a command ended, short of failing.
#[derive(Clone, Copy)]
enum Outcome {
    Done,
    FilesSkipped,
    CheckFailed,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Demo(args) => args.run(),
        Command::Replay(args) => args.run(),
        Command::Study(args) => args.run(),
        Command::Rank(args) => args.run(),
        Command::Scan(args) => args.run(),
        Command::Inspect(args) => args.run(),
        Command::Uplink(args) => args.run(),
        Command::Faults(args) => args.run(),
        Command::Budget(args) => args.run(),
        Command::Synth(args) => args.run(),
        Command::Train(args) => args.run(),
        Command::Quantize(args) => args.run(),
        Command::TrainRocks(args) => args.run(),
    };
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::FilesSkipped | Outcome::CheckFailed) => ExitCode::FAILURE,
        // The reader, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|io: &std::io::Error| io.kind() == ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
