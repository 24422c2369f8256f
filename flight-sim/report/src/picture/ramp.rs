//! Numbers as colours. Viridis rises steadily in brightness, so it needs no colour vision.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

use super::canvas::{Canvas, LETTER, PALE, text_width_px};

const BAR_PX: u32 = 160;

/// The colour of a `fraction` from 0 to 1.
pub fn colour(fraction: f64) -> [u8; 3] {
    colorous::VIRIDIS.eval_continuous(fraction).as_array()
}

/// The scale, between the words for its two ends.
pub fn draw(canvas: &mut Canvas, top_left: Point, [low, high]: [&str; 2]) {
    canvas.write(low, top_left, PALE);
    let start = top_left + Size::new(text_width_px(low) + LETTER.width, 2);
    for x_px in 0..BAR_PX {
        let [red, green, blue] = colour(f64::from(x_px) / f64::from(BAR_PX - 1));
        let strip = Rectangle::new(start + Size::new(x_px, 0), Size::new(1, LETTER.height - 4));
        canvas.fill(strip, Rgb888::new(red, green, blue));
    }
    canvas.write(high, Point::new(start.x + (BAR_PX + LETTER.width) as i32, top_left.y), PALE);
}
