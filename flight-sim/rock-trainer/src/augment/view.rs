//! Views of scenes, and changes to what lies in them.

use super::SIDE;
use crate::labels::Label;
use crate::random::Random;
use crate::scenes::Scene;

/// The sum of four white pixels.
pub const LIGHT_MAX: u16 = 4 * 255;

/// A view of a scene, before it is exposed.
pub struct View {
    /// Each cell's sum of four pixels.
    pub light: Vec<u16>,
    pub labels: Vec<Label>,
}

/// How much of a cell is rock, with a soft rim so that no seam gives a changed rock away.
fn cover(labels: &[Label], at: usize) -> f32 {
    let rock = |at: usize| labels.get(at).map_or(0, |label| u8::from(label[0] > 0));
    let beside = rock(at.wrapping_sub(1)) + rock(at + 1);
    f32::from(2 * rock(at) + beside + rock(at.wrapping_sub(SIDE)) + rock(at + SIDE)) / 6.0
}

/// Makes the rocks lighter or darker than they were beside their ground.
pub fn repaint(view: &mut View, gain: f32) {
    for (at, light) in view.light.iter_mut().enumerate() {
        let gain = 1.0 + (gain - 1.0) * cover(&view.labels, at);
        *light = ((f32::from(*light) * gain / 1.3) as u16).min(LIGHT_MAX);
    }
}

/// Lays the rocks of one view over another, with `contrast` as an exponent on their grey levels.
pub fn scatter(rocks: &View, contrast: f32, onto: &mut View, random: &mut Random) {
    let ground = |view: &View| {
        let cells = view.light.iter().zip(&view.labels).filter(|(_, label)| label[0] <= 0);
        let (sum, count) =
            cells.fold((1, 1), |(sum, count), (&light, _)| (sum + u32::from(light), count + 1));
        sum as f32 / count as f32
    };
    let (from, to) = (ground(rocks) * random.factor(0.7, 1.25), ground(onto));
    let curve: Vec<f32> =
        (0..=LIGHT_MAX).map(|sum| to * libm::powf(f32::from(sum) / from, contrast)).collect();
    for at in 0..SIDE * SIDE {
        let cover = cover(&rocks.labels, at);
        if cover > 0.0 {
            let mixed = cover * curve[usize::from(rocks.light[at])]
                + (1.0 - cover) * f32::from(onto.light[at]);
            onto.light[at] = (mixed as u16).min(LIGHT_MAX);
            if rocks.labels[at][0] > 0 || onto.labels[at][0] <= 0 {
                onto.labels[at] = rocks.labels[at];
            }
        }
    }
}

/// A mirrored, turned and zoomed view of one of `scenes`, with about `cell_px` pixels to a cell.
pub fn cut(
    scenes: &[&Scene],
    (cell_px, zoom_min, zoom_max): (f32, f32, f32),
    random: &mut Random,
) -> View {
    let scene = scenes[random.below(scenes.len())];
    let (mut across, mut down, mut angle) = (cell_px, cell_px, 0.0);
    if random.chance(0.75) {
        let zoom = random.factor(zoom_min, zoom_max);
        across *= zoom * random.factor(0.85, 1.18);
        down *= zoom * random.factor(0.85, 1.18);
        angle = random.between(-1.0, 1.0) * if random.chance(0.3) { 3.2 } else { 0.3 };
    }
    if random.chance(0.5) {
        across = -across;
    }
    let (sin, cos) = libm::sincosf(angle);
    let (width, height) = (scene.width, scene.height());
    let mut centre = |side: usize, step: f32| {
        // Views reach a little past the edges, so that the rim is seen as often as the middle.
        let margin = (0.35 * SIDE as f32 * step.abs()).min(side as f32 / 2.0);
        random.between(margin, side as f32 - margin).round()
    };
    let (centre_x, centre_y) = (centre(width, across), centre(height, down));
    let reach = 2 * SIDE * (across.abs().max(down) as usize + 1);
    let mirror = |side: usize, scale: usize| -> Vec<usize> {
        let fold = |at: usize| (at + 2 * side * reach - reach) % (2 * side);
        (0..side + 2 * reach).map(fold).map(|at| at.min(2 * side - 1 - at) * scale).collect()
    };
    let (columns, rows) = (mirror(width, 1), mirror(height, width));
    // Positions have 16 fractional bits, and step by half a cell.
    let fixed = |value: f32| (value * 65536.0) as i32;
    let step_x = [across * cos, across * sin].map(|step| fixed(step / 2.0));
    let step_y = [-down * sin, down * cos].map(|step| fixed(step / 2.0));
    let origin = [(0, centre_x), (1, centre_y)].map(|(axis, centre)| {
        fixed(centre + reach as f32) - (step_x[axis] + step_y[axis]) * (2 * SIDE as i32 - 1) / 2
    });
    let (mut light, mut labels) = (vec![0; SIDE * SIDE], vec![Label::default(); SIDE * SIDE]);
    let rows_out = light.chunks_mut(SIDE).zip(labels.chunks_mut(SIDE));
    for (y, (light, labels)) in (0..).zip(rows_out) {
        for down in 0..2 {
            let mut place = [0, 1].map(|axis| origin[axis] + step_y[axis] * (2 * y + down));
            let mut next_pixel = || {
                let pixel = columns[(place[0] >> 16) as usize] + rows[(place[1] >> 16) as usize];
                place = [place[0] + step_x[0], place[1] + step_x[1]];
                pixel
            };
            for (x, (light, label)) in light.iter_mut().zip(&mut *labels).enumerate() {
                let (left, right) = (next_pixel(), next_pixel());
                *light += u16::from(scene.grey[left]) + u16::from(scene.grey[right]);
                if down != y % 2 {
                    *label = scene.labels[if x % 2 == 0 { right } else { left }];
                }
            }
        }
    }
    View { light, labels }
}
