//! The exported functions that start an engine, step it and read its results.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use dropstone::{Batch, Cause, Engine, Error, Params, Plan};

use crate::handle::{self, HANDLE_BYTES, State, addresses, apart, enter};
use crate::pointers::{many, one, out, raw_slice};
use crate::{Handle, RankingView, ResultsView, Status, StepReport};

fn status(call: impl FnOnce() -> Result<(), Error>) -> Status {
    call().into()
}

/// A place for an answer, outside the arena.
unsafe fn answer<'a, T>(state: &State, place: *mut T) -> Result<&'a mut MaybeUninit<T>, Error> {
    // SAFETY: the crate's rule.
    state.outside(place, 1).and_then(|_| unsafe { out(place) })
}

/// Writes the default parameters, which suit a Navcam on Curiosity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_default_params(params: *mut Params) -> Status {
    // SAFETY: the crate's rule.
    status(|| unsafe { out(params).map(|params| _ = params.write(Params::default())) })
}

/// Reads uplinked parameters, and writes them to `params` only if they pass every check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_read_params(
    bytes: *const u8,
    count: usize,
    params: *mut Params,
) -> Status {
    // SAFETY: the crate's rule.
    status(|| unsafe {
        let uplinked = Params::from_stored(many(bytes, count)?)?;
        Plan::new(&uplinked)?;
        out(params)?.write(uplinked);
        Ok(())
    })
}

/// Checks `params` in full, and writes the bytes of arena that they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_required_bytes(
    params: *const Params,
    bytes: *mut usize,
) -> Status {
    // SAFETY: the crate's rule.
    status(|| unsafe {
        out(bytes)?.write(Engine::required_bytes(one(params)?)?.saturating_add(HANDLE_BYTES));
        Ok(())
    })
}

/// Writes the bytes of a saved prior, and so of each slot, under `params`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_saved_prior_bytes(
    params: *const Params,
    bytes: *mut usize,
) -> Status {
    // SAFETY: the crate's rule.
    status(|| unsafe {
        out(bytes)?.write(Plan::new(one(params)?)?.saved_prior_bytes());
        Ok(())
    })
}

/// Starts an engine with an empty prior in `arena`, which may hold anything and must start on a
/// multiple of 8 bytes. The parameters are copied. Nothing needs freeing afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_init(
    params: *const Params,
    arena: *mut c_void,
    arena_bytes: usize,
    engine: *mut *mut Handle,
) -> Status {
    // SAFETY: the crate's rule.
    status(|| unsafe {
        let mut needed_bytes = 0;
        dropstone_required_bytes(params, &raw mut needed_bytes).result()?;
        Cause::ArenaShort.unless_at_least(arena_bytes, needed_bytes)?;
        let arena = raw_slice(arena.cast::<u8>(), arena_bytes)?;
        apart(&addresses(arena), &addresses(raw_slice(params, 1)?))?;
        apart(&addresses(arena), &addresses(raw_slice(engine, 1)?))?;
        out(engine)?.write(handle::start(one(params)?, arena)?);
        Ok(())
    })
}

/// Checks `params` in full, then runs by them, with the prior and the waiting rows as they are.
/// The limits, the number of rankers and what the prior keeps can change only with a new init.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_set_params(
    engine: *mut Handle,
    params: *const Params,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        enter(engine, |state| {
            state.outside(params, 1)?;
            state.engine.set_params(one(params)?)
        })
    }
    .into()
}

/// Does up to `credit` units of the job, and at least one, without crossing into another stage.
/// A unit takes at most a million instructions. An error ends the job as an abort does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_step(
    engine: *mut Handle,
    credit: u32,
    report: *mut StepReport,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        enter(engine, |state| {
            let report = answer(state, report)?;
            let step = state.engine.step(state.job.as_mut().ok_or(Cause::NoJob)?, credit);
            if step.is_ok_and(|step| step.done) || step.is_err() {
                state.job = None;
            }
            step.map(|step| {
                _ = report.write(StepReport { stage: step.stage as u32, done: step.done.into() })
            })
        })
    }
    .into()
}

/// Drops the running job, if any. The prior and the waiting targets stay as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_abort(engine: *mut Handle) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        enter(engine, |state| {
            state.engine.abort();
            state.job = None;
            Ok(())
        })
    }
    .into()
}

/// Returns to the prior from before the last commit or load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_take_back(engine: *mut Handle) -> Status {
    // SAFETY: the crate's rule.
    unsafe { enter(engine, |state| state.engine.take_back()) }.into()
}

/// Checks an uplinked rock model in full, then copies it over the current one. With a `count` of
/// zero, the built-in model comes back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_load_rock_model(
    engine: *mut Handle,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe { enter(engine, |state| state.engine.load_rock_model(&*state.outside(bytes, count)?)) }
        .into()
}

/// Points `view` at the results of the finished job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_results(engine: *mut Handle, view: *mut ResultsView) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        enter(engine, |state| {
            let (view, results) = (answer(state, view)?, state.engine.results()?);
            view.write(ResultsView {
                summary: results.summary,
                targets: results.targets.as_ptr(),
                target_count: results.targets.len(),
                left_out: results.left_out.as_ptr(),
                left_out_count: results.left_out.len(),
                points: results.points.as_ptr(),
                point_count: results.points.len(),
                tiles: results.tiles.as_ptr(),
                tile_count: results.tiles.len(),
            });
            Ok(())
        })
    }
    .into()
}

/// Points `view` at what one ranker made of the finished job's rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_ranking(
    engine: *mut Handle,
    ranker: u32,
    view: *mut RankingView,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        enter(engine, |state| {
            let (view, ranking) = (answer(state, view)?, state.engine.ranking(ranker as usize)?);
            let values =
                if let Batch::Vectors { values, .. } = ranking.rows { values } else { &[] };
            view.write(RankingView {
                verdicts: ranking.verdicts.as_ptr(),
                verdict_count: ranking.verdicts.len(),
                explanations: ranking.explanations.as_ptr(),
                explanation_count: ranking.explanations.len(),
                values: values.as_ptr(),
                value_count: values.len(),
                error_maps: ranking.error_maps.as_ptr(),
                error_map_bytes: ranking.error_maps.len(),
            });
            Ok(())
        })
    }
    .into()
}

/// Adds the finished frame or strip to its sol's packet for downlink, and writes how many of the
/// packet's bytes to send. A packet has `DROPSTONE_PACKET_BYTES`, which are zero when a sol starts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_pack_results(
    engine: *mut Handle,
    packet: *mut u8,
    count: usize,
    used_bytes: *mut usize,
) -> Status {
    // SAFETY: the crate's rule, and the two places are shown to be apart.
    unsafe {
        enter(engine, |state| {
            let packet = state.outside(packet, count)?;
            apart(&addresses(packet), &addresses(raw_slice(used_bytes, 1)?))?;
            answer(state, used_bytes)?.write(state.engine.pack_results(&mut *packet)?);
            Ok(())
        })
    }
    .into()
}
