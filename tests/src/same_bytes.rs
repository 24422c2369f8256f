//! The host and the big-endian PowerPC agree to the byte, however the credit is sliced.

use dropstone::{FrameInfo, Stamp};
use flight_sim_replay::config::Input;
use flight_sim_replay::{Bench, Computer, Downlink, Target};

use crate::support::*;

const SIDE_PX: u32 = 512;

fn downlinks(
    target: Target,
    credit: u32,
    frames: &[flight_sim_formats::Frame],
) -> (Vec<Downlink>, Vec<u8>) {
    let mut params = setup(target, EVERY_RANKER).config.params(Input::Outlines).unwrap();
    (params.limits.width_max_px, params.limits.height_max_px) = (SIDE_PX, SIDE_PX);
    params.limits.sol_targets_max = 100;
    let bench = Bench { credit, ..Bench::on(target) };
    let mut computer = Computer::start(bench, &params, 4 << 20).unwrap();
    let one_sol = |(frame, sol): (&flight_sim_formats::Frame, u32)| {
        let info = FrameInfo { stamp: Stamp { sol, ..Stamp::default() }, ..FrameInfo::default() };
        let downlink = computer.frame(frame.as_flight(), &info, None).unwrap();
        computer.commit().unwrap();
        downlink
    };
    (frames.iter().zip(1..).map(one_sol).collect(), computer.save_prior().unwrap())
}

#[test]
fn every_ranker_gives_the_same_results_and_prior() {
    let frames = synthetic(11, 3, SIDE_PX);
    let expected = downlinks(Target::Host, 1, &frames);
    assert!(expected.0.iter().all(|downlink| downlink.targets.len() > 2));
    for (target, credit) in [(Target::Ppc750, 1), (Target::Ppc750, 7), (Target::Host, u32::MAX)] {
        assert!(downlinks(target, credit, &frames) == expected, "{target:?} with credit {credit}");
    }
}

#[test]
fn geometry_and_picks_agree_too() {
    let mission = mission(synthetic(12, 2, SIDE_PX));
    let [host, mut emulated] =
        [Target::Host, Target::Ppc750].map(|target| run(&setup(target, ""), &mission).frames);
    emulated.iter_mut().for_each(|frame| frame.cost = None);
    assert!(host.iter().all(|frame| frame.picks.len() == 2));
    assert_eq!(host, emulated);
}

#[test]
fn every_ranker_together_fits_in_eight_mebibytes_and_in_short_steps() {
    let replay = run(&setup(Target::Ppc750, EVERY_RANKER), &mission(synthetic(13, 3, 1024)));
    assert_ram(replay.memory, 8 * MIB);
    for frame in replay.frames {
        assert!(frame.cost.unwrap().longest_step <= STEP_INSTRUCTIONS_MAX, "{:?}", frame.cost);
    }
}
