//! The engine through its Rust interface: call order, aborts and commits.

use dropstone::{Cause, Engine, Features, Job, Plan, Purpose, RankerKind, Stage};
use zerocopy::IntoBytes;

use crate::engines::*;
use crate::support::synthetic;

#[test]
fn calls_out_of_order_are_refused() {
    let (mut engine, frame) = (engine(&forest()), &synthetic(1, 1, SIDE_PX)[0]);
    let mut job = Job::Frame { frame: frame.as_flight(), info: &info(1), outlines: None };
    assert_eq!(cause(engine.step(&mut job, 1)), Some(Cause::NoJob));
    assert_eq!(cause(engine.results()), Some(Cause::NoResults));
    assert_eq!(cause(engine.take_back()), Some(Cause::NothingToTakeBack));
    engine.begin(&job).unwrap();
    assert_eq!(cause(engine.begin(&Job::Commit)), Some(Cause::Busy));
    assert_eq!(cause(engine.results()), Some(Cause::NoResults));
    assert_eq!(engine.step(&mut job, u32::MAX).unwrap().stage, Stage::Guard);
    assert_eq!(cause(engine.step(&mut Job::Commit, 1)), Some(Cause::JobChanged));
    engine.run(&mut job).unwrap();
    assert_eq!(cause(engine.ranking(1)), Some(Cause::NoSuchRanker));
}

#[test]
fn the_arena_must_be_long_enough_and_aligned() {
    let needed = Engine::required_bytes(&forest()).unwrap();
    let mut arena = vec![0u64; needed / 8 + 1];
    let short = Engine::init(&forest(), &mut arena.as_mut_bytes()[..needed - 1]).unwrap_err();
    assert_eq!(short, Cause::ArenaShort.with(needed as u32 - 1, needed as u32));
    assert_eq!(
        cause(Engine::init(&forest(), &mut arena.as_mut_bytes()[4..])),
        Some(Cause::Misaligned)
    );
}

#[test]
fn pairings_that_cannot_work_are_refused_with_the_reason() {
    let refusal = |kind, features, k| {
        let mut params = params(&[(RankerKind::Random, Features::Stats), (kind, features)]);
        params.rankers[1].k = k;
        let error = Plan::new(&params).unwrap_err();
        assert_eq!(error.subject, 1);
        error.cause
    };
    assert_eq!(refusal(RankerKind::Lrx, Features::Shape, 3), Cause::NeedsCrops);
    assert_eq!(refusal(RankerKind::Rx, Features::Pixels, 3), Cause::NeedsVectors);
    assert_eq!(refusal(RankerKind::Pca, Features::Stats, 7), Cause::Components);
    assert_eq!(refusal(RankerKind::Demud, Features::Shape, 9), Cause::Components);
    assert_eq!(refusal(RankerKind::Signature, Features::Stats, 3), Cause::NeedsShape);
}

#[test]
fn a_step_stays_in_one_stage_whatever_its_credit() {
    let (mut engine, frame) = (engine(&forest()), &synthetic(1, 1, SIDE_PX)[0]);
    let mut job = Job::Frame { frame: frame.as_flight(), info: &info(1), outlines: None };
    engine.begin(&job).unwrap();
    let mut stages = Vec::new();
    while let Ok(step) = engine.step(&mut job, u32::MAX) {
        stages.push(step.stage);
    }
    use Stage::*;
    assert_eq!(
        stages,
        [Guard, Clearance, Segment, Clearance, Features, Fit, Rank, Judge, Pick, Guard]
    );
}

#[test]
fn results_do_not_depend_on_what_the_arena_held() {
    let params =
        params(&[(RankerKind::Demud, Features::Pixels), (RankerKind::Iforest, Features::Stats)]);
    let frames = synthetic(2, 2, SIDE_PX);
    let [clean, dirty] = [0, u64::MAX].map(|fill| {
        let mut engine = engine_filled(&params, fill);
        take_in(&mut engine, &frames[0], 1);
        (rank(&mut engine, &frames[1], 2), saved(&mut engine))
    });
    assert!(clean == dirty);
}

/// Begins `job` again and again, aborting it one step later each time, until it is allowed to end.
fn abort_everywhere(engine: &mut Engine, job: &mut Job, stride: usize) {
    let before = saved(engine);
    for steps in (0..).step_by(stride) {
        engine.begin(job).unwrap();
        if (0..steps).any(|_| engine.step(job, 1).unwrap().done) {
            return assert!(steps > stride);
        }
        engine.abort();
        assert!(saved(engine) == before, "aborted after {steps} steps");
    }
}

#[test]
fn an_abort_at_any_step_loses_nothing() {
    let params =
        params(&[(RankerKind::Iforest, Features::Shape), (RankerKind::Rx, Features::Stats)]);
    let frames = synthetic(3, 3, SIDE_PX);
    let (mut calm, mut troubled) = (engine(&params), engine(&params));
    for (frame, sol) in frames[..2].iter().zip(1..) {
        take_in(&mut calm, frame, sol);
        let mut job = Job::Frame { frame: frame.as_flight(), info: &info(sol), outlines: None };
        abort_everywhere(&mut troubled, &mut job, 7);
        abort_everywhere(&mut troubled, &mut Job::Commit, 1);
    }
    abort_everywhere(&mut troubled, &mut Job::LoadPrior(&saved(&mut calm)), 1);
    let [mut first, mut second] = [(); 2].map(|()| saved(&mut calm));
    abort_everywhere(&mut troubled, &mut Job::SaveToSlots([&mut first, &mut second]), 1);
    abort_everywhere(&mut troubled, &mut Job::LoadFromSlots([&first, &second]), 1);
    assert!(saved(&mut troubled) == saved(&mut calm));
    assert_eq!(rank(&mut troubled, &frames[2], 3), rank(&mut calm, &frames[2], 3));
}

#[test]
fn the_last_sol_can_be_taken_back_once() {
    let (mut engine, frames) = (engine(&forest()), synthetic(4, 2, SIDE_PX));
    take_in(&mut engine, &frames[0], 1);
    let (before, first_time) = (saved(&mut engine), rank(&mut engine, &frames[1], 2));
    engine.run(&mut Job::Commit).unwrap();
    assert!(saved(&mut engine) != before);
    engine.take_back().unwrap();
    assert_eq!(cause(engine.take_back()), Some(Cause::NothingToTakeBack));
    assert!(saved(&mut engine) == before);
    assert_eq!(rank(&mut engine, &frames[1], 2), first_time);

    // A sol with nothing in it must not expose the one before.
    (0..2).for_each(|_| engine.run(&mut Job::Commit).unwrap());
    assert_eq!(cause(engine.take_back()), Some(Cause::NothingToTakeBack));
}

#[test]
fn a_frame_seen_twice_is_ranked_twice_and_counted_once() {
    let (mut engine, frame) = (engine(&forest()), &synthetic(5, 1, SIDE_PX)[0]);
    let (first, verdicts) = rank(&mut engine, frame, 7);
    let (again, same_verdicts) = rank(&mut engine, frame, 7);
    assert_eq!((first.stale, again.stale, again.kept_count), (0, 1, 0));
    assert_eq!(verdicts, same_verdicts);
    engine.run(&mut Job::Commit).unwrap();
    let (older, _) = rank(&mut engine, frame, 6);
    assert_eq!((older.stale, older.prior.targets, older.prior.frames), (1, first.row_count, 1));
}

#[test]
fn rows_that_overflow_the_sol_are_counted() {
    let mut params = params(&[(RankerKind::Rx, Features::Given)]);
    params.limits.sol_targets_max = 150;
    let (mut engine, values) = (engine(&params), Vec::from_iter(0..100));
    let counts = [(); 3].map(|()| {
        engine
            .run(&mut Job::Vectors { values: &values, sol: 1, purpose: Purpose::RankAndLearn })
            .unwrap();
        assert_eq!(engine.ranking(0).unwrap().verdicts.len(), 100);
        let summary = engine.results().unwrap().summary;
        (summary.kept_count, summary.overflow_count)
    });
    assert_eq!(counts, [(100, 0), (50, 50), (0, 100)]);
    engine.run(&mut Job::Commit).unwrap();
    assert_eq!(engine.results().unwrap().summary.prior.targets, 150);
}
