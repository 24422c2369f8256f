//! The default pairing for grey frames finds novelties, whatever the range, the exposure and the Sun.

use flight_sim_evaluate::outline_under;
use flight_sim_formats::{Entry, Frame, Samples, find, open};
use flight_sim_replay::{FrameRecord, Mission, Setup, Target};
use flight_sim_synth::{Rock, Traverse};

use crate::support::*;

const RANDOM_SEEDS: usize = 10;

#[test]
fn on_a_varied_traverse_it_beats_every_baseline() {
    let traverse = Traverse::grey(2020, 1024);
    let scenes = traverse.sols(0..15).map(|scene| (scene.frame, scene.rocks));
    let (frames, rocks): (Vec<Frame>, Vec<Vec<Rock>>) = scenes.unzip();
    let random: String =
        (0..RANDOM_SEEDS).map(|seed| format!(", {{ kind = 'random', seed = {seed} }}")).collect();
    let rankers = format!(
        "ranker = [{{}}, {{ kind = 'signature' }}, {{ kind = 'iforest', features = 'shape' }}{random}]"
    );
    let replay = run(&setup(Target::Host, &rankers), &mission(frames));

    let top_two = |ranker: usize| {
        let found = |(frame, rocks): &(&FrameRecord, &Vec<Rock>)| {
            let planted = rocks.iter().filter(|rock| rock.novelty.is_some());
            let outlines: Vec<_> = planted.map(|rock| &rock.outline).collect();
            let mut first_two = frame.ranked_by(ranker).into_iter().take(2);
            first_two.any(|target| outline_under(target.aim_point(), &outlines).is_some())
        };
        replay.frames.iter().zip(&rocks).filter(found).count()
    };
    let [default, signature, forest] = [0, 1, 2].map(top_two);
    let random: usize = (3..3 + RANDOM_SEEDS).map(top_two).sum();
    let scores =
        format!("{default} against {signature}, {forest} and {random} in {RANDOM_SEEDS} runs");
    assert!(default > signature.max(forest) && default * RANDOM_SEEDS >= 2 * random, "{scores}");
}

#[test]
fn a_darkened_frame_keeps_its_top_rock_among_the_first_three() {
    let Some(data) = real("") else { return };
    let every = |folders: &[&str], first: usize, step: usize| -> Vec<Frame> {
        let found = find(folders.iter().map(|folder| data.join(folder)));
        let entries = found.frames.iter().skip(first).step_by(step);
        entries.map(|entry| open(&entry.path).unwrap().frame().unwrap()).collect()
    };
    let learning = Setup { save_prior: true, ..setup(Target::Host, "") };
    let prior = run(&learning, &mission(every(&["traverse/images"], 0, 4))).saved_prior;
    let ranked = |frames: Vec<Frame>| {
        // In one sol, every frame meets the same prior.
        let entries = mission(frames.clone()).entries.into_iter();
        let entries = entries.map(|entry| Entry { sol: 9000, clock: Some(entry.sol), ..entry });
        let load = move |entry: &Entry| -> anyhow::Result<Frame> {
            Ok(frames[entry.clock.unwrap() as usize - 1].clone())
        };
        let setup = Setup { prior: prior.clone(), ..setup(Target::Host, "") };
        run(&setup, &Mission::new(entries.collect(), load)).frames
    };

    for frames in [every(&["aegis/frames", "navcam"], 0, 1), every(&["traverse/images"], 2, 4)] {
        let (width_px, darkened) =
            (frames[0].width_px, ranked(frames.iter().map(darken).collect()));
        let is_kept = |(original, darkened): (FrameRecord, FrameRecord)| {
            let first_three: Vec<_> =
                original.targets.iter().take(3).map(|it| it.points()).collect();
            darkened
                .targets
                .first()
                .is_some_and(|top| outline_under(top.aim_point(), &first_three).is_some())
        };
        // With three targets or fewer, any order would pass.
        let pairs =
            ranked(frames).into_iter().zip(darkened).filter(|pair| pair.0.targets.len() > 3);
        let verdicts: Vec<bool> = pairs.map(is_kept).collect();
        let (kept, all) = (verdicts.iter().filter(|&&kept| kept).count(), verdicts.len());
        println!("{kept} of {all} frames {width_px} pixels wide");
        assert!(all >= 14 && 4 * kept >= 3 * all);
    }
}

fn darken(frame: &Frame) -> Frame {
    let dim = |count: u16| (6 * count + 5) / 10;
    let samples = match &frame.samples {
        Samples::Bits8(levels) => {
            Samples::Bits8(levels.iter().map(|&level| dim(level.into()) as u8).collect())
        }
        Samples::Bits12(counts) => Samples::Bits12(counts.iter().copied().map(dim).collect()),
    };
    Frame { samples, ..frame.clone() }
}
