//! A folder in which inputs are written and flight-sim is run.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use flight_sim_formats::Samples;
use flight_sim_formats::tables::Features;
use flight_sim_synth::{Traverse, npy};
use serde_json::Value;
use tempfile::TempDir;

use super::Ground;

/// As in the Mastcam set, whose 9,302 training tiles come from 176 sols.
const TILES_PER_SOL: usize = 53;

/// A command that takes less than this in all is run again, up to `RUNS_MAX` times.
const REPEAT_SECONDS: f64 = 2.0;
const RUNS_MAX: usize = 7;

/// Removed when it is dropped.
pub struct Desk<'a> {
    pub ground: &'a Ground<'a>,
    folder: TempDir,
}

/// A command that succeeded.
pub struct Timed {
    /// From its start to its end; the median, if it was short enough to repeat.
    pub seconds: f64,
    pub json: Value,
}

impl<'a> Desk<'a> {
    pub fn new(ground: &'a Ground) -> Result<Self> {
        fs::create_dir_all(ground.scratch)?;
        // Not a random name, in which flight-sim might read a sol.
        let mut builder = tempfile::Builder::new();
        let name = format!("bench-{}", std::process::id());
        Ok(Self { ground, folder: builder.prefix(&name).rand_bytes(0).tempdir_in(ground.scratch)? })
    }

    /// Runs flight-sim once with the words of `line`. Gives its seconds too.
    pub fn run(&self, line: &str) -> Result<(Output, f64)> {
        let program = std::path::absolute(self.ground.program)?;
        let mut command = Command::new(&program);
        let start = Instant::now();
        let output = command.args(line.split(' ')).current_dir(&self.folder).output();
        let output = output.with_context(|| format!("cannot start {}", program.display()))?;
        Ok((output, start.elapsed().as_secs_f64()))
    }

    pub fn time(&self, line: &str) -> Result<Timed> {
        let mut times = Vec::new();
        loop {
            let (output, seconds) = self.run(&format!("{line} --json"))?;
            let said = String::from_utf8_lossy(&output.stderr);
            ensure!(output.status.success(), "`flight-sim {line}` failed: {said}");
            times.push(seconds);
            if times.len() == RUNS_MAX || times.iter().sum::<f64>() > REPEAT_SECONDS {
                times.sort_by(f64::total_cmp);
                let json = serde_json::from_slice(&output.stdout)?;
                return Ok(Timed { seconds: times[times.len() / 2], json });
            }
        }
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.with_file_name(""))?;
        Ok(fs::write(path, bytes)?)
    }

    /// Gives something outside the folder a name inside it.
    pub fn link(&self, name: &str, to: &Path) -> Result<()> {
        Ok(std::os::unix::fs::symlink(std::path::absolute(to)?, self.folder.path().join(name))?)
    }

    /// A folder of square frames, a sol each.
    pub fn write_sols(&self, name: &str, sols: usize, side_px: u32, bands: u32) -> Result<()> {
        let traverse = Traverse { bands, ..Traverse::grey(self.ground.synthetic.seed, side_px) };
        let folder = self.folder.path().join(name);
        Ok(flight_sim_synth::write(&traverse, sols as u32, &folder, |_| ())?)
    }

    /// Folders of these many six-band tiles, no two alike.
    pub fn write_tiles(&self, folders: &[(&str, usize)]) -> Result<()> {
        let mut tiles = self.ground.synthetic.endless_tiles();
        for &(folder, count) in folders {
            for (index, tile) in tiles.by_ref().take(count).enumerate() {
                let Samples::Bits8(levels) = &tile.samples else {
                    unreachable!("they have 8 bits")
                };
                let name = format!("{folder}/sol{:04}_{index}.npy", 1 + index / TILES_PER_SOL);
                self.write(&name, npy(&[6, 64, 64], levels))?;
            }
        }
        Ok(())
    }

    /// `prior.csv` and `scored.csv`.
    pub fn write_tables(&self, prior_rows: usize, dims: usize, scored_rows: usize) -> Result<()> {
        let csv = |table: &Features| {
            let line = |(name, row): (&String, &[f64])| {
                format!("{name}{}\n", String::from_iter(row.iter().map(|it| format!(",{it:.6}"))))
            };
            String::from_iter(table.names.iter().zip(table.rows()).map(line))
        };
        let table = self.ground.synthetic.table_of(prior_rows, dims, scored_rows);
        self.write("prior.csv", csv(&table.prior))?;
        self.write("scored.csv", csv(&table.scored))
    }
}
