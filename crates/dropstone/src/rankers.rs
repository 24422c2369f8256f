//! From parameters to a ranker. Dispatch is by enum: `dyn` would defeat a static stack bound.

use dropstone_autoencoder::{Autoencoder, Measure, Model};
use dropstone_base::Layout;
use dropstone_demud::Demud;
use dropstone_iforest::Forest;
use dropstone_lrx::LocalRx;
use dropstone_nearest::Nearest;
use dropstone_pca::Pca;
use dropstone_random::Random;
use dropstone_ranker::Ranker;
use dropstone_rx::Rx;
use dropstone_signature::Signature;

use crate::error::{Cause, Error};
use crate::pairing::{Features, RankerKind, RankerParams};
use crate::params::Params;

/// Something to do with a ranker of any kind.
pub(crate) trait Visit {
    type Output;

    fn visit<R: Ranker>(self, ranker: &R, layout: Layout) -> Self::Output;
}

/// The representation that ranker `index` reads.
pub(crate) fn features_of(params: &Params, index: usize) -> Result<Features, Error> {
    let code = params.rankers.get(index).map_or(u32::MAX, |ranker| ranker.features);
    Features::from_code(code).ok_or(Cause::UnknownFeatures.with(code, 0).about(index))
}

/// Builds ranker `index` and hands it to `task`. Memory can be sized without the `model`.
pub(crate) fn visit<V: Visit>(
    params: &Params,
    index: usize,
    model: &[u8],
    task: V,
) -> Result<V::Output, Error> {
    let features = features_of(params, index)?;
    let layout = params.limits.layout(features);
    let set = params.rankers.get(index).copied().unwrap_or_default();
    let unknown = Cause::UnknownRanker.with(set.kind, 0).about(index);
    Ok(match RankerKind::from_code(set.kind).ok_or(unknown)? {
        RankerKind::Iforest => {
            let (trees, tree_rows, seed) = (set.trees, set.tree_rows, set.seed);
            task.visit(&Forest { trees, tree_rows, seed, ..Forest::default() }, layout)
        }
        RankerKind::Pca => task.visit(&Pca { k: set.k }, layout),
        RankerKind::Demud => task.visit(&Demud { k: set.k }, layout),
        RankerKind::Rx => task.visit(&Rx, layout),
        RankerKind::Lrx => {
            task.visit(&LocalRx { inner_px: set.inner_px, outer_px: set.outer_px }, layout)
        }
        RankerKind::Signature if features != Features::Shape => {
            return Err(Cause::NeedsShape.with(set.features, 0).about(index));
        }
        RankerKind::Signature => task.visit(&Signature { params: params.signature }, layout),
        RankerKind::Random => task.visit(&Random { seed: set.seed }, layout),
        RankerKind::Nearest => {
            let is_spectral = features == Features::Spectral;
            let rising_columns = if is_spectral {
                dropstone_spectral::rising_columns(params.limits.bands)
            } else {
                0
            };
            task.visit(
                &Nearest { prototypes: set.prototypes, neighbours: set.neighbours, rising_columns },
                layout,
            )
        }
        RankerKind::Autoencoder => {
            Cause::RankerSetting
                .unless_within(set.measure, 0, Measure::Latent as u32)
                .map_err(|error| error.about(index))?;
            let model = Model::new(model).ok();
            let measure = model.as_ref().map_or(Measure::L2, |model| measure(&set, model));
            task.visit(
                &Autoencoder {
                    model,
                    measure,
                    scratch_bytes: params.limits.autoencoder_scratch_bytes,
                },
                layout,
            )
        }
    })
}

fn measure(set: &RankerParams, model: &Model) -> Measure {
    Measure::from_code(set.measure).unwrap_or(model.default_measure())
}

/// Refuses a model that one of the autoencoders among the rankers could not run.
pub(crate) fn require_suited(params: &Params, contents: &[u8]) -> Result<(), Error> {
    let (model, limits) = (Model::new(contents)?, &params.limits);
    for set in params.active_rankers().iter().filter(|set| set.is(RankerKind::Autoencoder)) {
        model.suits(limits.bands, measure(set, &model), limits.autoencoder_scratch_bytes)?;
    }
    Ok(())
}
