//! Smooth noise, and the curves that shape it.

use glam::{FloatExt, Vec2, Vec3};

use crate::Chance;

const LATTICE: usize = 1 << 14;
const ROW: usize = 131;
const LAYER: usize = 4099;

/// Value noise from -1 to 1 with features one unit wide.
pub struct Noise(Box<[f32; LATTICE]>);

impl Noise {
    pub fn new(chance: &mut Chance) -> Self {
        Self(Box::new(std::array::from_fn(|_| chance.between(-1.0, 1.0))))
    }

    pub fn plane(&self, at: Vec2) -> f32 {
        let ((x, across), (y, along)) = (cell(at.x), cell(at.y));
        self.square(x + y * ROW, across, along)
    }

    pub fn solid(&self, at: Vec3) -> f32 {
        let ((x, across), (y, along), (z, up)) = (cell(at.x), cell(at.y), cell(at.z));
        let corner = x + y * ROW + z * LAYER;
        self.square(corner, across, along).lerp(self.square(corner + LAYER, across, along), up)
    }

    fn square(&self, corner: usize, across: f32, along: f32) -> f32 {
        let edge = |at: usize| self.0[at % LATTICE].lerp(self.0[(at + 1) % LATTICE], across);
        edge(corner).lerp(edge(corner + ROW), along)
    }
}

/// The lattice cell and the eased position in it.
fn cell(at: f32) -> (usize, f32) {
    let (whole, fraction) = split(at);
    (whole % LATTICE, ease(fraction))
}

/// The whole part, wrapped, and the fraction. `floor` is a library call on baseline x86-64, so the
/// parts are read from the bits of a sum whose last place is worth 2^-16.
fn split(value: f32) -> (usize, f32) {
    let bits = (f64::from(value) + 1.5 * (1u64 << 36) as f64).to_bits() as u32;
    ((bits >> 16) as usize, f32::from(bits as u16) / 65_536.0)
}

fn ease(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// Rises smoothly from 0 at `low` to 1 at `high`.
pub fn ramp(low: f32, high: f32, value: f32) -> f32 {
    ease(((value - low) / (high - low)).clamp(0.0, 1.0))
}

/// A wave of period 1 that rises from 0 to 1 at `crest` and falls back.
pub fn sawtooth(phase: f32, crest: f32) -> f32 {
    let within = split(phase).1;
    (within / crest).min((1.0 - within) / (1.0 - crest))
}
