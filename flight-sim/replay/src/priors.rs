//! A file of priors, one for each camera.
//!
//! It holds each prior as the engine saved it, and then a list of whose they are. The engine ignores
//! what follows a prior, so the file of a single camera can be uplinked as it is.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use dropstone::SavedPrior;
use dropstone::wire::{Envelope, Format};
use serde::{Deserialize, Serialize};

use crate::computer::Computer;
use crate::stamps::Stamps;
use crate::stored::sealed;
use crate::track::Track;

/// The priors of a file, verified.
#[derive(Clone, Debug, Default)]
pub struct SavedPriors {
    by_track: BTreeMap<Track, Prior>,
    /// A prior straight from the engine, which does not say whose it is.
    bare: Option<Prior>,
}

#[derive(Clone, Debug)]
pub(crate) struct Prior {
    pub bytes: Vec<u8>,
    last_undated_sol: Option<u32>,
}

/// A line of the file's list.
#[derive(Serialize, Deserialize)]
struct Listed {
    #[serde(flatten)]
    track: Track,
    #[serde(skip_serializing_if = "Option::is_none")]
    last_undated_sol: Option<u32>,
}

impl Prior {
    /// The sol that further undated frames follow.
    pub fn last_sol(&self) -> u32 {
        let dated = SavedPrior::read(&self.bytes).map_or(0, |saved| saved.tally.newest.sol);
        dated.max(self.last_undated_sol.unwrap_or(0))
    }
}

impl SavedPriors {
    /// Reads a file that `replay` or `scan` saved, or one bare prior.
    pub fn read(file: &[u8]) -> Result<Self> {
        let open = |format, bytes| Envelope::open(format, bytes).map_err(dropstone::Error::from);
        let (mut priors, mut rest) = (Vec::new(), file);
        while priors.is_empty() || Format::of(rest) == Some(Format::PRIOR) {
            let after = open(Format::PRIOR, rest)?.rest;
            priors.push(rest[..rest.len() - after.len()].to_vec());
            rest = after;
        }
        if rest.is_empty() && priors.len() == 1 {
            let bare = priors.pop().map(|bytes| Prior { bytes, last_undated_sol: None });
            return Ok(Self { bare, ..Self::default() });
        }
        ensure!(
            Format::of(rest) != Some(Format::COLUMNS),
            "it was made from a table, not from images"
        );
        let list = open(Format::CAMERAS, rest).context("it lacks its list of cameras")?;
        let list: Vec<Listed> = serde_json::from_slice(list.contents)?;
        ensure!(
            list.len() == priors.len(),
            "it lists {} cameras for {} priors",
            list.len(),
            priors.len()
        );
        let pair = |(Listed { track, last_undated_sol }, bytes)| {
            (track, Prior { bytes, last_undated_sol })
        };
        Ok(Self { by_track: list.into_iter().zip(priors).map(pair).collect(), bare: None })
    }

    /// The priors that say whose they are.
    pub fn iter(&self) -> impl Iterator<Item = (&Track, &[u8])> {
        self.by_track.iter().map(|(track, prior)| (track, &prior.bytes[..]))
    }

    /// What a run starts from; none without a file.
    pub(crate) fn to_start(file: Option<&[u8]>) -> Result<Self> {
        Ok(file
            .map(Self::read)
            .transpose()
            .context("cannot use the saved prior")?
            .unwrap_or_default())
    }

    /// Refuses to give a bare prior to two tracks.
    pub(crate) fn refuse_if_bare(&self, first: &Track, second: &Track) -> Result<()> {
        ensure!(
            self.bare.is_none(),
            "the saved prior does not say whose it is, and there are frames of both {first} and \
             {second}: run one camera with it first, and save it again"
        );
        Ok(())
    }

    /// The track's own, or a bare one.
    pub(crate) fn get(&self, track: &Track) -> Option<&Prior> {
        self.by_track.get(track).or(self.bare.as_ref())
    }

    /// Puts the computer's prior in place of the track's earlier one.
    pub(crate) fn update(
        &mut self,
        track: Track,
        computer: &mut Computer,
        stamps: &mut Stamps,
    ) -> Result<()> {
        stamps.take_back_undated(computer)?;
        let earlier = self.get(&track).and_then(|prior| prior.last_undated_sol);
        let last_undated_sol = stamps.last_undated_sol.max(earlier);
        self.by_track.insert(track, Prior { bytes: computer.save_prior()?, last_undated_sol });
        Ok(())
    }

    pub(crate) fn last_sol(&self) -> u32 {
        self.by_track.values().chain(&self.bare).map(Prior::last_sol).max().unwrap_or(0)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let line = |(track, prior): (&Track, &Prior)| Listed {
            track: track.clone(),
            last_undated_sol: prior.last_undated_sol,
        };
        let list = Vec::from_iter(self.by_track.iter().map(line));
        let list = serde_json::to_vec(&list).expect("names and numbers serialize");
        let priors = self.by_track.values().flat_map(|prior| &prior.bytes).copied();
        priors.chain(sealed(Format::CAMERAS, &list)).collect()
    }
}
