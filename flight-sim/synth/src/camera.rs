//! MSL's left Navcam and the Sun, in the rover's frame: x forward, y right, z down.

use crate::Traverse;
use crate::chance::Chance;
use flight_sim_formats::{Camera, CameraKind};
use glam::{DVec3, Vec2, Vec3};
use std::ops::Range;

/// Where the camera is while the mast looks to the right and down.
const CENTRE_M: [f64; 3] = [1.02, 0.66, -1.85];

/// In lengths of the frame's longer side: a field of 45 degrees.
const FOCAL_LENGTH: f64 = 1.196;

/// Off the right side, beyond the wheels.
pub fn point_mast(chance: &mut Chance, traverse: &Traverse) -> Camera {
    let Traverse { width_px, height_px, conditions, .. } = *traverse;
    let a = direction(chance.between(70.0, 95.0), chance.within(conditions.tilt_deg));
    let right = DVec3::Z.cross(a).normalize();
    let focal_px = FOCAL_LENGTH * f64::from(width_px.max(height_px));
    let [h, v] = [(right, width_px), (a.cross(right), height_px)]
        .map(|(axis, side_px)| (axis * focal_px + a * (f64::from(side_px - 1) / 2.0)).into());
    Camera { kind: CameraKind::Cahv, c: CENTRE_M, a: a.into(), h, v, o: a.into(), r: [0.0; 3] }
}

pub fn sun(chance: &mut Chance, elevation_deg: [f32; 2]) -> [f64; 3] {
    direction(chance.between(0.0, 360.0), chance.within(elevation_deg)).into()
}

fn direction(azimuth_deg: f32, elevation_deg: f32) -> DVec3 {
    let [(right, forward), (up, level)] =
        [azimuth_deg, elevation_deg].map(|angle| libm::sincos(f64::from(angle).to_radians()));
    DVec3::new(level * forward, level * right, -up)
}

pub fn single(vector: [f64; 3]) -> Vec3 {
    DVec3::from(vector).as_vec3()
}

/// A CAHV model over level ground at z = 0.
pub struct Pinhole {
    pub centre: Vec3,
    /// Width and height.
    pub size_px: [usize; 2],
    a: Vec3,
    h: Vec3,
    v: Vec3,
}

impl Pinhole {
    pub fn new(model: &Camera, size_px: [u32; 2]) -> Self {
        let [centre, a, h, v] = [model.c, model.a, model.h, model.v].map(single);
        Self { centre, size_px: size_px.map(|side| side as usize), a, h, v }
    }

    /// Where a pixel's ray meets the ground.
    pub fn ground_at(&self, x: f32, y: f32) -> Vec3 {
        let ray = (self.h - self.a * x).cross(self.v - self.a * y);
        (self.centre - ray * (self.centre.z / ray.z)).with_z(0.0)
    }

    /// The columns and rows of the frame that the hull of these points can touch.
    pub fn window(&self, points: impl IntoIterator<Item = Vec3>) -> [Range<usize>; 2] {
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for offset in points.into_iter().map(|point| point - self.centre) {
            let pixel = Vec2::new(offset.dot(self.h), offset.dot(self.v)) / offset.dot(self.a);
            (low, high) = (low.min(pixel), high.max(pixel));
        }
        [0, 1].map(|axis| low[axis] as usize..((high[axis] + 1.0) as usize).min(self.size_px[axis]))
    }
}
