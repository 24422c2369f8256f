//! The frames that are tried, in search of the costliest.

use dropstone::{Limits, Point};
use flight_sim_formats::{Frame, Samples};
use flight_sim_synth::{Chance, Scene, Traverse};

// What can be rendered.
const SCENE_SIDE_MIN_PX: u32 = 64;
const SCENE_BANDS_MAX: u32 = 6;

const DARK: u16 = 400;
const WHITE: u16 = 4095;

/// A synthetic sol of the largest size that the limits allow, and frames made from it.
pub struct Frames {
    limits: Limits,
    scene: Scene,
}

impl Frames {
    pub fn new(limits: Limits) -> Self {
        let [width_px, height_px] =
            [limits.width_max_px, limits.height_max_px].map(|side| side.max(SCENE_SIDE_MIN_PX));
        let bands = limits.bands.min(SCENE_BANDS_MAX);
        Self {
            limits,
            scene: Traverse { bands, ..Traverse::colour(1, width_px, height_px) }.sol(0),
        }
    }

    /// Each with its name. The sizes are the costliest of several that were tried.
    pub fn costly(&self) -> Vec<(&'static str, Frame)> {
        let mut frames = vec![("synthetic sol", self.synthetic())];
        if self.limits.takes_frames == 0 {
            frames.push(("noise", self.noise()));
        } else {
            frames.push(("pavement", self.pavement(48)));
            frames.push(("checkerboard", self.checkerboard(16)));
        }
        frames
    }

    pub fn synthetic(&self) -> Frame {
        self.draw(|band, x, y| self.count(band, x, y))
    }

    /// The scene's largest rock, shrunk to `side_px` and repeated all over.
    fn pavement(&self, side_px: u32) -> Frame {
        let largest = self.scene.rocks.iter().map(|rock| &rock.outline).max_by_key(|it| it.len());
        let span = |of: fn(&Point) -> u16, at: u32| {
            let all = || largest.into_iter().flatten().map(|point| u32::from(of(point)));
            let (low, high) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
            low + at % side_px * (high - low) / side_px
        };
        let columns = Vec::from_iter((0..self.limits.width_max_px).map(|x| span(|it| it.x, x)));
        let rows = Vec::from_iter((0..self.limits.height_max_px).map(|y| span(|it| it.y, y)));
        self.draw(|band, x, y| self.count(band, columns[x as usize], rows[y as usize]))
    }

    fn checkerboard(&self, side_px: u32) -> Frame {
        self.draw(
            |_, x, y| if (x / side_px + y / side_px).is_multiple_of(2) { DARK } else { WHITE },
        )
    }

    fn noise(&self) -> Frame {
        let mut chance = Chance::new(1, 0);
        self.draw(|_, _, _| chance.below(usize::from(WHITE) + 1) as u16)
    }

    fn count(&self, band: u32, x: u32, y: u32) -> u16 {
        let Scene { bands, frame, .. } = &self.scene;
        bands[band as usize % bands.len()][(y * frame.width_px + x) as usize]
    }

    fn draw(&self, mut count: impl FnMut(u32, u32, u32) -> u16) -> Frame {
        let Limits { width_max_px: width_px, height_max_px: height_px, bands, .. } = self.limits;
        let counts = (0..bands * height_px * width_px)
            .map(|at| count(at / width_px / height_px, at % width_px, at / width_px % height_px));
        let samples = Samples::Bits12(counts.collect());
        Frame { width_px, height_px, samples, view: self.scene.frame.view }
    }
}

/// The largest batch of vectors.
pub fn random_rows(limits: &Limits, seed: u32) -> Vec<i32> {
    let mut chance = Chance::new(1, seed);
    (0..limits.targets_max * limits.given_dims)
        .map(|_| chance.below(1 << 20) as i32 - (1 << 19))
        .collect()
}
