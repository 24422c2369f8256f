//! `texture`: eight values of what a surface looks like, whatever its range and the exposure.
//!
//! Every value comes from ratios of light, so exposure drops out. They are measured on a lattice
//! that grows with the target, so range drops out, and the cost has a bound.

mod lattice;
mod lines;
mod mask;
mod tones;

use dropstone_base::{Frame, Pixels, Point, Progress, Window, copy};
use dropstone_math::log2_q8;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use self::lattice::{Cells, Lattice};
use self::lines::Lines;
use self::mask::Mask;
use self::tones::Tones;
use crate::{Column, Scratch, window};

const BITS: u32 = 12;
const ONE: i32 = 1 << BITS;

/// The values of `texture`, in order. The first five are in octaves of light, the rest are ratios.
pub const TEXTURE_COLUMNS: [Column; 8] = [
    Column { name: "tone", fraction_bits: BITS },
    Column { name: "relief", fraction_bits: BITS },
    Column { name: "roughness", fraction_bits: BITS },
    Column { name: "layering", fraction_bits: BITS },
    Column { name: "veins", fraction_bits: BITS },
    Column { name: "ridges", fraction_bits: BITS },
    Column { name: "skew", fraction_bits: BITS },
    Column { name: "evenness", fraction_bits: BITS },
];

/// A target of this many cells has its values halved. Those of a few pixels are mostly chance, and
/// would otherwise be the most extreme.
const DOUBT_CELLS: i32 = 100;

/// An ordinary rock's mean bend, and its middle half's share of its span of tones. They are
/// subtracted, so that doubt draws a target toward the ordinary.
const ORDINARY_BEND: i32 = ONE / 2;
const ORDINARY_EVENNESS: i32 = ONE / 3;

/// A contrast that noise alone gives, which keeps the ratios of a flat target steady.
const NOISE: i32 = ONE / 100;

/// The edges drawn in a unit.
const UNIT_EDGES: usize = 128;

#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Memory {
    mask: Mask,
    cells: Cells,
    tones: Tones,
}

/// Measures one target.
#[derive(Clone, Copy, Debug, Default)]
pub struct TextureCursor {
    lattice: Lattice,
    edge_next: usize,
}

impl TextureCursor {
    /// Does one bounded unit. When done, `out` starts with the values of [`TEXTURE_COLUMNS`].
    ///
    /// The target is what `outline` encloses, or all of `crop` if the outline is empty.
    pub fn advance(
        &mut self,
        frame: &Frame,
        crop: Window,
        outline: &[Point],
        scratch: &mut Scratch,
        out: &mut [i32],
    ) -> Progress {
        let Memory { mask, cells, tones } = scratch.texture;
        if self.edge_next == 0 {
            let bounds = if outline.is_empty() { crop } else { Window::around(outline) };
            if !window::fits(bounds, frame.width_px(), frame.height_px()) {
                copy(out, &[0; TEXTURE_COLUMNS.len()]);
                return Progress::Done;
            }
            self.lattice = Lattice::over(bounds);
            mask.start(&self.lattice, outline.is_empty());
        }
        mask.draw(&self.lattice, outline, self.edge_next, UNIT_EDGES);
        self.edge_next += UNIT_EDGES;
        if self.edge_next < outline.len() {
            return Progress::Pending;
        }
        mask.trim_rim();
        match frame.pixels() {
            Pixels::Bits8(samples) => self.lattice.read(frame, samples, mask, tones, cells),
            Pixels::Bits12(samples) => self.lattice.read(frame, samples, mask, tones, cells),
        }
        copy(out, &values(mask, cells, tones));
        Progress::Done
    }
}

fn values(mask: &Mask, cells: &Cells, tones: &mut Tones) -> [i32; TEXTURE_COLUMNS.len()] {
    tones.clear();
    mask.visit(cells, |around| tones.add(around[1][1]));
    let percentiles_q8 = tones.percentiles([2, 25, 50, 75, 98]);
    let [darkest, shaded, middle, lit, brightest] = percentiles_q8.map(|tone| tone << (BITS - 8));
    let lines = Lines::measure(mask, cells, percentiles_q8[3]);
    let octaves = |contrast: i32| log2_q8((contrast + NOISE) as u32) << (BITS - 8);
    let span = brightest - darkest + 5 * NOISE;
    let values = [
        lit,
        octaves(lines.bend) - octaves(ORDINARY_BEND),
        lines.waves,
        lines.parallel_waves,
        lines.bright_ridges,
        share(lines.ridges - lines.valleys, lines.ridges + lines.valleys + NOISE / 4),
        share(brightest + darkest - 2 * middle, span),
        share(lit - shaded + 2 * NOISE, span) - ORDINARY_EVENNESS,
    ];
    let count = tones.count() as i32;
    values.map(|value| quotient(value * count, count + DOUBT_CELLS))
}

fn share(part: i32, whole: i32) -> i32 {
    quotient(part << BITS, whole)
}

fn quotient(dividend: i32, divisor: i32) -> i32 {
    dividend.checked_div(divisor).unwrap_or(0)
}
