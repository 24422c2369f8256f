//! `flight-sim demo`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use flight_sim_evaluate::outline_under;
use flight_sim_formats::{Entry, SolSource};
use flight_sim_replay::{FrameRecord, Mission};
use flight_sim_synth::{Rock, Spec};

use super::frames;
use crate::options::{Flight, Output, Picking, Rankers};
use crate::{Outcome, show};

const SOLS: u32 = 8;
const SIZE_PX: u32 = 1024;
const LISTED_TARGETS: usize = 3;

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

impl Args {
    pub fn run(&self) -> Result<Outcome> {
        let mut setup = self.flight.setup(&self.rankers)?;
        self.picking.apply(&mut setup);
        let spec = Spec { seed: setup.config.seed.into(), sols: SOLS, size_px: SIZE_PX };
        let entry = |sol| {
            let name = format!("synthetic_sol{sol:04}");
            Entry {
                path: name.clone().into(),
                name,
                sol,
                shot: Default::default(),
                sol_source: SolSource::Label,
                clock: None,
                synthetic: true,
            }
        };
        let planted = Arc::new(Mutex::new(HashMap::new()));
        let found_on_load = Arc::clone(&planted);
        let mission = Mission::new((1..=SOLS).map(entry).collect(), move |entry| {
            let scene = flight_sim_synth::sol(&spec, entry.sol - 1);
            let rock = scene.rocks.into_iter().find(|rock| rock.novelty.is_some());
            found_on_load
                .lock()
                .expect("no holder panics")
                .extend(rock.map(|rock| (entry.sol, rock)));
            Ok(scene.frame)
        });

        let mut folder = self.output.folder()?;
        let results = frames::run(&setup, &mission, folder.as_mut())?;
        let planted = planted.lock().expect("no holder panics");
        let remark = |frame: &FrameRecord| fate(planted.get(&frame.sol)?, frame);
        self.output
            .deliver(folder, "demo", &results, || frames::page(&results, LISTED_TARGETS, remark))?;
        Ok(show::skipped(&results.skipped))
    }
}

/// What became of a planted novelty.
fn fate(rock: &Rock, frame: &FrameRecord) -> Option<String> {
    let is_hit = |target: &flight_sim_replay::TargetRecord| {
        outline_under(target.aim_point(), &[&rock.outline]).is_some()
    };
    let fate = match frame.targets.iter().position(is_hit) {
        Some(place) => format!("ranks {} of {}", place + 1, frame.targets.len()),
        None => "has no target's aim point on it".into(),
    };
    Some(format!("the planted novelty ({}) {fate}", rock.novelty?.name()))
}
