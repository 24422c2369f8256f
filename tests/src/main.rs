//! Tests that cross crates. They are one program, so that they link once.

mod autoencoder;
mod c_abi;
mod call_orders;
mod choosing;
mod colour_quality;
mod decoding;
mod downlink;
mod engines;
mod hard_frames;
mod life_cycle;
mod navcam_default;
mod real_frames;
mod same_bytes;
mod samples;
mod shipped_models;
mod stored;
mod support;
mod tables;
mod tiles;
mod upsets;
