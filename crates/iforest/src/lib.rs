//! Isolation Forest: a row is novel if few random splits part it from the prior's sample.
//!
//! The score is 2^(-mean path / c(n)) for trees of n rows: near 1 for an outlier, and 0.5 or less
//! for a typical row. A prior of fewer than three rows, or of equal ones, gives 0.5.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod draws;
mod grow;
mod tree;

use dropstone_base::{Batch, Carver, Layout, Progress};
use dropstone_math::{I8F24, div_u64_sat, exp2};
use dropstone_prior::{Needs, Record};
use dropstone_ranker::{Cursor, Ranker, Score, Scored, Unsuited};

use grow::{Nursery, Soil};
pub use tree::TREE_ROWS_MAX;
use tree::{Centres, Tree, Walker};

/// The most trees in a forest.
pub const TREES_MAX: u32 = 4096;

/// The most rows in the prior's sample.
pub const SAMPLE_ROWS_MAX: u32 = 8192;

/// The walks through one tree that a unit makes. A row's own cost is that of a few more.
const UNIT_WALKS: u32 = 8_400;
const ROW_WALKS: u32 = 30;

/// The most rows in a unit. Their keys stay in the cache while the trees pass through it.
const WALKERS_MAX: u32 = 64;

/// The ranker. It takes vectors, and crops of one band.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Forest {
    /// The trees: 1 to [`TREES_MAX`]. Each takes 1.5 KiB.
    pub trees: u32,
    /// The rows that each tree is grown from: 2 to [`TREE_ROWS_MAX`].
    pub tree_rows: u32,
    /// The rows that the prior keeps for the trees to draw on: `tree_rows` to
    /// [`SAMPLE_ROWS_MAX`]. Zero means 1,024 vectors or 264 crops.
    pub sample_rows: u32,
    /// Decides the rows and the splits of each tree.
    pub seed: u32,
}

impl Default for Forest {
    fn default() -> Self {
        Self { trees: 100, tree_rows: TREE_ROWS_MAX, sample_rows: 0, seed: 0 }
    }
}

/// The fitted trees, and scratch memory.
#[derive(Debug)]
pub struct Memory<'a> {
    trees: &'a mut [Tree],
    nursery: Nursery<'a>,
    centres: &'a mut Centres,
    walkers: &'a mut [Walker],
}

impl Forest {
    fn sample_rows(&self, layout: Layout) -> u32 {
        match (self.sample_rows, layout) {
            (0, Layout::Vector { .. }) => 1024,
            (0, Layout::Crop { .. }) => 264,
            (rows, _) => rows,
        }
    }

    fn tree_rows(&self, prior: &Record) -> u32 {
        self.tree_rows.min(prior.sample().rows() as u32).min(TREE_ROWS_MAX)
    }

    fn soil<'a, V, K>(&self, prior: &Record, values: &'a [V], key: K) -> Soil<'a, V, K> {
        let (rows, tree_rows) = (prior.sample().rows(), self.tree_rows(prior));
        Soil {
            values,
            key,
            features: prior.layout().values() as u32,
            rows,
            tree_rows,
            seed: self.seed,
        }
    }
}

impl Ranker for Forest {
    type Memory<'a> = Memory<'a>;

    fn needs(&self, layout: Layout) -> Result<Needs, Unsuited> {
        if let Layout::Crop { bands: bands @ 2.. } = layout {
            return Err(Unsuited::OneBandOnly { bands });
        }
        let sample_rows = self.sample_rows(layout);
        Unsuited::unless_within(self.trees, 1, TREES_MAX)?;
        Unsuited::unless_within(self.tree_rows, 2, TREE_ROWS_MAX)?;
        Unsuited::unless_within(sample_rows, self.tree_rows, SAMPLE_ROWS_MAX)?;
        Ok(Needs { sample_rows, ..Needs::default() })
    }

    fn carve<'a>(
        &self,
        layout: Layout,
        rows_max: u32,
        model: &mut Carver<'a>,
        scratch: &mut Carver<'a>,
    ) -> Option<Memory<'a>> {
        let (trees, centres) = (model.take(self.trees as usize), model.take_one());
        let nursery = Nursery::carve(self.sample_rows(layout), scratch);
        let walkers = scratch.take(rows_max.min(WALKERS_MAX) as usize);
        Some(Memory { trees, nursery: nursery?, centres: centres?, walkers })
    }

    fn fit(&self, cursor: &mut Cursor, prior: &Record, memory: &mut Memory) -> Progress {
        let Memory { trees, nursery, centres, .. } = memory;
        match prior.sample() {
            Batch::Vectors { dims, values } => {
                if *cursor == Cursor::default() {
                    find_centres(values, dims as usize, centres);
                }
                let key = |feature: u32, value| {
                    tree::vector_key(value, centres[feature as usize % centres.len()])
                };
                nursery.grow(cursor, self.soil(prior, values, key), trees)
            }
            Batch::Crops { crops, .. } => {
                let key = |_, level| tree::pixel_key(level as u8);
                nursery.grow(cursor, self.soil(prior, crops.as_flattened(), key), trees)
            }
        }
    }

    fn score(
        &self,
        cursor: &mut Cursor,
        prior: &Record,
        batch: Batch,
        memory: &mut Memory,
        verdicts: &mut [Scored],
    ) -> Progress {
        let typical_paths = self.trees * tree::mean_path(self.tree_rows(prior) as usize);
        let start = cursor.item as usize;
        let rows = (UNIT_WALKS / self.trees.saturating_add(ROW_WALKS)).min(WALKERS_MAX);
        let verdicts = verdicts.iter_mut().take(batch.rows()).skip(start).take(rows as usize);
        let scored = |paths| Scored::new(score(paths, typical_paths));
        match batch {
            Batch::Vectors { dims, values } => {
                let values = values.get(start * dims as usize..).unwrap_or_default();
                let walkers = memory.walkers.get_mut(..verdicts.len()).unwrap_or_default();
                for (walker, row) in walkers.iter_mut().zip(values.chunks(dims.max(1) as usize)) {
                    walker.start(memory.centres, row);
                }
                memory.trees.iter().for_each(|tree| tree.walk(walkers));
                verdicts.zip(&*walkers).for_each(|(to, walker)| *to = scored(walker.paths));
            }
            Batch::Crops { crops, .. } => {
                for (verdict, crop) in verdicts.zip(crops.iter().skip(start)) {
                    *verdict = scored(tree::crop_paths(memory.trees, crop));
                }
            }
        }
        cursor.item += rows;
        Progress::done_if(cursor.item as usize >= batch.rows())
    }

    fn explain(&self, prior: &Record, batch: Batch, row: usize, _: &mut Memory, out: &mut [i32]) {
        if let Some(row) = batch.row(row) {
            prior.departures(row, out);
        }
    }
}

/// The median of the first three rows, which one wild row cannot move far.
fn find_centres(values: &[i32], dims: usize, centres: &mut Centres) {
    for (feature, centre) in centres.iter_mut().enumerate().take(dims) {
        let first = values.get(feature).copied().unwrap_or(0);
        let [second, third] = [1, 2].map(|row| *values.get(row * dims + feature).unwrap_or(&first));
        *centre = first.min(second).max(first.max(second).min(third));
    }
}

fn score(paths: u32, typical_paths: u32) -> Score {
    let ratio = match typical_paths {
        0 => I8F24::ONE.to_bits(),
        _ => div_u64_sat(u64::from(paths) << I8F24::FRAC_NBITS, typical_paths) as i32,
    };
    Score::wrapping_from_num(exp2(I8F24::from_bits(ratio.wrapping_neg())))
}
