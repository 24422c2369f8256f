//! Outlines of what each stone covers in the frame.

use dropstone_base::{Point, enclosed_px};

/// Clockwise from the left.
const AROUND: [(i32, i32); 8] =
    [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)];

/// For each owner, the outline of its largest visible part; empty if it is hidden.
pub fn of_each_owner(owners: &[Option<u16>], size_px: [usize; 2], count: usize) -> Vec<Vec<Point>> {
    let [width, height] = size_px.map(|side| side as i32);
    let mut outlines = vec![Vec::new(); count];
    for (&owner, index) in owners.iter().zip(0..) {
        let Some(stone) = owner else { continue };
        let inside = |(x, y): (i32, i32)| {
            (0..width).contains(&x)
                && (0..height).contains(&y)
                && owners[(y * width + x) as usize] == owner
        };
        let start = (index % width, index / width);
        // Every part has a first pixel, with nothing of it to the left or above.
        if (0..4).all(|way| !inside(step(start, way))) {
            let (outline, best) = (trace(start, inside), &mut outlines[usize::from(stone)]);
            if enclosed_px(&outline) > enclosed_px(best) {
                *best = outline;
            }
        }
    }
    outlines
}

/// Follows a boundary clockwise, and keeps the pixels where it turns.
fn trace(start: (i32, i32), inside: impl Fn((i32, i32)) -> bool) -> Vec<Point> {
    let onward =
        |at, first: usize| (first..first + 8).map(|way| way % 8).find(|&way| inside(step(at, way)));
    let point = |(x, y): (i32, i32)| Point { x: x as u16, y: y as u16 };
    let mut corners = vec![point(start)];
    let Some(first_way) = onward(start, 4) else { return corners };
    let (mut at, mut way) = (start, first_way);
    loop {
        at = step(at, way);
        let next_way = onward(at, way + 5).expect("the pixel just left is inside");
        if (at, next_way) == (start, first_way) {
            return corners;
        }
        if next_way != way {
            corners.push(point(at));
        }
        way = next_way;
    }
}

fn step((x, y): (i32, i32), way: usize) -> (i32, i32) {
    (x + AROUND[way].0, y + AROUND[way].1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_encloses_exactly_the_largest_part() {
        let picture = ["#.....", "...#.#", "..####", "#.###.", "..#.#.", ".#...."].concat();
        let owners: Vec<_> = picture.chars().map(|pixel| (pixel == '#').then_some(1)).collect();
        let outlines = of_each_owner(&owners, [6, 6], 2);
        assert_eq!((outlines[0].len(), enclosed_px(&outlines[1])), (0, 12));
    }
}
