//! Finding rocks, against OpenCV. The methods differ, so their masks can only be alike.

use std::path::Path;

use anyhow::{Result, ensure};
use dropstone::Point;
use flight_sim_emulator::StageCost;
use flight_sim_evaluate::outline_under;
use flight_sim_formats::{Frame, Samples};
use flight_sim_peers::opencv;
use flight_sim_replay::{Config, Cost};

use super::{Agreement, Line, Race, heat};
use crate::Part;
use crate::inputs::{Inputs, Synthetic};
use crate::ours::Ours;

/// The masks are compared on a lattice with this many points to a side.
const LATTICE: u32 = 64;
const CORRELATION_MIN: f64 = 0.1;

/// Each side must find the true rocks.
pub fn on_scenes<'a>(target: &'a Path, synthetic: Synthetic, inputs: &'a Inputs) -> Vec<Race<'a>> {
    Vec::from([256, 1024].map(|side| {
        Race::new(format!("frame/{side}"), move || {
            let scene = synthetic.scene(0, [side; 2], 1);
            let sides = Sides::on(target, inputs, &scene.frame)?;
            let outlines = Vec::from_iter(scene.rocks.into_iter().map(|rock| rock.outline));
            let truth = inside(&scene.frame, &outlines);
            let fit =
                |measure, mask| Agreement::of_masks(measure, &[[mask, &truth]], CORRELATION_MIN);
            let theirs = fit("their mask fits the truth by", &sides.their_mask);
            Ok(sides.lines("", [theirs, fit("our mask fits the truth by", &sides.our_mask)]).into())
        })
    }))
}

/// These have no truth, so the sides must be like each other. The frames are judged together: where
/// rocks ring a patch of sand the peer fills it, and that frame's masks can be quite unlike.
pub fn on_real_frames<'a>(target: &'a Path, inputs: &'a Inputs) -> Race<'a> {
    Race::new("frame/aegis".into(), move || {
        let mut frames = Vec::new();
        for (index, name) in inputs.source.frame_names().into_iter().enumerate() {
            if let Some(sol) = name.strip_prefix("aegis-") {
                let sides = Sides::on(target, inputs, &inputs.source.frame(index)?)?;
                frames.push((format!(", sol {sol}"), sides));
            }
        }
        ensure!(!frames.is_empty(), "the real data has no frame in aegis/frames");
        let masks = Vec::from_iter(frames.iter().map(|(_, it)| [&it.our_mask[..], &it.their_mask]));
        let agreement =
            Agreement::of_masks("masks correlate on average by", &masks, CORRELATION_MIN);
        Ok(frames.iter().flat_map(|(sol, sides)| sides.lines(sol, [agreement; 2])).collect())
    })
}

struct Sides {
    ours: Cost,
    theirs: StageCost,
    our_mask: Vec<bool>,
    their_mask: Vec<bool>,
}

impl Sides {
    fn on(target: &Path, inputs: &Inputs, frame: &Frame) -> Result<Self> {
        let width_px = frame.width_px as usize;
        let (theirs, enclosed) = opencv::segment(target, width_px, &levels(frame))?;
        let run = Ours::default().frame(&Config::default(), Some(inputs.prior()?), frame, None)?;
        let found = run.output.targets.iter().chain(&run.output.left_out);
        let outlines = Vec::from_iter(found.map(|it| {
            run.output.points[it.point_start as usize..][..it.point_count as usize].to_vec()
        }));
        let their_mask = mask(frame, |at| enclosed[at.y as usize * width_px + at.x as usize]);
        Ok(Self { ours: run.cost, theirs, our_mask: inside(frame, &outlines), their_mask })
    }

    fn lines(&self, suffix: &str, [first, second]: [Agreement; 2]) -> [Line; 2] {
        [("segment", Part::SEGMENT, first), ("whole frame", Part::Whole, second)].map(
            |(work, part, agreement)| {
                heat::line(
                    &format!("{work}{suffix}"),
                    "OpenCV",
                    part.of(&self.ours),
                    self.theirs,
                    agreement,
                )
            },
        )
    }
}

/// With the median at 128, as the peer's thresholds expect. This is not counted against it.
fn levels(frame: &Frame) -> Vec<u8> {
    let counts: Vec<u32> = match &frame.samples {
        Samples::Bits8(levels) => levels.iter().map(|&level| level.into()).collect(),
        Samples::Bits12(counts) => counts.iter().map(|&count| count.into()).collect(),
    };
    let median = (*counts.clone().select_nth_unstable(counts.len() / 2).1).max(1);
    counts.iter().map(|count| (count * 128 / median).min(255) as u8).collect()
}

fn inside(frame: &Frame, outlines: &[Vec<Point>]) -> Vec<bool> {
    mask(frame, |at| outline_under(at, outlines).is_some())
}

fn mask(frame: &Frame, is_rock: impl Fn(Point) -> bool) -> Vec<bool> {
    let middle = |cell: u32, side_px: u32| ((2 * cell + 1) * side_px / (2 * LATTICE)) as _;
    let point = |at| Point {
        x: middle(at % LATTICE, frame.width_px),
        y: middle(at / LATTICE, frame.height_px),
    };
    (0..LATTICE * LATTICE).map(point).map(is_rock).collect()
}
