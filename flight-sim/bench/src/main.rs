//! The program behind `cargo xtask bench`.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use flight_sim_bench::ground::{self, Ground};
use flight_sim_bench::inputs::{Inputs, Real, Synthetic};
use flight_sim_bench::ours::Ours;
use flight_sim_bench::{Filter, Record, Sheet, cases, race};
use flight_sim_cross::workspace;
use serde_json::json;

/// The seed whose counts are recorded.
const RECORDED_SEED: u64 = 0;

/// Counts every flight stage and ranker on the emulated PowerPC, and times the command line
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench")]
struct Options {
    /// Run only the cases whose names hold one of these
    #[arg(value_name = "WORD")]
    words: Vec<String>,
    /// Makes the synthetic inputs. Only the default's counts are held to the record
    #[arg(long, default_value_t = RECORDED_SEED)]
    seed: u64,
    /// Only count, and time nothing
    #[arg(long)]
    counts: bool,
    /// The release build to time [default: target/release/flight-sim]
    #[arg(long, value_name = "FILE", conflicts_with = "counts")]
    flight_sim: Option<PathBuf>,
    /// Also fetch, build and race other libraries
    #[arg(long)]
    peers: bool,
    /// Also list each case's instructions by function
    #[arg(long)]
    profile: bool,
    /// Print one JSON document instead of tables
    #[arg(long)]
    json: bool,
    /// Rewrite the record and the manual's tables
    #[arg(long, conflicts_with_all = ["seed", "record"])]
    update: bool,
    /// Hold the counts to another record
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    record: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(failures) => {
            failures.iter().for_each(|failure| eprintln!("FAILED: {failure}"));
            u8::from(!failures.is_empty()).into()
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            2.into()
        }
    }
}

/// Returns what failed.
fn run(options: &Options) -> Result<Vec<String>> {
    let (filter, ours) = (Filter(options.words.clone()), Ours { profile: options.profile });
    let program = env::current_exe()?;
    let target = program.ancestors().nth(2).context("it is not in a target folder")?;
    let scratch = &target.join("tmp");
    let (synthetic, real) = (Synthetic { seed: options.seed }, Real::find(scratch));
    if real.is_none() {
        eprintln!("skipped the real inputs: DROPSTONE_DATA is not set");
    }
    let (seeded, real_inputs) = (Inputs::new(synthetic), real.clone().map(Inputs::new));
    let mut results = Results { options, sheets: Vec::new() };

    let (groups, mut measured) = (cases::of_seed(synthetic, &seeded), Record::default());
    for group in &groups {
        let (sheet, counts) = group.run(ours, &filter)?;
        measured.0.extend(counts.0);
        results.add(sheet)?;
    }
    let mut failures = match options.seed {
        RECORDED_SEED => gate(options, &groups, measured)?,
        _ => Vec::new(),
    };
    for group in real_inputs.iter().flat_map(cases::of_real_data) {
        results.add(group.run(ours, &filter)?.0)?;
    }
    if !options.counts {
        let program = &options.flight_sim.clone().unwrap_or(target.join("release/flight-sim"));
        let ground = Ground { program, scratch, synthetic, real: real.as_ref(), filter: &filter };
        ground::SHEETS.iter().try_for_each(|sheet| results.add(sheet(&ground)?))?;
    }
    if options.peers {
        race::run(target, synthetic, &seeded, real_inputs.as_ref(), &filter)
            .try_for_each(|sheet| results.add(sheet))?;
    }

    ensure!(!results.sheets.is_empty(), "no case's name holds {}", options.words.join(" or "));
    failures.extend(results.sheets.iter().flat_map(|sheet| sheet.failures.clone()));
    if options.json {
        let cases = Vec::from_iter(results.sheets.iter().flat_map(|sheet| &sheet.cases));
        let (seed, real_data) = (options.seed, real.is_some());
        let document =
            json!({ "seed": seed, "real_data": real_data, "cases": cases, "failures": failures });
        writeln!(io::stdout(), "{document}")?;
    }
    Ok(failures)
}

/// Holds `measured` to the record, or puts it there.
fn gate(options: &Options, groups: &[cases::Group], measured: Record) -> Result<Vec<String>> {
    let path = options.record.clone().unwrap_or(workspace().join("flight-sim/bench/record.toml"));
    let mut record = Record::read(&path)?;
    if options.update {
        record.0.retain(|name, _| groups.iter().flat_map(|it| it.names()).any(|it| it == name));
        record.0.extend(measured.0);
        return record.write(&path).map(|()| Vec::new());
    }
    if let fallen @ 1.. = record.fallen(&measured) {
        eprintln!("{fallen} counts have fallen: `cargo xtask bench --update` records them");
    }
    Ok(record.failures(&measured))
}

/// The sheets so far.
struct Results<'a> {
    options: &'a Options,
    sheets: Vec<Sheet>,
}

impl Results<'_> {
    /// Shows a sheet as soon as it is done.
    fn add(&mut self, sheet: Sheet) -> Result<()> {
        if sheet.cases.is_empty() {
            return Ok(());
        }
        if !self.options.json {
            write!(io::stdout(), "\n## {}\n\n{sheet}{}", sheet.name, sheet.notes)?;
        }
        if self.options.update && !sheet.is_partial {
            sheet.write_into(&workspace().join("docs"))?;
        }
        self.sheets.push(sheet);
        Ok(())
    }
}
