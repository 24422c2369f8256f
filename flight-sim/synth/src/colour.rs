//! How each material and the sky look in each band.
//!
//! The spectra are invented, with the general slopes of Martian dust, basalt and a few minerals.

use crate::Novelty;
use glam::FloatExt;

/// The most bands: red, green and blue, then three in the near infrared.
pub const BANDS_MAX: u32 = 6;

type Spectrum = [f32; BANDS_MAX as usize];

// At about 640, 550, 460, 750, 870 and 1010 nm.
const DUST: Spectrum = [1.34, 0.98, 0.66, 1.52, 1.50, 1.52];
const BASALT: Spectrum = [1.16, 1.02, 0.84, 1.20, 1.12, 1.04];
const BLUE: Spectrum = [0.94, 1.00, 1.02, 0.94, 0.98, 1.04];
const PURPLE: Spectrum = [1.26, 0.84, 0.90, 1.40, 1.08, 1.34];
const GREEN: Spectrum = [1.08, 1.20, 0.74, 1.10, 0.90, 0.66];

/// The dusty sky's light against the Sun's.
const SKY: Spectrum = [1.06, 1.00, 0.92, 1.08, 1.08, 1.06];

/// One band of one sol's camera.
#[derive(Clone, Copy)]
pub struct Filter {
    pub band: usize,
    pub bands: usize,
    /// How far the sol's dust reddens the sunlight, as a share of the sky's tint.
    pub haze: f32,
}

impl Filter {
    /// The reflectance of a material under a share of dust. Its mean over the bands is 1, so a
    /// colour does not show in the brightness.
    pub fn reflectance(self, novelty: Option<Novelty>, dust: f32) -> f32 {
        let bare = match novelty {
            Some(Novelty::Blue) => &BLUE,
            Some(Novelty::Purple) => &PURPLE,
            Some(Novelty::Green) => &GREEN,
            _ => &BASALT,
        };
        self.share(bare).lerp(self.share(&DUST), dust)
    }

    pub fn light(self, sunlight: f32, skylight: f32) -> f32 {
        let sky = self.share(&SKY);
        sunlight * 1f32.lerp(sky, self.haze) + skylight * sky
    }

    fn share(self, spectrum: &Spectrum) -> f32 {
        spectrum[self.band] * self.bands as f32 / spectrum[..self.bands].iter().sum::<f32>()
    }
}
