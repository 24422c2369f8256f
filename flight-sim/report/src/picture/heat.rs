//! A scanned frame beside the scores of its tiles.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyleBuilder, Rectangle, StrokeAlignment};
use image::{Pixel as _, RgbImage, imageops};

use super::canvas::Canvas;
use super::caption::{self, Entry, LINE_PX, MARGIN_PX};
use super::{Bands, ramp};
use crate::words::number;

/// The longer side of each of the two panels.
const SIDE_PX: u32 = 640;

/// Without an alarm the scores use only this much of the scale, so that a dull frame looks dull.
const QUIET_SHARE: f64 = 0.6;

/// A scored tile.
#[derive(Clone, Copy, Debug)]
pub struct Tile {
    /// Its first column.
    pub x: u32,
    /// Its first row.
    pub y: u32,
    /// Higher is more novel.
    pub score: f64,
    /// Whether the score passes the threshold.
    pub alarm: bool,
}

/// The frame with its alarms boxed, and beside it each tile in the colour of its score.
/// Where tiles overlap the higher score shows, and where there is none the frame is dimmed.
pub fn heat_map(frame: Bands<'_>, tiles: &[Tile], tile_px: u32, caption: &str) -> Vec<u8> {
    let longer_px = u64::from(frame.width_px.max(frame.height_px));
    let scaled = |px: u32| (u64::from(px) * u64::from(SIDE_PX) / longer_px) as u32;
    let panel = Size::new(scaled(frame.width_px).max(1), scaled(frame.height_px).max(1));
    let resized = if longer_px > u64::from(SIDE_PX) {
        imageops::thumbnail(&frame.composite(), panel.width, panel.height)
    } else {
        let filter = imageops::FilterType::Nearest;
        imageops::resize(&frame.composite(), panel.width, panel.height, filter)
    };
    let area = |tile: &Tile| {
        let corner = |more_px| [tile.x, tile.y].map(|at| scaled(at + more_px) as i32);
        Rectangle::with_corners(corner(0).into(), Point::from(corner(tile_px)) - Size::new(1, 1))
            .intersection(&Rectangle::new(Point::zero(), panel))
    };

    let mut tiles = tiles.to_vec();
    tiles.sort_by(|a, b| a.score.total_cmp(&b.score));
    let [low, high] = [tiles.first(), tiles.last()].map(|tile| tile.map_or(0.0, |it| it.score));
    let share = if tiles.iter().any(|tile| tile.alarm) { 1.0 } else { QUIET_SHARE };
    let span = ((high - low) / share).max(f64::MIN_POSITIVE);
    let mut heat = RgbImage::new(panel.width, panel.height);
    for tile in &tiles {
        let colour = ramp::colour((tile.score - low) / span).into();
        area(tile).points().for_each(|at| heat.put_pixel(at.x as u32, at.y as u32, colour));
    }
    for (heat, ground) in heat.pixels_mut().zip(resized.pixels()) {
        let grey = u16::from(ground.to_luma()[0]);
        heat.apply(|level| ((3 * u16::from(level) + grey) / 4) as u8);
    }

    let right_px = panel.width + MARGIN_PX;
    let above = Size::new(right_px + panel.width, panel.height + MARGIN_PX + LINE_PX);
    let sample = |at: Point| Rectangle::new(at + Point::new(8, -10), Size::new_equal(20));
    let legend: Entry = ("alarm", Box::new(move |canvas, at| alarm_box(canvas, sample(at))));
    let mut canvas = caption::canvas_for(above, caption, &[legend]);
    canvas.enlarge(&resized, 1, [0, 0]);
    canvas.enlarge(&heat, 1, [right_px, 0]);
    for tile in tiles.iter().filter(|tile| tile.alarm) {
        alarm_box(&mut canvas, area(tile));
        alarm_box(&mut canvas, area(tile).translate(Point::new(right_px as i32, 0)));
    }
    if !tiles.is_empty() {
        let ends = [format!("score {}", number(low)), number(low + (high - low) / share)];
        let at = Point::zero() + Size::new(right_px, panel.height + MARGIN_PX);
        ramp::draw(&mut canvas, at, [&ends[0], &ends[1]]);
    }
    canvas.png()
}

/// White on black, which shows on any ground and on any colour of the scale.
fn alarm_box(canvas: &mut Canvas, area: Rectangle) {
    for (colour, width_px) in [(Rgb888::BLACK, 3), (Rgb888::WHITE, 2)] {
        let style = PrimitiveStyleBuilder::new().stroke_color(colour).stroke_width(width_px);
        canvas.paint(area.into_styled(style.stroke_alignment(StrokeAlignment::Inside).build()));
    }
}
