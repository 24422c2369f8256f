//! The configuration file, and the flight parameters that follow from it and from the input.

mod limits;
mod names;
mod ranker;
mod safety;
mod signature;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use dropstone::autoencoder::Model;
use dropstone::pick::{POLICY_OVERRIDE, POLICY_SCIENCE_AND_NOVELTY, POLICY_TWO_RANKERS};
use dropstone::wire::{Envelope, Format};
use dropstone::{Features, Params, Plan, RANKERS_MAX, RankerKind};
pub use flight_sim_models::built_in as built_in_model;
use serde::{Deserialize, Serialize};

pub use self::limits::LimitsConfig;
pub use self::names::{MEASURES, POLICIES, feature_names, pairing_name, ranker_names};
pub use self::ranker::RankerConfig;
pub(crate) use self::safety::SafetyConfig;
use self::signature::SignatureConfig;
use crate::convert::{from_fixed, to_fixed};
use crate::stored;

const USUAL_MODEL: &str = "mastcam-small";

/// What a run ranks, which settles the default pairing and the representations that exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    /// Frames whose targets have outlines.
    Outlines,
    /// Crops, or frames whose targets are only boxes.
    Crops,
    /// Tiles, cut from strips or ready made.
    Tiles,
    /// Rows of a table.
    Table,
}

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
    pub model: Option<String>,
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
            // A model's file is named from the configuration's folder.
            if let Some(name) = config.model.as_mut().filter(|name| built_in_model(name).is_none())
            {
                *name = path.with_file_name("").join(&*name).display().to_string();
            }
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

    /// The name of the autoencoder's model.
    pub fn model_name(&self) -> &str {
        self.model.as_deref().unwrap_or(USUAL_MODEL)
    }

    /// That model's stored bytes.
    pub fn autoencoder(&self) -> Result<Vec<u8>> {
        let name = self.model_name();
        if let Some(bytes) = built_in_model(name) {
            return Ok(bytes.into());
        }
        let names = flight_sim_models::NAMES.join(", ");
        ensure!(Path::new(name).exists(), "it is neither a file nor one of {names}");
        stored::read(Path::new(name))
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

    /// The checked parameters for the input that the limits and the rankers themselves call for.
    pub fn flight_params(&self) -> Result<Params> {
        let input = match self.limits.takes_frames {
            _ if self.rankers.iter().any(|it| it.features == Some(Features::Given)) => Input::Table,
            Some(false) => Input::Tiles,
            _ => Input::Outlines,
        };
        let params = self.params_with_bands(input, self.limits.bands.unwrap_or(1))?;
        check(&params)?;
        Ok(params)
    }

    /// The flight parameters for this kind of grey input, not yet checked.
    pub fn params(&self, input: Input) -> Result<Params> {
        self.params_with_bands(input, 1)
    }

    /// The same for input of any number of bands.
    pub fn params_with_bands(&self, input: Input, bands: u32) -> Result<Params> {
        let mut params = Params { prior_seed: self.seed, ..Params::default() };
        params.limits.takes_frames = matches!(input, Input::Outlines | Input::Crops).into();
        self.limits.apply(&mut params.limits);
        params.limits.bands = bands;
        set(&mut params.rare_one_in, self.rare_one_in);
        set(&mut params.frame_rare_one_in, self.frame_rare_one_in);
        set(&mut params.prior_for_any_ranker, self.prior_for_any_ranker.map(u32::from));
        set(&mut params.segment.area_min_px, self.segment.area_min_px);
        set(&mut params.segment.sheet_area_px, self.segment.sheet_area_px);
        set(&mut params.segment.confidence_min_q4, self.segment.confidence_min_q4);
        set(&mut params.policy.kind, self.picks.policy);
        set(&mut params.policy.count, self.picks.count);
        self.signature.apply(&mut params.signature)?;
        self.safety.apply(&mut params.safety)?;

        let mut rankers = self.rankers.clone();
        if rankers.is_empty() {
            rankers.push(RankerConfig::default());
        }
        let is_signature = |ranker: &RankerConfig| ranker.kind == Some(RankerKind::Signature);
        match params.policy.kind {
            POLICY_SCIENCE_AND_NOVELTY | POLICY_OVERRIDE => {
                if !rankers.iter().any(is_signature) {
                    rankers.push(RankerConfig {
                        kind: Some(RankerKind::Signature),
                        ..Default::default()
                    });
                }
                let place =
                    |science| rankers.iter().position(|ranker| is_signature(ranker) == science);
                let novelty = place(false)
                    .context("this pick policy needs a novelty ranker beside signature")?;
                (params.policy.first, params.policy.second) =
                    (novelty as u32, place(true).unwrap_or(0) as u32);
            }
            POLICY_TWO_RANKERS => {
                ensure!(rankers.len() > 1, "the two-rankers policy needs two rankers")
            }
            _ => {}
        }
        ensure!(
            rankers.len() <= RANKERS_MAX,
            "{} rankers are set; at most {RANKERS_MAX} can run",
            rankers.len()
        );
        params.ranker_count = rankers.len() as u32;
        for (place, ranker) in params.rankers.iter_mut().zip(&rankers) {
            *place = ranker.params(input, bands, self.seed)?;
        }
        set(&mut params.policy.first, self.picks.first);
        set(&mut params.policy.second, self.picks.second);
        if params.has_autoencoder() {
            self.fit_autoencoder(&mut params)
                .with_context(|| format!("cannot use the model {}", self.model_name()))?;
        }
        Ok(params)
    }

    /// Plans just the memory that the model needs, unless the limits are configured.
    fn fit_autoencoder(&self, params: &mut Params) -> Result<()> {
        let bytes = self.autoencoder()?;
        let contents =
            Envelope::open(Format::AUTOENCODER, &bytes).map_err(dropstone::Error::from)?.contents;
        let (model, limits) = (Model::new(contents)?, &mut params.limits);
        limits.autoencoder_bytes_max =
            self.limits.autoencoder_bytes_max.unwrap_or(contents.len() as u32);
        limits.autoencoder_scratch_bytes =
            self.limits.autoencoder_scratch_bytes.unwrap_or(model.scratch_bytes());
        Ok(())
    }
}

/// Checks parameters as the flight code will, and names the pairing that it refuses.
pub fn check(params: &Params) -> Result<Plan<'_>> {
    Plan::new(params).map_err(|error| match params.rankers.get(error.subject as usize) {
        Some(ranker) if error.cause.is_about_a_ranker() => {
            anyhow!("{} cannot run: {error}", pairing_name(ranker))
        }
        _ => error.into(),
    })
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
