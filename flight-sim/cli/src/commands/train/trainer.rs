//! Starts `flight-sim-train` and listens to it.

use std::env;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use flight_sim_network::trainer::{Checkpoint, Job};

const PROGRAM: &str = "flight-sim-train";

pub struct Trainer(Child);

impl Trainer {
    /// Looks beside this program, and then on the `PATH`.
    pub fn start() -> Result<Self> {
        let beside = env::current_exe()?.with_file_name(PROGRAM);
        let started = Command::new(if beside.is_file() { beside } else { PROGRAM.into() })
            // Otherwise glibc unmaps each large tensor, and page faults take a quarter of the time.
            .envs([("MALLOC_MMAP_MAX_", "0"), ("MALLOC_TOP_PAD_", "500000000")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        match started {
            Err(error) if error.kind() == ErrorKind::NotFound => bail!(
                "training needs {PROGRAM}, which is neither beside flight-sim nor on the PATH. \
                 In dropstone's source folder, run `cargo install --locked --path \
                 flight-sim/train`; it takes about six minutes on two cores"
            ),
            started => Ok(Self(started.with_context(|| format!("cannot start {PROGRAM}"))?)),
        }
    }

    /// Trains to the end, and gives the last checkpoint.
    pub fn run(
        mut self,
        job: Job,
        tiles: &[Vec<u8>; 2],
        mut on_epoch: impl FnMut(&Checkpoint) -> Result<()>,
    ) -> Result<Checkpoint> {
        let mut input = self.0.stdin.take().expect("it is piped");
        let output = BufReader::new(self.0.stdout.take().expect("it is piped"));
        let line = serde_json::to_string(&job)? + "\n";
        // A trainer that stops reading has said why, and its status is the error to give.
        let _ = [line.as_bytes(), &tiles[0], &tiles[1]]
            .iter()
            .try_for_each(|bytes| input.write_all(bytes));
        let mut checkpoint = job.checkpoint;
        for line in output.lines() {
            checkpoint = serde_json::from_str(&line?)
                .with_context(|| format!("cannot understand {PROGRAM}"))?;
            on_epoch(&checkpoint)?;
        }
        let status = self.0.wait()?;
        ensure!(
            status.success() && checkpoint.is_finished(&job.recipe.training),
            "{PROGRAM} stopped in epoch {} ({status})",
            checkpoint.epochs_done() + 1
        );
        Ok(checkpoint)
    }
}

impl Drop for Trainer {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
