//! A sol's packet of results.

use dropstone::downlink::{self, PACKET_BYTES};
use dropstone::{Cause, FrameInfo, Job, Stamp};
use flight_sim_replay::flight_view;

use crate::engines::*;
use crate::support::synthetic;

#[test]
fn a_crowded_sol_keeps_every_pick_and_then_the_highest_scores() {
    let (mut engine, frames) = (engine(&forest()), synthetic(3, 4, SIDE_PX));
    take_in(&mut engine, &frames[0], 1);
    let (mut packet, mut used) = ([0; PACKET_BYTES], 0);
    let (mut picks, mut others) = (Vec::new(), Vec::new());
    for (frame, clock_s) in frames[1..].iter().cycle().zip(0..30) {
        let view = flight_view(&frame.view, None, &[]).unwrap();
        let info = &FrameInfo { stamp: Stamp { sol: 2, clock_s, tick: 0 }, view };
        engine.run(&mut Job::Frame { frame: frame.as_flight(), info, outlines: None }).unwrap();
        // As after a retry, which must count once.
        (0..2).for_each(|_| used = engine.pack_results(&mut packet).unwrap());
        let verdicts = engine.ranking(0).unwrap().verdicts.to_vec();
        let results = engine.results().unwrap();
        let chosen = &results.summary.picks[..results.summary.pick_count as usize];
        for (row, (target, verdict)) in results.targets.iter().zip(verdicts).enumerate() {
            match chosen.iter().position(|choice| choice.pick.target as usize == row) {
                Some(place) => picks.push((clock_s, place as u8 + 1, target.aim_x, target.aim_y)),
                None => others.push(verdict.scored.score().to_bits()),
            }
        }
    }

    let (head, entries) = downlink::read(&packet[..used]).unwrap();
    let counts =
        [head.sol, head.frames, head.targets, head.picks].map(|count| count.get() as usize);
    assert_eq!(counts, [2, 30, picks.len() + others.len(), picks.len()]);
    assert!(!picks.is_empty() && counts[2] > entries.len() && entries.len() >= 100, "{counts:?}");
    let (packed_picks, packed_others): (Vec<&downlink::Entry>, Vec<_>) =
        entries.iter().partition(|it| it.pick() > 0);
    let mut packed_picks = Vec::from_iter(
        packed_picks
            .iter()
            .map(|it| (it.clock_s.get(), it.pick(), it.x.get().into(), it.y.get().into())),
    );
    let mut packed_others = Vec::from_iter(packed_others.iter().map(|it| it.score.get()));
    [&mut picks, &mut packed_picks].into_iter().for_each(|list| list.sort());
    [&mut others, &mut packed_others].into_iter().for_each(|list| list.sort());
    assert_eq!(packed_picks, picks);
    assert!(others.ends_with(&packed_others));

    let whole = packet;
    rank(&mut engine, &frames[1], 3);
    assert_eq!(cause(engine.pack_results(&mut packet)), Some(Cause::OtherSol));
    assert_eq!(packet, whole);
}
