//! Seeded synthetic sols: ground as MSL's Navcam would see it, with known rocks and novelties.
#![forbid(unsafe_code)]

mod camera;
mod chance;
mod colour;
mod conditions;
mod files;
mod ground;
mod label;
mod noise;
mod npy;
mod outline;
mod render;
mod scatter;
mod scene;
mod sensor;
mod stone;

pub use chance::Chance;
pub use conditions::Conditions;
pub use files::write;
pub use npy::npy;
pub use scene::{Novelty, Rock, Scene};

use camera::Pinhole;
use colour::{BANDS_MAX, Filter};
use dropstone_base::{enclosed_px, limits::FRAME_SIDE_MAX_PX};
use flight_sim_formats::{Frame, MSL_ARM_STOWED_RAD, Rover, Samples, View, msl_sol_start_clock};
use ground::Ground;
use noise::Noise;
use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;
use std::thread;

const SOLS: RangeInclusive<u32> = 1..=9999;
const SIZES_PX: RangeInclusive<u32> = 64..=FRAME_SIDE_MAX_PX;

/// The first sols have no novelty, so that a prior of ordinary rocks can form.
const ORDINARY_SOLS: u32 = 3;

/// Smaller stones are drawn but not listed.
const ROCK_AREA_MIN_PX: u32 = 100;

/// Bounds the memory of the scenes that are rendered at once.
const RENDERED_PX_MAX: u32 = 1 << 23;

/// A mission and its camera. The same values always give the same sols.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traverse {
    /// Picks the mission.
    pub seed: u64,
    /// The samples in a row.
    pub width_px: u32,
    /// The rows.
    pub height_px: u32,
    /// 1 for grey. Otherwise the first so many of red, green, blue and three in the near infrared.
    pub bands: u32,
    /// How much the sols differ.
    pub conditions: Conditions,
}

/// Why sols cannot be made or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("{name} is {value}; it must be from {} to {}", .range.start(), .range.end())]
    OutOfRange { name: &'static str, value: u32, range: RangeInclusive<u32> },
    #[error("{} is in the way and is not synthetic; nothing was written", .0.display())]
    ForeignFile(PathBuf),
    #[error("{}: {cause}", .path.display())]
    Io { path: PathBuf, cause: std::io::Error },
}

fn within(name: &'static str, value: u32, range: RangeInclusive<u32>) -> Result<(), Error> {
    if range.contains(&value) { Ok(()) } else { Err(Error::OutOfRange { name, value, range }) }
}

impl Traverse {
    /// Square grey frames, with novelties of tone and texture.
    pub fn grey(seed: u64, side_px: u32) -> Self {
        Self { bands: 1, ..Self::colour(seed, side_px, side_px) }
    }

    /// Red, green and blue frames, with novelties that only colour shows.
    pub fn colour(seed: u64, width_px: u32, height_px: u32) -> Self {
        Self { seed, width_px, height_px, bands: 3, conditions: Conditions::VARIED }
    }

    /// Whether the numbers are in range.
    pub fn check(&self) -> Result<(), Error> {
        within("the width", self.width_px, SIZES_PX)?;
        within("the height", self.height_px, SIZES_PX)?;
        within("the number of bands", self.bands, 1..=BANDS_MAX)
    }

    /// Renders the sol of this index, counted from 0. Each from index 3 on has one planted rock.
    ///
    /// # Panics
    /// If the traverse does not pass [`Self::check`].
    pub fn sol(&self, index: u32) -> Scene {
        self.check().expect("the traverse is in range");
        let Self { seed, width_px, height_px, conditions, .. } = *self;
        let mut chance = Chance::new(seed, index);
        let noise = Noise::new(&mut chance);
        let model = camera::point_mast(&mut chance, self);
        let sun = camera::sun(&mut chance, conditions.sun_elevation_deg);
        let pinhole = Pinhole::new(&model, [width_px, height_px]);
        let stones =
            scatter::stones(&mut chance, &pinhole, self.novelty(index), conditions.planted_share);
        let ground = Ground::new(&mut chance);
        let spots = render::render(&pinhole, &ground, &stones, camera::single(sun), &noise);

        let (bands, haze) = (self.bands as usize, 0.3 * noise.plane(glam::Vec2::ZERO));
        let through = |filter| spots.iter().map(|spot| spot.radiance(filter, &stones)).collect();
        let light: Vec<Vec<f32>> =
            (0..bands).map(|band| through(Filter { band, bands, haze })).collect();
        let gain = sensor::gain(&light, chance.within(conditions.exposure_counts));
        let bands: Vec<Vec<u16>> = light
            .iter()
            .map(|band| sensor::expose(band, pinhole.size_px, gain, &mut chance))
            .collect();
        let mean = |at: usize| bands.iter().map(|band| band[at]).sum::<u16>() / self.bands as u16;

        let owners: Vec<_> = spots.iter().map(|spot| spot.owner).collect();
        let outlines = outline::of_each_owner(&owners, pinhole.size_px, stones.len());
        let mut rocks: Vec<Rock> = (outlines.into_iter().zip(&stones))
            .filter(|(outline, _)| enclosed_px(outline) >= ROCK_AREA_MIN_PX)
            .map(|(outline, stone)| Rock { id: 0, outline, novelty: stone.novelty })
            .collect();
        // Ids must not give the planted rock away.
        rocks.sort_by_key(|rock| (rock.outline[0].y, rock.outline[0].x));
        rocks.iter_mut().zip(0..).for_each(|(rock, id)| rock.id = id);

        let frame = Frame {
            width_px,
            height_px,
            samples: Samples::Bits12((0..spots.len()).map(mean).collect()),
            view: View {
                camera: Some(model),
                sun: Some(sun),
                rover: Rover::Msl,
                arm_stowed: Some(true),
                arm_rad: Some(MSL_ARM_STOWED_RAD),
            },
        };
        let sol = index.saturating_add(1);
        Scene { sol, clock: msl_sol_start_clock(sol).saturating_add(44_000), frame, bands, rocks }
    }

    /// The same for several indices, in their order, rendered on all cores.
    pub fn sols(self, indices: Range<u32>) -> impl Iterator<Item = Scene> {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let fitting = RENDERED_PX_MAX / self.width_px.saturating_mul(self.height_px).max(1);
        let at_once = cores.min(fitting as usize).max(1);
        indices.clone().step_by(at_once).flat_map(move |first| {
            thread::scope(|scope| {
                let render = |index| scope.spawn(move || self.sol(index));
                let renders = Vec::from_iter((first..indices.end).take(at_once).map(render));
                Vec::from_iter(renders.into_iter().map(|it| it.join().expect("it is in range")))
            })
        })
    }

    /// The kinds take turns.
    fn novelty(&self, index: u32) -> Option<Novelty> {
        let kinds = if self.bands == 1 { Novelty::IN_GREY } else { Novelty::IN_COLOUR };
        let turn = self.seed.wrapping_add(index.checked_sub(ORDINARY_SOLS)?.into());
        Some(kinds[(turn % kinds.len() as u64) as usize])
    }
}
