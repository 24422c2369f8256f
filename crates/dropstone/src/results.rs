//! What a finished job leaves for the caller.

use dropstone_base::{Batch, Point, Window};
use dropstone_geometry::Aim;
use dropstone_pick::{PICKS_MAX, Pick};
use dropstone_ranker::Scored;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::job::StripPlace;
use crate::prior::Tally;

/// The values named in a pick's reason.
pub const CUES: usize = 3;

/// A rock in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Target {
    /// Its position among the frame's outlines, whether segmented or given.
    pub id: u32,
    /// The pixels inside or on its outline.
    pub area_px: u32,
    /// The column to aim at.
    pub aim_x: u32,
    /// The row to aim at.
    pub aim_y: u32,
    /// The box around its outline.
    pub bounds: Window,
    /// 1 if the frame's edge cuts it.
    pub cut: u32,
    /// Where its vertices start among the frame's points.
    pub point_start: u32,
    /// How many vertices it has.
    pub point_count: u32,
    /// Its direction, range and size, and whether it may be fired on.
    pub aim: Aim,
}

/// What one ranker makes of one target.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Verdict {
    /// The score.
    pub scored: Scored,
    /// 1 for the most novel.
    pub rank: u32,
    /// One earlier target in this many scored as high; 1 until there are scores to compare with.
    pub one_in: u32,
    /// 1 if it is past [`Params::rare_one_in`](crate::Params::rare_one_in), or, unless it is a crop or
    /// a tile, far outside the prior.
    pub rare: u32,
}

/// One unusual value of a pick.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Cue {
    /// The column of a vector, or the block of a crop.
    pub value: u32,
    /// How far above what was expected it lies, in Q16.16; negative if below, zero if unused.
    pub amount: i32,
}

/// A target to observe, and why.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Choice {
    /// The target, and the ranker that chose it.
    pub pick: Pick,
    /// Its most unusual values, the strongest first.
    pub cues: [Cue; CUES],
}

/// A frame that comes in strips, as far as they have been ranked, by the first ranker.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Scan {
    /// Its last strip.
    pub place: StripPlace,
    /// 1 if that strip reaches the bottom of the frame.
    pub complete: u32,
    /// The tiles that were ranked.
    pub tile_count: u32,
    /// Those that are rare.
    pub rare_count: u32,
    /// The leftmost column of the most novel tile.
    pub worst_x: u32,
    /// Its top row.
    pub worst_y: u32,
    /// Its score, which orders frames for downlink.
    pub worst: Scored,
    /// One earlier frame in this many had as novel a tile.
    pub one_in: u32,
    /// 1 if that is past [`Params::frame_rare_one_in`](crate::Params::frame_rare_one_in).
    pub rare: u32,
}

/// The outcome of a job.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, FromBytes, IntoBytes, Immutable, KnownLayout,
)]
#[repr(C)]
pub struct Summary {
    /// The prior as the job left it. While it has no targets, a job's are ranked against each other.
    pub prior: Tally,
    /// The scores in the first ranker's history. It calls nothing rarer than one in this many and one.
    pub history_scores: u32,
    /// The same for the history of frames.
    pub history_frames: u32,
    /// The targets, tiles or rows of this job.
    pub row_count: u32,
    /// The outlines on the rover or in the sky, which are neither ranked nor kept.
    pub left_out_count: u32,
    /// The smallest outlines, for which there was no room; or the black and saturated tiles.
    pub dropped_count: u32,
    /// The rows that now wait for the commit.
    pub kept_count: u32,
    /// The rows that would wait too, if the sol's list were not full.
    pub overflow_count: u32,
    /// 1 if the frame or strip was no newer than the last one taken in, and so was not kept.
    pub stale: u32,
    /// 1 if the geometry was known, so that the rover could be left out.
    pub rover_known: u32,
    /// The slot that was written or loaded: 0 or 1.
    pub slot: u32,
    /// A bit for each slot that held no whole prior.
    pub broken_slots: u32,
    /// After a strip, its frame so far.
    pub scan: Scan,
    /// How many of `picks` are used.
    pub pick_count: u32,
    /// The cleared targets to observe, in order.
    pub picks: [Choice; PICKS_MAX],
}

/// The results of the last job. Only a frame has targets, outlines and picks; only a strip, tiles.
#[derive(Clone, Copy, Debug)]
pub struct Results<'a> {
    /// Counts and picks.
    pub summary: &'a Summary,
    /// The ranked targets.
    pub targets: &'a [Target],
    /// What lies on the rover or in the sky.
    pub left_out: &'a [Target],
    /// The vertices of both.
    pub points: &'a [Point],
    /// The top left corner in the frame of each tile that was kept.
    pub tiles: &'a [Point],
}

/// What one ranker made of the last job's rows, in their order.
#[derive(Clone, Copy, Debug)]
pub struct Ranking<'a> {
    /// One for each row; none if the job only learned.
    pub verdicts: &'a [Verdict],
    /// For each verdict, [`explained_values`](crate::explained_values) numbers in Q16.16: how far
    /// each value lies above or below what the ranker expected.
    pub explanations: &'a [i32],
    /// The rows, in the ranker's representation.
    pub rows: Batch<'a>,
    /// From an autoencoder: for each row and band, 64 x 64 errors.
    pub error_maps: &'a [u8],
}
