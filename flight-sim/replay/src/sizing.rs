//! Chooses the limits that are not configured, and the input buffer, for the frames of a track.
//!
//! They follow the size of a frame, but not the number of frames or of targets.

use anyhow::{Result, ensure};
use dropstone::{FRAMES_WITH_OUTLINES, Features, GIVEN_POINTS_MAX, Limits, Params, Point};
use dropstone_segment::REGIONS_MAX;

use crate::computer::{Computer, Target};
use crate::config::{self, Config};
use crate::form::Form;
use crate::mission::{GivenTarget, Mission};
use crate::setup::Setup;
use crate::track::Track;

/// Crops wait for the commit only while the arena and the input stay within this, which leaves room
/// for code, stack and uplink inside half of the computer's memory.
const CROPS_MEMORY_BYTES: usize = (8 << 20) - (560 << 10);

/// Those of ten or more real frames, in 1 MiB.
const WAITING_CROPS_MAX: u32 = 256;

/// The room for given outlines, unless they need more.
const POINTS_PER_GIVEN_TARGET: usize = 32;

/// What the firmware's code, stack and mailbox surely leave for the arena and the input.
const HEAP_BYTES: usize = 15 << 20;

/// What an engine is started with.
pub(crate) struct Sizing {
    pub params: Params,
    pub input_bytes: usize,
    /// The PowerPC has no room for a frame of this many bytes, or more.
    pub refused_bytes: usize,
}

impl Sizing {
    /// For every entry that may turn out to be of `track`.
    pub fn fit(setup: &Setup, mission: &Mission, track: &Track) -> Result<Self> {
        let (config, mut forms, mut given) = (&setup.config, Vec::new(), Vec::new());
        for (index, entry) in mission.entries.iter().enumerate() {
            let form = mission.form(entry, track.bands);
            let may_be_its_camera = entry.shot.camera.as_ref().is_none_or(|it| *it == track.camera);
            if may_be_its_camera && form.bands == track.bands {
                forms.push(form);
                given.extend(mission.given.as_ref().map(|all| &all[index][..]));
            }
        }
        let mut refused_bytes = usize::MAX;
        loop {
            let mut params = config.params_with_bands(mission.input, track.bands)?;
            fit_frames(&mut params.limits, config, &forms);
            let has_crops = config::check(&params)?.uses(Features::Pixels);
            if mission.given.is_some() {
                fit_given(&mut params.limits, config, &given, has_crops);
            }
            let input_bytes = input_bytes(config, &params.limits, &forms);
            if has_crops && config.limits.sol_targets_max.is_none() {
                params.limits.sol_targets_max = waiting_crops(&params, input_bytes)?;
            }
            let fits = setup.bench.target == Target::Host
                || config::check(&params)?.arena_bytes() + input_bytes <= HEAP_BYTES;
            let largest = forms.iter().filter(|form| is_unusual(form)).map(Form::bytes).max();
            let Some(largest) = largest.filter(|_| !fits) else {
                return Ok(Self { params, input_bytes, refused_bytes });
            };
            refused_bytes = largest;
            forms.retain(|form| form.bytes() < largest);
        }
    }

    /// Refuses a frame that no engine on this target could take, before its pixels are read.
    pub fn admit_any(target: Target, form: Form) -> Result<()> {
        if target == Target::Host { Ok(()) } else { admit(form, HEAP_BYTES) }
    }

    /// Refuses a frame that this engine was not given room for.
    pub fn admit(&self, form: Form) -> Result<()> {
        admit(form, self.refused_bytes)
    }
}

fn admit(form @ Form { width_px, height_px, bands, .. }: Form, refused_bytes: usize) -> Result<()> {
    ensure!(
        form.bytes() < refused_bytes,
        "a frame of {width_px}x{height_px}x{bands} and its engine do not fit the flight computer's \
         16 MB: use --target host, or scan"
    );
    Ok(())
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

/// `given` has the targets of each frame.
fn fit_given(limits: &mut Limits, config: &Config, given: &[&[GivenTarget]], has_crops: bool) {
    let segments = config.limits.segments == Some(true);
    if !segments && limits.takes_frames != 0 {
        limits.takes_frames = FRAMES_WITH_OUTLINES;
    }
    if config.limits.targets_max.is_none() {
        // The segmenter's memory makes room for as many targets as a frame can have, but not as crops.
        let usual = if segments || has_crops { limits.targets_max } else { REGIONS_MAX };
        limits.targets_max =
            given.iter().map(|it| it.len() as u32).fold(usual, u32::max).min(REGIONS_MAX);
    }
    if config.limits.given_points_max.is_none_or(|set| set == 0) {
        let points = given.iter().map(|targets| targets.iter().map(|it| it.outline.len()).sum());
        let usual = POINTS_PER_GIVEN_TARGET * limits.targets_max as usize;
        limits.given_points_max =
            points.fold(usual, usize::max).min(GIVEN_POINTS_MAX as usize) as u32;
    }
}

/// Room for the largest frame that is admitted, and for any given outlines. With grey frames there
/// is at least room for a 12-bit one of the configured or default size.
fn input_bytes(config: &Config, limits: &Limits, forms: &[Form]) -> usize {
    let usual = Params::default().limits;
    let width_px = config.limits.width_max_px.unwrap_or(usual.width_max_px) as usize;
    let height_px = config.limits.height_max_px.unwrap_or(usual.height_max_px) as usize;
    let least = if limits.bands == 1 { 2 * width_px * height_px } else { 0 };
    let admitted = forms.iter().filter(|form| limits.admit(form.width_px, form.height_px).is_ok());
    let points = limits.given_points_max as usize;
    Computer::buffer_bytes_for([
        admitted.map(Form::bytes).fold(least, usize::max),
        points.min(limits.targets_max as usize) * size_of::<u32>(),
        points * size_of::<Point>(),
    ])
}

/// As many as memory allows, and at least those of half a full frame.
fn waiting_crops(params: &Params, input_bytes: usize) -> Result<u32> {
    let arena_bytes = |sol_targets_max| {
        let trial = Params { limits: Limits { sol_targets_max, ..params.limits }, ..*params };
        config::check(&trial).map(|plan| plan.arena_bytes())
    };
    let (least_bytes, row_bytes) = (arena_bytes(2)?, (arena_bytes(4)? - arena_bytes(2)?) / 2);
    let spare_rows = CROPS_MEMORY_BYTES.saturating_sub(least_bytes + input_bytes) / row_bytes;
    Ok(WAITING_CROPS_MAX.min(spare_rows as u32).max(params.limits.targets_max.div_ceil(2)))
}
