//! Turns a target into the row that rankers see: `texture`, `shape`, `stats` or `pixels`.
//!
//! Each cursor starts from its default and handles one target. Give it the same arguments and the
//! same scratch memory at every call until it is done. A target that does not lie inside the frame
//! gives a row of zeros.
//!
//! ```
//! use dropstone_base::{Carver, Frame, Pixels, Point};
//! use dropstone_features::{SHAPE_COLUMNS, Scratch, ShapeCursor};
//!
//! let frame = Frame::new(32, 32, Pixels::Bits8(&[90; 32 * 32])).unwrap();
//! let outline = [(2, 3), (21, 3), (21, 12), (2, 12)].map(|(x, y)| Point { x, y });
//! let mut arena = vec![0; Carver::bytes_for(|from| Scratch::carve(32, from)) / 8];
//! let mut scratch = Scratch::carve(32, &mut Carver::of_words(&mut arena)).unwrap();
//!
//! let (mut cursor, mut values) = (ShapeCursor::default(), [0; 9]);
//! while !cursor.advance(&frame, &outline, &mut scratch, &mut values).is_done() {}
//! assert_eq!((SHAPE_COLUMNS[0].name, values[0]), ("area", 200));
//! ```
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod aim;
mod ellipse;
mod pixels;
mod raster;
mod shape;
mod stats;
mod texture;
mod wide;
mod window;

use dropstone_base::Carver;

pub use aim::AimCursor;
pub use pixels::PixelsCursor;
pub use shape::{SHAPE_COLUMNS, ShapeCursor};
pub use stats::{STATS_COLUMNS, StatsCursor};
pub use texture::{TEXTURE_COLUMNS, TextureCursor};
pub use window::crop_window;

/// One value of a short vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column {
    /// Its heading in a table.
    pub name: &'static str,
    /// The stored integer is the value times two to this power.
    pub fraction_bits: u32,
}

/// Working memory for any one cursor at a time. It may start as garbage.
#[derive(Debug)]
pub struct Scratch<'a> {
    band: &'a mut [raster::Cell],
    squares: &'a mut [aim::Square],
    histogram: &'a mut stats::Histogram,
    resampler: &'a mut pixels::Rows,
    line: &'a mut [u32],
    texture: &'a mut texture::Memory,
}

impl<'a> Scratch<'a> {
    /// Takes what frames up to `width_max_px` wide need.
    pub fn carve(width_max_px: u32, from: &mut Carver<'a>) -> Option<Self> {
        let band = from.take(raster::band_cells(width_max_px));
        let squares = from.take(width_max_px as usize);
        let line = from.take(pixels::line_words(width_max_px));
        let (histogram, resampler, texture) = (from.take_one(), from.take_one(), from.take_one());
        Some(Self {
            band,
            squares,
            line,
            histogram: histogram?,
            resampler: resampler?,
            texture: texture?,
        })
    }
}
