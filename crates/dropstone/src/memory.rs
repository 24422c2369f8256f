//! The arena's regions. The same function sizes them and carves them.

use dropstone_base::{Carver, Point, ZoneMap};
use dropstone_prior::ScoreKey;
use dropstone_ranker::Scored;
use dropstone_segment::{MODEL_BYTES_MAX, Regions};

use crate::pairing::{FEATURES_COUNT, Features};
use crate::plan::Plan;
use crate::results::{Target, Verdict};

/// Views of the arena after the parameters and the summary, carved again for each step. What lasts from one job to
/// the next comes first, so that new parameters can resize the rest.
pub(crate) struct Memory<'a> {
    pub rock_model: &'a mut [u8],
    pub autoencoder: &'a mut [u8],
    /// The prior in use, and the spare that a commit builds.
    pub priors: [&'a mut [u8]; 2],
    /// For each representation: the rows that wait for the commit, then those of the current job.
    /// A job's rows thus join the waiting ones without being copied.
    pub rows: [&'a mut [u8]; FEATURES_COUNT],
    /// The sol of each waiting row.
    pub sols: &'a mut [u32],
    /// In the same way: every ranker's score of one row, then of the next.
    pub waiting_scores: &'a mut [ScoreKey],
    pub waiting_frame_scores: &'a mut [ScoreKey],
    /// The rankers' fitted models, back to back.
    pub fitted: &'a mut [u8],
    pub zones: &'a mut ZoneMap,
    /// A colour frame's mean over its bands.
    pub brightness: &'a mut [u8],
    pub outlines: Regions<'a>,
    /// Ranked targets from the front; those left out from the back.
    pub targets: &'a mut [Target],
    /// The top left corner of each tile of a strip.
    pub tiles: &'a mut [Point],
    /// The running ranker's scores.
    pub scores: &'a mut [Scored],
    pub verdicts: Table<'a, Verdict>,
    pub explanations: Table<'a, i32>,
    pub error_maps: &'a mut [u8],
    /// Shared by the stages, which run one at a time.
    pub scratch: &'a mut [u8],
}

impl<'a> Memory<'a> {
    #[inline(never)]
    pub fn carve(plan: &Plan, arena: &'a mut [u8]) -> Option<Self> {
        Self::carve_named(plan, &mut Carver::new(arena), |_, _| ())
    }

    /// Tells `ended` the name of each region, with the bytes taken up to its end.
    #[inline(always)]
    pub fn carve_named(
        plan: &Plan,
        from: &mut Carver<'a>,
        mut ended: impl FnMut(&'static str, usize),
    ) -> Option<Self> {
        let limits = plan.limits();
        let rankers = plan.params.active_rankers().len();
        let (targets_max, waiting_max) =
            (limits.targets_max as usize, limits.sol_targets_max as usize);
        let rows_max = targets_max.saturating_add(waiting_max);
        let for_frames = |count: usize| if plan.takes_frames() { count } else { 0 };

        let rock_model = from.take(for_frames(MODEL_BYTES_MAX));
        ended("rock model", from.asked_bytes());
        let autoencoder = from.take(plan.sizes.autoencoder_bytes);
        ended("autoencoder", from.asked_bytes());
        let priors = [from.take(plan.sizes.slot_bytes), from.take(plan.sizes.slot_bytes)];
        ended("prior and spare", from.asked_bytes());
        let mut rows: [&mut [u8]; FEATURES_COUNT] = Default::default();
        for (storage, features) in rows.iter_mut().zip(Features::ALL) {
            if plan.uses(features) {
                *storage = from.take(plan.row_bytes(features).saturating_mul(rows_max));
            }
        }
        let sols = from.take(waiting_max);
        let waiting_scores = from.take(rankers.saturating_mul(rows_max));
        let waiting_frame_scores = from.take(if plan.judges_frames() { waiting_max } else { 0 });
        ended("waiting", from.asked_bytes());
        let fitted = from.take(plan.sizes.fitted_bytes);
        ended("fitted models", from.asked_bytes());

        let frame_px = (limits.width_max_px as usize).saturating_mul(limits.height_max_px as usize);
        let brightness = from.take(for_frames(if limits.bands > 1 { frame_px } else { 0 }));
        ended("brightness", from.asked_bytes());
        let zones = from.take_one();
        let found = from.take(plan.sizes.outline_bytes);
        let mut outlines = Regions { regions: &mut [], points: &mut [] };
        if plan.takes_frames() {
            outlines = Regions::carve(&plan.segment_limits(), &mut Carver::new(found));
        }
        let given_points = from.take(for_frames(limits.given_points_max as usize));
        if given_points.len() > outlines.points.len() {
            outlines.points = given_points;
        }
        ended("outlines", from.asked_bytes());
        let (targets, tiles) = (from.take(for_frames(targets_max)), from.take(targets_max));
        let scores = from.take(targets_max);
        let verdicts = Table::carve(rankers, targets_max, from);
        let explanations =
            Table::carve(rankers, targets_max.saturating_mul(plan.sizes.explained_max), from);
        let error_maps = from.take(plan.sizes.error_map_bytes);
        ended("results", from.asked_bytes());
        let scratch = from.take(plan.sizes.scratch_bytes);
        ended("scratch", from.asked_bytes());
        Some(Self {
            rock_model,
            autoencoder,
            priors,
            rows,
            sols,
            waiting_scores,
            waiting_frame_scores,
            fitted,
            zones: zones?,
            brightness,
            outlines,
            targets,
            tiles,
            scores,
            verdicts,
            explanations,
            error_maps,
            scratch,
        })
    }
}

/// An equally long list for each ranker.
pub(crate) struct Table<'a, T> {
    items: &'a mut [T],
    per_ranker: usize,
}

impl<'a, T: dropstone_base::Plain> Table<'a, T> {
    #[inline(always)]
    fn carve(rankers: usize, per_ranker: usize, from: &mut Carver<'a>) -> Self {
        Self { items: from.take(rankers.saturating_mul(per_ranker)), per_ranker }
    }

    pub fn of(&mut self, ranker: usize) -> &mut [T] {
        part(self.items, ranker * self.per_ranker, self.per_ranker)
    }

    pub fn get(&self, ranker: usize, index: usize) -> Option<&T> {
        self.items.get(ranker * self.per_ranker + index)
    }

    pub fn into_list(self, ranker: usize) -> &'a mut [T] {
        part(self.items, ranker * self.per_ranker, self.per_ranker)
    }
}

/// `count` items from `start`, or as many of them as there are.
pub(crate) fn part<T>(items: &mut [T], start: usize, count: usize) -> &mut [T] {
    let rest = items.get_mut(start..).unwrap_or_default();
    let count = count.min(rest.len());
    &mut rest[..count]
}
