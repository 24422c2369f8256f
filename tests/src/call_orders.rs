//! Random calls in any order, against a model of what the engine must then hold.

use dropstone::{Cause, Job, Purpose};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engines::*;

#[derive(Clone, Copy, Debug)]
enum Call {
    Rows(usize, Purpose),
    Commit,
    Save,
    Load,
    Steps(u32),
    Abort,
    TakeBack,
    SetParams,
    Read,
}

fn call() -> impl Strategy<Value = Call> {
    let rows = (0..40usize, 0..4u32)
        .prop_map(|(rows, code)| Call::Rows(rows, Purpose::from_code(code).unwrap()));
    let other = [
        Call::Commit,
        Call::Commit,
        Call::Save,
        Call::Load,
        Call::Abort,
        Call::TakeBack,
        Call::SetParams,
        Call::Read,
    ];
    prop_oneof![2 => rows, 5 => (1..30u32).prop_map(Call::Steps), 4 => prop::sample::select(other.to_vec())]
}

/// Rows in each place.
#[derive(Default)]
struct Model {
    prior: usize,
    earlier_prior: Option<usize>,
    waiting: usize,
    stored: Option<usize>,
}

impl Model {
    fn finish(&mut self, job: Call, room: usize) {
        match job {
            Call::Rows(rows, Purpose::Learn | Purpose::RankAndLearn) => {
                self.waiting = room.min(self.waiting + rows)
            }
            Call::Commit => self.switch_to(self.prior + self.waiting),
            Call::Load => self.switch_to(self.stored.unwrap()),
            Call::Save => self.stored = Some(self.prior),
            _ => {}
        }
    }

    fn switch_to(&mut self, prior: usize) {
        (self.earlier_prior, self.prior, self.waiting) = (Some(self.prior), prior, 0);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn only_finished_jobs_change_the_prior(calls in prop::collection::vec(call(), 0..120)) {
        let (params, values) = (of_vectors(), Vec::from_iter((0..80).map(|at| at * at % 37)));
        let (mut engine, mut model) = (engine(&params), Model::default());
        let [mut first, mut second] = [(); 2].map(|()| vec![0; engine.plan().unwrap().saved_prior_bytes()]);
        let mut running = None;
        for call in calls {
            let mut job = match if let Call::Steps(_) = call { running.unwrap_or(Call::Commit) } else { call } {
                Call::Rows(rows, purpose) => Job::Vectors { values: &values[..2 * rows], sol: 1, purpose },
                Call::Save => Job::SaveToSlots([&mut first, &mut second]),
                Call::Load => Job::LoadFromSlots([&first, &second]),
                _ => Job::Commit,
            };
            let if_busy = running.map(|_| Cause::Busy);
            match call {
                Call::Steps(steps) => for _ in 0..steps {
                    match (engine.step(&mut job, 1).map_err(|error| error.cause), running) {
                        (Ok(step), Some(_)) if !step.done => continue,
                        (Ok(_), Some(finished)) => {
                            model.finish(finished, params.limits.sol_targets_max as usize);
                            prop_assert_eq!(engine.results().unwrap().summary.prior.targets as usize, model.prior);
                        }
                        (Err(Cause::NoJob), None) => {}
                        (Err(Cause::NoWholeSlot), Some(Call::Load)) => prop_assert_eq!(model.stored, None),
                        unexpected => prop_assert!(false, "{unexpected:?}"),
                    }
                    running = None;
                },
                Call::Abort => {
                    engine.abort();
                    running = None;
                }
                Call::TakeBack => match cause(engine.take_back()) {
                    None => model.prior = model.earlier_prior.take().unwrap(),
                    refusal => prop_assert_eq!(refusal, if_busy.or(Some(Cause::NothingToTakeBack))),
                },
                Call::SetParams => prop_assert_eq!(cause(engine.set_params(&params)), if_busy),
                Call::Read => {
                    let refusal = cause(engine.ranking(0));
                    prop_assert!(refusal == Some(Cause::NoResults) || refusal.is_none() && running.is_none());
                }
                _ => {
                    prop_assert_eq!(cause(engine.begin(&job)), if_busy);
                    running = running.or(Some(call));
                }
            }
        }
    }
}
