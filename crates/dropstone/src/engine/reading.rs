//! Reading what the finished job has left.

use dropstone_ranker::explained_values;

use super::{Engine, carve};
use crate::error::{Cause, Error};
use crate::guard::{Guarded, seal_of_results};
use crate::job_state::{JobState, Origin};
use crate::memory::{Memory, part};
use crate::pairing::RankerKind;
use crate::params::Params;
use crate::results::{Ranking, Results};
use crate::{downlink, rankers};

impl Engine<'_> {
    /// The results of the finished job, until the next one begins.
    pub fn results(&mut self) -> Result<Results<'_>, Error> {
        let (_, job, Memory { targets, outlines, tiles, .. }) = self.finished()?;
        let summary = &*job.summary;
        let (targets, rest) = targets.split_at_checked(job.target_count()).unwrap_or_default();
        let left_out = &rest[rest.len().saturating_sub(summary.left_out_count as usize)..];
        let ends =
            targets.iter().chain(left_out).map(|t| t.point_start.saturating_add(t.point_count));
        let points = part(outlines.points, 0, ends.max().unwrap_or(0) as usize);
        let tile_count = if let Origin::Tiles(_) = job.origin { summary.row_count } else { 0 };
        Ok(Results {
            summary,
            targets,
            left_out,
            points,
            tiles: part(tiles, 0, tile_count as usize),
        })
    }

    /// What ranker `index` made of the finished job's rows.
    pub fn ranking(&mut self, index: usize) -> Result<Ranking<'_>, Error> {
        let (params, job, Memory { rows, verdicts, explanations, error_maps, .. }) =
            self.finished()?;
        Cause::NoSuchRanker
            .unless_at_most(index, params.active_rankers().len().saturating_sub(1))?;
        let features = rankers::features_of(params, index)?;
        let layout = params.limits.layout(features);
        let ranked = if job.is_ranked { job.summary.row_count as usize } else { 0 };
        let has_maps = params.rankers.get(index).is_some_and(|set| set.is(RankerKind::Autoencoder));
        let mapped = if has_maps { ranked } else { 0 };
        let storage = rows.into_iter().nth(features as usize).unwrap_or_default();
        Ok(Ranking {
            verdicts: part(verdicts.into_list(index), 0, ranked),
            explanations: part(explanations.into_list(index), 0, ranked * explained_values(layout)),
            rows: job.batch(layout, storage),
            error_maps: part(error_maps, 0, mapped * layout.row_bytes()),
        })
    }

    /// Adds the finished frame or strip to its sol's packet for downlink, which starts as zeros,
    /// and returns the bytes of the packet that are in use.
    pub fn pack_results(&mut self, packet: &mut [u8]) -> Result<usize, Error> {
        let (_, job, Memory { targets, tiles, verdicts, .. }) = self.finished()?;
        let (place, targets, tiles) = match job.origin {
            Origin::Targets(place) if job.is_ranked => (place, &*targets, &[][..]),
            Origin::Tiles(place) if job.is_ranked => (place, &[][..], &*tiles),
            _ => return Err(Cause::NoResults.into()),
        };
        let results = Results { summary: job.summary, targets, left_out: &[], points: &[], tiles };
        let verdicts = part(verdicts.into_list(0), 0, job.summary.row_count as usize);
        downlink::add(packet, place, &results, verdicts)
    }

    /// The finished job and its memory, if the parameters and the results are as they were sealed.
    #[inline(always)]
    fn finished(&mut self) -> Result<(&Params, &JobState<'_>, Memory<'_>), Error> {
        if !self.job.is_finished {
            return Err(Cause::NoResults.into());
        }
        self.plan()?;
        let memory = carve(self.params, self.sizes, self.arena)?;
        let targets = memory.targets.get(..self.job.target_count()).unwrap_or_default();
        self.ledger.seals.check(Guarded::Results, seal_of_results(self.job.summary, targets))?;
        Ok((self.params, &self.job, memory))
    }
}
