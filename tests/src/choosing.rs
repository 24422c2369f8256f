//! Clearance and pick policies, from configuration to picks, on synthetic sols.

use flight_sim_formats::{Frame, Rover};
use flight_sim_replay::{FrameRecord, Target, TargetRecord};

use crate::support::*;

fn last_frame(toml: &str, frames: Vec<Frame>) -> FrameRecord {
    run(&setup(Target::Host, toml), &mission(frames)).frames.pop().unwrap()
}

fn scene() -> Vec<Frame> {
    synthetic(31, 1, 512)
}

fn best_cleared(frame: &FrameRecord, ranker: usize) -> impl Iterator<Item = u32> {
    frame.ranked_by(ranker).into_iter().filter(|target| target.cleared).map(|target| target.id)
}

#[test]
fn with_any_geometry_unknown_targets_are_ranked_but_never_cleared() {
    let spoilers: [(fn(&mut Frame), _); 3] = [
        (|frame| frame.view.camera = None, "no_camera"),
        (|frame| frame.view.sun = None, "no_sun"),
        (|frame| frame.view.rover = Rover::Other, "no_envelope"),
    ];
    for (spoil, why_not) in spoilers {
        let mut frames = scene();
        spoil(&mut frames[0]);
        let frame = last_frame("", frames);
        assert!(frame.picks.is_empty() && !frame.targets.is_empty());
        assert!(frame.targets.iter().all(|target| target.why_not == Some(why_not)), "{why_not}");
        assert!(!frame.notes.iter().all(|note| !note.contains("cleared")), "{:?}", frame.notes);
    }
}

#[test]
fn another_rover_is_cleared_under_its_own_envelope() {
    let mut frames = scene();
    frames[0].view.rover = Rover::Other;
    let envelope = "safety.mast_head_m = [0.8, 0.56, -1.9]\nsafety.envelope = [{ min_m = [-1, -1, -1], max_m = [1, 1, 0] }]";
    assert_eq!(last_frame(envelope, frames).picks.len(), 2);
}

#[test]
fn reach_and_keep_out_volumes_hold_picks_back() {
    let unlimited = last_frame("", scene()).targets;
    let all: Vec<_> =
        unlimited.iter().filter(|it| it.cleared).filter_map(|it| it.range_m).collect();
    let reach_m = all.iter().sum::<f64>() / all.len() as f64;
    let near = last_frame(&format!("safety.reach_m = {reach_m}"), scene());
    let (far, within): (Vec<&TargetRecord>, _) =
        near.targets.iter().partition(|it| it.range_m > Some(reach_m));
    assert!(!far.is_empty() && far.iter().all(|target| !target.cleared));
    assert!(within.iter().any(|target| target.cleared));

    let covered = last_frame(
        "safety.keep_out = [{ min_m = [-30, -30, -0.1], max_m = [30, 30, 0] }]",
        scene(),
    );
    assert!(covered.targets.is_empty() && !covered.left_out.is_empty());
    assert_eq!(covered.added_to_prior, 0);
}

#[test]
fn two_pick_policies_take_the_best_of_each_ranker() {
    let science = last_frame(r#"picks.policy = "science-and-novelty""#, scene());
    let first = best_cleared(&science, 1).next().unwrap();
    assert_eq!(science.picks, [first, best_cleared(&science, 0).find(|&id| id != first).unwrap()]);
    assert_eq!([science.reasons[0].role, science.reasons[1].role], ["science", "novelty"]);
    assert!(science.reasons.iter().all(|reason| !reason.unusual.is_empty()));

    let twins = "picks.policy = 'two-rankers'\nranker = [{ kind = 'rx' }, { kind = 'rx' }]";
    let twins = last_frame(twins, scene());
    assert_eq!(twins.picks, best_cleared(&twins, 0).take(2).collect::<Vec<_>>());
}

#[test]
fn a_filter_keeps_the_science_pick_off_a_target() {
    let unfiltered = last_frame("ranker = [{ kind = 'signature' }]", scene());
    let area =
        |frame: &FrameRecord, id| frame.targets.iter().find(|target| target.id == id).unwrap().area;
    assert_eq!(unfiltered.reasons[0].role, "science");
    let area_max = area(&unfiltered, unfiltered.picks[0]) - 1;
    let filtered = last_frame(
        &format!("ranker = [{{ kind = 'signature' }}]\nsignature.area.max = {area_max}"),
        scene(),
    );
    assert!(
        !filtered.picks.is_empty()
            && filtered.picks.iter().all(|&id| area(&filtered, id) <= area_max)
    );
}

#[test]
fn novelty_overrides_science_only_when_it_is_rare() {
    let replay = run(
        &setup(Target::Host, "picks.policy = 'override'\nrare_one_in = 8"),
        &mission(synthetic(32, 16, 512)),
    );
    assert!(replay.frames[0].targets.iter().all(|target| !target.standing.as_ref().unwrap().rare));
    let mut roles = Vec::new();
    for frame in &replay.frames {
        let rare = frame.targets.iter().find(|it| it.cleared && it.standing.as_ref().unwrap().rare);
        let expected = rare.map(|target| target.id).or(best_cleared(frame, 1).next()).unwrap();
        assert_eq!(frame.picks, [expected]);
        roles.push(frame.reasons[0].role);
    }
    assert!(roles.contains(&"science") && roles.contains(&"override"), "{roles:?}");
}
