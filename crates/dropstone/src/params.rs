//! What the planner and the integrator set.

use dropstone_autoencoder::format::MODEL_BYTES_MAX;
use dropstone_base::Layout;
use dropstone_base::limits::{BANDS_MAX, BATCH_ROWS_MAX, DIMS_MAX, FRAME_SIDE_MAX_PX};
use dropstone_features::{SHAPE_COLUMNS, STATS_COLUMNS, TEXTURE_COLUMNS};
use dropstone_geometry::Safety;
use dropstone_pick::Policy;
use dropstone_prior::HISTORY_SCORES;
use dropstone_segment::{REGIONS_MAX, SegmentParams};
use dropstone_signature::SignatureParams;
use dropstone_wire::{Envelope, Format, HEADER_BYTES, copy_words, header_of, read_words};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::error::{Cause, Error};
use crate::pairing::{Features, RankerKind, RankerParams};

/// The most rankers that can run on one frame.
pub const RANKERS_MAX: usize = 24;

/// The bytes of stored parameters, envelope included.
pub const STORED_PARAMS_BYTES: usize = HEADER_BYTES + size_of::<Params>();

/// The most targets that can wait for one commit.
pub const SOL_TARGETS_MAX: u32 = 1 << 16;

/// The most vertices that can be given with one frame.
pub const GIVEN_POINTS_MAX: u32 = 1 << 20;

/// The value of `takes_frames` that refuses a frame without given outlines.
pub const FRAMES_WITH_OUTLINES: u32 = 2;

/// The sizes that the arena is planned for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Limits {
    /// The widest frame, strip or crop.
    pub width_max_px: u32,
    /// The tallest frame, strip or crop.
    pub height_max_px: u32,
    /// The most targets in a frame, tiles in a strip, or rows in a batch. A frame's smallest targets go first.
    pub targets_max: u32,
    /// The most targets that wait for one commit. Later ones are ranked and counted, not kept.
    pub sol_targets_max: u32,
    /// The most vertices in all the outlines that the caller gives with one frame.
    pub given_points_max: u32,
    /// The values in each of the caller's vectors.
    pub given_dims: u32,
    /// The bands of each frame, strip or crop.
    pub bands: u32,
    /// Zero refuses frames, and so saves the segmenter's memory where only tiles or rows come.
    /// [`FRAMES_WITH_OUTLINES`] saves most of it where the caller outlines every frame's targets.
    pub takes_frames: u32,
    /// The longest autoencoder that can be loaded, without its envelope, if a ranker is one.
    pub autoencoder_bytes_max: u32,
    /// The most scratch memory that it may need.
    pub autoencoder_scratch_bytes: u32,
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
        Cause::AutoencoderBytes.unless_within(self.autoencoder_bytes_max, 0, MODEL_BYTES_MAX)?;
        Cause::Bands.unless_within(self.bands, 1, BANDS_MAX)
    }

    /// What one row of `features` holds.
    pub fn layout(&self, features: Features) -> Layout {
        match features {
            Features::Shape => Layout::Vector { dims: SHAPE_COLUMNS.len() as u32 },
            Features::Stats => Layout::Vector { dims: STATS_COLUMNS.len() as u32 },
            Features::Texture => Layout::Vector { dims: TEXTURE_COLUMNS.len() as u32 },
            Features::Pixels => Layout::Crop { bands: self.bands },
            Features::Spectral => Layout::Vector { dims: dropstone_spectral::dims(self.bands) },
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
    /// A frame of strips is rare if at most one in this many has as high a worst tile, by the first
    /// ranker. Zero keeps no history of frames.
    pub frame_rare_one_in: u32,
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
                takes_frames: 1,
                autoencoder_bytes_max: 16 * 1024,
                autoencoder_scratch_bytes: 128 * 1024,
            },
            segment: SegmentParams::default(),
            safety: Safety::default(),
            ranker_count: 1,
            rankers: [RankerParams::new(RankerKind::Nearest, Features::Texture); RANKERS_MAX],
            signature: SignatureParams::default(),
            policy: Policy::default(),
            rare_one_in: 200,
            frame_rare_one_in: 0,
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

    /// Whether any ranker is an autoencoder, whose model must then be loaded.
    pub fn has_autoencoder(&self) -> bool {
        self.active_rankers().iter().any(|ranker| ranker.is(RankerKind::Autoencoder))
    }

    /// The bytes to uplink, which any CPU can read.
    pub fn to_stored(&self) -> [u8; STORED_PARAMS_BYTES] {
        let mut stored = [0; STORED_PARAMS_BYTES];
        let (start, contents) = stored.split_at_mut(HEADER_BYTES);
        copy_words(contents, self.as_bytes());
        start.copy_from_slice(&header_of(Format::PARAMS, contents));
        stored
    }

    /// Reads uplinked bytes. [`Plan::new`](crate::Plan::new) then checks the values.
    pub fn from_stored(bytes: &[u8]) -> Result<Self, Error> {
        // The length is checked first, since it bounds the time that the checksum takes.
        let given = Envelope::unverified(Format::PARAMS, bytes)?.contents.len();
        let wrong_length = Cause::WrongLength.with(given as u32, size_of::<Self>() as u32);
        if given != size_of::<Self>() {
            return Err(wrong_length);
        }
        read_words(Envelope::open(Format::PARAMS, bytes)?.contents).ok_or(wrong_length)
    }

    /// Checks all but the rankers, which the plan checks as it asks what they need.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.limits.check()?;
        Cause::RankerCount.unless_within(self.ranker_count, 1, RANKERS_MAX as u32)?;
        Cause::RareOneIn.unless_within(self.rare_one_in, 2, HISTORY_SCORES as u32)?;
        Cause::FrameRareOneIn.unless_within(self.frame_rare_one_in, 0, HISTORY_SCORES as u32)?;
        self.segment.check()?;
        self.safety.check()?;
        Ok(self.policy.check(self.ranker_count)?)
    }
}
