//! Samples of the fault campaigns, and what the engine does after each kind of damage.

use dropstone::{Cause, Engine, Error, Guarded, Params, Plan, Purpose, Target as Rock};
use flight_sim_faults::Campaign;
use flight_sim_replay::{Bench, Computer, Target};

use crate::engines::*;
use crate::support::synthetic;

#[test]
fn a_sample_of_each_campaign_has_no_failure_on_the_powerpc() {
    for (campaign, flips) in
        [(Campaign::Stored, 120), (Campaign::Resting, 120), (Campaign::Scratch, 40)]
    {
        let findings = flight_sim_faults::run(campaign, Target::Ppc750, 1, flips, || ()).unwrap();
        assert_eq!(findings.failures, [""; 0]);
        let (detected, picks) = findings
            .places
            .values()
            .fold((0, 0), |sums, it| (sums.0 + it.detected, sums.1 + it.picks_checked));
        assert!(if campaign == Campaign::Scratch {
            detected > 0 && picks > 0
        } else {
            detected == flips
        });
    }
}

/// A computer, and the first bit of a region of its arena.
fn computer_and(params: &Params, region: &str) -> (Computer, u32) {
    let mut computer = Computer::start(Bench::on(Target::Host), params, 1 << 20).unwrap();
    let mut start =
        computer.usage().unwrap().arena_bytes as usize - Engine::required_bytes(params).unwrap();
    let mut is_before = true;
    Plan::new(params).unwrap().regions(|name, bytes| {
        is_before &= name != region;
        start += if is_before { bytes } else { 0 };
    });
    (computer, start as u32 * 8)
}

fn damaged<T>(outcome: anyhow::Result<T>) -> Option<Guarded> {
    let error: Error = outcome.err()?.downcast().unwrap();
    assert_eq!(error.cause, Cause::Damaged);
    Guarded::from_code(error.subject)
}

#[test]
fn a_target_that_an_upset_clears_is_not_picked() {
    let frames = synthetic(3, 1, SIDE_PX);
    let (mut computer, targets_bit) = computer_and(&forest(), "results");
    // Without a camera model, no target is cleared.
    let info = info(1);
    let calm = computer.frame(frames[0].as_flight(), &info, None).unwrap();
    assert_eq!(calm.summary.pick_count, 0);

    let (why_not, steps) = (calm.targets[0].aim.why_not, computer.usage().unwrap().last_job_steps);
    let word_bit = targets_bit + 8 * std::mem::offset_of!(Rock, aim.why_not) as u32;
    let set_bits =
        Vec::from_iter((0..32).filter(|bit| why_not.to_ne_bytes()[bit / 8] >> (bit % 8) & 1 == 1));
    assert_eq!(set_bits.len(), 1, "one flip must clear it");
    // After scoring, and before picking.
    computer.upset(word_bit + set_bits[0] as u32, steps - 6).unwrap();
    assert_eq!(damaged(computer.frame(frames[0].as_flight(), &info, None)), Some(Guarded::Results));
}

#[test]
fn an_upset_gives_no_pick_to_a_job_without_targets() {
    let (mut computer, summary_bit) = computer_and(&of_vectors(), "summary");
    let count_bit = summary_bit + 8 * std::mem::offset_of!(dropstone::Summary, pick_count) as u32;
    computer.upset(count_bit, 1).unwrap();
    let values = Vec::from_iter(0..160);
    assert_eq!(damaged(computer.vectors(&values, 1, Purpose::Rank)), Some(Guarded::Results));
}

#[test]
fn the_engine_carries_on_after_damage_to_what_it_can_do_without() {
    let values = Vec::from_iter((0..160).map(|at| at * at % 101));
    let rank = |computer: &mut Computer| computer.vectors(&values, 1, Purpose::Rank);
    let with_prior = |region| {
        let (mut computer, bit) = computer_and(&of_vectors(), region);
        computer.vectors(&values, 1, Purpose::Learn).unwrap();
        computer.commit().unwrap();
        let calm = rank(&mut computer).unwrap();
        (computer, bit, calm)
    };

    let (mut computer, bit, calm) = with_prior("fitted models");
    computer.upset(bit, 0).unwrap();
    assert_eq!(damaged(rank(&mut computer)), Some(Guarded::Fitted));
    assert_eq!(rank(&mut computer).unwrap(), calm);

    let (mut computer, bit, calm) = with_prior("waiting");
    computer.vectors(&values, 2, Purpose::Learn).unwrap();
    computer.upset(bit, 0).unwrap();
    assert_eq!(damaged(computer.commit()), Some(Guarded::WaitingRows));
    computer.commit().unwrap();
    assert_eq!(rank(&mut computer).unwrap(), calm);
}

#[test]
fn a_damaged_prior_is_not_saved_and_a_saved_one_mends_it() {
    let (mut computer, bit) = computer_and(&of_vectors(), "prior and spare");
    let good = computer.save_prior().unwrap();
    computer.upset(bit + 700, 0).unwrap();
    assert_eq!(damaged(computer.save_prior()), Some(Guarded::Prior));
    computer.load_prior(&good).unwrap();
    assert!(computer.save_prior().unwrap() == good);
}
