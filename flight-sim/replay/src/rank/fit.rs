//! Which images can go through one engine together, and with which parameters.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use dropstone::limits::BANDS_MAX;
use dropstone::{
    Features, Params, RankerKind, RankerParams, SavedPrior, TILE_SIDE_PX, spectral_columns,
};
use flight_sim_formats::Frame;

use crate::config::Input;
use crate::form::Form;
use crate::setup::Setup;

/// Parameters for one number of bands.
pub(crate) struct Fit {
    pub params: Params,
    /// What has that number, with its verb; `None` if any image will do as grey.
    whose: Option<String>,
}

impl Fit {
    /// The bands are the model's, or a saved prior's, or those of most of the `prior`, or else of
    /// the `scored`.
    pub fn new(setup: &Setup, input: Input, prior: &[Form], scored: &[Form]) -> Result<Self> {
        let (config, saved) = (&setup.config, setup.prior.as_deref().and_then(saved_bands));
        let (mut bands, mut whose) = match saved.or_else(|| usual_bands(prior)) {
            Some(bands) => (bands, Some("the prior has".into())),
            None => (usual_bands(scored).unwrap_or(1), Some("the others have".into())),
        };
        let params = config.params_with_bands(input, bands)?;
        if params.has_autoencoder() {
            bands = config.model().read()?.bands;
            whose = Some(format!("the model {} takes", config.model()));
        } else if params.active_rankers().iter().all(reads_grey) {
            let limits = dropstone::Limits { bands: 1, ..params.limits };
            return Ok(Self { params: Params { limits, ..params }, whose: None });
        }
        Ok(Self { params: config.params_with_bands(input, bands)?, whose })
    }

    /// Refuses an image with other bands.
    pub fn check(&self, form: Form) -> Result<()> {
        let (Some(whose), bands) = (&self.whose, self.params.limits.bands) else { return Ok(()) };
        let plural = if form.bands == 1 { "" } else { "s" };
        let fits = form.bands == bands || bands == 1 && form.is_grey;
        ensure!(fits, "it has {} band{plural}, and {whose} {bands}", form.bands);
        Ok(())
    }
}

/// An image that passed [`Fit::check`], as an engine of so many bands takes it.
pub(crate) fn with_bands(frame: Frame, bands: u32) -> Frame {
    if bands == 1 { frame.into_grey() } else { frame }
}

fn reads_grey(ranker: &RankerParams) -> bool {
    use RankerKind::{Demud, Iforest, Pca};
    match Features::from_code(ranker.features) {
        Some(Features::Pixels) => [Pca, Demud, Iforest].into_iter().any(|kind| ranker.is(kind)),
        features => features != Some(Features::Spectral),
    }
}

/// `None` if it keeps nothing whose length tells. A damaged prior is refused when it is loaded.
fn saved_bands(saved: &[u8]) -> Option<u32> {
    let records = SavedPrior::read(saved).ok()?.records;
    let [spectral, pixels] =
        [Features::Spectral, Features::Pixels].map(|it| records[it as usize].values);
    (1..=BANDS_MAX).find(|&bands| {
        spectral == spectral_columns(bands).len() as u32
            || pixels == bands * TILE_SIDE_PX * TILE_SIDE_PX
    })
}

/// The number of bands that the most of these can be used with; the lower of two as good.
pub(crate) fn usual_bands(forms: &[Form]) -> Option<u32> {
    let mut counts = BTreeMap::<u32, usize>::new();
    for form in forms {
        *counts.entry(form.bands).or_default() += 1;
        *counts.entry(1).or_default() += usize::from(form.is_grey && form.bands > 1);
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(bands, _)| bands)
}
