//! The kinds of input that an engine can take, and the room that each needs.

use dropstone::{Limits, Plan, TILE_SIDE_PX};
use flight_sim_replay::Computer;

/// What an engine's parameters let it take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Frames,
    Strips,
    Rows,
}

impl Input {
    pub fn of(plan: &Plan) -> Self {
        match plan.params().limits.takes_frames {
            _ if plan.uses(dropstone::Features::Given) => Self::Rows,
            0 => Self::Strips,
            _ => Self::Frames,
        }
    }

    /// Those of its largest input.
    pub fn limits(self, limits: Limits) -> Limits {
        if self == Self::Strips { Limits { height_max_px: TILE_SIDE_PX, ..limits } } else { limits }
    }

    /// Room for its largest input, of 12 bits, and for any given outlines.
    pub fn bytes(self, limits: Limits) -> usize {
        let limits = self.limits(limits);
        let [width, height, bands, rows, dims, points] = [
            limits.width_max_px,
            limits.height_max_px,
            limits.bands,
            limits.targets_max,
            limits.given_dims,
            limits.given_points_max,
        ]
        .map(|limit| limit as usize);
        let values_bytes =
            if self == Self::Rows { 4 * rows * dims } else { 2 * width * height * bands };
        Computer::buffer_bytes_for([values_bytes, 4 * points.min(rows), 4 * points])
    }
}
