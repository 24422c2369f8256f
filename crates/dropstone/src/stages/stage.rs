//! The stages as a caller sees them.

/// The part of a job that a step worked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Stage {
    /// Mapping the rover and the sky, and clearing each target.
    Clearance = 0,
    /// Finding outlines, taking the given ones, or cutting tiles.
    Segment = 1,
    /// Turning targets into rows.
    Features = 2,
    /// Fitting a ranker, after the prior has changed.
    Fit = 3,
    /// Scoring.
    Rank = 4,
    /// Explaining scores, ordering them and telling how rare they are.
    Judge = 5,
    /// Picking, and keeping the rows for the commit.
    Pick = 6,
    /// Adding the waiting rows to the prior.
    Commit = 7,
    /// Saving or loading the prior, or loading a model.
    Store = 8,
    /// Checking memory for upsets, and sealing what has changed.
    Guard = 9,
}

impl Stage {
    /// The stages' names, in the order of their numbers.
    pub const NAMES: [&str; 10] = [
        "clearance",
        "segment",
        "features",
        "fit",
        "rank",
        "judge",
        "pick",
        "commit",
        "store",
        "guard",
    ];
}
