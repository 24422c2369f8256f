//! Frames that no camera should deliver, on the PowerPC.

use flight_sim_bench::ceilings;
use flight_sim_formats::{Frame, Samples, View};
use flight_sim_replay::Target;
use flight_sim_synth::Chance;

use crate::support::*;

fn frame(width_px: u32, height_px: u32, mut count: impl FnMut(u32, u32) -> u32) -> Frame {
    let counts = (0..width_px * height_px).map(|at| count(at % width_px, at / width_px) as u16);
    Frame { width_px, height_px, samples: Samples::Bits12(counts.collect()), view: View::default() }
}

#[test]
fn they_end_normally_in_the_same_memory_and_three_times_the_instructions() {
    let mut noise = Chance::new(1, 0);
    let mut frames = vec![
        frame(1024, 1024, |_, _| 0),
        frame(1024, 1024, |_, _| 4095),
        frame(1024, 1024, |_, _| 0xFFFF),
        frame(1, 1, |_, _| 2000),
        frame(1, 1024, |_, y| 4 * y),
        frame(1024, 1, |x, _| 4 * x),
    ];
    let blank_count = frames.len();
    frames.push(frame(1024, 1024, |_, _| noise.below(4096) as u32));
    for side in [1, 3, 8, 16, 64] {
        for dark in [0, 400] {
            frames
                .push(frame(1024, 1024, |x, y| [dark, 4095][((x / side + y / side) % 2) as usize]));
        }
    }
    let frame_count = frames.len();
    let replay = run(&setup(Target::Ppc750, ""), &mission(frames));
    assert_eq!((replay.frames.len(), &replay.skipped), (frame_count, &vec![]));
    assert_memory(replay.memory, 4 * MIB);
    let threefold = Vec::from_iter(ceilings::FRAME.iter().map(|&(part, most)| (part, 3 * most)));
    for frame in &replay.frames {
        assert_eq!(ceilings::passed(&frame.cost.unwrap(), &threefold), [""; 0], "{}", frame.file);
    }
    assert!(replay.frames[..blank_count].iter().all(|frame| frame.targets.is_empty()));
}

#[test]
fn the_smallest_targets_go_and_are_counted() {
    let mission = mission(synthetic(22, 1, 1024));
    let [all, few] = [1000, 4].map(|room| {
        let frame = run(&setup(Target::Host, &format!("limits.targets_max = {room}")), &mission)
            .frames
            .remove(0);
        let mut areas: Vec<_> = frame.targets.iter().map(|target| target.area).collect();
        areas.sort_by(|a, b| b.cmp(a));
        (areas, frame.dropped as usize + frame.left_out.len())
    });
    assert!(all.0.len() > 4);
    assert_eq!(few.0, all.0[..4]);
    assert_eq!(few.1, all.0.len() + all.1 - 4);
}

#[test]
fn a_block_of_missing_data_is_no_target() {
    let is_missing = |x: u16, y: u16| (300..620).contains(&x) && (400..560).contains(&y);
    let mut frames = synthetic(23, 1, 1024);
    let Samples::Bits12(counts) = &mut frames[0].samples else { unreachable!() };
    (0..1 << 20)
        .filter(|at| is_missing((at % 1024) as u16, (at / 1024) as u16))
        .for_each(|at| counts[at] = 0);
    let targets = run(&setup(Target::Host, ""), &mission(frames)).frames.remove(0).targets;
    assert!(!targets.is_empty());
    for target in targets {
        assert!(!is_missing(target.aim[0], target.aim[1]));
        let middle = dropstone::Point { x: 460, y: 480 };
        assert_eq!(flight_sim_evaluate::outline_under(middle, &[target.points()]), None);
    }
}

#[test]
fn a_frame_past_the_configured_size_is_refused_with_both_sizes() {
    let frames = vec![frame(1344, 1200, |_, _| 9), frame(64, 64, |_, _| 9)];
    let replay = run(&setup(Target::Ppc750, ""), &mission(frames));
    let reason = &replay.skipped[0].reason;
    assert!(reason.contains("1344x1200") && reason.contains("1024x1024"), "{reason}");
    assert_eq!(replay.frames.len(), 1);
}
