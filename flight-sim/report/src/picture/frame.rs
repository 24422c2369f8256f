//! A frame with its targets, and a close view of one target.

use dropstone_base::Point as FramePoint;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, PrimitiveStyle, Rectangle};
use image::imageops;

use super::canvas::Canvas;
use super::caption::{self, Entry, SAMPLE_PX};
use super::{Bands, marks};

/// A frame is enlarged by the least whole factor that brings it to this size.
const SIDE_MIN_PX: u32 = 700;
const CROP_SIDE_PX: u32 = 160;

/// What became of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// On the rover or in the sky, so not ranked.
    LeftOut,
    /// Ranked, but not known to be safe to aim at.
    Uncleared,
    /// Ranked and safe to aim at.
    Cleared,
    /// Chosen to be observed.
    Pick,
}

/// A target to draw.
#[derive(Clone, Copy, Debug)]
pub struct Mark<'a> {
    /// A closed polygon, in the frame's pixels.
    pub outline: &'a [FramePoint],
    /// Where the laser would go.
    pub aim: Option<FramePoint>,
    /// From 1.
    pub rank: Option<u32>,
    /// Sets the colour and the dashes.
    pub status: Status,
    /// Whether it is unlike everything seen before.
    pub rare: bool,
}

/// Why no target in a part of the frame could be cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closed {
    /// The beam may meet the rover, a keep-out volume or the Sun's cone.
    KeepOut,
    /// Sky, or ground beyond the laser's reach.
    OutOfReach,
}

/// The frame, stretched for contrast and marked, above the caption and a legend.
/// `closed` is rows of equal cells that cover the frame, or empty.
pub fn ranked_frame(
    frame: Bands<'_>,
    marks: &[Mark<'_>],
    closed: &[Vec<Option<Closed>>],
    caption: &str,
) -> Vec<u8> {
    let scale = SIDE_MIN_PX.div_ceil(frame.width_px.max(frame.height_px));
    let shown = Size::new(frame.width_px, frame.height_px) * scale;
    let mut canvas = caption::canvas_for(shown, caption, &legend(closed));
    canvas.enlarge(&frame.composite(), scale, [0, 0]);
    for (row, cells) in closed.iter().enumerate() {
        let corner = |column: usize, row: usize| {
            let along = |side_px: u32, cell, cells| (side_px as usize * cell / cells) as i32;
            let x = along(shown.width, column, cells.len());
            Point::new(x, along(shown.height, row, closed.len()))
        };
        for (column, cell) in cells.iter().enumerate() {
            let Some(why) = *cell else { continue };
            let last = corner(column + 1, row + 1) - Point::new_equal(1);
            marks::hatch(&mut canvas, Rectangle::with_corners(corner(column, row), last), why);
        }
    }
    marks::draw(&mut canvas, marks, scale, shown);
    canvas.png()
}

fn legend(closed: &[Vec<Option<Closed>>]) -> Vec<Entry> {
    let line = |words, status| -> Entry {
        let ends = |at: Point| [at, at + Size::new(SAMPLE_PX, 0)];
        (words, Box::new(move |canvas, at| marks::line(canvas, &ends(at), status)))
    };
    let tag = |words, text, rare| -> Entry {
        let corner = Point::new(4, -9);
        let status = Status::Cleared;
        (words, Box::new(move |canvas, at| marks::tag(canvas, text, at + corner, status, rare)))
    };
    let aim = |canvas: &mut Canvas, at: Point| {
        marks::cross(canvas, at + Size::new(SAMPLE_PX - 6, 0), Rgb888::WHITE);
    };
    let mut legend = vec![
        line("pick", Status::Pick),
        line("cleared", Status::Cleared),
        line("not cleared", Status::Uncleared),
        line("rover or sky", Status::LeftOut),
        tag("rank", "1", false),
        tag("rare", "1!", true),
        ("aim", Box::new(aim)),
    ];
    for (words, why) in [("keep-out", Closed::KeepOut), ("out of reach", Closed::OutOfReach)] {
        if closed.iter().any(|row| row.contains(&Some(why))) {
            let area = |at: Point| Rectangle::new(at - Size::new(0, 9), Size::new(SAMPLE_PX, 18));
            legend.push((words, Box::new(move |canvas, at| marks::hatch(canvas, area(at), why))));
        }
    }
    legend
}

/// A square around each of `marks`, in the contrast of the whole frame, with a thin outline.
pub fn crops(frame: Bands<'_>, marks: &[Mark<'_>]) -> Vec<Vec<u8>> {
    let whole = frame.composite();
    let close_view = |mark: &Mark<'_>| {
        let ends = |along: fn(&FramePoint) -> u16| {
            let places = || mark.outline.iter().map(along).map(u32::from);
            [places().min().unwrap_or(0), places().max().unwrap_or(0)]
        };
        let ([left, right], [top, bottom]) = (ends(|at| at.x), ends(|at| at.y));
        let side_px = (right - left).max(bottom - top) * 4 / 3 + 12;
        let [width_px, height_px] = [whole.width(), whole.height()].map(|all| all.min(side_px));
        let start = |ends: u32, part_px, all_px: u32| {
            (ends.saturating_sub(part_px) / 2).min(all_px - part_px)
        };
        let left = start(left + right + 1, width_px, whole.width());
        let top = start(top + bottom + 1, height_px, whole.height());
        let scale = CROP_SIDE_PX as f32 / width_px.max(height_px) as f32;
        let scaled = |length_px: u32| ((length_px as f32 * scale).round() as u32).max(1);
        let part = imageops::crop_imm(&whole, left, top, width_px, height_px).to_image();
        let filter = imageops::FilterType::Triangle;
        let mut canvas =
            Canvas(imageops::resize(&part, scaled(width_px), scaled(height_px), filter));

        let place = |at: &FramePoint| {
            let along = |at: u16, start: u32| ((f32::from(at) + 0.5 - start as f32) * scale) as i32;
            Point::new(along(at.x, left), along(at.y, top))
        };
        let path: Vec<_> = mark.outline.iter().chain(mark.outline.first()).map(place).collect();
        let colour = marks::colour(mark.status);
        for (ink, width_px) in [(Rgb888::BLACK, 3), (colour, 1)] {
            let style = PrimitiveStyle::with_stroke(ink, width_px);
            path.array_windows()
                .for_each(|&[from, to]| canvas.paint(Line::new(from, to).into_styled(style)));
        }
        if let Some(aim) = &mark.aim {
            marks::cross(&mut canvas, place(aim), colour);
        }
        canvas.png()
    };
    marks.iter().map(close_view).collect()
}
