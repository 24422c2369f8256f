#![no_std]

// For the C API and its panic handler.
use dropstone_capi as _;

#[unsafe(no_mangle)]
extern "C" fn dropstone_rover_arena_bytes() -> usize {
    dropstone::Engine::required_bytes(&dropstone::Params::default()).unwrap_or(0)
}
