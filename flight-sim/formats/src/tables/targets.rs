//! Targets given as boxes or polygons.

use super::keyed::{Column, ID, Keyed, Names, SOL};
use super::sheet::Row;
use super::{Place, Places, TableError};
use crate::Entry;
use dropstone_base::limits::{FRAME_SIDE_MAX_PX, OUTLINE_POINTS_MAX};
use dropstone_base::{Point, Window};
use std::collections::HashSet;
use std::path::Path;

const POLYGON: Names = &["polygon", "outline"];
const BOX: [Names; 4] = [&["x", "left"], &["y", "top"], &["width", "w"], &["height", "h"]];

/// What is known of a target's extent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Only a box around it.
    Box(Window),
    /// Its outline: three vertices or more, the first not repeated.
    Polygon(Vec<Point>),
}

impl Shape {
    /// The polygon, or the box's corner pixels.
    pub fn outline(&self) -> Vec<Point> {
        match *self {
            Self::Polygon(ref points) => points.clone(),
            Self::Box(Window { x, y, width_px, height_px }) => {
                let (right, bottom) = (x + width_px - 1, y + height_px - 1);
                let corners = [(x, y), (right, y), (right, bottom), (x, bottom)];
                corners.map(|(x, y)| Point { x: x as u16, y: y as u16 }).to_vec()
            }
        }
    }
}

/// A given target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its frame.
    pub place: Place,
    /// Unique in its frame.
    pub id: u32,
    /// Its extent.
    pub shape: Shape,
}

/// Reads `sol,id,x,y,width,height` or `sol,id,polygon`, with an optional `file` column.
pub fn read_targets(path: impl AsRef<Path>) -> Result<Vec<Target>, TableError> {
    let table = Keyed::read(path.as_ref(), SOL, |width| match width {
        3 => &["sol", "id", "polygon"],
        _ => &["sol", "id", "x", "y", "width", "height"],
    })?;
    let (place, id, polygon) =
        (Place::reader(&table)?, table.required(ID)?, table.optional(POLYGON)?);
    let window: Result<Vec<Column>, _> =
        BOX.into_iter().map(|names| table.required(names)).collect();
    let window = if polygon.is_some() { window.ok() } else { Some(window?) };
    let mut seen = HashSet::new();
    let target = |row: &Row| {
        row.check_width(table.width())?;
        let (place, id) = (place(row)?, table.whole(row, id, 0, u32::MAX)?);
        if !seen.insert((place.clone(), id)) {
            let what = format!("target {id} of sol {}", place.sol);
            return Err(TableError::Repeated { line: row.line, what });
        }
        let shape = match polygon.filter(|polygon| window.is_none() || !polygon.of(row).is_empty())
        {
            Some(polygon) => read_polygon(row, polygon)?,
            None => read_box(&table, row, window.as_deref().unwrap_or_default())?,
        };
        Ok(Target { place, id, shape })
    };
    table.rows().iter().map(target).collect()
}

/// The targets of each frame, in the frames' order. Those that fit no frame are left out.
pub fn targets_per_frame<'a, 'f>(
    targets: &'a [Target],
    frames: &'f [Entry],
) -> Result<Vec<Vec<&'a Target>>, TableError> {
    let places = Places::of(targets.iter().map(|target| &target.place));
    let mut owners: Vec<Option<&Entry>> = vec![None; targets.len()];
    let has_dated = frames.iter().any(Entry::is_dated);
    let own_targets = |frame @ Entry { sol, name, .. }: &'f Entry| {
        let own = |row: usize| match owners[row].replace(frame) {
            None => Ok(&targets[row]),
            Some(first) => {
                let (first, second) = (first.name.clone(), name.clone());
                Err(TableError::FrameAmbiguous { id: targets[row].id, first, second })
            }
        };
        let is_made_up = has_dated && !frame.is_dated();
        let rows = if is_made_up { places.naming(*sol, name) } else { places.fitting(*sol, name) };
        rows.into_iter().map(own).collect()
    };
    frames.iter().map(own_targets).collect()
}

fn read_box(table: &Keyed, row: &Row, columns: &[Column]) -> Result<Shape, TableError> {
    let corner = |axis: usize| table.whole(row, columns[axis], 0, FRAME_SIDE_MAX_PX - 1);
    let side = |axis: usize, from| table.whole(row, columns[2 + axis], 1, FRAME_SIDE_MAX_PX - from);
    let (x, y) = (corner(0)?, corner(1)?);
    Ok(Shape::Box(Window { x, y, width_px: side(0, x)?, height_px: side(1, y)? }))
}

/// Takes `1 2 3 4 5 6`, `1,2 3,4 5,6`, `[[1, 2], [3, 4], [5, 6]]` and the like.
fn read_polygon(row: &Row, column: Column) -> Result<Shape, TableError> {
    let last_px = FRAME_SIDE_MAX_PX - 1;
    let pixel = |word: &str| {
        let value = word.parse::<f64>().ok()?.round();
        (0.0..=last_px.into()).contains(&value).then_some(value as u16)
    };
    let words = column.of(row).split(|c: char| c.is_whitespace() || ",;()[]".contains(c));
    let numbers: Option<Vec<u16>> = words.filter(|word| !word.is_empty()).map(pixel).collect();
    let numbers = numbers.filter(|numbers| numbers.len() % 2 == 0).unwrap_or_default();
    let mut points: Vec<Point> =
        numbers.as_chunks().0.iter().map(|&[x, y]| Point { x, y }).collect();
    if points.first() == points.last() {
        points.pop();
    }
    if !(3..=OUTLINE_POINTS_MAX).contains(&points.len()) {
        let expected = format!("3 to {OUTLINE_POINTS_MAX} pairs \"x y\" from 0 to {last_px}");
        return Err(column.refuse(row, &expected));
    }
    Ok(Shape::Polygon(points))
}
