//! Divides the frames of a scan among their cameras. Each has a prior of its own.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::{Result, ensure};

use super::survey::{Survey, Surveyed};
use crate::config::Input;
use crate::form::Form;
use crate::priors::SavedPriors;
use crate::rank::Sets;
use crate::rank::crops::Crop;
use crate::rank::fit::{Fit, usual_bands};
use crate::record::Skipped;
use crate::setup::Setup;
use crate::track::{Track, likeliest_camera};

/// What one engine is to learn, to calibrate on and to scan.
pub(super) struct Camera<'s> {
    pub track: Track,
    /// With this camera's saved prior.
    pub setup: Setup,
    pub params: dropstone::Params,
    /// The sol that undated frames follow.
    pub last_sol: u32,
    pub prior: Vec<&'s Surveyed>,
    pub typical: Vec<&'s Surveyed>,
    /// Each with its place among the frames of all cameras.
    pub scored: Vec<(usize, &'s Surveyed)>,
}

/// The cameras by their first frames, and what was found on the way.
#[derive(Default)]
pub(super) struct Cameras<'s> {
    pub all: Vec<Camera<'s>>,
    pub skipped: Vec<Skipped>,
    pub notes: Vec<String>,
}

impl<'s> Cameras<'s> {
    pub fn of(sets: &'s Sets<Survey>, setup: &Setup, saved: &SavedPriors) -> Result<Self> {
        let surveys = [sets.prior.as_ref(), sets.typical.as_ref(), Some(&sets.scored)];
        let mut cameras = Self::default();
        for (survey, purpose) in surveys.into_iter().zip(["learn from", "calibrate on", "scan"]) {
            let Some(Survey { frames, skipped, .. }) = survey else { continue };
            ensure!(
                !frames.is_empty(),
                "there is no frame to {purpose}{}",
                Skipped::last_of(skipped)
            );
            cameras.skipped.extend_from_slice(skipped);
        }
        let (usual, mut seen) = (usual_cameras(sets, saved), HashSet::new());
        let name_of = |it: &'s Surveyed| it.camera().unwrap_or(usual[&it.form.distinct_bands()]);
        let names = Vec::from_iter(sets.scored.frames.iter().map(name_of));
        for &name in names.iter().filter(|&&name| seen.insert(name)) {
            let own =
                sets.scored.frames.iter().enumerate().filter(|&(place, _)| names[place] == name);
            cameras.add(name, own.collect(), sets, setup, saved)?;
        }
        ensure!(
            !cameras.all.is_empty(),
            "there is no frame to scan{}",
            Skipped::last_of(&cameras.skipped)
        );
        if let [first, second, ..] = &cameras.all[..] {
            saved.refuse_if_bare(&first.track, &second.track)?;
        }
        let mut files = HashSet::new();
        cameras.skipped.retain(|it| files.insert((it.file.clone(), it.reason.clone())));
        Ok(cameras)
    }

    /// Typical data that names no camera serves every camera.
    fn add(
        &mut self,
        name: &str,
        mut scored: Vec<(usize, &'s Surveyed)>,
        sets: &'s Sets<Survey>,
        setup: &Setup,
        saved: &SavedPriors,
    ) -> Result<()> {
        let [mut prior, mut typical] = [&sets.prior, &sets.typical].map(|survey| {
            let frames = survey.iter().flat_map(|survey| &survey.frames);
            Vec::from_iter(frames.filter(|it| it.camera().is_none_or(|own| own == name)))
        });
        let prior_forms = Vec::from_iter(prior.iter().map(|it| it.form));
        let scored_forms = Vec::from_iter(scored.iter().map(|(_, it)| it.form));
        let wanted = Track { camera: name.into(), bands: usual_bands(&scored_forms).unwrap_or(1) };
        let of_other_bands = saved.iter().find(|(track, _)| track.camera == name);
        let start = saved.get(&wanted).or_else(|| saved.get(of_other_bands?.0));
        let own = Setup { prior: start.map(|it| it.bytes.clone()), ..setup.clone() };

        let fit = Fit::new(&own, Input::Tiles, &prior_forms, &scored_forms)?;
        let mut fits = |frame: &Surveyed| {
            let skip = |why| self.skipped.push(Skipped::new(&frame.entry().name, why));
            fit.check(frame.form).map_err(skip).is_ok()
        };
        prior.retain(|frame| fits(frame));
        typical.retain(|frame| fits(frame));
        scored.retain(|(_, frame)| fits(frame));
        if scored.is_empty() {
            return Ok(());
        }
        if (sets.prior.is_some() || setup.prior.is_some()) && prior.is_empty() && start.is_none() {
            self.notes
                .push(format!("the prior has nothing for {name}, whose frames start a new one"));
            typical.clear();
        } else if sets.typical.is_some() && typical.is_empty() {
            self.notes.push(format!("the data to calibrate on has nothing for {name}"));
        }
        let track = Track { bands: fit.params.limits.bands, ..wanted };
        let last_sol = start.map_or(0, |it| it.last_sol());
        self.all.push(Camera {
            track,
            setup: own,
            params: fit.params,
            last_sol,
            prior,
            typical,
            scored,
        });
        Ok(())
    }
}

/// Those of the frames that name none, by their distinct bands: the commonest that such frames name.
/// Where no frame names any, all are of one camera, which is the prior's.
fn usual_cameras<'a>(sets: &'a Sets<Survey>, saved: &'a SavedPriors) -> BTreeMap<u32, &'a str> {
    let commonest = |survey: &'a Survey, bands: Option<u32>| {
        let mut counts = BTreeMap::<_, usize>::new();
        let alike = |it: &&Surveyed| bands.is_none_or(|bands| it.form.distinct_bands() == bands);
        let names = survey.frames.iter().filter(alike).filter_map(Surveyed::camera);
        names.for_each(|name| *counts.entry(name).or_default() += 1);
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(name, _)| name)
    };
    let named =
        |bands| commonest(&sets.scored, bands).or_else(|| commonest(sets.prior.as_ref()?, bands));
    let forms = Vec::from_iter(sets.scored.frames.iter().map(|it| it.form));
    let usual = |bands| match (named(None), &Vec::from_iter(saved.iter())[..]) {
        (Some(_), _) => named(Some(bands)).unwrap_or(likeliest_camera(bands)),
        (None, &[(only, _)]) => &only.camera,
        _ => likeliest_camera(usual_bands(&forms).unwrap_or(1)),
    };
    let kinds = BTreeSet::from_iter(forms.iter().map(Form::distinct_bands));
    kinds.into_iter().map(|bands| (bands, usual(bands))).collect()
}
