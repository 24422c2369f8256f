//! `flight-sim replay`.

use std::path::PathBuf;

use anyhow::Result;
use flight_sim_replay::{Labels, Mission, Replay};
use serde::Serialize;

use super::{frames, frames_page};
use crate::options::{Flight, Picking, Rankers};
use crate::output::Output;
use crate::stored::{self, PendingFile};
use crate::{Outcome, show};

#[derive(clap::Args)]
pub struct Args {
    /// Frames, or folders to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Start from saved priors
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// Save every camera's prior after the last sol, in one file
    #[arg(long, value_name = "FILE")]
    save_prior: Option<PathBuf>,
    /// Stack the filters of each observation into the bands of one frame
    #[arg(long)]
    stack: bool,
    /// Rank these boxes or polygons instead of segmenting
    #[arg(long, value_name = "CSV")]
    targets: Option<PathBuf>,
    /// Count how many of these novel targets rank in the first two
    #[arg(long, value_name = "CSV")]
    labels: Option<PathBuf>,
    /// The outlines that the labels' ids name, if not those ranked; matched by aim point
    #[arg(long, value_name = "CSV", requires = "labels")]
    truth: Option<PathBuf>,
    /// Uplink this rock model in place of the built-in one
    #[arg(long, value_name = "FILE")]
    rock_model: Option<PathBuf>,
    /// The targets of each frame to list, besides its picks
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// Print the firmware's log on standard error
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    rankers: Rankers,
    #[command(flatten)]
    picking: Picking,
    #[command(flatten)]
    flight: Flight,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    results: &'a Replay,
    #[serde(skip_serializing_if = "Option::is_none")]
    top2: Option<TopTwo>,
}

#[derive(Clone, Copy, Serialize)]
struct TopTwo {
    found: usize,
    possible: usize,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let mut setup = self.flight.setup(&self.rankers)?;
        self.picking.apply(&mut setup);
        setup.prior = self.prior.as_deref().map(stored::read).transpose()?;
        setup.rock_model = self.rock_model.as_deref().map(stored::read).transpose()?;
        let labels = self
            .labels
            .as_ref()
            .map(|path| Labels::read(path, self.truth.as_deref()))
            .transpose()?;
        let find = if self.stack { Mission::find_stacked } else { Mission::find };
        let mission = frames::prepare(&setup, find(&self.paths), self.targets.as_deref())?;
        let mut folder = self.output.folder()?;
        let prior_file = PendingFile::for_prior(self.save_prior.as_deref(), self.prior.as_deref())?;
        setup.save_prior = prior_file.is_some();

        let results = frames::run(&setup, &mission, folder.as_mut())?;
        if let (Some(file), Some(prior)) = (prior_file, &results.saved_prior) {
            file.finish(prior)?;
        }
        if self.log {
            results.log.iter().for_each(|line| eprintln!("{line}"));
        }
        show::notes(&results.notes);
        labels.iter().for_each(|labels| show::notes(&labels.doubts(&mission)));
        let top2 = labels.map(|labels| labels.top_two(&results, 0));
        let top2 = top2.map(|score| TopTwo { found: score.total, possible: score.possible });
        self.output.deliver(folder, "replay", &Document { results: &results, top2 }, || {
            let mut page = frames_page::page(&results, self.top, |_| None);
            if let Some(TopTwo { found, possible }) = top2 {
                page.line(format_args!(
                    "Labelled novel targets in the first two: {found} of {possible}"
                ));
            }
            page
        })?;
        Ok(show::skipped(&results.skipped))
    }
}
