//! Replays a mission: each frame in turn, and a commit at the end of each sol. Each camera has an
//! engine and a prior of its own.

use anyhow::{Result, ensure};
use dropstone::Params;
use flight_sim_formats::{Entry, Frame};
use serde::Serialize;

use crate::ahead::ahead;
use crate::computer::Target;
use crate::memory::Memory;
use crate::mission::{LeftOut, Mission};
use crate::priors::SavedPriors;
use crate::profile::Profile;
use crate::record::{FrameRecord, Packet, Pairing, PriorRecord, Skipped};
use crate::run::Run;
use crate::setup::Setup;
use crate::sizing::Sizing;
use crate::track::Track;

/// Each has an emulator running until the replay ends.
const TRACKS_MAX: usize = 32;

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
    /// What a reader should know about the whole run.
    pub notes: Vec<String>,
    /// Measured on the PowerPC, for the engine that needed the most.
    pub memory: Option<Memory>,
    /// The instructions by function, if the bench counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// The parameters of each engine.
    #[serde(skip)]
    pub(crate) params: Vec<Params>,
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
    let mut fleet =
        Fleet { saved: SavedPriors::to_start(setup.prior.as_deref())?, runs: Vec::new() };
    let (mut frames, mut packets, mut skipped) = (Vec::new(), Vec::new(), mission.skipped.clone());
    let load = |entry: &Entry| {
        Sizing::admit_any(setup.bench.target, mission.form(entry, 1))?;
        (mission.load)(entry)
    };
    ahead(&mission.entries, load, |loaded| {
        for (index, (entry, frame)) in mission.entries.iter().zip(loaded).enumerate() {
            let outcome = match frame {
                Ok((frame, notes)) => {
                    let run = fleet.run_for(setup, mission, entry, &frame)?;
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
                for run in &mut fleet.runs {
                    packets.extend(run.commit(entry.sol, &mut frames)?);
                }
            }
        }
        anyhow::Ok(())
    })?;

    let Fleet { mut saved, runs } = fleet;
    let (mut priors, mut params, mut profiles, mut log) = (vec![], vec![], vec![], vec![]);
    for mut run in runs.into_iter().filter(|run| run.record.frames > 0) {
        profiles.extend(run.computer.take_profile());
        if setup.save_prior {
            saved.update(run.record.track.clone(), &mut run.computer, &mut run.stamps)?;
        }
        priors.push(PriorRecord { memory: run.computer.memory()?, ..run.record });
        params.push(*run.computer.params());
        log.extend(run.computer.take_log());
    }
    Ok(Replay {
        target: setup.bench.target,
        rankers: priors.first().map(|prior| prior.rankers.clone()).unwrap_or_default(),
        memory: priors.iter().filter_map(|prior| prior.memory).max_by_key(|it| it.total_bytes),
        priors,
        frames,
        packets,
        left_out: mission.left_out.clone(),
        skipped,
        notes: setup.config.unused(&params),
        profile: Profile::joined(profiles),
        params,
        log,
        saved_prior: setup.save_prior.then(|| saved.to_bytes()),
    })
}

/// The engines that have started. Only its pixels tell whether a frame is in colour, so each starts
/// with its first frame.
struct Fleet {
    saved: SavedPriors,
    runs: Vec<Run>,
}

impl Fleet {
    fn run_for(
        &mut self,
        setup: &Setup,
        mission: &Mission,
        entry: &Entry,
        frame: &Frame,
    ) -> Result<&mut Run> {
        let bands = mission.form(entry, frame.bands()).bands;
        let track = Track::of(&setup.config, mission.input, entry, bands)?;
        if let Some(place) = self.runs.iter().position(|run| run.record.track == track) {
            return Ok(&mut self.runs[place]);
        }
        ensure!(self.runs.len() < TRACKS_MAX, "the frames need more than {TRACKS_MAX} priors");
        if let Some(first) = self.runs.first() {
            self.saved.refuse_if_bare(&first.record.track, &track)?;
        }
        let sizing = Sizing::fit(setup, mission, &track)?;
        let prior = self.saved.get(&track).map(|prior| prior.bytes.clone());
        Ok(self.runs.push_mut(Run::start(&Setup { prior, ..setup.clone() }, track, sizing)?))
    }
}
