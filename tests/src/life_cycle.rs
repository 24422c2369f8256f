//! The engine through its Rust interface: call order, aborts, commits and stored priors.

use dropstone::{
    Cause, Engine, Features, FrameInfo, Job, Params, Plan, Purpose, RankerKind, RankerParams,
    Stage, Stamp, Summary, Verdict, wire,
};
use flight_sim_formats::Frame;
use zerocopy::IntoBytes;

use crate::support::synthetic;

const SIDE_PX: u32 = 384;

fn params(rankers: &[(RankerKind, Features)]) -> Params {
    let mut params = Params { ranker_count: rankers.len() as u32, ..Params::default() };
    (params.limits.width_max_px, params.limits.height_max_px) = (SIDE_PX, SIDE_PX);
    params.limits.sol_targets_max = 200;
    for (place, &(kind, features)) in params.rankers.iter_mut().zip(rankers) {
        *place = RankerParams::new(kind, features);
    }
    params
}

fn forest() -> Params {
    params(&[(RankerKind::Iforest, Features::Shape)])
}

fn engine_filled(params: &Params, fill: u64) -> Engine<'static> {
    let arena = vec![fill; Engine::required_bytes(params).unwrap() / 8].leak();
    Engine::init(params, arena.as_mut_bytes()).unwrap()
}

fn engine(params: &Params) -> Engine<'static> {
    engine_filled(params, 0x0123_4567_89AB_CDEF)
}

fn info(sol: u32) -> FrameInfo {
    FrameInfo { stamp: Stamp { sol, ..Stamp::default() }, ..FrameInfo::default() }
}

fn rank(engine: &mut Engine, frame: &Frame, sol: u32) -> (Summary, Vec<Verdict>) {
    engine
        .run(&mut Job::Frame { frame: frame.as_flight(), info: &info(sol), outlines: None })
        .unwrap();
    let verdicts = engine.ranking(0).unwrap().verdicts.to_vec();
    assert!(!verdicts.is_empty(), "the scene has rocks");
    (*engine.results().unwrap().summary, verdicts)
}

fn take_in(engine: &mut Engine, frame: &Frame, sol: u32) {
    rank(engine, frame, sol);
    engine.run(&mut Job::Commit).unwrap();
}

fn saved(engine: &mut Engine) -> Vec<u8> {
    let mut bytes = vec![0; engine.plan().unwrap().saved_prior_bytes()];
    engine.run(&mut Job::SavePrior(&mut bytes)).unwrap();
    bytes
}

fn cause<T>(outcome: Result<T, dropstone::Error>) -> Option<Cause> {
    outcome.err().map(|error| error.cause)
}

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
    let on_stats = saved(&mut self::engine(&params(&[(RankerKind::Rx, Features::Stats)])));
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
    let sealed = |model: &[u8]| {
        let checksum = wire::Checksum::default().and(model);
        [&wire::header(wire::Format::ROCK_MODEL, model.len() as u32, checksum), model].concat()
    };
    let built_in = include_bytes!("../../crates/segment/rocks.model");
    let mut blind = built_in.to_vec();
    blind[8..].fill(0);
    let mut flipped = sealed(&blind);
    flipped[100] ^= 1;

    let (refusal, rocks) = rocks_after(&flipped);
    assert!(refusal == Some(Cause::Checksum) && rocks > 0);
    assert_eq!(rocks_after(&sealed(&blind[..500])), (Some(Cause::RockModel), rocks));
    assert_eq!(rocks_after(&sealed(&blind)), (None, 0));
    assert_eq!(rocks_after(&sealed(built_in)), (None, rocks));
}
