//! `flight-sim study`.

use std::path::PathBuf;

use anyhow::Result;
use flight_sim_replay::{Labels, Mission, PairingResult, Study, study};

use super::frames;
use crate::Outcome;
use crate::options::{Flight, Rankers};
use crate::output::Output;
use crate::show::{self, Page, count, size, time};

#[derive(clap::Args)]
pub struct Args {
    /// Frames, or folders to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The novel targets, by sol and id
    #[arg(long, value_name = "CSV")]
    labels: PathBuf,
    /// Rank these boxes or polygons instead of segmenting
    #[arg(long, value_name = "CSV")]
    targets: Option<PathBuf>,
    /// The outlines that the labels' ids name, if not those ranked; matched by aim point
    #[arg(long, value_name = "CSV")]
    truth: Option<PathBuf>,
    #[command(flatten)]
    flight: Flight,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let setup = self.flight.setup(&Rankers::default())?;
        let labels = Labels::read(&self.labels, self.truth.as_deref())?;
        let mission = frames::prepare(&setup, Mission::find(&self.paths), self.targets.as_deref())?;
        let folder = self.output.folder()?;
        let frame_count = mission.entries.len();
        let bar = show::progress(frame_count, "frames, in all passes");
        let study = study(&setup, mission, &labels, |passes| {
            bar.set_length((passes * frame_count) as u64);
            bar.inc(1);
        })?;
        drop(bar);
        self.output.deliver(folder, "study", &study, || page(&study))?;
        Ok(show::skipped(&study.skipped))
    }
}

fn page(study: &Study) -> Page {
    let mut page = Page::default();
    let kind = if study.synthetic { "synthetic frames" } else { "frames" };
    page.line(format_args!("{} targets in {} {kind}", study.target_count, study.frame_count));
    study.notes.iter().for_each(|note| page.line(format_args!("Note: {}", show::text(note))));

    let numbered: Vec<_> = study.pairings.iter().enumerate().collect();
    for group in numbered.chunk_by(|a, b| a.1.pairing.features == b.1.pairing.features) {
        let row = |first: &str, cell: &dyn Fn(usize, &PairingResult) -> String| {
            group
                .iter()
                .fold(first.to_owned(), |row, &(index, result)| row + "\t" + &cell(index, result))
        };
        let names = |first| row(first, &|_, result| result.pairing.ranker.into());
        page.line(format_args!(
            "\nNovel targets in the first two, on {}",
            group[0].1.pairing.features
        ));
        page.line(names("sol"));
        for (place, sol) in study.sols.iter().enumerate() {
            page.line(row(&sol.to_string(), &|_, result| result.per_sol[place].to_string()));
        }
        page.line(row(&format!("total of {}", study.possible), &|_, result| {
            result.top2.to_string()
        }));
        page.line("");
        page.line(names("same choices"));
        for &(own, result) in group {
            let shared = |other: usize, _: &_| {
                if other == own { "-".into() } else { study.agreement[own][other].to_string() }
            };
            page.line(row(result.pairing.ranker, &shared));
        }
    }

    page.line(format_args!(
        "\npairing\ttop-2 of {}\tinstructions a frame\tmodelled at 133 MHz\tmemory alone",
        study.possible
    ));
    for result in &study.pairings {
        let instructions = result.instructions_per_frame.map_or("-".into(), count);
        let seconds = result.seconds_per_frame.map_or("-".into(), time);
        let memory = result.memory_bytes.map_or("-".into(), size);
        page.line(format_args!(
            "{}\t{}\t{instructions}\t{seconds}\t{memory}",
            result.pairing.name, result.top2
        ));
    }
    page.line(format_args!("random, ten seeds\t{:.1}\t-\t-\t-", study.random_top2));
    page.line(
        "\nInstructions and time leave out segmentation and clearance. With the paper's pairings in one engine:",
    );
    page.memory(study.memory);
    page
}
