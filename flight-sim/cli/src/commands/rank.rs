//! `flight-sim rank`.

use std::path::PathBuf;

use anyhow::Result;
use flight_sim_replay::{Basis, Item, Ranked, Rows, Sets};
use serde::Serialize;

use super::alarm::{self, Threshold};
use super::rank_labels::{Agreement, Labels};
use crate::Outcome;
use crate::options::{Flight, Rankers};
use crate::output::Output;
use crate::pictures::write_item;
use crate::show::{self, Page, text, work};
use crate::stored::PendingFile;

/// The rate at which labels are scored, unless one is set.
const LABELS_FALSE_ALARM_RATE: f64 = 0.05;
/// The first items are drawn: this many, or as many as are listed.
const PICTURES_MIN: usize = 48;

#[derive(clap::Args)]
pub struct Args {
    /// A table, a folder of crops or tiles, or a saved prior; an autoencoder needs none
    #[arg(long, value_name = "PATH")]
    prior: Option<PathBuf>,
    /// The table or the folder to rank
    #[arg(long, value_name = "PATH")]
    score: PathBuf,
    /// Save the prior and its alarm's calibration, without the ranked items
    #[arg(long, value_name = "FILE")]
    save_prior: Option<PathBuf>,
    /// Which items are novel, and of what kind; gives the AUC, curves and confusion matrices
    #[arg(long, value_name = "CSV")]
    labels: Option<PathBuf>,
    /// The items to list
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    #[command(flatten)]
    threshold: Threshold,
    #[command(flatten)]
    rankers: Rankers,
    #[command(flatten)]
    flight: Flight,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    ranked: &'a Ranked,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<&'a Agreement>,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let mut setup = self.flight.setup(&self.rankers)?;
        self.threshold.apply(&mut setup.config.rare_one_in);
        let labels = self.labels.as_deref().map(Labels::read).transpose()?;
        let sets = Sets {
            prior: alarm::unsaved(self.prior.as_deref(), &mut setup)?
                .map(Rows::read)
                .transpose()?,
            typical: self.threshold.calibrate.as_deref().map(Rows::read).transpose()?,
            scored: Rows::read(&self.score)?,
        };
        let mut folder = self.output.folder()?;
        let prior_file = PendingFile::for_prior(self.save_prior.as_deref(), self.prior.as_deref())?;
        setup.save_prior = prior_file.is_some();
        setup.pictures = if folder.is_some() { self.top.max(PICTURES_MIN) } else { 0 };

        let bar = show::progress(0, "rows");
        let mut ranked = sets.rank(&setup, |more, all| {
            bar.set_length(all as u64);
            bar.inc(more as u64);
        })?;
        drop(bar);
        if let (Some(file), Some(prior)) = (prior_file, &ranked.saved_prior) {
            file.finish(prior)?;
        }
        if let Some(folder) = &mut folder {
            ranked.items.iter_mut().try_for_each(|item| write_item(folder, item))?;
        }
        let rate = self.threshold.false_alarm_rate.unwrap_or(LABELS_FALSE_ALARM_RATE);
        let agreement = labels.map(|labels| labels.apply(&mut ranked, rate));
        show::notes(&ranked.notes);
        let document = Document { ranked: &ranked, labels: agreement.as_ref() };
        self.output.deliver(folder, "rank", &document, || self.page(&document))?;
        Ok(show::skipped(&ranked.skipped))
    }

    fn page(&self, Document { ranked, labels }: &Document) -> Page {
        let mut page = Page::default();
        let against = match ranked.ranked_against {
            Basis::Prior => format!("a prior of {}", ranked.prior_rows),
            Basis::EachOther => "each other, since the prior is empty".into(),
            Basis::Model => "its model".into(),
        };
        let (items, by) = (ranked.items.len(), &ranked.rankers[0].name);
        page.line(format_args!(
            "{items} items ranked by {by} against {against}\n\nrank\tname\tscore\tmost unusual"
        ));
        for Item { name, standing, blank, .. } in ranked.items.iter().take(self.top) {
            let (rank, name, most) =
                (standing.rank, text(name), show::most_unusual(&standing.explanation));
            let like = standing
                .resembles_sol
                .map_or(String::new(), |sol| format!(", most like sol {sol}"));
            let rare = if standing.rare { ", RARE" } else { "" };
            let blank = if *blank { ", all zero" } else { "" };
            page.line(format_args!(
                "{rank}\t{name}\t{:.4}\t{most}{like}{rare}{blank}",
                standing.score
            ));
        }
        page.line("");
        if let Some(labels) = labels {
            labels.describe(&mut page, ranked);
        }
        if let Some(alarm) = &ranked.alarm {
            let raised = ranked.items.iter().filter(|item| item.standing.rare).count();
            alarm::describe(&mut page, "", alarm, [raised, items]);
        }
        if let Some(cost) = &ranked.cost {
            page.line(format_args!("Fit: {}", work(cost.fit_instructions, cost.fit_seconds)));
            if cost.calibrate_instructions > 0 {
                let calibrating = work(cost.calibrate_instructions, cost.calibrate_seconds);
                page.line(format_args!("Calibrate: {calibrating}"));
            }
            let (instructions, seconds) = (cost.score_instructions, cost.score_seconds);
            let each = work(instructions / items as u64, seconds.map(|it| it / items as f64));
            page.line(format_args!("Score: {}; each item {each}", work(instructions, seconds)));
            page.cost("In all: ", &cost.whole);
        }
        page.memory(ranked.memory);
        page.profile(ranked.profile.as_ref());
        page
    }
}
