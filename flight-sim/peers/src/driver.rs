//! The files through which a driver is given its inputs and gives its outputs.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use flight_sim_emulator::{StageCost, run_program};

use crate::{Fitted, Rows, Scored};

/// A driver's input, in the PowerPC's byte order.
#[derive(Default)]
pub struct Input(Vec<u8>);

impl Input {
    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub fn words<const N: usize>(self, words: [usize; N]) -> Self {
        self.bytes(words.map(|word| (word as u32).to_be_bytes()).as_flattened())
    }

    pub fn floats(mut self, floats: impl IntoIterator<Item = f32>) -> Self {
        self.0.extend(floats.into_iter().flat_map(f32::to_be_bytes));
        self
    }

    /// Runs a driver that measures `N` intervals and writes `output_bytes`.
    pub fn run<const N: usize>(
        self,
        program: &Path,
        output_bytes: usize,
    ) -> Result<([StageCost; N], Vec<u8>)> {
        let folder = tempfile::tempdir()?;
        let [input, output] = ["input", "output"].map(|name| folder.path().join(name));
        fs::write(&input, self.0)?;
        let costs = run_program(program, &[input.as_os_str(), output.as_os_str()])?;
        let (name, intervals, output) = (program.display(), costs.len(), fs::read(output)?);
        let written = output.len();
        ensure!(written == output_bytes, "{name} wrote {written} bytes, not {output_bytes}");
        let costs =
            costs.try_into().map_err(|_| anyhow!("{name} had {intervals} intervals, not {N}"))?;
        Ok((costs, output))
    }

    /// The same, for one that writes `count` scores.
    pub fn run_for_scores<const N: usize>(
        self,
        program: &Path,
        count: usize,
    ) -> Result<([StageCost; N], Vec<f64>)> {
        let (costs, output) = self.run(program, count * size_of::<f32>())?;
        let scores = output.as_chunks().0.iter().map(|&score| f32::from_be_bytes(score).into());
        Ok((costs, scores.collect()))
    }

    /// Adds both tables' lengths and then their values, and runs a driver that fits and scores.
    pub fn run_on_rows(self, program: &Path, rows: Rows) -> Result<Fitted> {
        let [prior, scored] = [rows.prior, rows.scored].map(|values| values.len() / rows.dims);
        let values = rows.prior.iter().chain(rows.scored).map(|&value| value as f32);
        let input = self.words([prior, scored]).floats(values);
        let ([fit, cost], scores) = input.run_for_scores(program, scored)?;
        Ok(Fitted { cost: fit, scored: Scored { scores, cost } })
    }
}
