//! The flight parameters that follow from a configuration and from the input.

use anyhow::{Context, Result, anyhow, ensure};
use dropstone::pick::{POLICY_OVERRIDE, POLICY_SCIENCE_AND_NOVELTY, POLICY_TWO_RANKERS};
use dropstone::{Features, Params, Plan, RANKERS_MAX, RankerKind};

use super::{Config, RankerConfig, pairing_name, set};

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

impl Config {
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
            // Just the memory that the model needs is planned, unless the limits are configured.
            let (model, limits) = (self.model().read()?, &mut params.limits);
            limits.autoencoder_bytes_max =
                self.limits.autoencoder_bytes_max.unwrap_or(model.contents_bytes);
            limits.autoencoder_scratch_bytes =
                self.limits.autoencoder_scratch_bytes.unwrap_or(model.scratch_bytes);
        }
        Ok(params)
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
