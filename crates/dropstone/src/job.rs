//! The work that a caller can ask for, and the checks made before it begins.

use dropstone_base::{Frame, Pixels, Point};
use dropstone_geometry::View;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes};

use crate::error::{Cause, Error};
use crate::params::Features;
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

/// What becomes of a batch of vectors or crops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Purpose {
    /// It waits for the next commit.
    Learn = 0,
    /// It is ranked and then forgotten.
    Rank = 1,
    /// It is ranked and then waits for the next commit, as a frame's targets do.
    RankAndLearn = 2,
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
}

impl Job<'_> {
    /// The rows that the caller brings; a frame's are not known yet.
    pub(crate) fn rows(&self, plan: &Plan) -> usize {
        match self {
            Self::Vectors { values, .. } => values.len() / plan.limits().given_dims.max(1) as usize,
            Self::Crops { sizes, .. } => sizes.len(),
            _ => 0,
        }
    }

    pub(crate) fn purpose(&self) -> Purpose {
        match self {
            Self::Vectors { purpose, .. } | Self::Crops { purpose, .. } => *purpose,
            _ => Purpose::RankAndLearn,
        }
    }

    pub(crate) fn check(&self, plan: &Plan) -> Result<(), Error> {
        let limits = plan.limits();
        Cause::TooManyTargets.unless_at_most(self.rows(plan), limits.targets_max as usize)?;
        match self {
            Self::Frame { frame, outlines, .. } => {
                limits.admit(frame.width_px(), frame.height_px())?;
                Cause::FrameBands.unless_within(limits.bands, 1, 1)?;
                if outlines.is_some_and(|outlines| outlines.boxes) && plan.uses(Features::Shape) {
                    return Err(Cause::BoxHasNoShape.into());
                }
                if let Some(given) = outlines {
                    limits.admit_outlines(given.point_counts.len(), given.points.len())?;
                }
                require_only(plan, &[Features::Shape, Features::Stats, Features::Pixels])
            }
            Self::Vectors { values, .. } => {
                if self.rows(plan) * limits.given_dims as usize != values.len() {
                    return Err(Cause::PartialRow.with(values.len() as u32, limits.given_dims));
                }
                require_only(plan, &[Features::Given])
            }
            Self::Crops { sizes, pixels, .. } => {
                let mut needed = 0usize;
                for (index, size) in sizes.iter().enumerate() {
                    limits.admit(size.width_px, size.height_px).map_err(|e| e.about(index))?;
                    let samples = size.width_px * size.height_px * limits.bands;
                    needed = needed.saturating_add(samples as usize);
                }
                Cause::PixelsShort.unless_at_least(pixels.count(), needed)?;
                let grey = [Features::Pixels, Features::Stats];
                require_only(plan, if limits.bands == 1 { &grey } else { &grey[..1] })
            }
            Self::SavePrior(bytes) => {
                Cause::BufferShort.unless_at_least(bytes.len(), plan.saved_prior_bytes())
            }
            Self::Commit | Self::LoadPrior(_) => Ok(()),
        }
    }
}

/// Refuses a job that cannot give every ranker the representation that it reads.
fn require_only(plan: &Plan, offered: &[Features]) -> Result<(), Error> {
    match Features::ALL.into_iter().find(|f| plan.uses(*f) && !offered.contains(f)) {
        Some(missing) => Err(Cause::FeaturesUnavailable.with(missing as u32, 0)),
        None => Ok(()),
    }
}
