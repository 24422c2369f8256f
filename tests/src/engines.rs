//! Small engines, driven through the Rust interface.

use dropstone::{
    Cause, Engine, Features, FrameInfo, Job, Params, Purpose, RankerKind, RankerParams, Stamp,
    Summary, Verdict,
};
use flight_sim_formats::Frame;
use zerocopy::IntoBytes;

pub const SIDE_PX: u32 = 384;

pub fn params(rankers: &[(RankerKind, Features)]) -> Params {
    let mut params = Params { ranker_count: rankers.len() as u32, ..Params::default() };
    (params.limits.width_max_px, params.limits.height_max_px) = (SIDE_PX, SIDE_PX);
    params.limits.sol_targets_max = 200;
    for (place, &(kind, features)) in params.rankers.iter_mut().zip(rankers) {
        *place = RankerParams::new(kind, features);
    }
    params
}

pub fn forest() -> Params {
    params(&[(RankerKind::Iforest, Features::Shape)])
}

pub fn engine_filled(params: &Params, fill: u64) -> Engine<'static> {
    let arena = vec![fill; Engine::required_bytes(params).unwrap() / 8].leak();
    Engine::init(params, arena.as_mut_bytes()).unwrap()
}

pub fn engine(params: &Params) -> Engine<'static> {
    engine_filled(params, 0x0123_4567_89AB_CDEF)
}

pub fn info(sol: u32) -> FrameInfo {
    FrameInfo { stamp: Stamp { sol, ..Stamp::default() }, ..FrameInfo::default() }
}

pub fn rank(engine: &mut Engine, frame: &Frame, sol: u32) -> (Summary, Vec<Verdict>) {
    engine
        .run(&mut Job::Frame { frame: frame.as_flight(), info: &info(sol), outlines: None })
        .unwrap();
    let verdicts = engine.ranking(0).unwrap().verdicts.to_vec();
    assert!(!verdicts.is_empty(), "the scene has rocks");
    (*engine.results().unwrap().summary, verdicts)
}

pub fn take_in(engine: &mut Engine, frame: &Frame, sol: u32) {
    rank(engine, frame, sol);
    engine.run(&mut Job::Commit).unwrap();
}

pub fn saved(engine: &mut Engine) -> Vec<u8> {
    let mut bytes = vec![0; engine.plan().unwrap().saved_prior_bytes()];
    engine.run(&mut Job::SavePrior(&mut bytes)).unwrap();
    bytes
}

pub fn cause<T>(outcome: Result<T, dropstone::Error>) -> Option<Cause> {
    outcome.err().map(|error| error.cause)
}

/// RX on rows of two values, whose prior is small enough to damage at every byte.
pub fn of_vectors() -> Params {
    let mut params = params(&[(RankerKind::Rx, Features::Given)]);
    (params.limits.given_dims, params.limits.takes_frames, params.prior_for_any_ranker) = (2, 0, 0);
    params
}

/// Ranks and commits a sol of 80 such rows.
pub fn take_in_rows(engine: &mut Engine, sol: u32) {
    let values = Vec::from_iter((0..160).map(|at| (at * at + 7 * sol as i32) % 101));
    engine.run(&mut Job::Vectors { values: &values, sol, purpose: Purpose::RankAndLearn }).unwrap();
    engine.run(&mut Job::Commit).unwrap();
}
