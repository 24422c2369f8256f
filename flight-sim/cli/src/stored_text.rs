//! Stored bytes, back in words and numbers.

use anyhow::{Result, bail};
use dropstone::autoencoder::{Check, Model};
use dropstone::downlink::{self, Entry};
use dropstone::geometry::WhyNot;
use dropstone::wire::{Envelope, Format};
use dropstone::{
    Error, Features, Params, RankerParams, SavedPrior, Score, Scorer, Stamp, UNKNOWN_SOL,
};
use flight_sim_replay::config::{MEASURES, pairing_name};
use flight_sim_replay::{Config, SavedPriors};
use serde_json::{Value, json};

/// The configuration that gives these bytes again, if they are parameters.
pub fn config(bytes: &[u8]) -> Result<Option<Config>> {
    let is_params = Format::of(bytes).is_some_and(|found| found.kind == Format::PARAMS.kind);
    is_params.then(|| Config::of(&Params::from_stored(bytes)?)).transpose()
}

/// What any other stored bytes hold.
pub fn facts(bytes: &[u8]) -> Result<Value> {
    let kind = Format::of(bytes).ok_or(Error::from(dropstone::Cause::NotAnEnvelope))?.kind;
    let open = |format| Envelope::open(format, bytes).map_err(Error::from);
    Ok(if kind == Format::PRIOR.kind {
        priors(bytes)?
    } else if kind == Format::ROCK_MODEL.kind {
        json!({ "format": "rock model", "bytes": open(Format::ROCK_MODEL)?.contents.len() })
    } else if kind == Format::AUTOENCODER.kind {
        autoencoder(open(Format::AUTOENCODER)?.contents)?
    } else if kind == Format::RESULTS.kind {
        results(bytes)?
    } else {
        bail!("it holds stored kind {kind}, which this version does not know")
    })
}

/// The first prior's facts, and what follows it in the file.
fn priors(bytes: &[u8]) -> Result<Value> {
    let rest = Envelope::open(Format::PRIOR, bytes).map_err(Error::from)?.rest;
    let mut facts = prior(&bytes[..bytes.len() - rest.len()])?;
    match Format::of(rest) {
        Some(found) if found.kind == Format::COLUMNS.kind => {
            let columns = Envelope::open(Format::COLUMNS, rest).map_err(Error::from)?;
            facts["columns"] = serde_json::from_slice(columns.contents)?;
        }
        Some(_) => {
            let saved = SavedPriors::read(bytes)?;
            let cameras = saved.iter().map(|(track, bytes)| {
                let own = prior(bytes)?;
                let mut camera = json!({ "camera": track.to_string() });
                for key in ["targets", "frames", "last_sol", "features"] {
                    camera[key] = own[key].clone();
                }
                Ok(camera)
            });
            facts["cameras"] = cameras.collect::<Result<_>>()?;
        }
        None => {}
    }
    Ok(facts)
}

fn prior(bytes: &[u8]) -> Result<Value, Error> {
    let saved = SavedPrior::read(bytes)?;
    let kept = Features::ALL.into_iter().zip(saved.records).filter(|(_, record)| record.values > 0);
    let name = |Scorer { kind, features, .. }| {
        pairing_name(&RankerParams { kind, features, ..Default::default() })
    };
    // A history that no commit has touched is all zeros, and nobody's.
    let histories = Vec::from_iter(
        saved.histories(bytes).filter(|&(_, seen)| seen > 0 || saved.tally.targets > 0),
    );
    let of_rows = histories.iter().filter(|(scorer, _)| scorer.of_frames == 0);
    Ok(json!({
        "format": "prior",
        "sequence": saved.sequence,
        "targets": saved.tally.targets,
        "frames": saved.tally.frames,
        "last_sol": (saved.tally.newest != Stamp::default()).then_some(saved.tally.newest.sol),
        "features": Vec::from_iter(kept.clone().map(|(features, _)| features.name())),
        "records": Vec::from_iter(kept.map(|(features, record)| json!({
            "features": features.name(),
            "values": record.values,
            "sample_rows": record.sample_rows,
            "covariance": record.covariance != 0,
            "low_rank": record.low_rank,
            "prototypes": record.prototypes,
        }))),
        "rankers": Vec::from_iter(of_rows.map(|&(scorer, _)| name(scorer))),
        "histories": Vec::from_iter(histories.iter().map(|&(scorer, seen)| json!({
            "ranker": name(scorer),
            "of": if scorer.of_frames == 0 { "rows" } else { "frames" },
            "scores_seen": seen,
        }))),
        "bytes": bytes.len(),
    }))
}

fn autoencoder(contents: &[u8]) -> Result<Value> {
    let (model, mut check) = (Model::new(contents)?, Check::default());
    while !check.advance(&model)?.is_done() {}
    let measure = MEASURES.iter().find(|(_, measure)| *measure == model.default_measure());
    Ok(json!({
        "format": "autoencoder",
        "bands": model.bands(),
        "normalization": format!("{:?}", model.normalization()),
        "measure": measure.map(|(name, _)| name),
        "latent_statistics": model.has_latent_statistics(),
        "bytes": contents.len(),
        "scratch_bytes": model.scratch_bytes(),
        "layers": Vec::from_iter(model.layers().map(|layer| json!({
            "sampling": format!("{:?}", layer.sampling),
            "kernel": layer.kernel,
            "channels": layer.output.channels.len(),
            "side_px": layer.output.side_px,
            "multiply_adds": layer.multiply_adds(),
        }))),
    }))
}

fn results(bytes: &[u8]) -> Result<Value, Error> {
    let (head, entries) = downlink::read(bytes)?;
    let mut entries = entries.to_vec();
    entries.sort_by_key(|it| (it.clock_s.get(), it.tick.get(), std::cmp::Reverse(it.score.get())));
    let entry = |it: &Entry| {
        json!({
            "clock_s": it.clock_s.get(),
            "tick": it.tick.get(),
            "id": it.id.get(),
            "x": it.x.get(),
            "y": it.y.get(),
            "area_px": it.area_px.get(),
            "score": Score::from_bits(it.score.get()).to_num::<f64>(),
            "rank": it.rank.get(),
            "one_in": it.one_in.get(),
            "rare": it.flags & Entry::RARE != 0,
            "resembles_sol": Some(it.resembles_sol.get()).filter(|&sol| sol != UNKNOWN_SOL),
            "range_m": (it.range_mm.get() > 0).then_some(f64::from(it.range_mm.get()) / 1000.0),
            "clearance": WhyNot::from_code(it.why_not.into()).map(WhyNot::name),
            "pick": Some(it.pick()).filter(|&place| place > 0),
        })
    };
    Ok(json!({
        "format": "results",
        "sol": head.sol.get(),
        "frames": head.frames.get(),
        "targets": head.targets.get(),
        "picks": head.picks.get(),
        "entries": Vec::from_iter(entries.iter().map(entry)),
    }))
}
