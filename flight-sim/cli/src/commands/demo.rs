//! `flight-sim demo`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use flight_sim_evaluate::outline_under;
use flight_sim_formats::{Entry, Frame, Samples, SolSource};
use flight_sim_replay::{
    Config, FrameRecord, Mission, Per, Replay, Scanned, Sets, Setup, Survey, TargetRecord,
    all_at_once,
};
use flight_sim_synth::{Rock, Scene, Traverse};
use serde::Serialize;

use super::{frames, frames_page, scan};
use crate::options::{Flight, Picking, Rankers};
use crate::out_folder::OutFolder;
use crate::output::Output;
use crate::{Outcome, show};

const SOLS: u32 = 8;
const SIZE_PX: u32 = 1024;
const LISTED_TARGETS: usize = 3;

/// A traverse has only a few sols without a novelty, so the colour prior takes those of several.
const COLOUR_PRIOR_TRAVERSES: u64 = 4;
const ORDINARY_SOLS: u32 = 3;
const COLOUR_SIZE_PX: [u32; 2] = [640, 448];
/// About the lowest rate that such a prior can calibrate well.
const COLOUR_RARE_ONE_IN: u32 = 100;

#[derive(clap::Args)]
pub struct Args {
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
struct Document {
    #[serde(flatten)]
    replay: Replay,
    planted: Vec<Planted>,
    scan: Scanned,
    scan_planted: Option<Planted>,
}

/// What became of a planted novelty.
#[derive(Serialize)]
struct Planted {
    sol: u32,
    kind: &'static str,
    /// That of the best target or tile on it.
    rank: Option<u32>,
    of: usize,
}

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let mut setup = self.flight.setup(&self.rankers)?;
        self.picking.apply(&mut setup);
        let mut folder = self.output.folder()?;
        let (replay, planted) = replay_grey_sols(&setup, folder.as_mut())?;
        let (scan, scan_planted) = scan_colour_sols(&setup, folder.as_mut())?;
        show::notes(&replay.notes);
        let document = Document { replay, planted, scan, scan_planted };
        self.output.deliver(folder, "demo", &document, || {
            let remark = |frame: &FrameRecord| {
                document.planted.iter().find(|it| it.sol == frame.sol).map(Planted::fate)
            };
            let mut page = frames_page::page(&document.replay, LISTED_TARGETS, remark);
            page.line("\nSynthetic colour frames, scanned in strips");
            if let Some(planted) = &document.scan_planted {
                page.line(format_args!(
                    "Among the tiles of sol {}, {}",
                    planted.sol,
                    planted.fate()
                ));
            }
            scan::describe(&mut page, &document.scan);
            page
        })?;
        Ok(show::skipped(&document.replay.skipped))
    }
}

impl Planted {
    fn fate(&self) -> String {
        let fate = match self.rank {
            Some(rank) => format!("ranks {rank} of {}", self.of),
            None => "has no target's aim point on it".into(),
        };
        format!("the planted novelty ({}) {fate}", self.kind)
    }
}

fn entry(kind: &str, sol: u32) -> Entry {
    let name = format!("synthetic_{kind}sol{sol:04}");
    let (path, shot, sol_source) = (name.clone().into(), Default::default(), SolSource::Label);
    Entry { path, name, sol, shot, sol_source, clock: None, synthetic: true }
}

fn planted_rock(scene: &Scene) -> Option<Rock> {
    scene.rocks.iter().find(|rock| rock.novelty.is_some()).cloned()
}

fn replay_grey_sols(
    setup: &Setup,
    folder: Option<&mut OutFolder>,
) -> Result<(Replay, Vec<Planted>)> {
    let traverse = Traverse::grey(setup.config.seed.into(), SIZE_PX);
    let rocks = Arc::new(Mutex::new(HashMap::new()));
    let found_on_load = Arc::clone(&rocks);
    let mission = Mission::new((1..=SOLS).map(|sol| entry("", sol)).collect(), move |entry| {
        let scene = traverse.sol(entry.sol - 1);
        let rock = planted_rock(&scene).map(|rock| (entry.sol, rock));
        found_on_load.lock().expect("no holder panics").extend(rock);
        Ok(scene.frame)
    });
    let replay = frames::run(setup, &mission, folder)?;
    let rocks = rocks.lock().expect("no holder panics");
    let planted = |frame: &FrameRecord| {
        let rock = rocks.get(&frame.sol)?;
        let is_hit = |it: &TargetRecord| outline_under(it.aim_point(), &[&rock.outline]).is_some();
        let rank = frame.targets.iter().position(is_hit).map(|place| place as u32 + 1);
        Some(Planted { sol: frame.sol, kind: rock.novelty?.name(), rank, of: frame.targets.len() })
    };
    let planted = replay.frames.iter().filter_map(planted).collect();
    Ok((replay, planted))
}

/// The options choose the rankers of rocks, so tiles get their own default.
fn scan_colour_sols(
    setup: &Setup,
    folder: Option<&mut OutFolder>,
) -> Result<(Scanned, Option<Planted>)> {
    let mut config = Config::default();
    (config.seed, config.rare_one_in) = (setup.config.seed, Some(COLOUR_RARE_ONE_IN));
    let scene = |traverse: u64, index| {
        let [width_px, height_px] = COLOUR_SIZE_PX;
        Traverse::colour(u64::from(config.seed) + traverse, width_px, height_px).sol(index)
    };
    let ordinary = (1..=COLOUR_PRIOR_TRAVERSES)
        .flat_map(|it| (0..ORDINARY_SOLS).map(move |index| (it, index)));
    let today = [(0, ORDINARY_SOLS - 1), (0, ORDINARY_SOLS)];
    let all = Vec::from_iter(ordinary.chain(today).zip(1..));
    let scenes =
        all_at_once(&all, |&((traverse, index), sol)| Scene { sol, ..scene(traverse, index) });
    let survey = |scenes: &[Scene]| {
        Survey::of(scenes.iter().map(|scene| {
            let samples = Samples::Bits12(scene.bands.concat());
            (entry("colour_", scene.sol), Frame { samples, ..scene.frame })
        }))
    };
    let (prior, scored) = scenes.split_at(scenes.len() - today.len());
    let sets = Sets { prior: Some(survey(prior)), typical: None, scored: survey(scored) };
    let scanned = scan::run(sets, &Setup::new(setup.bench, config), Per::Tile, folder)?;
    let planted = scored.iter().zip(&scanned.frames).find_map(|(scene, frame)| {
        let rock = planted_rock(scene)?;
        let on_rock = frame.tiles.iter().filter(|tile| {
            rock.outline.iter().any(|point| tile.corner.holds(point.x.into(), point.y.into()))
        });
        let rank = on_rock.map(|tile| tile.rank).min();
        Some(Planted { sol: frame.sol, kind: rock.novelty?.name(), rank, of: frame.tiles.len() })
    });
    Ok((scanned, planted))
}
