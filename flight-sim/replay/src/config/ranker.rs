//! The `[[ranker]]` tables, and the pairing that each kind of input gets by default.

use anyhow::{Result, bail};
use dropstone::autoencoder::Measure;
use dropstone::{Cause, Features, RankerKind, RankerParams};
use serde::{Deserialize, Serialize};

use super::{Input, names, set};

/// See [`RankerParams`].
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[expect(missing_docs, reason = "the fields are those of the flight struct")]
pub struct RankerConfig {
    #[serde(with = "names::kind")]
    pub kind: Option<RankerKind>,
    #[serde(with = "names::features")]
    pub features: Option<Features>,
    pub k: Option<u32>,
    pub trees: Option<u32>,
    pub tree_rows: Option<u32>,
    pub inner_px: Option<u32>,
    pub outer_px: Option<u32>,
    pub seed: Option<u32>,
    pub prototypes: Option<u32>,
    pub neighbours: Option<u32>,
    #[serde(with = "names::measure")]
    pub measure: Option<Measure>,
}

impl RankerConfig {
    pub(super) fn params(&self, input: Input, bands: u32, seed: u32) -> Result<RankerParams> {
        let features = self.features(input, bands)?;
        let usual = match features {
            // On one band of the Mastcam tiles, prototypes do little better than chance.
            Features::Texture if input == Input::Tiles => RankerKind::Iforest,
            Features::Spectral | Features::Texture => RankerKind::Nearest,
            Features::Pixels if bands > 1 => RankerKind::Rx,
            // On pixels the first paper's forest is its worst ranker; on shape, its best.
            Features::Pixels => RankerKind::Pca,
            _ => RankerKind::Iforest,
        };
        let mut ranker = RankerParams::new(self.kind.unwrap_or(usual), features);
        ranker.seed = self.seed.unwrap_or(seed);
        set(&mut ranker.k, self.k);
        set(&mut ranker.trees, self.trees);
        set(&mut ranker.tree_rows, self.tree_rows);
        set(&mut ranker.inner_px, self.inner_px);
        set(&mut ranker.outer_px, self.outer_px);
        set(&mut ranker.prototypes, self.prototypes);
        set(&mut ranker.neighbours, self.neighbours);
        set(&mut ranker.measure, self.measure.map(|measure| measure as u32));
        Ok(ranker)
    }

    fn features(&self, input: Input, bands: u32) -> Result<Features> {
        use RankerKind::{Autoencoder, Demud, Lrx, Pca, Rx, Signature};
        Ok(match (input, self.features, self.kind) {
            (Input::Table, None | Some(Features::Given), _) => Features::Given,
            (Input::Table, Some(asked), _) => {
                bail!(
                    "a table brings its own values, so {} cannot be computed from it",
                    asked.name()
                )
            }
            (Input::Crops | Input::Tiles, Some(Features::Shape), _)
            | (Input::Crops | Input::Tiles, None, Some(Signature)) => {
                bail!(dropstone::Error::from(Cause::BoxHasNoShape))
            }
            (_, Some(asked), _) => asked,
            (_, None, Some(Lrx | Autoencoder)) => Features::Pixels,
            (_, None, Some(Signature)) => Features::Shape,
            (Input::Crops | Input::Tiles, None, Some(Rx)) if bands > 1 => Features::Pixels,
            (_, None, _) if bands > 1 => Features::Spectral,
            (Input::Crops, None, Some(Pca | Demud)) => Features::Pixels,
            (_, None, _) => Features::Texture,
        })
    }

    /// What gives `ranker`, naming only the settings that differ from its defaults.
    pub(super) fn of(ranker: &RankerParams, seed: u32) -> Option<Self> {
        let (kind, features) =
            (RankerKind::from_code(ranker.kind)?, Features::from_code(ranker.features)?);
        let usual = RankerParams { seed, ..RankerParams::new(kind, features) };
        let changed =
            |field: fn(&RankerParams) -> u32| Some(field(ranker)).filter(|&it| it != field(&usual));
        Some(Self {
            kind: Some(kind),
            features: Some(features),
            k: changed(|it| it.k),
            trees: changed(|it| it.trees),
            tree_rows: changed(|it| it.tree_rows),
            inner_px: changed(|it| it.inner_px),
            outer_px: changed(|it| it.outer_px),
            seed: changed(|it| it.seed),
            prototypes: changed(|it| it.prototypes),
            neighbours: changed(|it| it.neighbours),
            measure: Measure::from_code(ranker.measure),
        })
    }
}
