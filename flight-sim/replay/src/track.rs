//! The frames that share a prior.

use std::fmt;

use anyhow::Result;
use dropstone::{Features, RankerKind, RankerParams};
use flight_sim_formats::Entry;
use serde::{Deserialize, Serialize};

use crate::config::{Config, Input};

/// Whose prior it is. Rocks look different to each camera, and colours compare only band by band.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Track {
    /// Such as `Navcam`.
    pub camera: String,
    /// The bands that the engine is sent.
    pub bands: u32,
}

impl fmt::Display for Track {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.bands {
            1 => write!(out, "{}", self.camera),
            bands => write!(out, "{} in {bands} bands", self.camera),
        }
    }
}

impl Track {
    /// That of a frame with so many bands. It depends on no other frame, so a mission can be
    /// replayed in parts.
    pub(crate) fn of(config: &Config, input: Input, entry: &Entry, bands: u32) -> Result<Self> {
        let in_colour = bands > 1
            && config.params_with_bands(input, bands)?.active_rankers().iter().any(reads_colour);
        let camera = entry.shot.camera.as_deref().unwrap_or(likeliest_camera(bands)).into();
        Ok(Self { camera, bands: if in_colour { bands } else { 1 } })
    }
}

/// The camera of a frame that names none.
pub(crate) fn likeliest_camera(bands: u32) -> &'static str {
    if bands == 1 { "Navcam" } else { "Mastcam" }
}

fn reads_colour(ranker: &RankerParams) -> bool {
    match Features::from_code(ranker.features) {
        Some(Features::Pixels) => ranker.is(RankerKind::Rx) || ranker.is(RankerKind::Autoencoder),
        features => features == Some(Features::Spectral),
    }
}
