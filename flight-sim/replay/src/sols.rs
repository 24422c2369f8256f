//! Replays a mission: each frame in turn, and a commit at the end of each sol. Each camera has an
//! engine and a prior of its own.

use std::collections::BTreeMap;
use std::sync::mpsc;

use anyhow::Result;
use flight_sim_formats::Frame;
use serde::Serialize;

use crate::executor::Target;
use crate::measures::{Memory, Profile};
use crate::mission::{LeftOut, Mission};
use crate::priors::SavedPriors;
use crate::record::{FrameRecord, Pairing, Skipped};
use crate::setup::Setup;
use crate::sizing::Sizing;
use crate::track::{Packet, PriorRecord, Run, Track};

/// The results of a replay.
#[derive(Clone, Debug, Serialize)]
pub struct Replay {
    /// Where the flight code ran.
    pub target: Target,
    /// Those of the first frame's prior. The first gives each target's score and rank.
    pub rankers: Vec<Pairing>,
    /// One for each camera, in the order of their first frames.
    pub priors: Vec<PriorRecord>,
    /// In the order that they ran.
    pub frames: Vec<FrameRecord>,
    /// One for each sol and camera.
    pub packets: Vec<Packet>,
    /// The files that only repeat another.
    pub left_out: Vec<LeftOut>,
    /// The files that did not run.
    pub skipped: Vec<Skipped>,
    /// Measured on the PowerPC, for the engine that needed the most.
    pub memory: Option<Memory>,
    /// The instructions by function, if the bench counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// The firmware's log.
    #[serde(skip)]
    pub log: Vec<String>,
    /// Every camera's prior after its last commit, if the setup asks for it.
    #[serde(skip)]
    pub saved_prior: Option<Vec<u8>>,
}

/// Replays every frame. `on_frame` sees each in turn, with its results unless it was skipped.
pub fn replay(
    setup: &Setup,
    mission: &Mission,
    mut on_frame: impl FnMut(Option<(&Frame, &FrameRecord)>) -> Result<()>,
) -> Result<Replay> {
    let (tracks, places) = Track::all_of(&setup.config, mission)?;
    let mut saved = SavedPriors::to_start(setup.prior.as_deref(), &tracks)?;
    let mut runs = Vec::new();
    for (place, track) in tracks.into_iter().enumerate() {
        let own: Vec<usize> = (0..places.len()).filter(|&index| places[index] == place).collect();
        let sizing = Sizing::fit(setup, mission, &own, track.bands)?;
        let prior = saved.get(&track).map(Vec::from);
        runs.push(Run::start(&Setup { prior, ..setup.clone() }, track, sizing)?);
    }

    let (mut frames, mut packets, mut skipped) = (Vec::new(), Vec::new(), mission.skipped.clone());
    std::thread::scope(|scope| {
        // The next frame is decoded while this one runs.
        let (sender, loaded) = mpsc::sync_channel(1);
        scope.spawn(move || {
            mission.entries.iter().all(|entry| sender.send((mission.load)(entry)).is_ok())
        });
        for (index, (entry, frame)) in mission.entries.iter().zip(loaded).enumerate() {
            let outcome = match frame {
                Ok((frame, notes)) => {
                    let run = &mut runs[places[index]];
                    run.frame(setup, mission, index, &frame)?.map(|mut record| {
                        record.notes.extend(notes);
                        (frame, record)
                    })
                }
                Err(unreadable) => Err(unreadable),
            };
            on_frame(outcome.as_ref().ok().map(|(frame, record)| (frame, record)))?;
            match outcome {
                Ok((_, record)) => frames.push(record),
                Err(reason) => skipped.push(Skipped::new(&entry.name, reason)),
            }
            if mission.entries.get(index + 1).is_none_or(|next| next.sol != entry.sol) {
                for run in &mut runs {
                    packets.extend(run.commit(entry.sol, &mut frames)?);
                }
            }
        }
        Ok::<_, anyhow::Error>(())
    })?;

    let (mut priors, mut profiles, mut log) = (Vec::new(), Vec::new(), Vec::new());
    for mut run in runs {
        if setup.save_prior && run.record.frames > 0 {
            saved.insert(run.track, run.computer.save_prior()?);
        }
        priors.push(PriorRecord { memory: run.computer.memory()?, ..run.record });
        profiles.extend(run.computer.take_profile());
        log.extend(run.computer.take_log());
    }
    priors.retain(|prior| prior.frames > 0);
    Ok(Replay {
        target: setup.bench.target,
        rankers: priors.first().map(|prior| prior.rankers.clone()).unwrap_or_default(),
        memory: priors.iter().filter_map(|prior| prior.memory).max_by_key(|it| it.total_bytes),
        priors,
        frames,
        packets,
        left_out: mission.left_out.clone(),
        skipped,
        profile: joined(profiles),
        log,
        saved_prior: setup.save_prior.then(|| saved.to_bytes()),
    })
}

fn joined(profiles: Vec<Profile>) -> Option<Profile> {
    let mut by_function = BTreeMap::new();
    for (function, instructions) in profiles.into_iter().flat_map(|profile| profile.0) {
        *by_function.entry(function).or_insert(0) += instructions;
    }
    let mut lines = Vec::from_iter(by_function);
    lines.sort_by_key(|&(_, instructions)| std::cmp::Reverse(instructions));
    (!lines.is_empty()).then_some(Profile(lines))
}
