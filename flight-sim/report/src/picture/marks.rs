//! Outlines, aim points, rank tags and keep-out.

use super::canvas::{Canvas, LETTER};
use super::{Closed, Mark, Status};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, Polyline, PrimitiveStyle, Rectangle};

const RARE: Rgb888 = Rgb888::new(255, 90, 220);

/// How a status is drawn. Width and dashes tell them apart without colour.
struct Pen {
    colour: Rgb888,
    width_px: u32,
    /// Of every 12 pixels along a line.
    inked_px: usize,
}

impl Pen {
    fn of(status: Status) -> Self {
        let (colour, width_px, inked_px) = match status {
            Status::Pick => (Rgb888::new(255, 225, 0), 4, 12),
            Status::Cleared => (Rgb888::new(0, 220, 255), 2, 12),
            Status::Uncleared => (Rgb888::new(255, 130, 40), 2, 8),
            Status::LeftOut => (Rgb888::new(150, 130, 255), 2, 3),
        };
        Self { colour, width_px, inked_px }
    }
}

/// `shown` is the size of the enlarged frame.
pub fn draw(canvas: &mut Canvas, marks: &[Mark<'_>], scale: u32, shown: Size) {
    let place = |at: dropstone_base::Point| {
        let middle =
            |position: u16, side: u32| (u32::from(position) * scale + scale / 2).min(side - 1);
        Point::new(middle(at.x, shown.width) as i32, middle(at.y, shown.height) as i32)
    };
    let mut marks: Vec<&Mark<'_>> = marks.iter().collect();
    marks.sort_by_key(|mark| (std::cmp::Reverse(mark.status), mark.rank));
    let paths: Vec<Vec<Point>> = (marks.iter())
        .map(|mark| mark.outline.iter().chain(mark.outline.first()).copied().map(place).collect())
        .collect();

    // The most important get the best places for their tags, and are drawn last.
    let mut taken: Vec<Rectangle> = (marks.iter().filter_map(|mark| mark.aim))
        .map(|aim| Rectangle::with_center(place(aim), Size::new_equal(9)))
        .collect();
    let mut tags = Vec::new();
    for (mark, path) in marks.iter().zip(&paths) {
        let Some(rank) = mark.rank else { continue };
        let text = if mark.rare { format!("{rank}!") } else { rank.to_string() };
        let area = free_place(path, tag_size(&text), shown, &taken);
        taken.push(area);
        tags.push((text, area.top_left, mark));
    }
    for (mark, path) in marks.iter().zip(&paths).rev() {
        line(canvas, path, mark.status);
        if let Some(aim) = mark.aim {
            cross(canvas, place(aim), colour(mark.status));
        }
    }
    for (text, top_left, mark) in tags.into_iter().rev() {
        tag(canvas, &text, top_left, mark.status, mark.rare);
    }
}

pub fn line(canvas: &mut Canvas, path: &[Point], status: Status) {
    let pen = Pen::of(status);
    // Orange is edged in black, since the ground of a colour frame is orange too.
    let edge = (status == Status::Uncleared).then_some((Rgb888::BLACK, pen.width_px + 2));
    for (colour, width_px) in edge.into_iter().chain([(pen.colour, pen.width_px)]) {
        for (along_px, at) in Polyline::new(path).points().enumerate() {
            if along_px % 12 < pen.inked_px {
                canvas.fill(Rectangle::with_center(at, Size::new_equal(width_px)), colour);
            }
        }
    }
}

pub fn colour(status: Status) -> Rgb888 {
    Pen::of(status).colour
}

/// Stripes or dots, which leave the ground visible and join up across neighbouring areas.
pub fn hatch(canvas: &mut Canvas, area: Rectangle, closed: Closed) {
    let (colour, is_inked): (_, fn(&Point) -> bool) = match closed {
        Closed::KeepOut => (Rgb888::new(235, 70, 50), |at| (at.x + at.y) % 22 < 2),
        Closed::OutOfReach => (Rgb888::new(90, 160, 255), |at| at.x % 12 < 2 && at.y % 12 < 2),
    };
    let Ok(()) = canvas.draw_iter(area.points().filter(is_inked).map(|at| Pixel(at, colour)));
}

/// Edged in black, so that it shows on a bright rock.
pub fn cross(canvas: &mut Canvas, at: Point, colour: Rgb888) {
    for (colour, width_px, arm_px) in [(Rgb888::BLACK, 3, 4), (colour, 1, 3)] {
        for arm in [Point::new(arm_px, 0), Point::new(0, arm_px)] {
            let style = PrimitiveStyle::with_stroke(colour, width_px);
            canvas.paint(Line::new(at - arm, at + arm).into_styled(style));
        }
    }
}

/// Picks and rare targets get a bright plate, the others a dark one.
pub fn tag(canvas: &mut Canvas, text: &str, top_left: Point, status: Status, rare: bool) {
    let colour = colour(status);
    let (plate, ink) = match (rare, status) {
        (true, _) => (RARE, Rgb888::BLACK),
        (false, Status::Pick) => (colour, Rgb888::BLACK),
        (false, _) => (Rgb888::BLACK, colour),
    };
    canvas.fill(Rectangle::new(top_left, tag_size(text)), plate);
    canvas.write(text, top_left + Point::new(2, -1), ink);
}

fn tag_size(text: &str) -> Size {
    Size::new(LETTER.width * text.len() as u32 + 4, LETTER.height - 3)
}

/// Against the outline's top, bottom, right or left: the first that covers nothing taken.
fn free_place(path: &[Point], size: Size, shown: Size, taken: &[Rectangle]) -> Rectangle {
    let (width, height) = (size.width as i32, size.height as i32);
    let last_corner = Point::zero() + shown.saturating_sub(size);
    let places = [(0, -1), (0, 1), (1, 0), (-1, 0)].map(|(right, down)| {
        let outermost = path.iter().max_by_key(|at| at.x * right + at.y * down);
        let outward = Point::new(right * (width / 2 + 2), down * (height / 2 + 2));
        let corner = outermost.copied().unwrap_or_default() + outward - size / 2;
        Rectangle::new(corner.component_max(Point::zero()).component_min(last_corner), size)
    });
    let free =
        |place: &&Rectangle| taken.iter().all(|other| other.intersection(place).is_zero_sized());
    *places.iter().find(free).unwrap_or(&places[0])
}
