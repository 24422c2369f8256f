//! Curiosity's own frames.

use flight_sim_replay::{Labels, Mission, Target, study};

use crate::support::*;

/// The sol, the columns and the first row of the wheel at the bottom of each AEGIS frame.
const WHEELS: [(u32, [u16; 2], u16); 4] = [
    (1343, [280, 660], 955),
    (1347, [200, 610], 930),
    (1349, [140, 570], 905),
    (1371, [260, 660], 950),
];

#[test]
fn each_aegis_frame_gives_rocks_and_two_picks_and_none_on_the_wheel() {
    let Some(frames) = real("aegis/frames") else { return };
    let replay = run(&setup(Target::Ppc750, ""), &Mission::find(&[frames]));
    assert_memory(replay.memory, 4 * MIB);
    assert_eq!(replay.frames.len(), WHEELS.len());
    for (frame, (sol, [left, right], top)) in replay.frames.iter().zip(WHEELS) {
        assert_eq!((frame.sol, frame.picks.len(), frame.rover_left_out), (sol, 2, true));
        assert!((5..=100).contains(&frame.targets.len()), "sol {sol}: {}", frame.targets.len());
        let mut pixels =
            frame.targets.iter().flat_map(|target| target.outline.iter().chain([&target.aim]));
        assert!(!pixels.any(|&[x, y]| (left..=right).contains(&x) && y >= top), "sol {sol}");
    }
}

#[test]
fn over_a_traverse_about_one_target_in_the_number_asked_for_is_rare() {
    let Some(traverse) = real("traverse/images") else { return };
    let replay = run(&setup(Target::Host, "rare_one_in = 100"), &Mission::find(&[traverse]));
    let standings: Vec<_> =
        replay.frames.iter().flat_map(|frame| &frame.targets).flat_map(|it| &it.standing).collect();
    let one_in = standings.len() / standings.iter().filter(|standing| standing.rare).count();
    assert!((50..=200).contains(&one_in), "1 in {one_in} of {}", standings.len());
    assert!(standings.len() > 2048, "the prior's sample and history are full");
}

#[test]
fn the_study_runs_on_the_published_boxes_and_labels() {
    let Some(aegis) = real("aegis") else { return };
    let mut mission = Mission::find(&[aegis.join("frames")]);
    mission.give_targets(&aegis.join("targets.csv")).unwrap();
    let labels = Labels::read(&aegis.join("novel.csv"), None).unwrap();
    let study = study(&setup(Target::Ppc750, ""), mission, &labels, |_| ()).unwrap();
    assert_eq!(
        (study.target_count, &study.sols[..], study.possible),
        (34, &[1347, 1349, 1371][..], 6)
    );
    assert_eq!(study.pairings.len(), 14);
    assert!(study.pairings.iter().all(|result| result.instructions_per_frame > Some(0)));
    assert_ram(study.memory, 8 * MIB);
}
