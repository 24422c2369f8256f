//! The C ABI of dropstone. `include/dropstone.h` is generated from it.
//!
//! There is no global state: an engine lives at the start of the arena that it is lent. Every
//! function returns a [`Status`], and refuses null and misaligned pointers.
//!
//! # Safety
//! One rule holds for every function. A pointer that is aligned and not null leads to what its type
//! and count say. The arena belongs to its engine, and one task at a time calls that engine. What
//! a `dropstone_begin_*` function is given stays in place and untouched until the job is done or
//! aborted.
#![cfg_attr(
    feature = "functions",
    expect(clippy::missing_safety_doc, reason = "the crate states the one rule")
)]
#![cfg_attr(not(test), no_std)]

#[cfg(any(test, feature = "panic-handler"))]
mod bytes;
#[cfg(feature = "functions")]
mod functions;
#[cfg(feature = "functions")]
mod handle;
#[cfg(feature = "functions")]
mod jobs;
#[cfg(feature = "functions")]
mod pointers;
mod types;

pub use types::*;
#[cfg(feature = "functions")]
pub use {functions::*, jobs::*};

/// Linking fails unless the compiler has removed every path that leads here.
#[cfg(all(feature = "panic-handler", not(test)))]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn dropstone_panic_path_exists() -> !;
    }
    dropstone_panic_path_exists()
}
