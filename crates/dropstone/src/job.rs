//! The work that a caller can ask for.

use dropstone_base::{Frame, Pixels, Point, UNKNOWN_SOL};
use dropstone_geometry::View;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes};

use crate::plan::Plan;

/// When a frame was taken. Frames compare by sol, then clock, then tick.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
)]
#[repr(C)]
pub struct Stamp {
    /// The mission day.
    pub sol: u32,
    /// The spacecraft clock's whole seconds.
    pub clock_s: u32,
    /// Orders the frames of one second.
    pub tick: u32,
}

/// What a frame brings besides its pixels.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct FrameInfo {
    /// A frame no newer than the last one taken in is ranked, but not added to the prior.
    pub stamp: Stamp,
    /// Its camera model, the Sun and any extra keep-out volumes.
    pub view: View,
}

/// Which rows of which frame a strip holds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct StripPlace {
    /// The frame's stamp. Its strips come from the top down.
    pub stamp: Stamp,
    /// The row of the frame at which the strip starts.
    pub top_px: u32,
    /// The rows of the whole frame, which tell its last strip.
    pub frame_height_px: u32,
}

/// Targets that the caller has already found.
#[derive(Clone, Copy, Debug)]
pub struct Outlines<'a> {
    /// How many vertices each target has.
    pub point_counts: &'a [u32],
    /// Every target's vertices, in order.
    pub points: &'a [Point],
    /// Whether any of them is only a box around its rock, and so has no `shape`.
    pub boxes: bool,
}

/// The size of one crop.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct CropSize {
    /// The columns.
    pub width_px: u32,
    /// The rows.
    pub height_px: u32,
}

/// What becomes of a strip, or of a batch of vectors or crops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Purpose {
    /// It waits for the next commit.
    Learn = 0,
    /// It is ranked and then forgotten.
    Rank = 1,
    /// It is ranked and then waits for the next commit, as a frame's targets do.
    RankAndLearn = 2,
    /// It is typical. It is ranked, and only its scores wait, to tell how rare later ones are.
    Calibrate = 3,
}

impl Purpose {
    /// The purpose with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }
}

/// One piece of work. The engine keeps no reference to it, so it is passed to every step.
#[derive(Debug)]
pub enum Job<'a> {
    /// Find a frame's rocks, rank them, pick, and keep them for the next commit.
    Frame {
        /// The pixels.
        frame: Frame<'a>,
        /// Its identity and geometry.
        info: &'a FrameInfo,
        /// Targets to use instead of segmenting.
        outlines: Option<Outlines<'a>>,
    },
    /// Cut 64 rows of a frame into tiles, drop the black and the saturated ones, and take the rest.
    Strip {
        /// The pixels.
        strip: Frame<'a>,
        /// Where they lie.
        place: StripPlace,
        /// What becomes of the tiles.
        purpose: Purpose,
    },
    /// Take rows of [`Limits::given_dims`](crate::Limits::given_dims) values. Each column may have
    /// any scale that stays the same; values saturate at [`VALUE_MAX`](crate::limits::VALUE_MAX).
    Vectors {
        /// The rows, back to back.
        values: &'a [i32],
        /// The sol that they come from, or [`UNKNOWN_SOL`](crate::UNKNOWN_SOL).
        sol: u32,
        /// What becomes of them.
        purpose: Purpose,
    },
    /// Take crops that are already cut out.
    Crops {
        /// The size of each.
        sizes: &'a [CropSize],
        /// The crops back to back, each band after band.
        pixels: Pixels<'a>,
        /// The sol that they come from, or [`UNKNOWN_SOL`](crate::UNKNOWN_SOL).
        sol: u32,
        /// What becomes of them.
        purpose: Purpose,
    },
    /// End a sol: add the waiting targets to the prior.
    Commit,
    /// Write the prior, in [`Plan::saved_prior_bytes`] bytes.
    SavePrior(&'a mut [u8]),
    /// Check a saved prior in full, then replace the current one and drop the waiting targets.
    LoadPrior(&'a [u8]),
    /// Write the prior to whichever slot does not hold the newest whole one, so that a reset at any
    /// byte leaves the old prior or the new. [`Summary::slot`](crate::Summary::slot) says which.
    SaveToSlots([&'a mut [u8]; 2]),
    /// Load the newest whole prior of the two.
    LoadFromSlots([&'a [u8]; 2]),
    /// Check an uplinked autoencoder in full, then copy it over the current one.
    LoadAutoencoder(&'a [u8]),
}

impl Job<'_> {
    /// The rows that the caller brings; those of a frame or strip are not known yet.
    pub(crate) fn rows(&self, plan: &Plan) -> usize {
        match self {
            Self::Vectors { values, .. } => values.len() / plan.limits().given_dims.max(1) as usize,
            Self::Crops { sizes, .. } => sizes.len(),
            _ => 0,
        }
    }

    pub(crate) fn purpose(&self) -> Purpose {
        match self {
            Self::Strip { purpose, .. }
            | Self::Vectors { purpose, .. }
            | Self::Crops { purpose, .. } => *purpose,
            Self::Frame { .. } => Purpose::RankAndLearn,
            _ => Purpose::Learn,
        }
    }

    /// Where a frame or strip lies in the mission.
    pub(crate) fn place(&self) -> Option<StripPlace> {
        match self {
            Self::Frame { frame, info, .. } => Some(StripPlace {
                stamp: info.stamp,
                top_px: 0,
                frame_height_px: frame.height_px(),
            }),
            Self::Strip { place, .. } => Some(*place),
            _ => None,
        }
    }

    pub(crate) fn sol(&self) -> u32 {
        match self {
            Self::Vectors { sol, .. } | Self::Crops { sol, .. } => *sol,
            _ => self.place().map_or(UNKNOWN_SOL, |place| place.stamp.sol),
        }
    }
}
