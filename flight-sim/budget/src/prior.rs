//! Fills a prior on the host, which is far quicker than on the PowerPC and gives the same bytes.

use anyhow::Result;
use dropstone::{
    FrameInfo, Limits, Outlines, Params, Point, Purpose, Stamp, StripPlace, TILE_SIDE_PX,
};
use flight_sim_formats::{Frame, Samples};
use flight_sim_replay::{Bench, Config, Setup, Target};
use flight_sim_synth::Chance;

use crate::frames::{Frames, random_rows};
use crate::input::Input;

/// Each sol brings this many rows.
const SOL_ROWS: u32 = 64;

/// Enough to fill the largest sample and the history of scores, whose 2,048 start after one sol.
pub const LAST_SOL: u32 = 2048 / SOL_ROWS + 1;

const SCENE_SIDE_PX: u32 = 256;
const CORNERS: [(i32, i32); 4] = [(-1, -1), (1, -1), (1, 1), (-1, 1)];

/// A saved prior that suits `params`.
pub fn full(config: &Config, params: &Params, input: Input) -> Result<Vec<u8>> {
    // What a prior keeps does not depend on these limits.
    let limits = Limits {
        width_max_px: if input == Input::Strips { SOL_ROWS * TILE_SIDE_PX } else { SCENE_SIDE_PX },
        height_max_px: SCENE_SIDE_PX,
        targets_max: SOL_ROWS,
        sol_targets_max: SOL_ROWS,
        given_points_max: SOL_ROWS * CORNERS.len() as u32,
        ..params.limits
    };
    // An autoencoder would take minutes to score so many, and it reads no prior.
    let purpose = if params.has_autoencoder() { Purpose::Learn } else { Purpose::RankAndLearn };
    let setup = Setup { save_prior: true, ..Setup::new(Bench::on(Target::Host), config.clone()) };
    let mut computer = setup.start(&Params { limits, ..*params }, input.bytes(limits))?;
    let frame = Frames::new(input.limits(limits)).synthetic();
    for sol in 1..=LAST_SOL {
        let stamp = Stamp { sol, ..Stamp::default() };
        match input {
            Input::Rows => drop(computer.vectors(&random_rows(&limits, sol), sol, purpose)?),
            Input::Strips => {
                let place = StripPlace { stamp, top_px: 0, frame_height_px: TILE_SIDE_PX };
                computer.strip(shifted(&frame, sol).as_flight(), place, purpose)?;
            }
            Input::Frames => {
                let (point_counts, points) =
                    (&[CORNERS.len() as u32; SOL_ROWS as usize], &quadrilaterals(sol));
                let outlines = Outlines { point_counts, points, boxes: false };
                let info = FrameInfo { stamp, ..FrameInfo::default() };
                computer.frame(frame.as_flight(), &info, Some(outlines))?;
            }
        }
        computer.commit()?;
    }
    computer.save_prior()
}

/// The same ground, cut into other tiles.
fn shifted(frame: &Frame, by_px: u32) -> Frame {
    let mut frame = frame.clone();
    if let Samples::Bits12(counts) = &mut frame.samples {
        counts.chunks_mut(frame.width_px as usize).for_each(|row| row.rotate_left(by_px as usize));
    }
    frame
}

fn quadrilaterals(sol: u32) -> Vec<Point> {
    const REACH_PX: u32 = 24;
    let mut chance = Chance::new(1, sol);
    let mut between =
        |low: u32, high: u32| (low + chance.below((high - low) as usize) as u32) as i32;
    let mut points = Vec::new();
    for _ in 0..SOL_ROWS {
        let [x, y] = [(); 2].map(|()| between(REACH_PX, SCENE_SIDE_PX - REACH_PX));
        points.extend(CORNERS.map(|(right, down)| Point {
            x: (x + right * between(4, REACH_PX)) as u16,
            y: (y + down * between(4, REACH_PX)) as u16,
        }));
    }
    points
}
