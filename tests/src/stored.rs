//! What is stored and uplinked: the prior and its two slots, parameters and models.

use dropstone::{Cause, Engine, Features, Job, Params, Purpose, RankerKind, SavedPrior, wire};
use flight_sim_replay::Config;

use crate::engines::*;
use crate::support::synthetic;

#[test]
fn a_saved_prior_carries_on_exactly_and_outlasts_a_change_of_ranker() {
    let (mut whole, frames) = (engine(&forest()), synthetic(6, 2, SIDE_PX));
    take_in(&mut whole, &frames[0], 1);
    let bytes = saved(&mut whole);
    let mut resumed = engine(&forest());
    resumed.run(&mut Job::LoadPrior(&bytes)).unwrap();
    assert_eq!(rank(&mut resumed, &frames[1], 2), rank(&mut whole, &frames[1], 2));

    let rx = params(&[(RankerKind::Rx, Features::Shape)]);
    let (mut always_rx, mut now_rx) = (engine(&rx), engine(&rx));
    take_in(&mut always_rx, &frames[0], 1);
    now_rx.run(&mut Job::LoadPrior(&bytes)).unwrap();
    assert_eq!(rank(&mut now_rx, &frames[1], 2), rank(&mut always_rx, &frames[1], 2));
}

#[test]
fn a_damaged_or_foreign_prior_is_refused_and_changes_nothing() {
    let mut engine = engine(&forest());
    take_in(&mut engine, &synthetic(7, 1, SIDE_PX)[0], 1);
    let good = saved(&mut engine);
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 4;
    let on_stats =
        saved(&mut crate::engines::engine(&params(&[(RankerKind::Rx, Features::Stats)])));
    for (bytes, why) in [
        (&flipped[..], Cause::Checksum),
        (&good[..good.len() - 1], Cause::Truncated),
        (&b"sol,id\n1343,45\n1343,52\n"[..], Cause::NotAnEnvelope),
        (&on_stats[..], Cause::PriorFeatures),
    ] {
        assert_eq!(cause(engine.run(&mut Job::LoadPrior(bytes))), Some(why));
        assert!(saved(&mut engine) == good);
    }
}

#[test]
fn an_uplinked_rock_model_replaces_the_built_in_one_only_if_it_is_whole() {
    let (mut engine, frame) = (engine(&forest()), &synthetic(8, 1, SIDE_PX)[0]);
    let mut rocks_after = |model: &[u8]| {
        let outcome = cause(engine.load_rock_model(model));
        engine
            .run(&mut Job::Frame { frame: frame.as_flight(), info: &info(1), outlines: None })
            .unwrap();
        (outcome, engine.results().unwrap().targets.len())
    };
    let sealed = |model: &[u8]| [&wire::header_of(wire::Format::ROCK_MODEL, model), model].concat();
    let built_in = dropstone::BUILT_IN_ROCK_MODEL;
    let mut blind = built_in.to_vec();
    blind[8..].fill(0);
    let mut flipped = sealed(&blind);
    flipped[100] ^= 1;

    let (refusal, rocks) = rocks_after(&flipped);
    assert!(refusal == Some(Cause::Checksum) && rocks > 0);
    assert_eq!(rocks_after(&sealed(&blind[..500])), (Some(Cause::RockModel), rocks));
    assert_eq!(rocks_after(&sealed(&blind)), (None, 0));
    assert_eq!(rocks_after(&sealed(built_in)), (None, rocks));
    assert_eq!(rocks_after(&sealed(&blind)), (None, 0));
    assert_eq!(rocks_after(&[]), (None, rocks));
}

type Slots = [Vec<u8>; 2];

fn save_to(engine: &mut Engine, [first, second]: &mut Slots) -> usize {
    engine.run(&mut Job::SaveToSlots([first, second])).unwrap();
    engine.results().unwrap().summary.slot as usize
}

/// The prior that an engine has after a reset.
fn recovered(engine: &mut Engine, [first, second]: &Slots) -> Vec<u8> {
    engine.run(&mut Job::LoadFromSlots([first, second])).unwrap();
    saved(engine)
}

#[test]
fn a_reset_at_any_byte_of_a_save_leaves_the_old_prior_or_the_new() {
    let (mut flying, mut rebooted) = (engine(&of_vectors()), engine(&of_vectors()));
    let mut slots = [(); 2].map(|()| vec![0xFF; flying.plan().unwrap().saved_prior_bytes()]);
    let refusal = rebooted.run(&mut Job::LoadFromSlots([&slots[0], &slots[1]]));
    assert_eq!(cause(refusal), Some(Cause::NoWholeSlot));
    for sol in 0..2 {
        take_in_rows(&mut flying, sol);
        assert_eq!(save_to(&mut flying, &mut slots), sol as usize);
    }
    let (old, before) = (saved(&mut flying), slots.clone());
    take_in_rows(&mut flying, 2);
    let new = saved(&mut flying);
    assert_eq!(save_to(&mut flying, &mut slots), 0);

    // The slot is copied to other storage, which may be written in either direction.
    let length = slots[0].len();
    for written in
        (0..=length).map(|end| 0..end).chain((0..length).step_by(61).map(|start| start..length))
    {
        let mut torn = before.clone();
        torn[0][written.clone()].copy_from_slice(&slots[0][written.clone()]);
        let expected = if torn[0] == slots[0] { &new } else { &old };
        assert!(recovered(&mut rebooted, &torn) == *expected, "bytes {written:?} were written");
    }
    // Or it is written in place, and the reset comes between two steps.
    for steps in 0.. {
        let mut torn = before.clone();
        let [first, second] = &mut torn;
        let mut job = Job::SaveToSlots([first, second]);
        flying.begin(&job).unwrap();
        let done = (0..steps).any(|_| flying.step(&mut job, 1).unwrap().done);
        flying.abort();
        assert!(
            recovered(&mut rebooted, &torn) == *if done { &new } else { &old },
            "{steps} steps"
        );
        if done {
            break;
        }
    }
}

#[test]
fn a_save_never_overwrites_the_only_whole_slot() {
    let mut engine = engine(&of_vectors());
    let mut slots = [(); 2].map(|()| vec![0; engine.plan().unwrap().saved_prior_bytes()]);
    assert_eq!([(); 3].map(|()| save_to(&mut engine, &mut slots)), [0, 1, 0]);
    slots[0][999] ^= 1;
    assert_eq!(save_to(&mut engine, &mut slots), 0);
    assert_eq!(engine.results().unwrap().summary.broken_slots, 0b01);
    assert_eq!(slots.map(|slot| SavedPrior::read(&slot).unwrap().sequence), [2, 1]);
}

#[test]
fn new_parameters_keep_the_prior_and_bad_ones_change_nothing() {
    let (mut engine, frames) = (engine(&forest()), synthetic(9, 3, SIDE_PX));
    take_in(&mut engine, &frames[0], 1);
    let first_time = rank(&mut engine, &frames[1], 2);

    let (mut unsafe_reach, mut wider, mut more_trees) = (forest(), forest(), forest());
    unsafe_reach.safety.reach_m_q16 = u32::MAX;
    wider.limits.width_max_px += 1;
    more_trees.rankers[0].trees *= 2;
    assert_eq!(cause(engine.set_params(&unsafe_reach)), Some(Cause::SafetyLimit));
    assert_eq!(cause(engine.set_params(&wider)), Some(Cause::NeedsRestart));
    assert_eq!(cause(engine.set_params(&more_trees)), Some(Cause::ArenaShort));
    assert_eq!(rank(&mut engine, &frames[1], 2).1, first_time.1);

    // The second frame still waits for the commit while the ranker changes.
    let rx = params(&[(RankerKind::Rx, Features::Shape)]);
    engine.set_params(&Params::from_stored(&rx.to_stored()).unwrap()).unwrap();
    engine.run(&mut Job::Commit).unwrap();
    let mut always_rx = crate::engines::engine(&rx);
    (0..2).for_each(|index| take_in(&mut always_rx, &frames[index], index as u32 + 1));
    assert_eq!(rank(&mut engine, &frames[2], 3), rank(&mut always_rx, &frames[2], 3));
}

#[test]
fn scores_from_other_settings_say_nothing_of_rarity() {
    let mut params = of_vectors();
    (params.rankers[0].kind, params.rankers[0].trees) = (RankerKind::Iforest as u32, 20);
    let mut engine = engine(&params);
    (0..3).for_each(|sol| take_in_rows(&mut engine, sol));
    let mut history_under = |params: &Params| {
        engine.set_params(params).unwrap();
        engine.run(&mut Job::Vectors { values: &[5, 5], sol: 9, purpose: Purpose::Rank }).unwrap();
        engine.results().unwrap().summary.history_scores
    };
    params.rare_one_in = 50;
    assert_eq!(history_under(&params), 160);
    params.rankers[0].trees = 10;
    assert_eq!(history_under(&params), 0);
}

#[test]
fn parameters_turn_into_text_that_gives_the_same_bytes() {
    let changed = r#"
        seed = 7
        rare_one_in = 50
        limits = { targets_max = 40, bands = 3 }
        ranker = [{ kind = "nearest", neighbours = 3 }, { kind = "iforest", trees = 31, seed = 2 }]
        picks = { policy = "override" }
        signature = { area = { min = 150.5 }, eccentricity = { weight = 3, prefer = "near", pivot = 0.3, span = 0.1 } }
        [safety]
        sun_cone_deg = 17.3
        mast_head_m = [0.7, 0.5, -1.9]
        envelope = [{ min_m = [-1.1, -1, -2], max_m = [1.3, 1, 0] }]
    "#;
    for text in ["", changed] {
        let stored = toml::from_str::<Config>(text).unwrap().flight_params().unwrap().to_stored();
        let back =
            toml::to_string(&Config::of(&Params::from_stored(&stored).unwrap()).unwrap()).unwrap();
        let again = toml::from_str::<Config>(&back).unwrap().flight_params().unwrap().to_stored();
        assert!(again == stored, "{back}");
        assert_eq!(back.contains("sun_cone_deg = 17.3\n"), text == changed, "{back}");
    }
}
