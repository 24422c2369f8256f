//! What the planner and the integrator set.

use dropstone_base::Layout;
use dropstone_base::limits::{BANDS_MAX, BATCH_ROWS_MAX, DIMS_MAX, FRAME_SIDE_MAX_PX};
use dropstone_features::{SHAPE_COLUMNS, STATS_COLUMNS};
use dropstone_geometry::Safety;
use dropstone_iforest::Forest;
use dropstone_lrx::LocalRx;
use dropstone_pick::Policy;
use dropstone_prior::HISTORY_SCORES;
use dropstone_segment::{REGIONS_MAX, SegmentParams};
use dropstone_signature::SignatureParams;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes};

use crate::error::{Cause, Error};

/// The most rankers that can run on one frame.
pub const RANKERS_MAX: usize = 16;

/// How many representations there are.
pub const FEATURES_COUNT: usize = 4;

/// The most targets that can wait for one commit.
pub const SOL_TARGETS_MAX: u32 = 1 << 16;

/// The most vertices that can be given with one frame.
pub const GIVEN_POINTS_MAX: u32 = 1 << 20;

/// A representation of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Features {
    /// Nine values of the outline and of the pixels inside it.
    Shape = 0,
    /// Seven statistics of the crop.
    Stats = 1,
    /// The crop, resized to 64 x 64.
    Pixels = 2,
    /// Vectors that the caller brings.
    Given = 3,
}

impl Features {
    /// Every representation, in the order of their numbers.
    pub const ALL: [Self; FEATURES_COUNT] = [Self::Shape, Self::Stats, Self::Pixels, Self::Given];

    /// The representation with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// Its name in the manual.
    pub fn name(self) -> &'static str {
        ["shape", "stats", "pixels", "given"][self as usize]
    }
}

/// A way to score targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum RankerKind {
    /// Isolation Forest.
    Iforest = 0,
    /// The length of the residual after the principal components.
    Pca = 1,
    /// The same, squared, with each pick joining the model.
    Demud = 2,
    /// Squared Mahalanobis distance.
    Rx = 3,
    /// Each pixel against the ring around it.
    Lrx = 4,
    /// The planner's science preference.
    Signature = 5,
    /// The seeded baseline.
    Random = 6,
}

impl RankerKind {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 7] =
        [Self::Iforest, Self::Pca, Self::Demud, Self::Rx, Self::Lrx, Self::Signature, Self::Random];

    /// The kind with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// Its name in the manual.
    pub fn name(self) -> &'static str {
        ["iforest", "pca", "demud", "rx", "lrx", "signature", "random"][self as usize]
    }
}

/// One ranker on one representation. Each kind ignores the settings of the others.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct RankerParams {
    /// A [`RankerKind`].
    pub kind: u32,
    /// A [`Features`].
    pub features: u32,
    /// PCA and DEMUD: the components kept.
    pub k: u32,
    /// Forest: the trees.
    pub trees: u32,
    /// Forest: the rows that grow one tree.
    pub tree_rows: u32,
    /// Local RX: the side of the inner window.
    pub inner_px: u32,
    /// Local RX: the side of the outer window.
    pub outer_px: u32,
    /// Forest and random: the seed of their draws.
    pub seed: u32,
}

impl RankerParams {
    /// A pairing with its default settings.
    pub fn new(kind: RankerKind, features: Features) -> Self {
        let (forest, local_rx) = (Forest::default(), LocalRx::default());
        Self {
            kind: kind as u32,
            features: features as u32,
            k: if features == Features::Pixels { 10 } else { 3 },
            trees: forest.trees,
            tree_rows: forest.tree_rows,
            inner_px: local_rx.inner_px,
            outer_px: local_rx.outer_px,
            seed: 0,
        }
    }
}

/// The sizes that the arena is planned for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Limits {
    /// The widest frame or crop.
    pub width_max_px: u32,
    /// The tallest frame or crop.
    pub height_max_px: u32,
    /// The most targets in a frame, or rows in a batch. A frame's smallest targets go first.
    pub targets_max: u32,
    /// The most targets that wait for one commit. Later ones are ranked and counted, not kept.
    pub sol_targets_max: u32,
    /// The most vertices in all the outlines that the caller gives with one frame.
    pub given_points_max: u32,
    /// The values in each of the caller's vectors.
    pub given_dims: u32,
    /// The bands of each crop. Frames have one.
    pub bands: u32,
}

impl Limits {
    /// Whether a frame or crop of this size can be taken.
    pub fn admit(&self, width_px: u32, height_px: u32) -> Result<(), Error> {
        Cause::FrameWidth.unless_within(width_px, 1, self.width_max_px)?;
        Cause::FrameHeight.unless_within(height_px, 1, self.height_max_px)
    }

    /// Whether a frame can be given this many outlines, with this many vertices in all.
    pub fn admit_outlines(&self, targets: usize, points: usize) -> Result<(), Error> {
        Cause::TooManyTargets
            .unless_at_most(targets, self.targets_max.min(REGIONS_MAX) as usize)?;
        Cause::TooManyPoints.unless_at_most(points, self.given_points_max as usize)
    }

    fn check(&self) -> Result<(), Error> {
        Cause::TooManyPoints.unless_within(self.given_points_max, 0, GIVEN_POINTS_MAX)?;
        Cause::WidthMax.unless_within(self.width_max_px, 1, FRAME_SIDE_MAX_PX)?;
        Cause::HeightMax.unless_within(self.height_max_px, 1, FRAME_SIDE_MAX_PX)?;
        Cause::TargetsMax.unless_within(self.targets_max, 1, BATCH_ROWS_MAX)?;
        Cause::SolTargetsMax.unless_within(self.sol_targets_max, 1, SOL_TARGETS_MAX)?;
        Cause::GivenDims.unless_within(self.given_dims, 1, DIMS_MAX as u32)?;
        Cause::Bands.unless_within(self.bands, 1, BANDS_MAX)
    }

    /// What one row of `features` holds.
    pub fn layout(&self, features: Features) -> Layout {
        match features {
            Features::Shape => Layout::Vector { dims: SHAPE_COLUMNS.len() as u32 },
            Features::Stats => Layout::Vector { dims: STATS_COLUMNS.len() as u32 },
            Features::Pixels => Layout::Crop { bands: self.bands },
            Features::Given => Layout::Vector { dims: self.given_dims },
        }
    }
}

/// Everything that configures an engine. The defaults suit a Navcam on Curiosity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Params {
    /// The sizes that the arena is planned for.
    pub limits: Limits,
    /// How rocks are found.
    pub segment: SegmentParams,
    /// What may be aimed at.
    pub safety: Safety,
    /// How many of `rankers` run.
    pub ranker_count: u32,
    /// The rankers, each of which scores every target.
    pub rankers: [RankerParams; RANKERS_MAX],
    /// The preference of the `signature` ranker.
    pub signature: SignatureParams,
    /// How ranks become picks.
    pub policy: Policy,
    /// A target is rare if at most one in this many scores as high.
    pub rare_one_in: u32,
    /// Decides which earlier targets the prior's samples keep.
    pub prior_seed: u32,
    /// Unless zero, the prior keeps what any vector ranker would read, so that it outlasts a change
    /// of ranker. Zero keeps only what `rankers` read, which is smaller and quicker to commit.
    pub prior_for_any_ranker: u32,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            limits: Limits {
                width_max_px: 1024,
                height_max_px: 1024,
                targets_max: 100,
                sol_targets_max: 2048,
                given_points_max: 0,
                given_dims: 1,
                bands: 1,
            },
            segment: SegmentParams::default(),
            safety: Safety::default(),
            ranker_count: 1,
            rankers: [RankerParams::new(RankerKind::Iforest, Features::Shape); RANKERS_MAX],
            signature: SignatureParams::default(),
            policy: Policy::default(),
            rare_one_in: 200,
            prior_seed: 0,
            prior_for_any_ranker: 1,
        }
    }
}

impl Params {
    /// The rankers that run.
    pub fn active_rankers(&self) -> &[RankerParams] {
        &self.rankers[..RANKERS_MAX.min(self.ranker_count as usize)]
    }

    /// Checks all but the rankers, which the plan checks as it asks what they need.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.limits.check()?;
        Cause::RankerCount.unless_within(self.ranker_count, 1, RANKERS_MAX as u32)?;
        Cause::RareOneIn.unless_within(self.rare_one_in, 2, HISTORY_SCORES as u32)?;
        self.segment.check()?;
        self.safety.check()?;
        Ok(self.policy.check(self.ranker_count)?)
    }
}
