//! Drives a ranker as the engine does, for tests.

use std::vec;
use std::vec::Vec;

use dropstone_base::{Batch, Carver, Layout};
use dropstone_prior::{Intake, Record, Spec};

use crate::{Cursor, Ranker, Scored, explained_values};

/// What a ranker made of a batch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// The verdict on each row.
    pub verdicts: Vec<Scored>,
    /// The explanation of each row.
    pub explanations: Vec<Vec<i32>>,
}

impl Outcome {
    /// The score of each row.
    pub fn scores(&self) -> Vec<f64> {
        self.verdicts.iter().map(|verdict| verdict.score().to_num()).collect()
    }

    /// The rows, from the first in rank to the last.
    pub fn order(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.verdicts.len()).collect();
        rows.sort_by_key(|&row| {
            (self.verdicts[row].turn, core::cmp::Reverse(self.verdicts[row].score()))
        });
        rows
    }
}

/// A ranker with a prior of its own, which starts empty.
#[derive(Clone, Debug)]
pub struct Bench<R> {
    ranker: R,
    spec: Spec,
    words: Vec<u64>,
    bytes: Vec<u64>,
}

impl<R: Ranker> Bench<R> {
    /// `seed` decides which rows the prior samples. Panics if the ranker refuses `layout`.
    pub fn new(ranker: R, layout: Layout, seed: u32) -> Self {
        let needs = ranker.needs(layout).expect("the ranker should take this layout");
        let spec = Spec { layout, needs, seed };
        let (mut words, mut bytes) = (Carver::default(), Carver::default());
        Record::carve(&spec, &mut words, &mut bytes);
        let [words, bytes] = [words, bytes].map(|carver| vec![0; carver.asked_bytes() / 8]);
        Self { ranker, spec, words, bytes }
    }

    /// Adds `batch` to the prior, as the commit of one sol does.
    pub fn take_in(&mut self, batch: Batch) {
        self.take_in_sols(batch, &[]);
    }

    /// The same, with the sol of each row.
    pub fn take_in_sols(&mut self, batch: Batch, sols: &[u32]) {
        let mut scratch = garbage(Intake::scratch_bytes(&self.spec));
        let (mut intake, mut record) = (Intake::default(), self.parts().1);
        while !intake
            .advance(batch, sols, &mut record, &mut Carver::of_words(&mut scratch))
            .is_done()
        {}
    }

    /// The prior's words in pairs, for a test to damage.
    pub fn words(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// Another ranker, which must need no more than this one, with a copy of the prior.
    pub fn with<Other>(&self, ranker: Other) -> Bench<Other> {
        Bench { ranker, spec: self.spec, words: self.words.clone(), bytes: self.bytes.clone() }
    }

    /// Fits, scores and explains. Memory starts as garbage and is carved anew for every call, and
    /// scratch is spoiled again after the fit.
    pub fn rank(&mut self, batch: Batch) -> Outcome {
        let (layout, rows) = (self.spec.layout, batch.rows());
        let (ranker, prior) = self.parts();
        let mut arena = Arena::new(ranker, layout, rows as u32);

        let mut cursor = Cursor::default();
        while !ranker.fit(&mut cursor, &prior, &mut arena.carve()).is_done() {}
        arena.scratch.fill(GARBAGE);
        let fitted = arena.model.clone();

        let (mut cursor, mut verdicts) = (Cursor::default(), vec![SPOILED; rows]);
        while !ranker.score(&mut cursor, &prior, batch, &mut arena.carve(), &mut verdicts).is_done()
        {
        }

        let mut explanations = vec![vec![GARBAGE as i32; explained_values(layout)]; rows];
        for (row, amounts) in explanations.iter_mut().enumerate() {
            ranker.explain(&prior, batch, row, &mut arena.carve(), amounts);
        }
        let fits_nothing = fitted.iter().all(|&word| word == GARBAGE);
        assert!(fits_nothing || arena.model == fitted, "only a fit may write to a fitted model");
        Outcome { verdicts, explanations }
    }

    fn parts(&mut self) -> (&R, Record<'_>) {
        let (words, bytes) = (&mut self.words, &mut self.bytes);
        let record =
            Record::carve(&self.spec, &mut Carver::of_words(words), &mut Carver::of_words(bytes));
        (&self.ranker, record.expect("the record should fit the memory that it asked for"))
    }
}

/// Ranks `batch` against a prior of the rows of `prior`.
pub fn rank(ranker: impl Ranker, prior: Batch, batch: Batch) -> Outcome {
    let layout = match batch {
        Batch::Vectors { dims, .. } => Layout::Vector { dims },
        Batch::Crops { bands, .. } => Layout::Crop { bands },
    };
    let mut bench = Bench::new(ranker, layout, 0);
    bench.take_in(prior);
    bench.rank(batch)
}

/// `rows` as a batch.
pub fn vectors<const DIMS: usize>(rows: &[[i32; DIMS]]) -> Batch<'_> {
    Batch::Vectors { dims: DIMS as u32, values: rows.as_flattened() }
}

const GARBAGE: u64 = 0xA5C3_96F1_DA3C_691F;
const SPOILED: Scored = Scored { score_high: -7, score_low: 7, turn: 7, resembles_sol: 7 };

fn garbage(bytes: usize) -> Vec<u64> {
    vec![GARBAGE; bytes.div_ceil(8)]
}

struct Arena<'a, R> {
    ranker: &'a R,
    layout: Layout,
    rows_max: u32,
    model: Vec<u64>,
    scratch: Vec<u64>,
}

impl<'a, R: Ranker> Arena<'a, R> {
    fn new(ranker: &'a R, layout: Layout, rows_max: u32) -> Self {
        let (mut model, mut scratch) = (Carver::default(), Carver::default());
        ranker.carve(layout, rows_max, &mut model, &mut scratch);
        let [model, scratch] = [model, scratch].map(|carver| garbage(carver.asked_bytes()));
        Self { ranker, layout, rows_max, model, scratch }
    }

    fn carve(&mut self) -> R::Memory<'_> {
        let (mut model, mut scratch) =
            (Carver::of_words(&mut self.model), Carver::of_words(&mut self.scratch));
        self.ranker
            .carve(self.layout, self.rows_max, &mut model, &mut scratch)
            .expect("the ranker should fit the memory that it asked for")
    }
}
