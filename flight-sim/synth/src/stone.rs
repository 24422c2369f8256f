//! One stone: a block cut by random planes, then eroded by noise.

use crate::Novelty;
use crate::chance::Chance;
use crate::noise::{Noise, ramp, sawtooth};
use glam::{FloatExt, Vec2, Vec3};

const SIDES: usize = 7;
const BEVELS: usize = 6;
const MARCH_STEPS_MAX: usize = 40;

/// The points whose component along `normal` is at most `offset_m`.
struct Cut {
    normal: Vec3,
    offset_m: f32,
}

pub struct Stone {
    /// Its middle, on the ground.
    pub foot: Vec3,
    /// No part is farther than this from the foot.
    pub reach_m: f32,
    pub height_m: f32,
    pub novelty: Option<Novelty>,
    radius_m: f32,
    cuts: Vec<Cut>,
    albedo: f32,
    roughness: f32,
    /// The normal of its beds or veins.
    grain: Vec3,
}

impl Stone {
    pub fn new(chance: &mut Chance, foot: Vec3, radius_m: f32, novelty: Option<Novelty>) -> Self {
        // Large stones lie flatter.
        let flatness = chance.between(0.35, 1.0) / (1.0 + 3.0 * radius_m);
        let axes_m = Vec3::new(1.0, chance.between(0.45, 0.95), flatness) * radius_m;
        let heading = chance.heading();
        let mut facings = vec![chance.direction(0.93, 1.0)];
        facings.extend((0..BEVELS).map(|_| chance.direction(0.35, 0.85)));
        facings.extend((0..SIDES).map(|side| {
            let turns = (side as f32 + chance.between(-0.3, 0.3)) / SIDES as f32;
            let level = Vec2::from_angle(turns * std::f32::consts::TAU);
            level.extend(chance.between(-0.45, 0.2)).normalize()
        }));
        // Planes near the unit sphere, stretched to the axes and turned to the heading.
        let cuts = facings.into_iter().map(|facing| {
            let (normal, length) = (facing / axes_m).normalize_and_length();
            let normal = heading.rotate(normal.truncate()).extend(normal.z);
            Cut { normal, offset_m: chance.between(0.75, 1.1) / length }
        });
        let mut cuts: Vec<Cut> = cuts.collect();
        let height_m = 1.15 * axes_m.z;
        cuts.push(Cut { normal: Vec3::NEG_Z, offset_m: height_m });
        let (albedo, roughness) = (chance.between(1.12, 1.42), chance.between(0.6, 1.3));
        let layered = novelty == Some(Novelty::Layering);
        Self {
            foot,
            reach_m: 1.6 * radius_m,
            height_m,
            novelty,
            radius_m,
            cuts,
            albedo,
            roughness,
            grain: if layered { chance.direction(0.8, 0.9) } else { chance.direction(0.0, 0.3) },
        }
    }

    /// How far along a unit ray its surface is first met, above the ground.
    pub fn hit(&self, origin: Vec3, ray: Vec3, noise: &Noise) -> Option<f32> {
        let origin = origin - self.foot;
        if origin.cross(ray).length_squared() > self.reach_m * self.reach_m {
            return None;
        }
        let (mut near, mut far) = (0.0f32, if ray.z > 0.0 { -origin.z / ray.z } else { f32::MAX });
        for cut in &self.cuts {
            let approach = cut.normal.dot(ray);
            let crossing = (cut.offset_m - cut.normal.dot(origin)) / approach;
            if approach < 0.0 {
                near = near.max(crossing)
            } else {
                far = far.min(crossing)
            }
            if near > far {
                return None;
            }
        }
        for _ in 0..MARCH_STEPS_MAX {
            let gap_m = self.gap_m(origin + ray * near, noise);
            if gap_m < self.skin_m() {
                return Some(near);
            }
            near += gap_m;
            if near > far {
                break;
            }
        }
        None
    }

    /// A ray that comes this close has hit.
    pub fn skin_m(&self) -> f32 {
        0.012 * self.radius_m
    }

    /// The outward normal and the albedo at a point of its surface.
    pub fn surface(&self, at: Vec3, noise: &Noise) -> (Vec3, f32) {
        const STEP_M: f32 = 0.001;
        let local = at - self.foot;
        let grit = |local: Vec3| {
            let at = self.texture_point(local);
            noise.solid(at * 170.0) + 2.0 * noise.solid(at * 65.0).abs()
        };
        let field = |local| self.gap_m(local, noise) + 0.0008 * self.roughness * grit(local);
        let here = field(local);
        let slope = Vec3::from(Vec3::AXES.map(|axis| field(local + axis * STEP_M) - here));
        let mottling = noise.solid(self.texture_point(local) * 35.0);
        let plain = self.albedo * (1.0 + 0.06 * mottling);
        let albedo = match self.novelty {
            Some(Novelty::Dark) => 0.36 * plain,
            Some(Novelty::Layering) => plain * 1.2f32.lerp(0.6, self.recess(local)),
            Some(Novelty::Vein) => {
                let across = local.dot(self.grain) / self.radius_m + 0.05 * mottling;
                let along = local.dot(self.grain.cross(Vec3::Z)) / self.radius_m;
                let off_seam = across.abs().min(1.6 * (across + 0.9 * along - 0.2).abs());
                2.9f32.lerp(plain, ramp(0.06, 0.11, off_seam))
            }
            Some(Novelty::Rough) => plain * 1.25f32.lerp(0.55, self.pit(local, noise)),
            _ => plain,
        };
        (slope.normalize_or(Vec3::NEG_Z), albedo)
    }

    /// The share of its colour that is dust's, which settles on level faces. Planted colours are fresh.
    pub fn dust(&self, at: Vec3, normal: Vec3, noise: &Noise) -> f32 {
        let own = noise.plane(self.foot.truncate() * 1000.0);
        let cover = 0.4 + 0.25 * own + 0.1 * noise.solid(at * 20.0) - 0.25 * normal.z;
        if self.novelty.is_some() { 0.4 * cover } else { cover }
    }

    /// The share of the sky that it leaves to a point on the ground.
    pub fn sky_left(&self, at: Vec3) -> f32 {
        let local = at - self.foot;
        if local.length() > self.reach_m {
            return 1.0;
        }
        let near = 1.0 - ramp(-0.3, 0.8, self.block_gap_m(local) / self.height_m);
        1.0 - 0.7 * near * ramp(1.0, 0.6, local.length() / self.reach_m)
    }

    /// Roughly the distance to the surface; negative inside.
    fn gap_m(&self, local: Vec3, noise: &Noise) -> f32 {
        let at = self.texture_point(local) / self.radius_m;
        let chips = 0.05 * noise.solid(at * 4.7).abs() + 0.009 * (1.0 + noise.solid(at * 13.0));
        let planted = match self.novelty {
            Some(Novelty::Rough) => 0.09 * self.pit(local, noise),
            Some(Novelty::Layering) => 0.06 * self.recess(local),
            _ => 0.0,
        };
        let erosion = 0.085 * (1.0 + noise.solid(at * 1.9)) + self.roughness * chips + planted;
        self.block_gap_m(local) + erosion * self.height_m.midpoint(self.radius_m)
    }

    fn block_gap_m(&self, local: Vec3) -> f32 {
        let gaps = self.cuts.iter().map(|cut| cut.normal.dot(local) - cut.offset_m);
        // Quicker than `f32::max`, which must look for NaN.
        gaps.fold(f32::MIN, |widest, gap| if widest > gap { widest } else { gap })
    }

    /// 1 in a soft bed, 0 in a hard one.
    fn recess(&self, local: Vec3) -> f32 {
        ramp(0.35, 0.8, sawtooth(6.0 * local.dot(self.grain) / self.radius_m, 0.5))
    }

    /// 1 in a pit, 0 on a knob.
    fn pit(&self, local: Vec3, noise: &Noise) -> f32 {
        ramp(-0.35, 0.6, noise.solid(self.texture_point(local) * 11.0 / self.radius_m))
    }

    /// Turned and moved, so that each stone has its own noise and no lattice shows.
    fn texture_point(&self, local: Vec3) -> Vec3 {
        2.0 * self.grain.dot(local) * self.grain - local + self.foot
    }
}
