//! Runs one engine on the PowerPC, under a full prior.

use anyhow::{Context, Result};
use dropstone::{FrameInfo, Params, Plan, Purpose, Stamp, StripPlace, TILE_SIDE_PX};
use flight_sim_replay::config::pairing_name;
use flight_sim_replay::{Bench, Computer, Config, Cost, Memory, Setup, Target, flight_view};

use crate::figures::Table;
use crate::frames::{Frames, random_rows};
use crate::input::Input;
use crate::{COMPUTER_BYTES, prior};

/// The strips of a Mastcam frame of 1200 rows.
const FRAME_STRIPS: u64 = 19;

/// More than the firmware's code, stack and mailbox take from the heap.
const FIRMWARE_BYTES: u64 = 3 << 19;

/// What one engine takes.
pub struct Engine {
    pub input: Input,
    pub rankers: Vec<String>,
    pub arena: Table,
    pub buffers: Table,
    pub frame_bytes: u64,
    /// `None` if the computer has no room for it.
    pub run: Option<Run>,
}

/// What only the emulator can tell.
pub struct Run {
    pub memory: Memory,
    /// Each input's name and cost, with its refit and its commit.
    pub costs: Vec<(String, Cost)>,
    /// Of any call, loading and saving the prior included.
    pub step_instructions: u64,
}

impl Engine {
    pub fn measure(config: &Config) -> Result<Self> {
        let params = config.flight_params()?;
        let plan = Plan::new(&params)?;
        let input = Input::of(&plan);
        let mut arena = Table::default();
        plan.regions(|name, bytes| arena.0.push((name.into(), bytes as u64)));
        arena.0.retain(|region| region.1 > 0);
        let buffers: Table =
            plan.buffers().map(|(name, bytes)| (name, bytes as u64)).into_iter().collect();
        let frame_bytes = input.bytes(params.limits) as u64;

        let fits = arena.sum() + buffers.sum() + frame_bytes < COMPUTER_BYTES - FIRMWARE_BYTES;
        let run = fits.then(|| Run::of(config, &params, input)).transpose()?;
        if let Some(run) = &run {
            // Its size is the PowerPC's own, since it holds pointers.
            arena.0.insert(0, ("handle".into(), run.memory.arena_bytes - arena.sum()));
        }
        let rankers = params.active_rankers().iter().map(pairing_name).collect();
        Ok(Self { input, rankers, arena, buffers, frame_bytes, run })
    }

    /// The costliest input, and the instructions of a whole frame like it.
    pub fn worst(&self) -> Option<(String, Cost, u64)> {
        let (name, cost) = self.run.as_ref()?.costs.iter().max_by_key(|it| it.1.instructions())?;
        Some(if self.input == Input::Strips {
            let name = format!("{FRAME_STRIPS} times one measured {name}");
            (name, *cost, FRAME_STRIPS * cost.instructions())
        } else {
            (name.clone(), *cost, cost.instructions())
        })
    }
}

impl Run {
    fn of(config: &Config, params: &Params, input: Input) -> Result<Self> {
        let prior = prior::full(config, params, input).context("cannot fill the prior")?;
        let setup =
            Setup { save_prior: true, ..Setup::new(Bench::on(Target::Ppc750), config.clone()) };
        let mut computer = setup.start(params, input.bytes(params.limits))?;
        let take_cost = |computer: &mut Computer| computer.take_cost().expect("it is emulated");
        computer.load_prior(&prior)?;
        let mut all = take_cost(&mut computer);

        let mut costs = Vec::new();
        let mut end_sol = |computer: &mut Computer, name: String| -> Result<()> {
            computer.commit()?;
            costs.push((name, take_cost(computer)));
            Ok(())
        };
        if input == Input::Rows {
            computer.vectors(
                &random_rows(&params.limits, 0),
                prior::LAST_SOL,
                Purpose::RankAndLearn,
            )?;
            end_sol(&mut computer, "random rows".into())?;
        } else {
            let frames = Frames::new(input.limits(params.limits)).costly();
            for (sol, (name, frame)) in (prior::LAST_SOL + 1..).zip(frames) {
                let stamp = Stamp { sol, ..Stamp::default() };
                if input == Input::Strips {
                    let place = StripPlace { stamp, top_px: 0, frame_height_px: TILE_SIDE_PX };
                    computer.strip(frame.as_flight(), place, Purpose::RankAndLearn)?;
                } else {
                    let info = FrameInfo { stamp, view: flight_view(&frame.view, None, &[])? };
                    computer.frame(frame.as_flight(), &info, None)?;
                }
                computer.pack_results(&mut Vec::new())?;
                end_sol(
                    &mut computer,
                    if input == Input::Strips { format!("strip of {name}") } else { name.into() },
                )?;
            }
        }
        computer.save_prior()?;
        all += take_cost(&mut computer);
        all += costs.iter().map(|it| it.1).sum();
        let memory = computer.memory()?.expect("it is emulated");
        Ok(Self { memory, costs, step_instructions: all.longest_step })
    }
}
