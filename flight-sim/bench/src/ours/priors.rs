//! What comes before a counted job. It runs on the host, which is quicker and leaves the same bytes.

use anyhow::Result;
use dropstone::{FrameInfo, Limits, Params};
use flight_sim_formats::Frame;
use flight_sim_replay::config::Input;
use flight_sim_replay::{Bench, Computer, Config, Setup, Target};

use super::{batch_bytes, bytes_of, learn, params_for, stamp};

/// The most crops in one job.
const BATCH_CROPS: usize = 16;

/// The saved prior that these frames leave, a sol each, with the default parameters.
pub fn prior_of(frames: &[Frame]) -> Result<Vec<u8>> {
    let config = Config::default();
    let params = params_for(&config, Input::Outlines, &frames[0])?;
    let mut computer = on_host(&config, &params, bytes_of(&frames[0]))?;
    for (frame, sol) in frames.iter().zip(1..) {
        let info = FrameInfo { stamp: stamp(sol), ..FrameInfo::default() };
        computer.frame(frame.as_flight(), &info, None)?;
        computer.commit()?;
    }
    computer.save_prior()
}

/// The saved prior that these crops leave, if there are any.
pub fn prior_of_crops(
    config: &Config,
    params: &Params,
    crops: &[Frame],
) -> Result<Option<Vec<u8>>> {
    let Some(first) = crops.first() else { return Ok(None) };
    let rows = BATCH_CROPS as u32;
    let limits = Limits { targets_max: rows, sol_targets_max: rows, ..params.limits };
    let params = Params { limits, ..*params };
    let mut computer = on_host(config, &params, batch_bytes(first, BATCH_CROPS))?;
    for (batch, sol) in crops.chunks(BATCH_CROPS).zip(1..) {
        learn(&mut computer, batch, sol)?;
    }
    computer.save_prior().map(Some)
}

fn on_host(config: &Config, params: &Params, input_bytes: usize) -> Result<Computer> {
    Setup { save_prior: true, ..Setup::new(Bench::on(Target::Host), config.clone()) }
        .start(params, input_bytes)
}
