//! The flight geometry against a floating-point camera, mast and rover.

mod accuracy;
mod archive;
mod garbage;
mod mast;
mod oracle;
mod rover;
mod verdicts;

use dropstone_base::{Point, ZoneMap};
use dropstone_geometry::{Aim, Safety, View, ZoneCursor, assess};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Most frames in these tests are this wide and high.
const SIDE_PX: u32 = 1024;

fn zones_of(view: &View, safety: &Safety) -> ZoneMap {
    zones_of_size(view, safety, SIDE_PX, SIDE_PX)
}

fn zones_of_size(view: &View, safety: &Safety, width_px: u32, height_px: u32) -> ZoneMap {
    let mut zones = ZoneMap { blocks: [[0xa5; ZoneMap::SIDE]; ZoneMap::SIDE] };
    let mut cursor = ZoneCursor::default();
    while !cursor.advance(view, safety, width_px, height_px, &mut zones).is_done() {}
    zones
}

/// Assesses with no zones to help.
fn aim_at(view: &View, safety: &Safety, pixel: Point) -> Aim {
    assess(view, safety, &ZoneMap::GROUND, SIDE_PX, SIDE_PX, pixel, 400)
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(1))
    }

    fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.word()) / f64::from(u32::MAX)
    }

    /// Within the bounds, and at one of them half of the time.
    fn extreme(&mut self, low: f64, high: f64) -> f64 {
        let overshoot = (high - low) / 2.0;
        self.between(low - overshoot, high + overshoot).clamp(low, high)
    }

    fn pixel(&mut self) -> Point {
        Point { x: (self.word() % SIDE_PX) as u16, y: (self.word() % SIDE_PX) as u16 }
    }

    fn direction(&mut self) -> oracle::Vector {
        oracle::heading(self.between(0.0, std::f64::consts::TAU), self.between(-1.0, 1.0).asin())
            * oracle::Vector::x()
    }
}
