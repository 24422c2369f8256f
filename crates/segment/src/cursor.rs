//! The order of the work, and its division into bounded units.

use core::ops::Range;

use dropstone_base::{Frame, Progress, ZoneMap};

use crate::UNIT_COST;
use crate::brightness::choose_tones;
use crate::grid::Grid;
use crate::memory::{Regions, Scratch};
use crate::model::Model;
use crate::network::{self, Cell, LAYERS, verdict};
use crate::params::SegmentParams;
use crate::reduce::reduce_row;
use crate::regions::{Flood, Labeller, Selector, aim, mask, queue};
use crate::texture::measure_row;

/// How often patches are parted. Each round opens one island in each; those left over are dropped.
const ROUNDS_MAX: usize = 4;

/// How far one frame has got. Start each frame with the default.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    grid: Grid,
    /// Cells darker than this are shadow or missing data.
    lit_min: u8,
    phase: Phase,
    rows_done: usize,
    /// How often patches have been parted.
    round: usize,
    labeller: Labeller,
    selector: Selector,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Start,
    Reduce,
    Layer(usize),
    Verdict,
    Mask,
    Label,
    Part,
    Flood(Flood),
    Descend,
    Aim,
    Select,
    Done,
}

impl Cursor {
    /// Does one unit. Every call for a frame takes the same arguments. A frame that `scratch` was
    /// not carved for may give no regions.
    pub fn advance(
        &mut self,
        frame: &Frame,
        zones: &ZoneMap,
        params: &SegmentParams,
        model: &Model,
        scratch: &mut Scratch,
        found: &mut Regions,
    ) -> Progress {
        match self.phase {
            Phase::Start | Phase::Reduce => self.reduce(frame, scratch),
            Phase::Layer(_) | Phase::Verdict => self.classify(model, scratch),
            Phase::Done => {}
            _ => self.outline(zones, params, scratch, found),
        }
        Progress::done_if(self.phase == Phase::Done)
    }

    /// The regions found, once done.
    pub fn region_count(&self) -> u32 {
        self.selector.kept
    }

    /// The regions that did not fit, once done.
    pub fn dropped_count(&self) -> u32 {
        self.selector.dropped()
    }

    fn reduce(&mut self, frame: &Frame, scratch: &mut Scratch) {
        if self.phase == Phase::Start {
            self.grid = Grid::over(frame.width_px(), frame.height_px());
        }
        let (grid, shape) = (self.grid, self.grid.shape);
        let usable = shape.width.min(shape.height) > 0 && scratch.holds(shape);
        let Some(tones) = scratch.tones.as_deref_mut().filter(|_| usable) else {
            self.phase = Phase::Done;
            return;
        };
        if self.phase == Phase::Start {
            self.lit_min = choose_tones(frame, &grid, tones);
            self.phase = Phase::Reduce;
            return;
        }
        let cell_cost = 10 + (6 << (2 * grid.shift));
        for y in self.next_rows(shape.height, shape.width * cell_cost, Phase::Layer(0)) {
            reduce_row(frame, &grid, tones, y, scratch.columns, scratch.brightness);
        }
    }

    fn classify(&mut self, model: &Model, scratch: &mut Scratch) {
        let grid = self.grid.shape;
        let (brightness, cells, odds) = scratch.for_network();
        if let Phase::Layer(plane) = self.phase
            && let Some(layer) = LAYERS.get(plane)
        {
            let shape = network::shape_at(grid, layer.level);
            let row_cost = shape.stride * network::cell_cost(layer);
            let next =
                if plane + 2 < LAYERS.len() { Phase::Layer(plane + 1) } else { Phase::Verdict };
            let rows = self.next_rows(shape.height, row_cost, next);
            network::fill_rows(grid, brightness, model, plane, rows, cells);
        } else {
            let shape = network::shape_at(grid, 0);
            let row_cost = shape.stride * (LAYERS.last().map_or(0, network::cell_cost) + 80);
            let turns = self.next_rows(verdict::turn_count(shape), row_cost, Phase::Mask);
            verdict::take_turns(grid, model, turns, cells, odds);
        }
    }

    fn outline(
        &mut self,
        zones: &ZoneMap,
        params: &SegmentParams,
        scratch: &mut Scratch,
        found: &mut Regions,
    ) {
        let (grid, shape) = (self.grid, self.grid.shape);
        let (brightness, odds, columns, mut maps) = scratch.for_regions(shape);
        let row_cost = 200 + shape.width * 40;
        match self.phase {
            Phase::Mask => {
                let rows = self.next_rows(shape.height, 600 + row_cost, Phase::Label);
                mask::mark_rows(
                    &grid,
                    zones,
                    (brightness, self.lit_min),
                    odds,
                    rows,
                    columns,
                    &mut maps,
                );
            }
            Phase::Label => {
                if self.labeller.advance(shape, &mut maps).is_done() {
                    let Labeller { has_island, .. } = self.labeller;
                    let again = self.round == 0 || (has_island && self.round < ROUNDS_MAX);
                    self.phase = if again { Phase::Part } else { Phase::Descend };
                }
            }
            Phase::Part => {
                let sheets = (self.round == 0).then(|| queue::sheet_cells(&grid, zones, params));
                for y in self.next_rows(shape.height, 2 * row_cost, Phase::Flood(Flood::default()))
                {
                    queue::prepare_row(shape, sheets, brightness, y, &mut maps);
                }
            }
            Phase::Flood(ref mut flood) => {
                if flood.advance(shape, &mut maps).is_done() {
                    (self.phase, self.labeller) = (Phase::Label, Labeller::default());
                    self.round += 1;
                }
            }
            Phase::Descend => {
                for y in self.next_rows(shape.height, row_cost, Phase::Aim) {
                    aim::descend_row(shape, y, &mut maps);
                }
            }
            Phase::Aim => {
                for up in self.next_rows(shape.height, 2 * row_cost, Phase::Select) {
                    aim::ascend_row(shape, brightness, odds, shape.height - 1 - up, &mut maps);
                }
            }
            _ => {
                let count = self.labeller.count;
                if self.selector.advance(&grid, zones, params, count, &mut maps, found).is_done() {
                    self.phase = Phase::Done;
                }
            }
        }
    }

    /// The rows of this unit. If they are the last, moves on to `next`.
    fn next_rows(&mut self, height: usize, row_cost: usize, next: Phase) -> Range<usize> {
        let start = self.rows_done;
        let end = height.min(start + (UNIT_COST / row_cost.max(1)).max(1));
        self.rows_done = end;
        if end == height {
            (self.phase, self.rows_done) = (next, 0);
        }
        start..end
    }
}

/// Fills `texture` with the network's input for `frame`, row by row, in one go. The trainer learns
/// from this; each cell covers 2 x 2 cells of the grid.
pub fn measure_texture(frame: &Frame, scratch: &mut Scratch, texture: &mut [Cell]) {
    let mut cursor = Cursor::default();
    while matches!(cursor.phase, Phase::Start | Phase::Reduce) {
        cursor.reduce(frame, scratch);
    }
    let shape = cursor.grid.shape;
    for y in 0..shape.height / 2 {
        let row = crate::grid::span_mut(texture, y * shape.width / 2, shape.width / 2);
        measure_row(shape, scratch.brightness, y, row);
    }
}

#[cfg(test)]
mod tests;
