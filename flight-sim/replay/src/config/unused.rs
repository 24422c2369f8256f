//! Settings that had no effect on a run. They are no error, since one file may serve several commands.

use dropstone::RankerKind::{
    self, Autoencoder, Demud, Iforest, Lrx, Nearest, Pca, Random, Signature,
};
use dropstone::{Params, RankerParams};

use super::{Config, RankerConfig};

/// A ranker's setting: its key, its value if it is set, and the kinds that read it.
type Setting = (&'static str, fn(&RankerConfig) -> Option<u32>, &'static [RankerKind]);

const SETTINGS: [Setting; 9] = [
    ("k", |it| it.k, &[Pca, Demud]),
    ("trees", |it| it.trees, &[Iforest]),
    ("tree_rows", |it| it.tree_rows, &[Iforest]),
    ("inner_px", |it| it.inner_px, &[Lrx]),
    ("outer_px", |it| it.outer_px, &[Lrx]),
    ("seed", |it| it.seed, &[Iforest, Random]),
    ("prototypes", |it| it.prototypes, &[Nearest]),
    ("neighbours", |it| it.neighbours, &[Nearest]),
    ("measure", |it| it.measure.map(|measure| measure as u32), &[Autoencoder]),
];

impl Config {
    /// A note for each setting that none of the engines that `ran` made use of.
    pub(crate) fn unused(&self, ran: &[Params]) -> Vec<String> {
        let all = Vec::from_iter(ran.iter().flat_map(Params::active_rankers));
        let is_among =
            |ranker: &RankerParams, kinds: &[RankerKind]| kinds.iter().any(|&it| ranker.is(it));
        // An option sets every ranker alike, and is used if any of them reads it.
        let is_unused = |&(_, value_of, readers): &Setting| {
            let is_read = |value: u32| {
                let mut pairs =
                    ran.iter().flat_map(|it| self.rankers.iter().zip(it.active_rankers()));
                pairs.any(|(set, ranker)| value_of(set) == Some(value) && is_among(ranker, readers))
            };
            !self.rankers.iter().filter_map(value_of).all(is_read)
        };
        let of_rankers =
            SETTINGS.into_iter().filter(is_unused).map(|(key, _, readers)| (key, readers));
        let shared: [(_, _, &[RankerKind]); 2] = [
            ("model", self.model.is_some(), &[Autoencoder]),
            ("signature", self.signature.is_set(), &[Signature]),
        ];
        let shared = shared.into_iter().filter_map(|(key, is_set, readers)| {
            (is_set && !all.iter().any(|it| is_among(it, readers))).then_some((key, readers))
        });
        let note = |(key, readers): (&str, &[RankerKind])| {
            let readers = Vec::from_iter(readers.iter().map(|kind| kind.name())).join(" or ");
            format!("the setting `{key}` is not used: it is for the ranker {readers}")
        };
        of_rankers.chain(shared).map(note).chain(self.limits.unused(ran)).collect()
    }
}
