//! The cases that move stored bytes: priors, uplinks and the results packet.

use anyhow::{Context, Result};
use dropstone::wire::{Format, header_of};
use dropstone::{BUILT_IN_ROCK_MODEL, Features, FrameInfo, RankerKind};
use flight_sim_replay::config::Input;
use flight_sim_replay::{Computer, Config};

use super::Case;
use crate::inputs::{Inputs, Synthetic};
use crate::ours::{Ours, autoencoder, bytes_of, count, pairing, params_for, prior_of_crops};

/// Room for any model, or for the packet.
const UPLINK_BYTES: usize = 1 << 20;

type Start = fn(Ours, &Inputs) -> Result<(Computer, Vec<u8>)>;

pub(super) fn cases(synthetic: Synthetic, inputs: &Inputs) -> Vec<Case<'_>> {
    let mut cases = Vec::new();
    for (name, start) in [("default", default_prior as Start), ("crops", prior_of_a_forest)] {
        cases.push(Case::new(format!("save/{name}-prior"), move |ours| {
            count(&mut start(ours, inputs)?.0, Computer::save_prior)
        }));
        cases.push(Case::new(format!("load/{name}-prior"), move |ours| {
            let (mut computer, prior) = start(ours, inputs)?;
            count(&mut computer, |computer| computer.load_prior(&prior))
        }));
    }
    cases.push(Case::new("uplink/parameters", |ours| {
        count(&mut default_engine(ours, None)?, |it| it.load_params(&it.params().to_stored()))
    }));
    cases.push(Case::new("uplink/rock-model", |ours| {
        let sealed =
            [&header_of(Format::ROCK_MODEL, BUILT_IN_ROCK_MODEL), BUILT_IN_ROCK_MODEL].concat();
        count(&mut default_engine(ours, None)?, |it| it.load_rock_model(&sealed))
    }));
    cases.extend(flight_sim_models::NAMES.iter().map(|name| {
        Case::new(format!("uplink/{name}"), move |ours| {
            let config = autoencoder(name);
            let params = params_for(&config, Input::Tiles, &inputs.tiles()?[0])?;
            let (mut computer, model) =
                (ours.start(&config, None, &params, 0)?, config.autoencoder()?);
            count(&mut computer, |computer| computer.load_autoencoder(&model))
        })
    }));
    cases.extend([256, 1024].map(|side| {
        Case::new(format!("pack/{side}"), move |ours| {
            let (config, frame) = (Config::default(), synthetic.scene(0, [side; 2], 1).frame);
            let params = params_for(&config, Input::Outlines, &frame)?;
            let mut computer = ours.start(&config, None, &params, bytes_of(&frame))?;
            computer.frame(frame.as_flight(), &FrameInfo::default(), None)?;
            count(&mut computer, |computer| computer.pack_results(&mut Vec::new()))
        })
    }));
    cases
}

fn default_engine(ours: Ours, prior: Option<&[u8]>) -> Result<Computer> {
    let config = Config::default();
    ours.start(&config, prior, &config.flight_params()?, UPLINK_BYTES)
}

fn default_prior(ours: Ours, inputs: &Inputs) -> Result<(Computer, Vec<u8>)> {
    let prior = inputs.prior()?;
    Ok((default_engine(ours, Some(prior))?, prior.clone()))
}

/// The largest prior of any one ranker, since it keeps whole crops.
fn prior_of_a_forest(ours: Ours, inputs: &Inputs) -> Result<(Computer, Vec<u8>)> {
    let (config, crops) = (pairing(RankerKind::Iforest, Features::Pixels), inputs.crops()?);
    let params = params_for(&config, Input::Tiles, &crops[0])?;
    let prior = prior_of_crops(&config, &params, crops)?.context("there are no crops")?;
    Ok((ours.start(&config, Some(&prior), &params, 0)?, prior))
}
