//! The configuration file.

mod limits;
mod model;
mod names;
mod params;
mod ranker;
mod safety;
mod signature;
mod unused;

use std::path::Path;

use anyhow::{Context, Result};
use dropstone::{Features, Params, RankerKind};
pub use flight_sim_models::built_in as built_in_model;
use serde::{Deserialize, Serialize};

pub use self::limits::LimitsConfig;
pub use self::model::ModelName;
pub use self::names::{MEASURES, POLICIES, feature_names, pairing_name, ranker_names};
pub use self::params::{Input, check};
pub use self::ranker::RankerConfig;
pub(crate) use self::safety::SafetyConfig;
use self::signature::SignatureConfig;
use crate::convert::{from_fixed, to_fixed};
use crate::stored;

/// Everything that can be set. What is left out takes the flight code's default.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Seeds the prior's samples and every ranker that has no seed of its own.
    pub seed: u32,
    /// A target is rare if at most one in this many scores as high.
    pub rare_one_in: Option<u32>,
    /// The same for a scanned frame.
    pub frame_rare_one_in: Option<u32>,
    /// See [`Params::prior_for_any_ranker`].
    pub prior_for_any_ranker: Option<bool>,
    /// The autoencoder's model: a built-in name or a file.
    pub model: Option<ModelName>,
    /// The sizes that memory is planned for.
    pub limits: LimitsConfig,
    /// The rankers; the first gives each target's score and rank.
    #[serde(rename = "ranker")]
    pub rankers: Vec<RankerConfig>,
    /// How ranks become picks.
    pub picks: PicksConfig,
    segment: SegmentConfig,
    signature: SignatureConfig,
    pub(crate) safety: SafetyConfig,
}

/// How ranks become picks.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct PicksConfig {
    /// One of [`POLICIES`].
    #[serde(with = "names::policy")]
    pub policy: Option<u32>,
    /// How many picks the `novelty` policy makes.
    pub count: Option<u32>,
    /// The place of the novelty ranker, from 0.
    pub first: Option<u32>,
    /// The place of the science ranker, or of the other novelty ranker.
    pub second: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct SegmentConfig {
    area_min_px: Option<u32>,
    sheet_area_px: Option<u32>,
    confidence_min_q4: Option<u32>,
}

impl Config {
    /// Reads a TOML file, or parameters in their uplink bytes.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            if stored::is_stored(path) {
                return Self::of(&Params::from_stored(&stored::read(path)?)?);
            }
            let mut config: Self = flight_sim_formats::read_toml(path)?;
            config.model = config.model.map(|model| model.beside(path));
            Ok(config)
        };
        read().with_context(|| format!("cannot use the configuration {}", path.display()))
    }

    /// The configuration that gives `params`.
    pub fn of(params: &Params) -> Result<Self> {
        check(params)?;
        let (seed, segment, policy) = (params.prior_seed, params.segment, params.policy);
        Ok(Self {
            seed,
            rare_one_in: Some(params.rare_one_in),
            frame_rare_one_in: Some(params.frame_rare_one_in),
            prior_for_any_ranker: Some(params.prior_for_any_ranker != 0),
            model: None,
            limits: LimitsConfig::of(&params.limits),
            rankers: params
                .active_rankers()
                .iter()
                .filter_map(|it| RankerConfig::of(it, seed))
                .collect(),
            picks: PicksConfig {
                policy: Some(policy.kind),
                count: Some(policy.count),
                first: Some(policy.first),
                second: Some(policy.second),
            },
            segment: SegmentConfig {
                area_min_px: Some(segment.area_min_px),
                sheet_area_px: Some(segment.sheet_area_px),
                confidence_min_q4: Some(segment.confidence_min_q4),
            },
            signature: SignatureConfig::of(&params.signature),
            safety: SafetyConfig::of(&params.safety),
        })
    }

    /// Whether it gives every frame volumes of its own to keep out of.
    pub fn has_keep_out(&self) -> bool {
        !self.safety.keep_out.is_empty()
    }

    /// The stored bytes of the autoencoder's model.
    pub fn autoencoder(&self) -> Result<Vec<u8>> {
        Ok(self.model().read()?.stored.clone())
    }

    pub(crate) fn model(&self) -> &ModelName {
        self.model.as_ref().unwrap_or_else(|| &model::USUAL)
    }

    /// A pairing, with the settings that are configured for it or else for its kind.
    pub fn ranker(&self, kind: RankerKind, features: Option<Features>) -> RankerConfig {
        let of_kind = || self.rankers.iter().filter(|it| it.kind.is_none_or(|own| own == kind));
        let exact = of_kind().find(|it| features.is_none() || it.features == features);
        let settings = exact
            .or_else(|| of_kind().find(|it| it.features.is_none()))
            .copied()
            .unwrap_or_default();
        RankerConfig { kind: Some(kind), features: features.or(settings.features), ..settings }
    }
}

fn set<T>(place: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *place = value;
    }
}

/// The number of `unit`s with the fewest decimals that gives this fixed-point value back.
fn briefly(fixed: i32, fraction_bits: u32, unit: f64) -> f64 {
    let exact = from_fixed(fixed, fraction_bits) / unit;
    let mut rounded =
        (0..12).map(|decimals| (exact * 10f64.powi(decimals)).round() / 10f64.powi(decimals));
    rounded.find(|x| to_fixed(x * unit, fraction_bits) == fixed).unwrap_or(exact)
}
