//! From C's pointers to Rust's references, after the checks that can be made.
//!
//! Each function here is unsafe for one reason: a pointer that is aligned and not null must really
//! lead to what it claims, for as long as the reference is used.

use dropstone::{Cause, Error};

pub fn checked<T>(pointer: *const T, align: usize) -> Result<*mut T, Error> {
    match pointer.addr() & align.wrapping_sub(1) {
        _ if pointer.is_null() => Err(Cause::NullPointer.into()),
        0 => Ok(pointer.cast_mut()),
        offset => Err(Cause::Misaligned.with(offset as u32, align as u32)),
    }
}

pub unsafe fn one<'a, T>(pointer: *const T) -> Result<&'a T, Error> {
    // SAFETY: checked for null and alignment; the rest is the caller's duty.
    checked(pointer, align_of::<T>()).map(|pointer| unsafe { &*pointer })
}

/// A place for an answer, which need not be initialized.
pub unsafe fn out<'a, T>(pointer: *mut T) -> Result<&'a mut core::mem::MaybeUninit<T>, Error> {
    // SAFETY: as in `one`.
    checked(pointer, align_of::<T>()).map(|pointer| unsafe { &mut *pointer.cast() })
}

pub fn raw_slice<T>(start: *const T, count: usize) -> Result<*mut [T], Error> {
    // C callers pass null for an empty list.
    let start = if count == 0 { core::ptr::dangling() } else { start };
    let room = (isize::MAX as usize).min(usize::MAX - start.addr()) / size_of::<T>();
    if count > room {
        return Err(Cause::LengthImpossible.into());
    }
    Ok(core::ptr::slice_from_raw_parts_mut(checked(start, align_of::<T>())?, count))
}

pub unsafe fn many<'a, T>(start: *const T, count: usize) -> Result<&'a [T], Error> {
    // SAFETY: as in `one`, and the length fits the address space.
    raw_slice(start, count).map(|slice| unsafe { &*slice })
}
