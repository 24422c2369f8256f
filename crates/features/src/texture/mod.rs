//! `texture`: eight values of what a surface looks like, whatever its range and the exposure.
//!
//! Every value comes from ratios of light, so exposure drops out. They are measured on a lattice
//! that grows with the target, so range drops out, and the cost has a bound.

mod lattice;
mod lines;
mod mask;
mod tones;

use dropstone_base::{Frame, Pixels, Point, Progress, Window, copy};
use dropstone_math::{log2_q8, sqrt_u32};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use self::lattice::{Cells, Lattice};
use self::lines::Lines;
use self::mask::Mask;
use self::tones::Tones;
use crate::{Column, Scratch, window};

const BITS: u32 = 12;
const ONE: i32 = 1 << BITS;

/// The values of `texture`, in order. Light is in octaves, and the last three are ratios.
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

/// A smaller target's values are partly chance, and would be the most extreme of all. They are
/// drawn toward [`ORDINARY`] by as much as chance grows: the root of the ratio of the areas.
const RESOLVED_PX: u32 = 1024;

/// About the median of the rocks in Navcam's frames, in hundredths.
const ORDINARY: [i32; TEXTURE_COLUMNS.len()] = [40, -115, 4, 2, 2, 0, -30, 40];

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
        let corners = corners(crop);
        let outline = if outline.is_empty() { &corners[..] } else { outline };
        if self.edge_next == 0 {
            let bounds = Window::around(outline);
            if !window::fits(bounds, frame.width_px(), frame.height_px()) {
                copy(out, &[0; TEXTURE_COLUMNS.len()]);
                return Progress::Done;
            }
            self.lattice = Lattice::over(bounds);
            mask.clear();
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
        copy(out, &values(&self.lattice, mask, cells, tones));
        Progress::Done
    }
}

/// The outline of a window. That of an empty one, or of one that is too large, lies in no frame.
fn corners(window: Window) -> [Point; 4] {
    let ends = |start: u32, length_px: u32| {
        [start, start.saturating_add(length_px.wrapping_sub(1))]
            .map(|at| at.min(u16::MAX.into()) as u16)
    };
    let ([left, right], [top, bottom]) =
        (ends(window.x, window.width_px), ends(window.y, window.height_px));
    [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| Point { x, y })
}

fn values(
    lattice: &Lattice,
    mask: &Mask,
    cells: &Cells,
    tones: &mut Tones,
) -> [i32; TEXTURE_COLUMNS.len()] {
    tones.clear();
    mask.visit(cells, |around| tones.add(around[1][1]));
    let percentiles_q8 = tones.percentiles([5, 25, 50, 75, 95]);
    let [darkest, shaded, middle, lit, brightest] = percentiles_q8.map(|tone| tone << (BITS - 8));
    let lines = Lines::measure(mask, cells, percentiles_q8[3]);
    let span = brightest - darkest + 5 * NOISE;
    let values = [
        lit,
        (log2_q8((lines.bend + NOISE) as u32) - log2_q8(ONE as u32)) << (BITS - 8),
        lines.waves,
        lines.parallel_waves,
        lines.bright_ridges,
        share(lines.ridges - lines.valleys, lines.ridges + lines.valleys + NOISE / 4),
        share(brightest + darkest - 2 * middle, span),
        share(lit - shaded + 2 * NOISE, span),
    ];
    let resolved_px = lattice.area_px(tones.count()).min(RESOLVED_PX);
    let trust_q8 = sqrt_u32((resolved_px << 16) / RESOLVED_PX) as i32;
    core::array::from_fn(|column| {
        let ordinary = ORDINARY[column] * ONE / 100;
        ordinary + (values[column] - ordinary) * trust_q8 / 256
    })
}

fn share(part: i32, whole: i32) -> i32 {
    quotient(part << BITS, whole)
}

fn quotient(dividend: i32, divisor: i32) -> i32 {
    dividend.checked_div(divisor).unwrap_or(0)
}
