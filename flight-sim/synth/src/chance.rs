//! Seeded numbers.

use glam::{FloatExt, Vec2, Vec3};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// A stream of seeded numbers, the same on every machine.
pub struct Chance(Xoshiro256PlusPlus);

impl Chance {
    /// Each index has a stream of its own, so that a sol can be made alone.
    pub fn new(seed: u64, index: u32) -> Self {
        let mission = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(mission ^ u64::from(index)))
    }

    /// A whole number under `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// Uniform between the bounds.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low.lerp(high, (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    pub(crate) fn within(&mut self, [low, high]: [f32; 2]) -> f32 {
        self.between(low, high)
    }

    /// Bell-shaped, with mean 0 and deviation 1.
    pub fn bell(&mut self) -> f32 {
        let sum: u32 = self.0.next_u32().to_le_bytes().into_iter().map(u32::from).sum();
        (sum as f32 - 510.0) / 147.8
    }

    pub(crate) fn heading(&mut self) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
    }

    /// A unit vector whose upward part lies between the bounds. Up is -z.
    pub(crate) fn direction(&mut self, rise_min: f32, rise_max: f32) -> Vec3 {
        let rise = self.between(rise_min, rise_max);
        (self.heading() * (1.0 - rise * rise).sqrt()).extend(-rise)
    }
}
