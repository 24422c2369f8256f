//! What every command prints: tables or JSON, progress, and skipped files.

use std::fmt::Write as _;
use std::io::Write as _;

use anyhow::Result;
use flight_sim_replay::{Amounts, Cost, Memory, Profile, Skipped};
pub use flight_sim_report::{count, size, time};
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use tabwriter::TabWriter;

use crate::Outcome;

const PROFILE_LINES: usize = 25;

/// Text in which tabs separate the cells of a table.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.0, "{line}").expect("a string takes any text");
    }

    pub fn cost(&mut self, label: &str, cost: &Cost) {
        let (all, step) = (work(cost.instructions(), cost.seconds()), count(cost.longest_step));
        self.line(format_args!("{label}{all} at 133 MHz; the longest step {step}"));
    }

    pub fn memory(&mut self, memory: Option<Memory>) {
        let Some(memory) = memory else {
            return self
                .line("Ran on the host: time and memory are measured only with --target ppc750.");
        };
        let parts = memory.parts().map(|(part, bytes)| format!("{part} {}", size(bytes)));
        self.line(format_args!(
            "Memory: {} of 16 MiB\n  {}",
            size(memory.total_bytes),
            parts.join(", ")
        ));
    }

    pub fn profile(&mut self, profile: Option<&Profile>) {
        let Some(Profile(functions)) = profile else { return };
        self.line("\ninstructions\tmodelled ms, slow end\tcache misses\tfunction");
        for line in functions.iter().take(PROFILE_LINES) {
            let [instructions, misses] = [line.instructions, line.cache_misses].map(HumanCount);
            let slow_ms = 1e3 * line.slow_seconds;
            self.line(format_args!("{instructions}\t{slow_ms:.2}\t{misses}\t{}", line.function));
        }
    }

    pub fn print(&self) -> Result<()> {
        let mut out = TabWriter::new(std::io::stdout().lock()).minwidth(0);
        out.write_all(self.0.as_bytes())?;
        Ok(out.flush()?)
    }
}

/// Such as `41.2 M instructions, modelled 0.18-0.76 s`.
pub fn work(instructions: u64, seconds: [f64; 2]) -> String {
    format!("{} instructions, modelled {}", count(instructions), time(seconds))
}

/// The value of an explanation that lies farthest out, such as `area +3.1`.
pub fn most_unusual(explanation: &Amounts) -> String {
    let most =
        explanation.iter().filter(|it| it.1 != 0.0).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    most.map_or("-".into(), |(name, amount)| format!("{} {amount:+.1}", text(name)))
}

/// A user's text, with nothing in it that a terminal or a table would act on.
pub fn text(raw: &str) -> String {
    raw.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// A bar on standard error, drawn only if that is a terminal.
pub fn progress(steps: usize, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .expect("it is valid");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}

/// Puts each note on standard error.
pub fn notes(notes: &[String]) {
    notes.iter().for_each(|note| eprintln!("note: {}", text(note)));
}

/// Names each skipped file on standard error.
pub fn skipped(files: &[Skipped]) -> Outcome {
    for Skipped { file, reason } in files {
        eprintln!("skipped {}: {}", text(file), text(reason));
    }
    if files.is_empty() { Outcome::Done } else { Outcome::FilesSkipped }
}

pub fn json(document: &impl Serialize) -> Result<()> {
    let mut bytes = serde_json::to_vec(document)?;
    bytes.push(b'\n');
    Ok(std::io::stdout().lock().write_all(&bytes)?)
}
