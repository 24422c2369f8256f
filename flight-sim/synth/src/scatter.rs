//! Where stones lie and how large they are.

use crate::Novelty;
use crate::camera::Pinhole;
use crate::chance::Chance;
use crate::stone::Stone;

/// Rocks lie farther to the right than this; the wheels end at 1.4 m.
const CLEAR_OF_ROVER_M: f32 = 1.75;

/// Rocks that do not touch, the planted one among them, then pebbles anywhere.
/// `low` and `high` bound the planted one's place, as shares of the frame.
pub fn stones(
    chance: &mut Chance,
    pinhole: &Pinhole,
    novelty: Option<Novelty>,
    [low, high]: [f32; 2],
) -> Vec<Stone> {
    let [width_px, height_px] = pinhole.size_px.map(|side| side as f32);
    let spot = |chance: &mut Chance, low: f32, high: f32| {
        pinhole
            .ground_at(chance.between(low, high) * width_px, chance.between(low, high) * height_px)
    };
    let mut stones = Vec::new();
    if novelty.is_some() {
        // Of a size that ordinary rocks have too, and wholly in view.
        let (foot, radius_m) = (spot(chance, low, high), chance.between(0.11, 0.17));
        stones.push(Stone::new(chance, foot, radius_m, novelty));
    }
    for _ in 0..chance.between(45.0, 70.0) as usize {
        let (foot, radius_m) = (spot(chance, 0.0, 1.0), many_small(chance, 0.05, 0.3));
        let stone = Stone::new(chance, foot, radius_m, None);
        let apart =
            |other: &Stone| other.foot.distance(foot) > 0.8 * (other.reach_m + stone.reach_m);
        if foot.y - radius_m > CLEAR_OF_ROVER_M && stones.iter().all(apart) {
            stones.push(stone);
        }
    }
    // Pebbles gather in a few lags.
    for _ in 0..chance.between(16.0, 34.0) as usize {
        let (middle, spread_m) = (spot(chance, 0.0, 1.0), chance.between(0.08, 0.4));
        for _ in 0..40 {
            let foot = middle + glam::vec3(chance.bell(), chance.bell(), 0.0) * spread_m;
            let radius_m = many_small(chance, 0.005, 0.016);
            stones.push(Stone::new(chance, foot, radius_m, None));
        }
    }
    stones
}

/// The number of stones above a size falls as one over the size.
fn many_small(chance: &mut Chance, low_m: f32, high_m: f32) -> f32 {
    chance.between(high_m.recip(), low_m.recip()).recip()
}
