//! How much memory a set of parameters needs.

use dropstone_base::{ARENA_ALIGN, Carver, Layout};
use dropstone_prior::{Intake, Needs, Spec};
use dropstone_ranker::{Ranker, Unsuited, explained_values};
use dropstone_segment::{MODEL_BYTES_MAX, Regions};
use dropstone_wire::HEADER_BYTES;

use crate::downlink::PACKET_BYTES;
use crate::error::Error;
use crate::memory::Memory;
use crate::pairing::{FEATURES_COUNT, Features, RankerKind};
use crate::params::{FRAMES_WITH_OUTLINES, Limits, Params, RANKERS_MAX, STORED_PARAMS_BYTES};
use crate::prior::{Slot, carve_records};
use crate::rankers::{self, Visit};
use crate::results::Summary;
use crate::stages::{Judge, Workbench};

/// The arena starts with these two.
pub(crate) const PARAMS_BYTES: usize = size_of::<Params>().next_multiple_of(ARENA_ALIGN);
pub(crate) const SUMMARY_BYTES: usize = size_of::<Summary>().next_multiple_of(ARENA_ALIGN);

/// What any ranker of short vectors reads, at its default settings.
const ANY_VECTOR_RANKER: Needs =
    Needs { sample_rows: 1024, covariance: true, low_rank: 0, prototypes: 256 };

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
    /// The part of a slot that holds its tally and the records' words.
    pub record_words_bytes: usize,
    /// The part that holds the records' single bytes.
    pub record_bytes: usize,
    pub slot_bytes: usize,
    pub autoencoder_bytes: usize,
    /// Where each ranker's model starts among the fitted ones.
    pub fitted_starts: [usize; RANKERS_MAX],
    pub fitted_bytes: usize,
    pub outline_bytes: usize,
    pub error_map_bytes: usize,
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
        (plan.sizes.record_words_bytes, plan.sizes.record_bytes) =
            (words.asked_bytes(), bytes.asked_bytes());
        plan.sizes.slot_bytes = Carver::bytes_for(|from| Slot::carve(&plan, from));

        let limits = plan.segment_limits();
        let segment = Carver::bytes_for(|from| {
            plan.segments().then(|| dropstone_segment::Scratch::carve(&limits, from))
        });
        plan.sizes.outline_bytes =
            Carver::bytes_for(|from| plan.takes_frames().then(|| Regions::carve(&limits, from)));
        let features = Carver::bytes_for(|from| Workbench::carve(&plan, from));
        let intake =
            plan.sizes.records.iter().flatten().map(Intake::scratch_bytes).max().unwrap_or(0);
        let judge = Carver::bytes_for(|from| Judge::carve(params.limits.targets_max, from));
        plan.sizes.scratch_bytes =
            plan.sizes.scratch_bytes.max(segment).max(features).max(intake).max(judge);
        Ok(plan)
    }

    /// The parameters.
    pub fn params(&self) -> &'p Params {
        self.params
    }

    /// The bytes of arena that an engine needs.
    pub fn arena_bytes(&self) -> usize {
        (PARAMS_BYTES + SUMMARY_BYTES).saturating_add(self.ends(|_, _| ()))
    }

    /// Tells `each` the name and the bytes of every region of the arena, in their order.
    pub fn regions(&self, mut each: impl FnMut(&'static str, usize)) {
        each("parameters", PARAMS_BYTES);
        each("summary", SUMMARY_BYTES);
        let mut start = 0;
        self.ends(|name, end| each(name, end - core::mem::replace(&mut start, end)));
    }

    fn ends(&self, ended: impl FnMut(&'static str, usize)) -> usize {
        Carver::bytes_for(|from| Memory::carve_named(self, from, ended))
    }

    /// The name and the bytes of each buffer that flight software holds beside the arena and the
    /// input: to save the prior, to take any uplink, and to gather a sol's results.
    pub fn buffers(&self) -> [(&'static str, usize); 4] {
        let rock_model_bytes = if self.takes_frames() { MODEL_BYTES_MAX } else { 0 };
        let model_bytes = HEADER_BYTES + rock_model_bytes.max(self.sizes.autoencoder_bytes);
        [
            ("first prior slot", self.saved_prior_bytes()),
            ("second prior slot", self.saved_prior_bytes()),
            ("uplink staging", model_bytes.max(STORED_PARAMS_BYTES)),
            ("results packet", PACKET_BYTES),
        ]
    }

    /// Whether a ranker reads `features`.
    pub fn uses(&self, features: Features) -> bool {
        self.sizes.records[features as usize].is_some()
    }

    /// The bytes in a row of `features`; none if no ranker reads it.
    pub(crate) fn row_bytes(&self, features: Features) -> usize {
        self.sizes.records[features as usize].map_or(0, |spec| spec.layout.row_bytes())
    }

    pub(crate) fn takes_frames(&self) -> bool {
        self.limits().takes_frames != 0
    }

    pub(crate) fn segments(&self) -> bool {
        self.takes_frames() && self.limits().takes_frames != FRAMES_WITH_OUTLINES
    }

    pub(crate) fn judges_frames(&self) -> bool {
        self.params.frame_rare_one_in != 0
    }

    /// The histories in a prior: one for each ranker, and perhaps one of frames.
    pub(crate) fn calibration_count(&self) -> usize {
        self.params.active_rankers().len() + usize::from(self.judges_frames())
    }

    /// Whether a score depends on the prior at all.
    pub(crate) fn reads_prior(&self) -> bool {
        !self.params.active_rankers().iter().all(|ranker| ranker.is(RankerKind::Autoencoder))
    }

    /// Whether what lasts from job to job lies in the same place and form under both plans.
    pub(crate) fn stores_as(&self, other: &Plan) -> bool {
        self.limits() == other.limits()
            && self.saved_records() == other.saved_records()
            && self.sizes.autoencoder_bytes == other.sizes.autoencoder_bytes
            && self.params.ranker_count == other.params.ranker_count
            && self.judges_frames() == other.judges_frames()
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
            rankers::visit(params, index, &[], Measure { rows_max: params.limits.targets_max })?
                .map_err(|unsuited| Error::from(unsuited).about(index))?;
        let layout = demand.layout;
        let for_any = params.prior_for_any_ranker != 0 && matches!(layout, Layout::Vector { .. });
        let needs = if for_any { ANY_VECTOR_RANKER } else { Needs::default() };
        let record = self.sizes.records[rankers::features_of(params, index)? as usize]
            .get_or_insert(Spec { layout, needs, seed: params.prior_seed });
        record.needs = record.needs.with(demand.needs);
        if params.rankers[index % RANKERS_MAX].is(RankerKind::Autoencoder) {
            // It fits nothing, and what it keeps are the error maps.
            self.sizes.error_map_bytes = demand.model_bytes;
            self.sizes.autoencoder_bytes =
                (params.limits.autoencoder_bytes_max as usize).next_multiple_of(ARENA_ALIGN);
        } else {
            self.sizes.fitted_starts[index % RANKERS_MAX] = self.sizes.fitted_bytes;
            self.sizes.fitted_bytes = self.sizes.fitted_bytes.saturating_add(demand.model_bytes);
        }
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
