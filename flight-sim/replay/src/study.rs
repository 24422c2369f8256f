//! The first paper's study: every ranker on every representation, with what each costs on board.

use anyhow::{Result, ensure};
use dropstone::{Features, RankerKind, Stage};
use flight_sim_evaluate::{agreement, mean_top_two};
use serde::Serialize;

use crate::ahead::ahead;
use crate::computer::Target;
use crate::config::{Input, PicksConfig, RankerConfig};
use crate::cost::Cost;
use crate::labels::Labels;
use crate::memory::Memory;
use crate::mission::{GivenTarget, Mission};
use crate::record::{FrameRecord, Pairing, Skipped};
use crate::setup::Setup;
use crate::sols::{Replay, replay};

const RANDOM_SEEDS: u32 = 10;

/// The rankers of each representation.
const PAIRINGS: [(Features, &[RankerKind]); 5] = {
    use RankerKind::{Demud, Iforest, Lrx, Nearest, Pca, Rx, Signature};
    [
        (Features::Pixels, &[Demud, Iforest, Lrx, Pca]),
        (Features::Stats, &[Demud, Iforest, Nearest, Pca, Rx]),
        (Features::Shape, &[Demud, Iforest, Nearest, Pca, Rx, Signature]),
        (Features::Texture, &[Demud, Iforest, Nearest, Pca, Rx]),
        (Features::Spectral, &[Demud, Iforest, Nearest, Pca, Rx]),
    ]
};

/// How one pairing did.
#[derive(Clone, Debug, Serialize)]
pub struct PairingResult {
    /// Which it is.
    #[serde(flatten)]
    pub pairing: Pairing,
    /// The novel targets in its first two, for each of [`Study::sols`].
    pub per_sol: Vec<usize>,
    /// Their sum.
    pub top2: usize,
    /// The mean over all frames when it runs alone: features, fit, scores, picks and commit, but
    /// not segmentation or clearance, which no pairing changes.
    pub instructions_per_frame: Option<u64>,
    /// The same in modelled seconds, low and high.
    pub seconds_per_frame: Option<[f64; 2]>,
    /// All the memory of an engine that runs it alone.
    pub memory_bytes: Option<u64>,
}

impl PairingResult {
    /// From a replay with that pairing `alone`.
    fn of(alone: &Replay, labels: &Labels) -> Self {
        let cost: Option<Cost> = alone.frames.iter().map(|frame| frame.cost).sum();
        let own = cost
            .map(|it| it.without(&[Stage::Segment, Stage::Clearance]).each_of(alone.frames.len()));
        let top_two = labels.top_two(alone, 0);
        Self {
            pairing: alone.rankers[0].clone(),
            per_sol: top_two.per_sol,
            top2: top_two.total,
            instructions_per_frame: own.map(|cost| cost.instructions()),
            seconds_per_frame: own.map(|cost| cost.seconds()),
            memory_bytes: alone.memory.map(|memory| memory.total_bytes),
        }
    }
}

/// The study's tables.
#[derive(Clone, Debug, Serialize)]
pub struct Study {
    /// Where the flight code ran.
    pub target: Target,
    /// Whether any frame is made up.
    pub synthetic: bool,
    /// The frames that ran.
    pub frame_count: usize,
    /// The targets that were ranked in them.
    pub target_count: usize,
    /// The sol of each frame that has a novel target.
    pub sols: Vec<u32>,
    /// The total of a perfect ranker.
    pub possible: usize,
    /// The pairings that ran.
    pub pairings: Vec<PairingResult>,
    /// The mean total of the random ranker over ten seeds.
    pub random_top2: f64,
    /// For each two of `pairings`, the targets that both put in their first two.
    pub agreement: Vec<Vec<usize>>,
    /// What a reader should know.
    pub notes: Vec<String>,
    /// The files that did not run.
    pub skipped: Vec<Skipped>,
    /// The memory of the one engine that ran the paper's pairings together.
    pub memory: Option<Memory>,
}

/// Runs the study. `on_frame` is called for each frame of each pass, with the number of passes.
///
/// The first pass segments, with the paper's pairings in one engine. Every pairing is then scored and
/// measured in a pass of its own, where the sol's list has more room.
pub fn study(
    setup: &Setup,
    mut mission: Mission,
    labels: &Labels,
    on_frame: impl Fn(usize) + Sync,
) -> Result<Study> {
    let mut notes = labels.doubts(&mission);
    let has_shape = mission.input == Input::Outlines;
    if !has_shape {
        notes.push(
            "the targets are only boxes, so shape and the signature baseline are left out".into(),
        );
    }
    let rankers_for = |has_colour: bool| -> Vec<_> {
        (PAIRINGS.into_iter())
            .filter(|&(features, _)| has_shape || features != Features::Shape)
            .filter(|&(features, _)| has_colour || features != Features::Spectral)
            .flat_map(|(features, kinds)| {
                kinds.iter().map(move |&kind| setup.config.ranker(kind, Some(features)))
            })
            .collect()
    };
    let with = |rankers: Vec<RankerConfig>| {
        let mut setup = setup.clone();
        (setup.config.rankers, setup.config.picks) = (rankers, PicksConfig::default());
        // On board a pairing would fly beside the segmenter, so its memory counts.
        setup.config.limits.segments = Some(true);
        setup
    };

    let (of_grey, mut has_colour) = (rankers_for(false), false);
    let the_papers = with(of_grey.iter().copied().filter(is_the_papers).collect());
    let first = replay(&the_papers, &mission, |ran| {
        has_colour |= ran.is_some_and(|(frame, _)| frame.bands() > 1);
        on_frame(2 + of_grey.len());
        Ok(())
    })?;
    notes.extend(setup.config.limits.unused(&first.params));
    let novel = labels.novel(&first);
    ensure!(!novel.is_empty(), "the labels name no novel target in any frame that ran");
    reuse_outlines(&mut mission, &first);
    let rankers = rankers_for(has_colour);
    let run_again = |own| {
        let later = replay(&with(own), &mission, |_| {
            on_frame(2 + rankers.len());
            Ok(())
        });
        later.map(|later| with_aims_of(&first, later))
    };

    let seeded = |seed| RankerConfig {
        seed: Some(setup.config.seed.wrapping_add(seed)),
        ..setup.config.ranker(RankerKind::Random, Some(Features::Stats))
    };
    let random = run_again((0..RANDOM_SEEDS).map(seeded).collect())?;
    let trials: Vec<_> =
        (0..RANDOM_SEEDS as usize).map(|seed| labels.rankings(&random, seed)).collect();

    let (mut pairings, mut orders) = (Vec::new(), Vec::new());
    ahead(
        &rankers,
        |&ranker| run_again(vec![ranker]),
        |passes| {
            for alone in passes {
                let alone = alone?;
                let ids =
                    |frame: &FrameRecord| frame.targets.iter().map(|target| target.id).collect();
                orders.push(labels.frames(&alone).map(ids).collect());
                pairings.push(PairingResult::of(&alone, labels));
                notes.extend(overflow_note(&alone));
            }
            anyhow::Ok(())
        },
    )?;
    Ok(Study {
        target: setup.bench.target,
        synthetic: first.frames.iter().any(|frame| frame.synthetic),
        frame_count: first.frames.len(),
        target_count: first.frames.iter().map(|frame| frame.targets.len()).sum(),
        sols: labels.frames(&first).map(|frame| frame.sol).collect(),
        possible: labels.top_two(&first, 0).possible,
        random_top2: mean_top_two(&trials, &novel).expect("there are ten trials"),
        agreement: agreement(&orders),
        pairings,
        notes,
        skipped: first.skipped,
        memory: first.memory,
    })
}

fn is_the_papers(ranker: &RankerConfig) -> bool {
    ranker.kind != Some(RankerKind::Nearest)
        && matches!(ranker.features, Some(Features::Pixels | Features::Stats | Features::Shape))
}

/// Gives later passes the frames that ran and the targets that they had, so none is segmented twice.
fn reuse_outlines(mission: &mut Mission, first: &Replay) {
    let mut ran = first.frames.iter().peekable();
    mission.entries.retain(|entry| {
        ran.next_if(|frame| (frame.sol, &frame.file) == (entry.sol, &entry.name)).is_some()
    });
    let given = first.frames.iter().map(|frame| {
        let mut targets: Vec<_> = frame
            .targets
            .iter()
            .map(|target| GivenTarget { id: target.id, outline: target.points() })
            .collect();
        targets.sort_by_key(|target| target.id);
        targets
    });
    mission.given = Some(given.collect());
}

/// Labels may go by aim point, and a given outline gets another than the segmenter chose.
fn with_aims_of(first: &Replay, mut later: Replay) -> Replay {
    for (later, first) in later.frames.iter_mut().zip(&first.frames) {
        for target in &mut later.targets {
            target.aim = first
                .targets
                .iter()
                .find(|same| same.id == target.id)
                .map_or(target.aim, |same| same.aim);
        }
    }
    later
}

fn overflow_note(alone: &Replay) -> Option<String> {
    let lost: usize =
        alone.frames.iter().map(|it| it.targets.len() - it.added_to_prior as usize).sum();
    let name = &alone.rankers[0].name;
    (lost > 0)
        .then(|| format!("{name}: {lost} targets did not join the prior (limits.sol_targets_max)"))
}
