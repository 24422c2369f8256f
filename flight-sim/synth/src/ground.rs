//! The soil: low drifts, patches of wind ripples, and clods between them.

use crate::chance::Chance;
use crate::noise::{Noise, ramp, sawtooth};
use glam::{FloatExt, Vec2};

pub struct Ground {
    wind: Vec2,
    ripple_length_m: f32,
    /// Higher means more sand and less bare soil.
    sandiness: f32,
}

/// The soil at one point. Its relief is shaded but never displaced, so ranges stay exact.
pub struct Soil {
    pub relief_m: f32,
    pub albedo: f32,
    /// The share of its colour that is dust's.
    pub dust: f32,
}

impl Ground {
    pub fn new(chance: &mut Chance) -> Self {
        Self {
            wind: chance.heading(),
            ripple_length_m: chance.between(0.07, 0.12),
            sandiness: chance.between(-0.05, 0.5),
        }
    }

    pub fn soil(&self, at: Vec2, noise: &Noise) -> Soil {
        // Each octave is turned, which hides the lattice.
        let mut turned = self.wind.rotate(at);
        let downwind_m = turned.x;
        let [drift, bend, wobble, lump, clod, grit] =
            [1.1, 2.6, 8.0, 24.0, 70.0, 190.0].map(|per_m| {
                turned = Vec2::new(0.8, 0.6).rotate(turned);
                noise.plane(turned * per_m)
            });
        let sand = ramp(-0.3, 0.4, self.sandiness + drift + 0.3 * bend + 0.1 * wobble);
        let phase = downwind_m / self.ripple_length_m + 1.6 * drift + 0.8 * bend + 0.3 * wobble;
        let ripple = sawtooth(phase + 0.1 * lump, 0.68);
        let ripple = ripple * ripple * (0.75 + 0.25 * wobble + 0.25 * bend);
        let rippled_m = 0.08 * self.ripple_length_m * ripple + 0.0002 * clod + 0.0003 * grit;
        let bare_m = 0.0035 * wobble + 0.0016 * lump + 0.0009 * clod + 0.0005 * grit;
        let bare_albedo = 1.04 + 0.04 * wobble + 0.03 * lump + 0.04 * clod * grit;
        Soil {
            relief_m: 0.05 * drift + 0.014 * bend + bare_m.lerp(rippled_m, sand),
            albedo: bare_albedo.lerp(0.86 + 0.16 * ripple, sand) + 0.03 * grit,
            dust: (0.88 + 0.06 * bend + 0.04 * lump).lerp(0.5 + 0.15 * ripple, sand),
        }
    }
}
