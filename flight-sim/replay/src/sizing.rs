//! Fits the limits that are not configured, and the input buffer, to the frames of a track.

use anyhow::Result;
use dropstone::downlink::PACKET_BYTES;
use dropstone::{
    Features, GIVEN_POINTS_MAX, Limits, Params, Point, RankerKind, RankerParams, SOL_TARGETS_MAX,
};

use crate::computer::Computer;
use crate::config::{self, Config, Input};
use crate::executor::Target;
use crate::mission::{Form, Mission};
use crate::setup::Setup;

/// By default, crops wait for the commit only while the arena and the input stay within this,
/// which leaves room for code and stack inside half of the computer's memory.
const CROPS_MEMORY_BYTES: usize = (8 << 20) - (480 << 10);

/// What the firmware's code, stack and mailbox surely leave for the arena and the input.
const HEAP_BYTES: usize = 15 << 20;

/// What an engine is started with.
pub(crate) struct Sizing {
    pub params: Params,
    pub buffer_bytes: usize,
    /// The entries that the PowerPC has no room for.
    pub too_large: Vec<usize>,
}

impl Sizing {
    /// For the mission's entries at `indices`, which are sent with this many bands.
    pub fn fit(setup: &Setup, mission: &Mission, indices: &[usize], bands: u32) -> Result<Self> {
        let form = |index: usize| Form { bands, ..mission.form(&mission.entries[index]) };
        let (mut kept, mut too_large) = (indices.to_vec(), Vec::new());
        loop {
            let forms: Vec<Form> = kept.iter().map(|&index| form(index)).collect();
            let mut params = setup.config.params_with_bands(mission.input, bands)?;
            fit_frames(&mut params.limits, &setup.config, &forms);
            fit_given(&mut params.limits, &setup.config, mission, &kept);
            let buffer_bytes = buffer_bytes(&setup.config, &params.limits, &forms);
            if setup.config.limits.sol_targets_max.is_none() {
                let sols = kept.chunk_by(|&a, &b| mission.entries[a].sol == mission.entries[b].sol);
                let most_frames = sols.map(<[_]>::len).max().unwrap_or(1);
                params.limits.sol_targets_max = sol_targets(&params, most_frames, buffer_bytes)?;
            }
            let fits = setup.bench.target == Target::Host
                || config::check(&params)?.arena_bytes() + buffer_bytes <= HEAP_BYTES;
            let largest = forms.iter().filter(|form| is_unusual(form)).map(Form::bytes).max();
            let Some(largest) = largest.filter(|_| !fits) else {
                return Ok(Self { params, buffer_bytes, too_large });
            };
            too_large.extend(kept.extract_if(.., |index| form(*index).bytes() == largest));
        }
    }
}

/// Whether any ranker needs the colour of frames with this many bands.
pub(crate) fn reads_colour(config: &Config, input: Input, bands: u32) -> Result<bool> {
    let reads = |ranker: &RankerParams| match Features::from_code(ranker.features) {
        Some(Features::Pixels) => {
            matches!(
                RankerKind::from_code(ranker.kind),
                Some(RankerKind::Rx | RankerKind::Autoencoder)
            )
        }
        features => features == Some(Features::Spectral),
    };
    Ok(config.params_with_bands(input, bands)?.active_rankers().iter().any(reads))
}

/// Whether it needs more than the default profile gives.
fn is_unusual(form: &Form) -> bool {
    form.bands > 1 || Params::default().limits.admit(form.width_px, form.height_px).is_err()
}

/// Grey frames get at least the default profile, so that its memory is what a replay measures.
fn fit_frames(limits: &mut Limits, config: &Config, forms: &[Form]) {
    let is_grey = limits.bands == 1;
    let fit = |limit: &mut u32, set: Option<u32>, side: fn(&Form) -> u32| {
        let least = if is_grey { *limit } else { 1 };
        *limit = set.unwrap_or(forms.iter().map(side).fold(least, u32::max));
    };
    fit(&mut limits.width_max_px, config.limits.width_max_px, |form| form.width_px);
    fit(&mut limits.height_max_px, config.limits.height_max_px, |form| form.height_px);
}

fn fit_given(limits: &mut Limits, config: &Config, mission: &Mission, indices: &[usize]) {
    let given = || mission.given.iter().flat_map(|all| indices.iter().map(|&index| &all[index]));
    if config.limits.targets_max.is_none() {
        limits.targets_max = given().map(|it| it.len() as u32).fold(limits.targets_max, u32::max);
    }
    let points = given().map(|targets| targets.iter().map(|it| it.outline.len()).sum::<usize>());
    limits.given_points_max = points.max().unwrap_or(0).min(GIVEN_POINTS_MAX as usize) as u32;
}

/// Room for the largest frame that is admitted, and for any given outlines. With grey frames there
/// is at least room for a 12-bit one of the configured or default size.
fn buffer_bytes(config: &Config, limits: &Limits, forms: &[Form]) -> usize {
    let usual = Params::default().limits;
    let width_px = config.limits.width_max_px.unwrap_or(usual.width_max_px) as usize;
    let height_px = config.limits.height_max_px.unwrap_or(usual.height_max_px) as usize;
    let least =
        if limits.bands == 1 { width_px.saturating_mul(height_px).saturating_mul(2) } else { 0 };
    let admitted = forms.iter().filter(|form| limits.admit(form.width_px, form.height_px).is_ok());
    let points = limits.given_points_max as usize;
    let job_bytes = Computer::buffer_bytes_for([
        admitted.map(Form::bytes).fold(least.min(u32::MAX as usize), usize::max),
        points.min(limits.targets_max as usize) * size_of::<u32>(),
        points * size_of::<Point>(),
    ]);
    job_bytes.max(PACKET_BYTES)
}

/// Enough for the fullest sol, as far as memory allows if crops are what waits.
fn sol_targets(params: &Params, most_frames: usize, buffer_bytes: usize) -> Result<u32> {
    let Limits { targets_max, sol_targets_max: usual, .. } = params.limits;
    let wanted = targets_max.saturating_mul(most_frames as u32).min(SOL_TARGETS_MAX);
    if !config::check(params)?.uses(Features::Pixels) {
        return Ok(wanted.max(usual));
    }
    let arena_bytes = |sol_targets_max| {
        let trial = Params { limits: Limits { sol_targets_max, ..params.limits }, ..*params };
        config::check(&trial).map(|plan| plan.arena_bytes())
    };
    let (least_bytes, row_bytes) = (arena_bytes(2)?, (arena_bytes(4)? - arena_bytes(2)?) / 2);
    let spare_bytes = CROPS_MEMORY_BYTES.saturating_sub(least_bytes + buffer_bytes);
    Ok(wanted.min(targets_max.div_ceil(2).max((spare_bytes / row_bytes) as u32)))
}
