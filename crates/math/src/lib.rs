//! Integer mathematics for a 32-bit PowerPC. Nothing here panics, reads a floating-point register
//! or calls the compiler's slow 64-bit division.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod divide;
mod eigen;
mod exponential;
mod logarithm;
mod products;
mod quick_logarithm;
mod roots;
mod rotation;
mod series;
mod trigonometry;

pub use divide::{div_i64_sat, div_u64, div_u64_sat};
pub use eigen::Eigen;
pub use exponential::exp2;
pub use fixed::types::{I2F30, I3F29, I8F24};
pub use logarithm::log2_q16;
pub use products::{UNIT, dot, mul_high, mul_unit, round_shift, squared_length};
pub use quick_logarithm::log2_q8;
pub use roots::{sqrt_u32, sqrt_u64};
pub use trigonometry::{atan2, sin_cos};

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, cases: 20_000, ..Default::default() }
}
