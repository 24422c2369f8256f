//! The caption and the legend under a picture.

use super::canvas::{Canvas, LETTER, PALE, text_width_px};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;

pub const MARGIN_PX: u32 = 8;
pub const LINE_PX: u32 = LETTER.height + 4;
pub const SAMPLE_PX: u32 = 28;

/// Narrower pictures are padded.
const WIDTH_MIN_PX: u32 = 600;

/// Words, and what draws their sample from its left middle.
pub type Entry = (&'static str, Box<dyn Fn(&mut Canvas, Point)>);

/// A canvas with `above` left free for the picture, and the caption and legend below.
pub fn canvas_for(above: Size, caption: &str, legend: &[Entry]) -> Canvas {
    let width_px = above.width.max(WIDTH_MIN_PX);
    let lines = textwrap::wrap(caption, ((width_px - 2 * MARGIN_PX) / LETTER.width) as usize);
    let at = |x_px: u32, line: usize| {
        Point::new(x_px as i32, (above.height + MARGIN_PX + line as u32 * LINE_PX) as i32)
    };
    let (mut x_px, mut line, mut places) = (MARGIN_PX, lines.len(), Vec::new());
    for (words, _) in legend {
        let needed_px = SAMPLE_PX + text_width_px(words) + 2 * LETTER.width;
        if x_px + needed_px > width_px {
            (x_px, line) = (MARGIN_PX, line + 1);
        }
        places.push(at(x_px, line));
        x_px += needed_px;
    }

    let mut canvas = Canvas::new(width_px, at(0, line + 1).y as u32);
    for (line, words) in lines.iter().enumerate() {
        canvas.write(words, at(MARGIN_PX, line), Rgb888::WHITE);
    }
    for ((words, sample), place) in legend.iter().zip(places) {
        sample(&mut canvas, place + Size::new(0, LETTER.height / 2));
        canvas.write(words, place + Size::new(SAMPLE_PX + 6, 0), PALE);
    }
    canvas
}
