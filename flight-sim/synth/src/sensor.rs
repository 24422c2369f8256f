//! From light to 12-bit counts: blur, vignetting, exposure and noise.

use crate::chance::Chance;

/// The share of a pixel's light that goes to each of its four neighbours.
const BLUR: f32 = 0.1;
const ELECTRONS_PER_COUNT: f32 = 50.0;
const DARK_COUNTS: f32 = 40.0;

/// The counts for each unit of light that give these bands a mean of `mean_counts`.
pub fn gain(bands: &[Vec<f32>], mean_counts: f32) -> f32 {
    let total: f64 = bands.iter().flatten().copied().map(f64::from).sum();
    mean_counts * (bands.iter().map(Vec::len).sum::<usize>() as f64 / total) as f32
}

pub fn expose(radiance: &[f32], size_px: [usize; 2], gain: f32, chance: &mut Chance) -> Vec<u16> {
    let [width_px, height_px] = size_px;
    let at = |x: usize, y: usize| radiance[y.min(height_px - 1) * width_px + x.min(width_px - 1)];
    let off_centre = |position: usize, side_px: usize| position as f32 / (side_px - 1) as f32 - 0.5;
    let pixels = (0..height_px).flat_map(|y| (0..width_px).map(move |x| (x, y)));
    let counts = pixels.map(|(x, y)| {
        let (left, above) = (at(x.saturating_sub(1), y), at(x, y.saturating_sub(1)));
        let light =
            (1.0 - 4.0 * BLUR) * at(x, y) + BLUR * (left + above + at(x + 1, y) + at(x, y + 1));
        let (across, down) = (off_centre(x, width_px), off_centre(y, height_px));
        let falloff = 1.0 + 0.55 * (across * across + down * down);
        let signal = DARK_COUNTS + gain * light / (falloff * falloff);
        (signal + chance.bell() * (signal / ELECTRONS_PER_COUNT).sqrt()).clamp(1.0, 4095.0) as u16
    });
    counts.collect()
}
