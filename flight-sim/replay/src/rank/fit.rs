//! Which images can go through one engine together, and with which parameters.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use dropstone::autoencoder::Model;
use dropstone::limits::BANDS_MAX;
use dropstone::wire::{Envelope, Format};
use dropstone::{
    Features, Params, RankerKind, RankerParams, SavedPrior, TILE_SIDE_PX, spectral_columns,
};
use flight_sim_formats::{Frame, Samples};

use crate::config::Input;
use crate::setup::Setup;

/// What the limits must know of an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub width_px: u32,
    pub height_px: u32,
    pub bands: u32,
    pub sample_bytes: usize,
    /// One band, or a grey picture saved as RGB.
    is_grey: bool,
}

impl Shape {
    pub fn of(frame: &Frame) -> Self {
        let (&Frame { width_px, height_px, .. }, bands) = (frame, frame.bands());
        let sample_bytes = if matches!(frame.samples, Samples::Bits8(_)) { 1 } else { 2 };
        let is_grey = bands == 1 || bands == 3 && frame.is_grey();
        Self { width_px, height_px, bands, sample_bytes, is_grey }
    }

    pub fn is_tile(&self) -> bool {
        [self.width_px, self.height_px] == [TILE_SIDE_PX; 2]
    }
}

/// Parameters for one number of bands.
pub(crate) struct Fit {
    pub params: Params,
    /// What has that number, with its verb; `None` if any image will do as grey.
    whose: Option<String>,
}

impl Fit {
    /// The bands are the model's, or a saved prior's, or those of most of the `prior`, or else of
    /// the `scored`.
    pub fn new(setup: &Setup, input: Input, prior: &[Shape], scored: &[Shape]) -> Result<Self> {
        let (config, saved) = (&setup.config, setup.prior.as_deref().and_then(saved_bands));
        let (mut bands, mut whose) = match saved.or_else(|| usual_bands(prior)) {
            Some(bands) => (bands, Some("the prior has".into())),
            None => (usual_bands(scored).unwrap_or(1), Some("the others have".into())),
        };
        let params = config.params_with_bands(input, bands)?;
        if params.has_autoencoder() {
            let stored = config.autoencoder()?;
            let envelope =
                Envelope::open(Format::AUTOENCODER, &stored).map_err(dropstone::Error::from)?;
            bands = Model::new(envelope.contents)?.bands();
            whose = Some(format!("the model {} takes", config.model_name()));
        } else if params.active_rankers().iter().all(reads_grey) {
            let limits = dropstone::Limits { bands: 1, ..params.limits };
            return Ok(Self { params: Params { limits, ..params }, whose: None });
        }
        Ok(Self { params: config.params_with_bands(input, bands)?, whose })
    }

    /// Refuses an image with other bands.
    pub fn check(&self, shape: Shape) -> Result<()> {
        let (Some(whose), bands) = (&self.whose, self.params.limits.bands) else { return Ok(()) };
        let plural = if shape.bands == 1 { "" } else { "s" };
        let fits = shape.bands == bands || bands == 1 && shape.is_grey;
        ensure!(fits, "it has {} band{plural}, and {whose} {bands}", shape.bands);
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
fn usual_bands(shapes: &[Shape]) -> Option<u32> {
    let mut counts = BTreeMap::<u32, usize>::new();
    for shape in shapes {
        *counts.entry(shape.bands).or_default() += 1;
        *counts.entry(1).or_default() += usize::from(shape.is_grey && shape.bands > 1);
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(bands, _)| bands)
}
