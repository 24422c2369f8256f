//! Casts a ray through each pixel, and another from what it meets to the Sun.

use crate::camera::Pinhole;
use crate::colour::Filter;
use crate::ground::{Ground, Soil};
use crate::noise::Noise;
use crate::stone::Stone;
use glam::Vec3;

/// The dusty sky's light on level ground, where the Sun overhead gives 1.
const SKYLIGHT: f32 = 0.24;

/// What one pixel shows.
pub struct Spot {
    at: Vec3,
    albedo: f32,
    dust: f32,
    sunlight: f32,
    skylight: f32,
    /// The index of the stone.
    pub owner: Option<u16>,
}

impl Spot {
    fn lit(
        at: Vec3,
        (normal, albedo): (Vec3, f32),
        dust: f32,
        sun: Vec3,
        owner: Option<u16>,
    ) -> Self {
        let skylight = SKYLIGHT * (0.7 - 0.3 * normal.z + 0.25 * normal.dot(sun));
        Self { at, albedo, dust, sunlight: normal.dot(sun).max(0.0), skylight, owner }
    }

    /// The light that it sends through a filter. A camera's only band sees no colour.
    pub fn radiance(&self, filter: Filter, stones: &[Stone]) -> f32 {
        let novelty = self.owner.and_then(|owner| stones[usize::from(owner)].novelty);
        let albedo = self.albedo * filter.reflectance(novelty, self.dust);
        albedo * filter.light(self.sunlight, self.skylight)
    }
}

/// Row by row.
pub fn render(
    pinhole: &Pinhole,
    ground: &Ground,
    stones: &[Stone],
    sun: Vec3,
    noise: &Noise,
) -> Vec<Spot> {
    let mut spots = bare_ground(pinhole, ground, sun, noise);
    for (stone, owner) in stones.iter().zip(0..) {
        for index in pixels_near(pinhole, stone, Vec3::NEG_Z) {
            let (ray, seen_m) = (spots[index].at - pinhole.centre).normalize_and_length();
            if let Some(range_m) = stone.hit(pinhole.centre, ray, noise).filter(|&m| m < seen_m) {
                let at = pinhole.centre + ray * range_m;
                let surface = stone.surface(at, noise);
                let dust = stone.dust(at, surface.0, noise);
                spots[index] = Spot::lit(at, surface, dust, sun, Some(owner));
            }
        }
    }
    for stone in stones {
        for index in pixels_near(pinhole, stone, sun) {
            let spot = &mut spots[index];
            let start = spot.at + sun * 5.0 * stone.skin_m();
            if spot.sunlight > 0.0 && stone.hit(start, sun, noise).is_some() {
                spot.sunlight = 0.0;
            }
            if spot.owner.is_none() {
                spot.skylight *= stone.sky_left(spot.at);
            }
        }
    }
    spots
}

/// Slopes come from neighbouring pixels, so the soil is evaluated once for each.
fn bare_ground(pinhole: &Pinhole, ground: &Ground, sun: Vec3, noise: &Noise) -> Vec<Spot> {
    let [width_px, height_px] = pinhole.size_px;
    let row = |y: usize| -> Vec<(Vec3, Soil)> {
        let soil = |at: Vec3| {
            let soil = ground.soil(at.truncate(), noise);
            (at.with_z(-soil.relief_m), soil)
        };
        (0..=width_px).map(|x| soil(pinhole.ground_at(x as f32, y as f32))).collect()
    };
    let mut spots = Vec::with_capacity(width_px * height_px);
    let mut upper = row(0);
    for y in 0..height_px {
        let lower = row(y + 1);
        spots.extend(upper.array_windows().zip(&lower).map(|([(at, soil), right], below)| {
            let normal = (below.0 - at).cross(right.0 - at).normalize();
            Spot::lit(at.with_z(0.0), (normal, soil.albedo), soil.dust, sun, None)
        }));
        upper = lower;
    }
    spots
}

/// The pixels that a stone, or its shadow under this light, can reach.
fn pixels_near(pinhole: &Pinhole, stone: &Stone, light: Vec3) -> impl Iterator<Item = usize> {
    let corners =
        [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)].into_iter().flat_map(|(x, y)| {
            let base = stone.foot + Vec3::new(x, y, 0.0) * stone.reach_m;
            let top = base.with_z(-stone.height_m);
            [base, top, top - light * (top.z / light.z)]
        });
    let ([columns, rows], width_px) = (pinhole.window(corners), pinhole.size_px[0]);
    rows.flat_map(move |y| columns.clone().map(move |x| y * width_px + x))
}
