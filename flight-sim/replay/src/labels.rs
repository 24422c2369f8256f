//! Which targets are novel, and how many of them a replay put first.

use std::path::Path;

use anyhow::{Context, Result};
use flight_sim_evaluate::{TopTwo, outline_under};
use flight_sim_formats::Entry;
use flight_sim_formats::tables::{self, NovelTarget, Place, Places};

use crate::mission::Mission;
use crate::record::{FrameRecord, TargetRecord};
use crate::sols::Replay;

/// The targets that were labelled novel.
#[derive(Clone, Debug)]
pub struct Labels {
    novel: Placed<NovelTarget>,
    /// The outlines that the labels' ids name, if those are not the ids of the ranked targets.
    truth: Option<Placed<tables::Target>>,
}

/// A table's rows, by the frames that they speak of.
#[derive(Clone, Debug)]
struct Placed<T> {
    rows: Vec<T>,
    places: Places,
}

impl<T> Placed<T> {
    fn new(rows: Vec<T>, place: fn(&T) -> &Place) -> Self {
        Self { places: Places::of(rows.iter().map(place)), rows }
    }

    fn of_frame(&self, sol: u32, name: &str) -> impl Iterator<Item = &T> + use<'_, T> {
        self.places.fitting(sol, name).into_iter().map(|row| &self.rows[row])
    }
}

/// For each labelled frame, the labels' ids of its targets from the first rank down.
pub(crate) type Rankings = Vec<Vec<Option<u32>>>;

impl Labels {
    /// Reads the labels. With `truth`, a target takes the id of the outline that its aim is in.
    pub fn read(novel: &Path, truth: Option<&Path>) -> Result<Self> {
        let cannot_use = |path: &Path| format!("cannot use {}", path.display());
        let novel = tables::read_novel(novel).with_context(|| cannot_use(novel))?;
        let truth = truth.map(|path| tables::read_targets(path).with_context(|| cannot_use(path)));
        Ok(Self {
            novel: Placed::new(novel, |it| &it.place),
            truth: truth.transpose()?.map(|rows| Placed::new(rows, |it| &it.place)),
        })
    }

    /// Reasons to think that the labels' ids do not name this mission's targets.
    pub fn doubts(&self, mission: &Mission) -> Vec<String> {
        if self.truth.is_none() && mission.given.is_none() {
            return vec![
                "the labels' ids are taken as the segmenter's own; if they name other outlines, \
                 give those with --targets or --truth"
                    .into(),
            ];
        }
        let mut doubts = Vec::new();
        for (index, Entry { sol, name, .. }) in mission.entries.iter().enumerate() {
            let is_known = |id| match (&self.truth, &mission.given) {
                (Some(truth), _) => truth.of_frame(*sol, name).any(|it| it.id == id),
                (None, given) => given.iter().flat_map(|all| &all[index]).any(|it| it.id == id),
            };
            let unknown = self.novel.of_frame(*sol, name).filter(|it| !is_known(it.id));
            doubts.extend(
                unknown
                    .map(|it| format!("{name} has no target {}, which is labelled novel", it.id)),
            );
        }
        doubts
    }

    /// The frames with a novel target, which are the only ones that the first paper scores.
    pub fn frames<'r>(&self, replay: &'r Replay) -> impl Iterator<Item = &'r FrameRecord> {
        let is_dated = |frame: &FrameRecord| frame.sol_source.is_dated();
        let has_dated = replay.frames.iter().any(is_dated);
        replay.frames.iter().filter(move |frame| match has_dated && !is_dated(frame) {
            true => !self.novel.places.naming(frame.sol, &frame.file).is_empty(),
            false => !self.novel_in(frame).is_empty(),
        })
    }

    /// How many novel targets ranker `index` put in its first two, for each of those frames.
    pub fn top_two(&self, replay: &Replay, index: usize) -> TopTwo {
        TopTwo::of(&self.rankings(replay, index), &self.novel(replay))
    }

    pub(crate) fn novel(&self, replay: &Replay) -> Rankings {
        self.frames(replay).map(|frame| self.novel_in(frame)).collect()
    }

    pub(crate) fn rankings(&self, replay: &Replay, index: usize) -> Rankings {
        let ranking = |frame: &FrameRecord| {
            let truth = self.truth.iter().flat_map(|all| all.of_frame(frame.sol, &frame.file));
            let (ids, outlines): (Vec<_>, Vec<_>) =
                truth.map(|known| (known.id, known.shape.outline())).unzip();
            let id = |target: &TargetRecord| match self.truth {
                Some(_) => outline_under(target.aim_point(), &outlines).map(|found| ids[found]),
                None => Some(target.id),
            };
            frame.ranked_by(index).into_iter().map(id).collect()
        };
        self.frames(replay).map(ranking).collect()
    }

    fn novel_in(&self, frame: &FrameRecord) -> Vec<Option<u32>> {
        self.novel.of_frame(frame.sol, &frame.file).map(|target| Some(target.id)).collect()
    }
}
