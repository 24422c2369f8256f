//! The exported functions that begin a job.

use dropstone::{
    Cause, CropSize, Error, Frame, FrameInfo, Job, Outlines, Pixels, Purpose, StripPlace,
    TILE_SIDE_PX,
};

use crate::handle::{State, addresses, apart, enter};
use crate::pointers::one;
use crate::{GivenOutlines, Handle, Samples, Status};

#[inline(always)]
unsafe fn begin(
    engine: *mut Handle,
    job: impl FnOnce(&State) -> Result<Job<'static>, Error>,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        enter(engine, |state| {
            let job = job(state)?;
            state.engine.begin(&job)?;
            state.job = Some(job);
            Ok(())
        })
    }
    .into()
}

fn purpose_of(code: u32) -> Result<Purpose, Error> {
    Purpose::from_code(code).ok_or(Cause::UnknownPurpose.with(code, 0))
}

unsafe fn pixels(state: &State, samples: *const Samples) -> Result<Pixels<'static>, Error> {
    // SAFETY: the crate's rule.
    unsafe {
        let &Samples { start, count, bits } = one(samples)?;
        match bits {
            8 => Ok(Pixels::Bits8(&*state.outside(start.cast(), count)?)),
            12 => Ok(Pixels::Bits12(&*state.outside(start.cast(), count)?)),
            _ => Err(Cause::SampleBits.with(bits, 12)),
        }
    }
}

unsafe fn frame(
    state: &State,
    samples: *const Samples,
    width_px: u32,
    height_px: u32,
) -> Result<Frame<'static>, Error> {
    let bands = state.engine.plan()?.params().limits.bands;
    // SAFETY: the crate's rule.
    Ok(Frame::with_bands(width_px, height_px, bands, unsafe { pixels(state, samples) }?)?)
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
    // SAFETY: the crate's rule.
    unsafe {
        begin(engine, |state| {
            let frame = frame(state, samples, width_px, height_px)?;
            let outlines = if outlines.is_null() {
                None
            } else {
                let given = one(outlines)?;
                Some(Outlines {
                    point_counts: &*state.outside(given.point_counts, given.target_count)?,
                    points: &*state.outside(given.points, given.point_count)?,
                    boxes: given.boxes != 0,
                })
            };
            state.outside(info, 1)?;
            Ok(Job::Frame { frame, info: one(info)?, outlines })
        })
    }
}

/// Begins to cut 64 rows of a frame into tiles, and to learn or rank those as the `Purpose` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_strip(
    engine: *mut Handle,
    samples: *const Samples,
    width_px: u32,
    place: *const StripPlace,
    purpose: u32,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        begin(engine, |state| {
            let strip = frame(state, samples, width_px, TILE_SIDE_PX)?;
            Ok(Job::Strip { strip, place: *one(place)?, purpose: purpose_of(purpose)? })
        })
    }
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
    // SAFETY: the crate's rule.
    unsafe {
        begin(engine, |state| {
            let values = &*state.outside(values, value_count)?;
            Ok(Job::Vectors { values, sol, purpose: purpose_of(purpose)? })
        })
    }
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
    // SAFETY: the crate's rule.
    unsafe {
        begin(engine, |state| {
            let (pixels, sizes) = (pixels(state, samples)?, &*state.outside(sizes, crop_count)?);
            Ok(Job::Crops { sizes, pixels, sol, purpose: purpose_of(purpose)? })
        })
    }
}

/// Begins to end a sol: the targets that have waited since the last commit join the prior.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_commit(engine: *mut Handle) -> Status {
    // SAFETY: the crate's rule.
    unsafe { begin(engine, |_| Ok(Job::Commit)) }
}

/// Begins to write the prior to `bytes`, in a form that any CPU can load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_save_prior(
    engine: *mut Handle,
    bytes: *mut u8,
    count: usize,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe { begin(engine, |state| Ok(Job::SavePrior(&mut *state.outside(bytes, count)?))) }
}

/// Begins to check a saved prior. Only if it is whole does it replace the current one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_load_prior(
    engine: *mut Handle,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe { begin(engine, |state| Ok(Job::LoadPrior(&*state.outside(bytes, count)?))) }
}

/// Begins to write the prior to whichever of two slots, each of `slot_bytes`, does not hold the
/// newest whole one. A reset at any byte leaves the old prior or the new.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_save_to_slots(
    engine: *mut Handle,
    first: *mut u8,
    second: *mut u8,
    slot_bytes: usize,
) -> Status {
    // SAFETY: the crate's rule, and the slots are shown to be apart.
    unsafe {
        begin(engine, |state| {
            let (first, second) =
                (state.outside(first, slot_bytes)?, state.outside(second, slot_bytes)?);
            apart(&addresses(first), &addresses(second))?;
            Ok(Job::SaveToSlots([&mut *first, &mut *second]))
        })
    }
}

/// Begins to load the newest whole prior of two slots, each of `slot_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_load_from_slots(
    engine: *mut Handle,
    first: *const u8,
    second: *const u8,
    slot_bytes: usize,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe {
        begin(engine, |state| {
            Ok(Job::LoadFromSlots([
                &*state.outside(first, slot_bytes)?,
                &*state.outside(second, slot_bytes)?,
            ]))
        })
    }
}

/// Begins to check an uplinked autoencoder. Only if it is whole, cannot overflow and suits the
/// parameters is it copied over the current one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dropstone_begin_load_autoencoder(
    engine: *mut Handle,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the crate's rule.
    unsafe { begin(engine, |state| Ok(Job::LoadAutoencoder(&*state.outside(bytes, count)?))) }
}
