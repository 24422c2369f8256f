//! `flight-sim budget`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use flight_sim_budget::{Budget, COMPUTER_BYTES, Profile, Table};
use indicatif::HumanCount;

use crate::Outcome;
use crate::output::Output;
use crate::show::{self, Page, count, size, text, time};

const FOLDER: &str = "memory-budgets";

/// Far more than a flight object, so that no other file is read whole.
const OBJECT_BYTES_MAX: u64 = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Names or files of profiles [default: all in ./memory-budgets, or else the built-in ones]
    #[arg(value_name = "PROFILE")]
    profiles: Vec<String>,
    /// Exit with 1 on a ceiling passed, a stale figure or a broken flight rule
    #[arg(long)]
    check: bool,
    /// Measure your own parameters, under the computer's ceilings or those of PROFILE
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// Write the measured figures to the profiles' files
    #[arg(long, conflicts_with_all = ["check", "config"])]
    update: bool,
    /// Only audit this object file, such as the one for VxWorks
    #[arg(long, value_name = "FILE.o", conflicts_with_all = ["profiles", "config", "update"])]
    object: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let folder = self.output.folder()?;
        let budget = match &self.object {
            Some(path) => {
                audit(path).with_context(|| format!("cannot audit {}", path.display()))?
            }
            None => {
                let profiles = self.profiles()?;
                let bar = show::progress(profiles.len(), "profiles");
                Budget::measure(&profiles, self.update, || bar.inc(1))?
            }
        };
        self.output.deliver(folder, "budget", &budget, || page(&budget))?;
        for failure in budget.failures() {
            eprintln!("{}: {}", if self.check { "failed" } else { "warning" }, text(&failure));
        }
        Ok(if self.check && !budget.passed { Outcome::CheckFailed } else { Outcome::Done })
    }

    fn profiles(&self) -> Result<Vec<Profile>> {
        let folder = Path::new(FOLDER);
        let known = if folder.is_dir() { Profile::in_folder(folder)? } else { Profile::built_in() };
        let find = |name: &String| match known.iter().find(|profile| profile.name == *name) {
            Some(profile) => Ok(profile.clone()),
            None if Path::new(name).is_file() => Profile::read(Path::new(name)),
            None => {
                let names = Vec::from_iter(known.iter().map(|profile| profile.name.as_str()));
                bail!("{name} is neither a file nor one of the profiles {}", names.join(", "))
            }
        };
        let named = self.profiles.iter().map(find).collect::<Result<Vec<_>>>()?;
        if let Some(config) = &self.config {
            ensure!(named.len() <= 1, "--config takes its ceilings from one profile at most");
            return Ok(vec![Profile::of_config(config, named.first())?]);
        }
        let chosen = if named.is_empty() { known } else { named };
        ensure!(
            !self.update || chosen.iter().all(|profile| profile.path.is_some()),
            "--update needs the profiles' files, and there is no {FOLDER} folder here"
        );
        Ok(chosen)
    }
}

fn audit(path: &Path) -> Result<Budget> {
    let file = path.metadata()?;
    ensure!(file.is_file() && file.len() <= OBJECT_BYTES_MAX, "it is not a file of at most 64 MiB");
    Budget::of_object(&std::fs::read(path)?)
}

fn page(budget: &Budget) -> Page {
    let mut page = Page::default();
    page.line(format_args!("The flight object\n{}", budget.object.audit));
    page.line(if budget.object.in_firmware {
        "The emulated computer runs this very code"
    } else {
        "The emulated computer does not run this code"
    });
    budget.profiles.iter().for_each(|profile| list_profile(&mut page, profile));
    if budget.profiles.len() > 1 {
        page.line("\nprofile\tall in\tceiling\tworst frame\tmodelled\tlongest step\tverdict");
        for profile in &budget.profiles {
            let figure = |name| profile.figures.measured.get(name);
            let [total, ceiling] =
                [figure("total_bytes"), profile.ceilings.get("total_bytes").copied()]
                    .map(|bytes| bytes.map_or("-".into(), size));
            let [frame, step] = ["frame_instructions", "step_instructions"]
                .map(|name| figure(name).map_or("-".into(), count));
            let verdict = if profile.failures.is_empty() { "ok" } else { "FAILS" };
            page.line(format_args!(
                "{}\t{total}\t{ceiling}\t{frame}\t{}\t{step}\t{verdict}",
                text(&profile.name),
                worst_time(profile)
            ));
        }
    }
    page
}

/// Of a frame that comes in strips, the cost is that of one.
fn worst_time(profile: &flight_sim_budget::Outcome) -> String {
    let worst = profile.cost.zip(profile.figures.measured.get("frame_instructions"));
    worst.map_or("-".into(), |(cost, instructions)| {
        time(cost.seconds().map(|it| it * instructions as f64 / cost.instructions() as f64))
    })
}

fn list_profile(page: &mut Page, profile: &flight_sim_budget::Outcome) {
    page.line(format_args!("\n{}: {}", text(&profile.name), text(&profile.description)));
    page.line(format_args!("Ranked by {}", profile.rankers.join("; ")));
    page.line("\tfigure\tceiling\tof 16 MiB");
    let (figures, none) = (&profile.figures, &Table::default());
    for (name, label, parts) in [
        ("code_bytes", "code", none),
        ("constant_bytes", "constants", none),
        ("data_bytes", "static data", none),
        ("arena_bytes", "arena", &figures.arena),
        ("frame_bytes", "frame or strip", none),
        ("buffer_bytes", "the caller's other buffers", &figures.buffers),
        ("stack_static_bytes", "stack, static worst case", none),
        ("total_bytes", "ALL IN, bytes", none),
        ("stack_measured_bytes", "stack, measured mark", none),
        ("arena_high_water_bytes", "arena, measured mark", none),
        ("frame_instructions", "worst frame, instructions", &figures.frames),
        ("step_instructions", "longest step, instructions", none),
    ] {
        let Some(figure) = figures.measured.get(name) else {
            page.line(format_args!("  {label}\tnot measured\t\t"));
            continue;
        };
        let ceiling = profile.ceilings.get(name).map(|&ceiling| HumanCount(ceiling).to_string());
        let share = 100.0 * figure as f64 / COMPUTER_BYTES as f64;
        let share = if name.ends_with("bytes") { format!("{share:.2}%") } else { String::new() };
        page.line(format_args!(
            "  {label}\t{}\t{}\t{share}",
            HumanCount(figure),
            ceiling.unwrap_or_default()
        ));
        for (part, figure) in &parts.0 {
            page.line(format_args!("    {part}\t{}\t\t", HumanCount(*figure)));
        }
    }
    match &profile.worst_frame {
        Some(frame) => page.line(format_args!(
            "The worst frame found under a full prior: {frame}, modelled {} at 133 MHz",
            worst_time(profile)
        )),
        None => page.line("It was not run, since the emulated computer has no room for it"),
    }
}
