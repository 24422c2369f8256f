//! A file of priors, one for each camera.
//!
//! It holds each prior as the engine saved it, and then a list of whose they are. The engine ignores
//! what follows a prior, so the file of a single camera can be uplinked as it is.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use dropstone::SavedPrior;
use dropstone::wire::{Checksum, Envelope, Format, header};

use crate::track::Track;

/// The priors of a file, verified.
#[derive(Clone, Debug, Default)]
pub struct SavedPriors {
    by_track: BTreeMap<Track, Vec<u8>>,
    /// A prior straight from the engine, which does not say whose it is.
    bare: Option<Vec<u8>>,
}

impl SavedPriors {
    /// Reads a file that `replay` saved, or one bare prior.
    pub fn read(file: &[u8]) -> Result<Self> {
        let open = |format, bytes| Envelope::open(format, bytes).map_err(dropstone::Error::from);
        let (mut priors, mut rest) = (Vec::new(), file);
        let prior_start = &header(Format::PRIOR, 0, Checksum::default())[..8];
        while priors.is_empty() || rest.starts_with(prior_start) {
            let after = open(Format::PRIOR, rest)?.rest;
            priors.push(rest[..rest.len() - after.len()].to_vec());
            rest = after;
        }
        if rest.is_empty() && priors.len() == 1 {
            return Ok(Self { bare: priors.pop(), ..Self::default() });
        }
        let list = open(Format::CAMERAS, rest)
            .context("it lacks the list of cameras that replay saves")?;
        let tracks: Vec<Track> = serde_json::from_slice(list.contents)?;
        ensure!(
            tracks.len() == priors.len(),
            "it lists {} cameras for {} priors",
            tracks.len(),
            priors.len()
        );
        Ok(Self { by_track: tracks.into_iter().zip(priors).collect(), bare: None })
    }

    /// The priors that say whose they are.
    pub fn iter(&self) -> impl Iterator<Item = (&Track, &[u8])> {
        self.by_track.iter().map(|(track, prior)| (track, &prior[..]))
    }

    /// What a replay of these tracks starts from. A bare prior goes to the only one.
    pub(crate) fn to_start(file: Option<&[u8]>, tracks: &[Track]) -> Result<Self> {
        let read = file.map(Self::read).transpose().context("cannot use the saved prior")?;
        let mut saved = read.unwrap_or_default();
        match (saved.bare.take(), tracks) {
            (None, _) | (_, []) => {}
            (Some(bare), [only]) => saved.insert(only.clone(), bare),
            (Some(_), [first, second, ..]) => bail!(
                "the saved prior does not say whose it is, and there are frames of both {first} \
                 and {second}: replay one camera with it first, and save it again"
            ),
        }
        Ok(saved)
    }

    pub(crate) fn get(&self, track: &Track) -> Option<&[u8]> {
        self.by_track.get(track).map(Vec::as_slice)
    }

    pub(crate) fn insert(&mut self, track: Track, prior: Vec<u8>) {
        self.by_track.insert(track, prior);
    }

    pub(crate) fn last_sol(&self) -> u32 {
        let all = self.by_track.values().chain(&self.bare);
        let sols = all.filter_map(|prior| Some(SavedPrior::read(prior).ok()?.tally.newest.sol));
        sols.max().unwrap_or(0)
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let list = Vec::from_iter(self.by_track.keys());
        let list = serde_json::to_vec(&list).expect("names and numbers serialize");
        let start = header(Format::CAMERAS, list.len() as u32, Checksum::default().and(&list));
        self.by_track.values().flatten().chain(&start).chain(&list).copied().collect()
    }
}
