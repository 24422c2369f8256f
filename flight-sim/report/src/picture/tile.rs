//! One tile, by itself or with its error maps.

use embedded_graphics::prelude::*;
use image::{RgbImage, imageops};

use super::canvas::{Canvas, PALE};
use super::caption::{LINE_PX, MARGIN_PX};
use super::{Bands, ramp};

const SIDE_PX: u32 = 128;

/// Room for the scale.
const WIDTH_MIN_PX: u32 = 320;

/// A tile or a crop, stretched for contrast.
pub fn thumbnail(tile: Bands<'_>) -> Vec<u8> {
    Canvas(fitted(&tile.composite())).png()
}

/// Each band of a tile above its errors, which are laid out as the tile is.
/// The bands share one scale, which ends at the tile's largest error.
pub fn error_map(tile: Bands<'_>, errors: &[u8]) -> Vec<u8> {
    let largest = errors.iter().copied().max().unwrap_or(0).max(1);
    let colours: Vec<_> =
        (0..=largest).map(|error| ramp::colour(f64::from(error) / f64::from(largest))).collect();
    let pitch_px = SIDE_PX + MARGIN_PX;
    let width_px = (tile.count() as u32 * pitch_px + MARGIN_PX).max(WIDTH_MIN_PX);
    let mut canvas = Canvas::new(width_px, 2 * (LINE_PX + pitch_px));
    let at = |x_px, y_px| Point::zero() + Size::new(x_px, y_px);
    for (band, errors) in errors.chunks_exact(tile.area_px()).take(tile.count()).enumerate() {
        let left_px = MARGIN_PX + band as u32 * pitch_px;
        let bytes = errors.iter().flat_map(|&error| colours[usize::from(error)]).collect();
        let map = RgbImage::from_vec(tile.width_px, tile.height_px, bytes).expect("it is one band");
        canvas.write(&format!("band {}", band + 1), at(left_px, 2), PALE);
        canvas.enlarge(&fitted(&tile.grey(band)), 1, [left_px, LINE_PX]);
        canvas.enlarge(&fitted(&map), 1, [left_px, LINE_PX + pitch_px]);
    }
    let scale_at = at(MARGIN_PX, LINE_PX + 2 * pitch_px);
    ramp::draw(&mut canvas, scale_at, ["error 0", &largest.to_string()]);
    canvas.png()
}

fn fitted(image: &RgbImage) -> RgbImage {
    let longer_px = image.width().max(image.height());
    let [width_px, height_px] =
        [image.width(), image.height()].map(|side_px| (side_px * SIDE_PX / longer_px).max(1));
    let filter = if longer_px > SIDE_PX {
        imageops::FilterType::Triangle
    } else {
        imageops::FilterType::Nearest
    };
    imageops::resize(image, width_px, height_px, filter)
}
