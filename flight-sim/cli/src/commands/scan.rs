//! `flight-sim scan`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use flight_sim_replay::{
    Basis, Cost, Per, Scanned, ScannedFrame, ScannedPrior, Sets, Setup, Stacking, Survey,
};

use super::alarm::{self, Threshold};
use crate::Outcome;
use crate::options::{Flight, Rankers, one_of};
use crate::out_folder::OutFolder;
use crate::output::Output;
use crate::pictures::write_heat_map;
use crate::show::{self, Page, text, work};
use crate::stored::PendingFile;

#[derive(clap::Args)]
pub struct Args {
    /// Frames, or folders to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Typical frames or tiles, or a saved prior [default: the earlier frames]
    #[arg(long, value_name = "PATH")]
    prior: Option<PathBuf>,
    /// Save the prior and its alarm's calibration, with the scanned frames added
    #[arg(long, value_name = "FILE")]
    save_prior: Option<PathBuf>,
    /// If no label or name gives a filter, stack all the files of a folder into one frame
    #[arg(long)]
    stack: bool,
    /// Do not stack the filters of an observation into the bands of one frame
    #[arg(long, conflicts_with = "stack")]
    no_stack: bool,
    #[command(flatten)]
    threshold: Threshold,
    /// What the false-alarm rate counts; per frame, its default is 5%
    #[arg(long, default_value = "tile", value_parser = one_of([("tile", Per::Tile), ("frame", Per::Frame)]))]
    per: Per,
    #[command(flatten)]
    rankers: Rankers,
    #[command(flatten)]
    flight: Flight,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let mut setup = self.flight.setup(&self.rankers)?;
        self.threshold.apply(match self.per {
            Per::Frame => &mut setup.config.frame_rare_one_in,
            _ => &mut setup.config.rare_one_in,
        });
        let mut folder = self.output.folder()?;
        let prior_file = PendingFile::for_prior(self.save_prior.as_deref(), self.prior.as_deref())?;
        setup.save_prior = prior_file.is_some();
        let stacking = match (self.stack, self.no_stack) {
            (true, _) => Stacking::Always,
            (_, true) => Stacking::Off,
            _ => Stacking::Filters,
        };
        let survey = |path: &Path| Survey::find(&[path.into()], stacking);
        let sets = Sets {
            prior: alarm::unsaved(self.prior.as_deref(), &mut setup)?.map(survey),
            typical: self.threshold.calibrate.as_deref().map(survey),
            scored: Survey::find(&self.paths, stacking),
        };

        let scanned = run(sets, &setup, self.per, folder.as_mut())?;
        show::notes(&scanned.notes);
        if let (Some(file), Some(prior)) = (prior_file, &scanned.saved_prior) {
            file.finish(prior)?;
        }
        self.output.deliver(folder, "scan", &scanned, || {
            let mut page = Page::default();
            describe(&mut page, &scanned);
            page
        })?;
        Ok(show::skipped(&scanned.skipped))
    }
}

/// Scans with a progress bar, and draws each frame's heat map into `folder`.
pub fn run(
    sets: Sets<Survey>,
    setup: &Setup,
    per: Per,
    mut folder: Option<&mut OutFolder>,
) -> Result<Scanned> {
    let bar = show::progress(sets.scored.frame_count(), "frames");
    sets.scan(setup, per, |frame, record| {
        if let Some(folder) = &mut folder {
            write_heat_map(folder, frame, record, &caption(record))?;
        }
        bar.inc(1);
        Ok(())
    })
}

fn caption(frame: &ScannedFrame) -> String {
    let kind = if frame.synthetic { "Synthetic sol" } else { "Sol" };
    let (sol, file, count) = (frame.sol, text(&frame.file), frame.tiles.len());
    format!("{kind} {sol}, {file}: {count} tiles, against {}", against(frame))
}

fn against(frame: &ScannedFrame) -> String {
    match frame.ranked_against {
        Basis::Prior => format!("{} of {}", frame.prior_tiles, text(&frame.prior)),
        Basis::EachOther => "each other".into(),
        Basis::Model => "the model".into(),
    }
}

/// The frames in the order to send them, the alarms, and the cost.
pub fn describe(page: &mut Page, scanned: &Scanned) {
    let mut frames: Vec<_> = scanned.frames.iter().collect();
    frames.sort_by_key(|frame| frame.rank);
    let has_several = scanned.priors.len() > 1;
    let whose = |name: &str| if has_several { format!("{}: ", text(name)) } else { String::new() };
    for prior in &scanned.priors {
        page.line(format_args!("{}Tiles scored by {}", whose(&prior.name), prior.rankers[0].name));
    }
    let turns =
        if has_several { "; each camera has its own prior, so they take turns" } else { "" };
    page.line(format_args!("The frames in the order to send them{turns}\n"));
    page.line("rank\tfile\tsol\ttiles\tagainst\trare\tworst\tat\tmost unusual");
    frames.iter().for_each(|frame| page.line(row(frame)));
    page.line("");
    for frame in &frames {
        let stacked = (!frame.stacked.is_empty())
            .then(|| format!("stacked from {}", frame.stacked.join(", ")));
        for note in stacked.iter().chain(&frame.notes) {
            page.line(format_args!("{}: {}", text(&frame.file), text(note)));
        }
    }
    if !scanned.left_out.is_empty() {
        page.line(format_args!(
            "{} thumbnails and right eyes are left out",
            scanned.left_out.len()
        ));
    }
    for ScannedPrior { name, alarm, .. } in &scanned.priors {
        let judged = || frames.iter().filter(|frame| frame.calibrated && frame.prior == *name);
        let tiles = || judged().flat_map(|frame| &frame.tiles);
        let (raised, of) = match alarm.per {
            Per::Frame => (judged().filter(|frame| frame.alarm).count(), judged().count()),
            _ => (tiles().filter(|tile| tile.rare).count(), tiles().count()),
        };
        alarm::describe(page, &whose(name), alarm, [raised, of]);
    }
    if let Some(cost) = frames.iter().map(|frame| frame.cost).sum::<Option<Cost>>() {
        let each = cost.each_of(frames.iter().map(|frame| frame.tiles.len()).sum());
        page.line(format_args!("A tile: {}", work(each.instructions(), each.seconds())));
        page.cost("In all: ", &cost);
    }
    page.memory(scanned.memory);
    page.profile(scanned.profile.as_ref());
}

fn row(frame: &ScannedFrame) -> String {
    let tiles = match frame.dropped.len() {
        0 => frame.tiles.len().to_string(),
        dropped => format!("{} ({dropped} dropped)", frame.tiles.len()),
    };
    let rare = frame.tiles.iter().filter(|tile| tile.rare).count();
    let worst = frame
        .score
        .zip(frame.worst)
        .map_or("-\t-".into(), |(score, [x, y])| format!("{score:.3}\t{x},{y}"));
    let (most, alarm) =
        (show::most_unusual(&frame.explanation), if frame.alarm { ", ALARM" } else { "" });
    let (rank, file, sol, against) = (frame.rank, text(&frame.file), frame.sol, against(frame));
    format!("{rank}\t{file}\t{sol}\t{tiles}\t{against}\t{rare}\t{worst}\t{most}{alarm}")
}
