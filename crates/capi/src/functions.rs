//! The exported functions.
//!
//! # Safety
//! One rule holds for all of them. A pointer that is aligned and not null leads to what its type
//! and count say. The arena belongs to its engine, and one task at a time calls that engine. What
//! a `dropstone_begin_*` function is given stays in place, outside the arena and untouched, until
//! the job is done or aborted.
#![expect(clippy::missing_safety_doc, reason = "the module states the one rule")]

use core::ffi::c_void;

use dropstone::{
    ARENA_ALIGN, Batch, Cause, CropSize, Engine, Error, Frame, FrameInfo, Job, Params, Plan,
    Purpose,
};

use crate::pointers::{self, checked, handle, many, one, out, raw_slice, tag_of};
use crate::{GivenOutlines, Handle, RankingView, ResultsView, Samples, Status, StepReport};

const HANDLE_BYTES: usize = size_of::<Handle>().next_multiple_of(ARENA_ALIGN);
const _: () = assert!(align_of::<Handle>() <= ARENA_ALIGN);

fn status(call: impl FnOnce() -> Result<(), Error>) -> Status {
    call().into()
}

/// Writes the default parameters, which suit a Navcam on Curiosity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_default_params(params: *mut Params) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe { out(params).map(|params| _ = params.write(Params::default())) })
}

/// Checks `params` in full, and writes the bytes of arena that they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_required_bytes(
    params: *const Params,
    bytes: *mut usize,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        out(bytes)?.write(Engine::required_bytes(one(params)?)?.saturating_add(HANDLE_BYTES));
        Ok(())
    })
}

/// Writes the bytes that `dropstone_begin_save_prior` needs under `params`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_saved_prior_bytes(
    params: *const Params,
    bytes: *mut usize,
) -> Status {
    // SAFETY: the module's rule.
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
    // SAFETY: the module's rule; the handle takes the start of the arena and the engine the rest.
    status(|| unsafe {
        let mut needed_bytes = 0;
        dropstone_required_bytes(params, &raw mut needed_bytes).result()?;
        Cause::ArenaShort.unless_at_least(arena_bytes, needed_bytes)?;
        let (engine, place) = (out(engine)?, checked(arena.cast::<Handle>(), ARENA_ALIGN)?);
        let rest = raw_slice(place.cast::<u8>().add(HANDLE_BYTES), needed_bytes - HANDLE_BYTES)?;
        (&raw mut (*place).engine).write(Engine::init(one(params)?, &mut *rest)?);
        (&raw mut (*place).job).write(None);
        (&raw mut (*place).tag).write(tag_of(place));
        engine.write(place);
        Ok(())
    })
}

unsafe fn begin(engine: *mut Handle, job: Job<'static>) -> Result<(), Error> {
    // SAFETY: the module's rule.
    let handle = unsafe { handle(engine) }?;
    handle.engine.begin(&job)?;
    handle.job = Some(job);
    Ok(())
}

fn purpose_of(code: u32) -> Result<Purpose, Error> {
    Purpose::from_code(code).ok_or(Cause::UnknownPurpose.with(code, 0))
}

/// Begins to find a frame's rocks, rank them and pick. With `outlines`, which may be null, those
/// are ranked instead. The pixels, `info` and the outlines' lists must last until the job ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_frame(
    engine: *mut Handle,
    samples: *const Samples,
    width_px: u32,
    height_px: u32,
    info: *const FrameInfo,
    outlines: *const GivenOutlines,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let frame = Frame::new(width_px, height_px, pointers::pixels(samples)?)?;
        let outlines = (!outlines.is_null()).then(|| pointers::outlines(outlines)).transpose()?;
        begin(engine, Job::Frame { frame, info: one(info)?, outlines })
    })
}

/// Begins to learn or rank rows of `limits.given_dims` values, as the `Purpose` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_vectors(
    engine: *mut Handle,
    values: *const i32,
    value_count: usize,
    sol: u32,
    purpose: u32,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let (values, purpose) = (many(values, value_count)?, purpose_of(purpose)?);
        begin(engine, Job::Vectors { values, sol, purpose })
    })
}

/// Begins to learn or rank crops that lie back to back, each band after band.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_crops(
    engine: *mut Handle,
    samples: *const Samples,
    sizes: *const CropSize,
    crop_count: usize,
    sol: u32,
    purpose: u32,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let (pixels, sizes) = (pointers::pixels(samples)?, many(sizes, crop_count)?);
        begin(engine, Job::Crops { sizes, pixels, sol, purpose: purpose_of(purpose)? })
    })
}

/// Begins to end a sol: the targets that have waited since the last commit join the prior.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_commit(engine: *mut Handle) -> Status {
    // SAFETY: the module's rule.
    unsafe { begin(engine, Job::Commit) }.into()
}

/// Begins to write the prior to `bytes`, in a form that any CPU can load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_save_prior(
    engine: *mut Handle,
    bytes: *mut u8,
    count: usize,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe { begin(engine, Job::SavePrior(&mut *raw_slice(bytes, count)?)) })
}

/// Begins to check a saved prior. Only if it is whole does it replace the current one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_load_prior(
    engine: *mut Handle,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe { begin(engine, Job::LoadPrior(many(bytes, count)?)) })
}

/// Does up to `credit` units of the job, and at least one, without crossing into another stage.
/// A unit takes at most a million instructions. An error ends the job as an abort does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_step(
    engine: *mut Handle,
    credit: u32,
    report: *mut StepReport,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let (handle, report) = (handle(engine)?, out(report)?);
        let step = handle.engine.step(handle.job.as_mut().ok_or(Cause::NoJob)?, credit);
        if step.is_ok_and(|step| step.done) || step.is_err() {
            handle.job = None;
        }
        step.map(|step| {
            _ = report.write(StepReport { stage: step.stage as u32, done: step.done.into() })
        })
    })
}

/// Drops the running job, if any. The prior and the waiting targets stay as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_abort(engine: *mut Handle) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let handle = handle(engine)?;
        handle.engine.abort();
        handle.job = None;
        Ok(())
    })
}

/// Returns to the prior from before the last commit or load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_take_back(engine: *mut Handle) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe { handle(engine)?.engine.take_back() })
}

/// Checks an uplinked rock model in full, then copies it over the current one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_load_rock_model(
    engine: *mut Handle,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe { handle(engine)?.engine.load_rock_model(many(bytes, count)?) })
}

/// Points `view` at the results of the finished job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_results(engine: *mut Handle, view: *mut ResultsView) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let results = handle(engine)?.engine.results()?;
        out(view)?.write(ResultsView {
            summary: results.summary,
            targets: results.targets.as_ptr(),
            target_count: results.targets.len(),
            left_out: results.left_out.as_ptr(),
            left_out_count: results.left_out.len(),
            points: results.points.as_ptr(),
            point_count: results.points.len(),
        });
        Ok(())
    })
}

/// Points `view` at what one ranker made of the finished job's rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_ranking(
    engine: *mut Handle,
    ranker: u32,
    view: *mut RankingView,
) -> Status {
    // SAFETY: the module's rule.
    status(|| unsafe {
        let ranking = handle(engine)?.engine.ranking(ranker as usize)?;
        let values = if let Batch::Vectors { values, .. } = ranking.rows { values } else { &[] };
        out(view)?.write(RankingView {
            verdicts: ranking.verdicts.as_ptr(),
            verdict_count: ranking.verdicts.len(),
            explanations: ranking.explanations.as_ptr(),
            explanation_count: ranking.explanations.len(),
            values: values.as_ptr(),
            value_count: values.len(),
        });
        Ok(())
    })
}
