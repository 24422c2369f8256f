//! Rankers, representations, and the settings of one on the other.

use dropstone_iforest::Forest;
use dropstone_lrx::LocalRx;
use dropstone_nearest::Nearest;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes};

/// How many representations there are.
pub const FEATURES_COUNT: usize = 6;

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
    /// The colour and the texture of the resized crop, whatever its exposure.
    Spectral = 4,
    /// The layering, veins, roughness and tone of a grey target, whatever its range and exposure.
    Texture = 5,
}

impl Features {
    /// Every representation, in the order of their numbers.
    pub const ALL: [Self; FEATURES_COUNT] =
        [Self::Shape, Self::Stats, Self::Pixels, Self::Given, Self::Spectral, Self::Texture];

    /// The representation with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// Its name in the manual.
    pub fn name(self) -> &'static str {
        ["shape", "stats", "pixels", "given", "spectral", "texture"][self as usize]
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
    /// Squared Mahalanobis distance; on `pixels`, that of each pixel's bands, averaged.
    Rx = 3,
    /// Each pixel against the ring around it.
    Lrx = 4,
    /// The planner's science preference.
    Signature = 5,
    /// The seeded baseline.
    Random = 6,
    /// The distance to the prior's nearest prototypes.
    Nearest = 7,
    /// How badly a loaded network reconstructs the crop.
    Autoencoder = 8,
}

impl RankerKind {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 9] = [
        Self::Iforest,
        Self::Pca,
        Self::Demud,
        Self::Rx,
        Self::Lrx,
        Self::Signature,
        Self::Random,
        Self::Nearest,
        Self::Autoencoder,
    ];

    /// The kind with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// Its name in the manual.
    pub fn name(self) -> &'static str {
        ["iforest", "pca", "demud", "rx", "lrx", "signature", "random", "nearest", "autoencoder"]
            [self as usize]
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
    /// Nearest: the prototypes kept.
    pub prototypes: u32,
    /// Nearest: how many of the nearest are averaged.
    pub neighbours: u32,
    /// Autoencoder: a [`Measure`](crate::autoencoder::Measure), or zero for the model's own.
    pub measure: u32,
}

impl RankerParams {
    /// A pairing with its default settings.
    pub fn new(kind: RankerKind, features: Features) -> Self {
        let (forest, local_rx, nearest) =
            (Forest::default(), LocalRx::default(), Nearest::default());
        Self {
            kind: kind as u32,
            features: features as u32,
            k: if features == Features::Pixels { 10 } else { 3 },
            trees: forest.trees,
            tree_rows: forest.tree_rows,
            inner_px: local_rx.inner_px,
            outer_px: local_rx.outer_px,
            seed: 0,
            prototypes: nearest.prototypes,
            neighbours: nearest.neighbours,
            measure: 0,
        }
    }

    /// Whether it is of this kind.
    pub fn is(&self, kind: RankerKind) -> bool {
        self.kind == kind as u32
    }
}
