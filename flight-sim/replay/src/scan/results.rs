//! What a scan gives back.

use dropstone::TILE_SIDE_PX;
use flight_sim_formats::SolSource;
use serde::Serialize;

use crate::computer::Target;
use crate::cost::Cost;
use crate::memory::Memory;
use crate::mission::LeftOut;
use crate::profile::Profile;
use crate::record::{Alarm, Amounts, Basis, Pairing, Skipped};
use crate::track::Track;

/// The results of a scan.
#[derive(Clone, Debug, Serialize)]
pub struct Scanned {
    /// Where the flight code ran.
    pub target: Target,
    /// The one ranker of the first camera.
    pub rankers: Vec<Pairing>,
    /// The side of a tile.
    pub tile_px: u32,
    /// The first camera's threshold, as it stood for its last frame.
    pub alarm: Alarm,
    /// One for each camera, in the order of their first frames.
    pub priors: Vec<ScannedPrior>,
    /// In the order that they were taken.
    pub frames: Vec<ScannedFrame>,
    /// Their files, the first to send first.
    pub downlink: Vec<String>,
    /// The files that could not be used.
    pub skipped: Vec<Skipped>,
    /// The thumbnails and right eyes whose full left frames are there.
    pub left_out: Vec<LeftOut>,
    /// What a reader should know about the whole run.
    pub notes: Vec<String>,
    /// Measured on the PowerPC, for the engine that needed the most.
    pub memory: Option<Memory>,
    /// The instructions by function, if the bench counts them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
    /// Every camera's prior with the scanned frames in it, if the setup asks for it.
    #[serde(skip)]
    pub saved_prior: Option<Vec<u8>>,
}

/// One camera's part in a scan.
#[derive(Clone, Debug, Serialize)]
pub struct ScannedPrior {
    /// As each frame's `prior` gives it.
    pub name: String,
    /// Whose it is.
    #[serde(flatten)]
    pub track: Track,
    /// The one ranker.
    pub rankers: Vec<Pairing>,
    /// The threshold, as it stood for the last frame.
    pub alarm: Alarm,
    /// Measured on the PowerPC.
    pub memory: Option<Memory>,
}

/// One frame's tiles.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScannedFrame {
    /// Its name, or that of its first filter.
    pub file: String,
    /// The files of its bands, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stacked: Vec<String>,
    /// When it was taken.
    pub sol: u32,
    /// How that is known.
    pub sol_source: SolSource,
    /// Whether the scene is made up.
    pub synthetic: bool,
    /// Its width and height.
    pub size: [u32; 2],
    /// Its bands.
    pub bands: u32,
    /// The name of the prior that it is scored against.
    pub prior: String,
    /// What the scores mean.
    pub ranked_against: Basis,
    /// The tiles in the prior then.
    pub prior_tiles: u32,
    /// That of its most novel tile; `None` if all were dropped.
    pub score: Option<f64>,
    /// That tile's top left corner.
    pub worst: Option<[u32; 2]>,
    /// How far each of that tile's values lies above or below what the ranker expected.
    pub explanation: Amounts,
    /// Its place in the downlink, from 1.
    pub rank: u32,
    /// One typical frame in this many had as novel a tile.
    pub one_in: u32,
    /// Whether it, or with a rate per tile any of its tiles, is past the threshold.
    pub alarm: bool,
    /// Whether there was a threshold when its turn came.
    pub calibrated: bool,
    /// Row by row.
    pub tiles: Vec<ScannedTile>,
    /// The black and the saturated tiles.
    pub dropped: Vec<Corner>,
    /// Where its picture was put.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heat_map: Option<String>,
    /// Anything else that a reader should know.
    pub notes: Vec<String>,
    /// From raw strips to verdicts, and adding the tiles to the prior.
    pub cost: Option<Cost>,
}

/// The top left pixel of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[expect(missing_docs, reason = "the type's summary names both")]
pub struct Corner {
    pub x: u32,
    pub y: u32,
}

/// A scored tile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ScannedTile {
    /// Where it is.
    #[serde(flatten)]
    pub corner: Corner,
    /// Higher is more novel.
    pub score: f64,
    /// Within its frame, from 1.
    pub rank: u32,
    /// One typical tile in this many scored as high.
    pub one_in: u32,
    /// Whether that is past the threshold for tiles.
    pub rare: bool,
    /// The earlier sol that it most resembles, if the ranker can say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resembles_sol: Option<u32>,
}

impl Corner {
    /// Whether a pixel lies in the tile.
    pub fn holds(&self, x: u32, y: u32) -> bool {
        [(x, self.x), (y, self.y)]
            .iter()
            .all(|&(at, start)| (start..start + TILE_SIDE_PX).contains(&at))
    }
}

/// Ranks from 1 by falling score. Ties go by position, and `None` goes last.
pub(super) fn ranks(scores: &[Option<f64>]) -> Vec<u32> {
    let mut order: Vec<_> = (0..scores.len()).collect();
    order.sort_by(|&a, &b| scores[b].partial_cmp(&scores[a]).expect("fixed point has no NaN"));
    let mut ranks = vec![0; scores.len()];
    order.into_iter().zip(1..).for_each(|(place, rank)| ranks[place] = rank);
    ranks
}
