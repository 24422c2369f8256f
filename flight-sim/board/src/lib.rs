//! What the firmware, the QEMU plugin and the emulator agree on.
//!
//! The firmware signals to the plugin by calling a [`Marker`]. The plugin tells the emulator what it
//! saw in [`Event`]s. The emulator and the firmware exchange bytes in the [`Mailbox`].

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod event;
mod mailbox;
mod marker;

pub use event::{Event, Work};
pub use mailbox::{Drill, Mailbox, TRAY_BYTES, Tray};
pub use marker::{Marker, STAGES_MAX};

/// The size of the computer's memory, which starts at address 0.
pub const RAM_BYTES: u32 = 16 << 20;
