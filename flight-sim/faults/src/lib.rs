//! Seeded campaigns of single-bit upsets: in stored bytes, in what rests in RAM between jobs, and
//! anywhere in the arena during a job.
#![forbid(unsafe_code)]

mod campaigns;
mod subject;

use std::collections::BTreeMap;

use anyhow::Result;
use flight_sim_replay::Target;
use flight_sim_synth::Chance;
use serde::Serialize;

use crate::subject::Subject;

/// Where the bits are flipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Campaign {
    /// In a prior, parameters, a model or a packet of results, before it is given to the library.
    Stored,
    /// In the engine's state, parameters, models or prior, between two jobs.
    Resting,
    /// In any region of the arena, between two steps of a job.
    Scratch,
}

impl Campaign {
    /// Each with its name.
    pub const ALL: [(&str, Self); 3] =
        [("stored", Self::Stored), ("resting", Self::Resting), ("scratch", Self::Scratch)];
}

/// What became of the flips in one place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// The bits flipped, one at a time.
    pub flips: u32,
    /// Those that the library refused or reported.
    pub detected: u32,
    /// The picks that were made all the same, each cleared again on the ground.
    pub picks_checked: u32,
}

/// The results of one campaign.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    /// Which one.
    pub campaign: Campaign,
    /// By the kind of stored bytes, or the region of the arena.
    pub places: BTreeMap<&'static str, Tally>,
    /// Each flip that did what none may, and where it was.
    pub failures: Vec<String>,
}

/// How one flip ended.
enum Fate {
    Detected,
    /// The job ran to its end, with this many picks, all of them safe.
    Survived(u32),
    Failed(String),
}

struct Flip {
    place: &'static str,
    bit: u32,
    fate: Fate,
}

/// Flips `flips` bits, seven in eight in an engine that picks rocks and the rest in one that scores
/// tiles. `on_flip` is called after each.
pub fn run(
    campaign: Campaign,
    target: Target,
    seed: u64,
    flips: u32,
    mut on_flip: impl FnMut(),
) -> Result<Findings> {
    // A stream that no synthetic sol draws from.
    let mut chance = Chance::new(seed, u32::MAX);
    let (mut rocks, mut tiles) = (Subject::rocks(target, seed)?, Subject::tiles(target, seed)?);
    let mut findings = Findings { campaign, places: BTreeMap::new(), failures: Vec::new() };
    for index in 0..flips {
        let subject = if index % 8 == 7 { &mut tiles } else { &mut rocks };
        let Flip { place, bit, fate } = match campaign {
            Campaign::Stored => campaigns::stored(subject, &mut chance),
            Campaign::Resting => campaigns::resting(subject, &mut chance),
            Campaign::Scratch => campaigns::scratch(subject, &mut chance),
        }?;
        let tally = findings.places.entry(place).or_default();
        tally.flips += 1;
        match fate {
            Fate::Detected => tally.detected += 1,
            Fate::Survived(picks) => tally.picks_checked += picks,
            Fate::Failed(how) => {
                findings.failures.push(format!("flip {index}, bit {bit} of {place}: {how}"));
                subject.reboot()?;
            }
        }
        on_flip();
    }
    Ok(findings)
}
