//! Scans whole frames: the flight code tiles and scores them, and its scores order the downlink.

mod results;
mod scanner;
mod strips;
mod survey;

use anyhow::{Context, Result, ensure};
use dropstone::{Features, Params, Purpose, SavedPrior, TILE_SIDE_PX};
use flight_sim_formats::Frame;

pub use self::results::{Corner, Scanned, ScannedFrame, ScannedTile};
use self::scanner::Scanner;
use self::strips::{Strip, tile_count};
pub use self::survey::{Stacking, Survey};
use crate::config::{self, Input};
use crate::rank::Sets;
use crate::rank::crops::{Crop, Crops, TILE_BATCH_ROWS};
use crate::rank::fit::{Fit, Shape};
use crate::rank::lessons::Lessons;
use crate::rank::task::{needs_prior, prior_for_any_ranker};
use crate::record::{Alarm, Pairing, Per, Skipped};
use crate::setup::Setup;

/// The rate per frame unless one is set. A frame's rarity is kept either way.
const FRAME_ONE_IN: u32 = 20;

/// The tiles of a larger frame are scored first, and then learned a strip at a time.
const WAITING_TILES_MAX: usize = 4096;

impl Sets<Survey> {
    /// Scans the `scored` frames against the prior, or else each against the frames before it.
    /// `per` says which of the setup's two thresholds gives a frame its alarm. `on_frame` sees each frame in turn.
    pub fn scan(
        self,
        setup: &Setup,
        per: Per,
        mut on_frame: impl FnMut(&Frame, &mut ScannedFrame) -> Result<()>,
    ) -> Result<Scanned> {
        let is_given = [self.prior.is_some(), self.typical.is_some(), true];
        let mut surveys =
            [self.prior, self.typical, Some(self.scored)].map(Option::unwrap_or_default);
        surveys.iter_mut().for_each(Survey::keep_one_camera);
        let fit = Fit::new(setup, Input::Tiles, &surveys[0].shapes(), &surveys[2].shapes())?;
        let uses = ["learn from", "calibrate on", "scan"];
        for ((survey, is_given), purpose) in surveys.iter_mut().zip(is_given).zip(uses) {
            survey.keep_fitting(&fit);
            let why = Skipped::last_of(&survey.skipped);
            ensure!(!is_given || !survey.frames.is_empty(), "there is no frame to {purpose}{why}");
        }
        let ([prior, typical, scored], bands) = (&surveys, fit.params.limits.bands);
        let shapes: Vec<_> = surveys.iter().flat_map(Survey::shapes).collect();
        let mut scanner = start(setup, per, fit.params, &shapes)?;
        teach(&mut scanner, prior, typical, setup)?;
        let has_prior = is_given[0] || is_given[1] || setup.prior.is_some();
        let is_fixed = has_prior && scanner.can_score();
        scanner.computer.take_cost();

        let (mut frames, mut stamps, mut uncalibrated_frames) = (Vec::new(), Vec::new(), 0);
        for surveyed in &scored.frames {
            let name = &surveyed.entries[0].name;
            let frame =
                surveyed.load(bands).with_context(|| format!("cannot read {name} again"))?;
            let stamp = scanner.stamp(&surveyed.entries[0], &frame);
            let (basis, strips) = scanner.rank(&frame, stamp, !is_fixed)?;
            let mut record = scanner.record(surveyed, basis, &strips);
            on_frame(&frame, &mut record)?;
            uncalibrated_frames += usize::from(!alarm(&scanner).calibrated);
            frames.push(record);
            stamps.push(stamp);
        }
        let alarm = alarm(&scanner);
        if alarm.calibrated {
            for early in &mut frames[..uncalibrated_frames] {
                early
                    .notes
                    .push("too few typical scores had come before it to raise an alarm".into());
            }
        }
        if is_fixed && setup.save_prior {
            for ((surveyed, stamp), record) in scored.frames.iter().zip(stamps).zip(&mut frames) {
                scanner.sweep(&*surveyed.load(bands)?, stamp, Purpose::RankAndLearn)?;
                if scanner.summary.stale != 0 {
                    record.notes.push(
                        "it is no newer than the prior's last frame, so it was not added".into(),
                    );
                }
            }
        }

        let Scanner { mut computer, pairing, .. } = scanner;
        Ok(Scanned {
            target: setup.bench.target,
            rankers: vec![pairing],
            tile_px: TILE_SIDE_PX,
            alarm,
            uncalibrated_frames,
            downlink: order(&mut frames),
            frames,
            skipped: surveys.iter().flat_map(|survey| survey.skipped.clone()).collect(),
            left_out: scored.left_out.clone(),
            profile: computer.take_profile(),
            saved_prior: setup.save_prior.then(|| computer.save_prior()).transpose()?,
            memory: computer.memory()?,
        })
    }
}

/// Starts an engine that is just large enough for frames of these shapes.
fn start(setup: &Setup, per: Per, mut params: Params, shapes: &[Shape]) -> Result<Scanner> {
    let most = |of: &dyn Fn(Shape) -> usize| shapes.iter().copied().map(of).max().unwrap_or(0);
    let widest = |shape| Strip::all_of(shape)[0];
    let row_tiles = most(&|shape| widest(shape).tile_count()).max(TILE_BATCH_ROWS);
    let frame_tiles = most(&tile_count);

    ensure!(params.ranker_count == 1, "a scan has one ranker, and {} are set", params.ranker_count);
    params.frame_rare_one_in =
        setup.config.frame_rare_one_in.filter(|&it| it > 0).unwrap_or(FRAME_ONE_IN);
    params.prior_for_any_ranker = prior_for_any_ranker(setup);
    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px) =
        (most(&|shape| widest(shape).width_px as usize) as u32, TILE_SIDE_PX);
    (limits.takes_frames, limits.targets_max) = (0, row_tiles as u32);
    let holds_frame =
        frame_tiles <= WAITING_TILES_MAX && !config::check(&params)?.uses(Features::Pixels);
    params.limits.sol_targets_max = row_tiles.max(if holds_frame { frame_tiles } else { 0 }) as u32;

    let tile_bytes =
        (TILE_SIDE_PX * TILE_SIDE_PX * params.limits.bands) as usize * most(&|it| it.sample_bytes);
    let input_bytes = row_tiles * (tile_bytes + size_of::<dropstone::CropSize>());
    let computer = setup.start(&params, input_bytes)?;
    let saved = setup.prior.as_deref().map(SavedPrior::read).transpose()?;
    let tally = saved.map(|saved| saved.tally).unwrap_or_default();
    Ok(Scanner {
        computer,
        pairing: Pairing::all_of(&params, &[]).remove(0),
        per,
        needs_prior: needs_prior(&params),
        holds_frame,
        summary: Default::default(),
        prior_tiles: tally.targets,
        last_sol: tally.newest.sol,
        stamps: Default::default(),
    })
}

/// Tiles are taught as `rank` teaches them. Without `typical` data, each of the prior's later frames
/// calibrates the alarm before it joins. The earlier half score too high, against so little.
fn teach(scanner: &mut Scanner, prior: &Survey, typical: &Survey, setup: &Setup) -> Result<()> {
    let bands = scanner.computer.params().limits.bands;
    let calibrates_itself = typical.frames.is_empty()
        && (scanner.needs_prior
            || setup.config.rare_one_in.or(setup.config.frame_rare_one_in).is_some());
    for (survey, is_prior) in [(prior, true), (typical, false)] {
        ensure!(
            is_prior || survey.frames.is_empty() || scanner.can_score(),
            "an alarm cannot be calibrated against an empty prior"
        );
        let (tiles, frames): (Vec<_>, Vec<_>) =
            survey.frames.iter().partition(|it| it.shape.is_tile());
        let crop = |tile: &survey::Surveyed| {
            Ok(Crop { entry: tile.entries[0].clone(), pixels: tile.load(bands)?.into_owned() })
        };
        let crops = Crops {
            all: tiles.into_iter().map(crop).collect::<Result<_>>()?,
            batch_rows: TILE_BATCH_ROWS,
        };
        let (count, learned) = (crops.all.len(), if is_prior { crops.all.len() } else { 0 });
        Lessons::new(
            &crops,
            scanner.computer.params(),
            [0..learned, learned..count],
            calibrates_itself,
        )
        .teach(&crops, &mut scanner.computer, |_| ())?;
        scanner.prior_tiles += learned as u32;

        for (index, surveyed) in frames.iter().enumerate() {
            let purpose = match (is_prior, calibrates_itself) {
                (false, _) => Purpose::Calibrate,
                (true, true)
                    if !scanner.needs_prior || scanner.can_score() && index >= frames.len() / 2 =>
                {
                    Purpose::RankAndLearn
                }
                (true, _) => Purpose::Learn,
            };
            let frame = surveyed.load(bands)?;
            let stamp = scanner.stamp(&surveyed.entries[0], &frame);
            scanner.sweep(&frame, stamp, purpose)?;
        }
        if !is_prior {
            scanner.resample(&frames)?;
        }
    }
    Ok(())
}

fn alarm(Scanner { computer, per, summary, .. }: &Scanner) -> Alarm {
    match per {
        Per::Frame => Alarm::new(*per, computer.params().frame_rare_one_in, summary.history_frames),
        _ => Alarm::new(*per, computer.params().rare_one_in, summary.history_scores)
            .with_frames(summary.history_frames),
    }
}

/// Gives each frame its rank, and returns their files in that order.
fn order(frames: &mut [ScannedFrame]) -> Vec<String> {
    let ranks = results::ranks(&Vec::from_iter(frames.iter().map(|frame| frame.score)));
    let mut files = vec![String::new(); frames.len()];
    for (frame, rank) in frames.iter_mut().zip(ranks) {
        frame.rank = rank;
        files[rank as usize - 1] = frame.file.clone();
    }
    files
}
