//! How much memory a set of parameters needs.

use dropstone_base::{Carver, Layout};
use dropstone_prior::{Intake, Needs, Spec};
use dropstone_ranker::{Ranker, Unsuited, explained_values};

use crate::error::Error;
use crate::memory::Memory;
use crate::params::{FEATURES_COUNT, Features, Limits, Params, RANKERS_MAX};
use crate::prior::carve_records;
use crate::rankers::{self, Visit};
use crate::stages::Judge;

/// What any ranker of short vectors reads, at its default settings.
const ANY_VECTOR_RANKER: Needs =
    Needs { sample_rows: 1024, covariance: true, low_rank: 0, prototypes: 0 };

/// Checked parameters, with the sizes of the arena's regions that follow from them.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'p> {
    pub(crate) params: &'p Params,
    pub(crate) sizes: Sizes,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sizes {
    /// The prior's record for each representation that a ranker reads.
    pub records: [Option<Spec>; FEATURES_COUNT],
    pub prior_words: usize,
    pub prior_bytes: usize,
    pub model_bytes: [usize; RANKERS_MAX],
    pub scratch_bytes: usize,
    /// The longest explanation of any ranker.
    pub explained_max: usize,
}

impl<'p> Plan<'p> {
    /// Checks `params` in full and sizes every region.
    pub fn new(params: &'p Params) -> Result<Self, Error> {
        params.check()?;
        let mut plan = Self { params, sizes: Sizes::default() };
        for index in 0..params.active_rankers().len() {
            plan.add_ranker(index)?;
        }
        let (mut words, mut bytes) = (Carver::default(), Carver::default());
        carve_records(&plan.sizes.records, &mut words, &mut bytes);
        plan.sizes.prior_words = words.asked_bytes() / size_of::<u32>();
        plan.sizes.prior_bytes = bytes.asked_bytes();

        let limits = plan.segment_limits();
        let segment = Carver::bytes_for(|from| dropstone_segment::Scratch::carve(&limits, from));
        let features =
            Carver::bytes_for(|from| dropstone_features::Scratch::carve(limits.width_max_px, from));
        let intake =
            plan.sizes.records.iter().flatten().map(Intake::scratch_bytes).max().unwrap_or(0);
        let judge = Carver::bytes_for(|from| Judge::carve(params.limits.targets_max, from));
        plan.sizes.scratch_bytes =
            plan.sizes.scratch_bytes.max(segment).max(features).max(intake).max(judge);
        Ok(plan)
    }

    /// The bytes of arena that an engine needs.
    pub fn arena_bytes(&self) -> usize {
        Carver::bytes_for(|from| Memory::carve(self, from))
    }

    /// Whether a ranker reads `features`.
    pub fn uses(&self, features: Features) -> bool {
        self.sizes.records[features as usize].is_some()
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.params.limits
    }

    pub(crate) fn segment_limits(&self) -> dropstone_segment::Limits {
        let &Limits { width_max_px, height_max_px, targets_max, .. } = self.limits();

        let regions_max = targets_max.min(dropstone_segment::REGIONS_MAX);
        dropstone_segment::Limits { width_max_px, height_max_px, regions_max }
    }

    fn add_ranker(&mut self, index: usize) -> Result<(), Error> {
        let params = self.params;
        let demand =
            rankers::visit(params, index, Measure { rows_max: params.limits.targets_max })?
                .map_err(|unsuited| Error::from(unsuited).about(index))?;
        let layout = demand.layout;
        let for_any = params.prior_for_any_ranker != 0 && matches!(layout, Layout::Vector { .. });
        let needs = if for_any { ANY_VECTOR_RANKER } else { Needs::default() };
        let record = self.sizes.records[rankers::features_of(params, index)? as usize]
            .get_or_insert(Spec { layout, needs, seed: params.prior_seed });
        record.needs = record.needs.with(demand.needs);
        self.sizes.model_bytes[index % RANKERS_MAX] = demand.model_bytes;
        self.sizes.scratch_bytes = self.sizes.scratch_bytes.max(demand.scratch_bytes);
        self.sizes.explained_max = self.sizes.explained_max.max(explained_values(layout));
        Ok(())
    }
}

struct Demand {
    layout: Layout,
    needs: Needs,
    model_bytes: usize,
    scratch_bytes: usize,
}

struct Measure {
    rows_max: u32,
}

impl Visit for Measure {
    type Output = Result<Demand, Unsuited>;

    fn visit<R: Ranker>(self, ranker: &R, layout: Layout) -> Self::Output {
        let needs = ranker.needs(layout)?;
        let (mut model, mut scratch) = (Carver::default(), Carver::default());
        ranker.carve(layout, self.rows_max, &mut model, &mut scratch);
        let (model_bytes, scratch_bytes) = (model.asked_bytes(), scratch.asked_bytes());
        Ok(Demand { layout, needs, model_bytes, scratch_bytes })
    }
}
