//! A ranker on a representation, and what it makes of a row.

use std::sync::Arc;

use dropstone::{
    EXPLAINED_SIDE, Features, Params, RankerKind, RankerParams, SHAPE_COLUMNS, STATS_COLUMNS,
    UNKNOWN_SOL,
};
use serde::Serialize;

use super::Amounts;
use crate::computer::Ranking;
use crate::config::pairing_name;
use crate::convert::from_fixed;

/// A ranker on a representation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Pairing {
    /// The kind of ranker.
    pub ranker: &'static str,
    /// The representation.
    pub features: &'static str,
    /// Both, in words.
    #[serde(skip)]
    pub name: String,
    /// What each number of an explanation is called.
    #[serde(skip)]
    pub(super) value_names: Arc<[String]>,
    /// The fixed point of each value of a row.
    #[serde(skip)]
    fraction_bits: Vec<u32>,
}

impl Pairing {
    /// The pairings of checked parameters. `table_columns` names the values of given vectors.
    pub(crate) fn all_of(params: &Params, table_columns: &[String]) -> Vec<Self> {
        params
            .active_rankers()
            .iter()
            .map(|ranker| Self::of(ranker, params.limits.bands, table_columns))
            .collect()
    }

    fn of(ranker: &RankerParams, bands: u32, table_columns: &[String]) -> Self {
        let kind = RankerKind::from_code(ranker.kind).expect("the parameters were checked");
        let features = Features::from_code(ranker.features).expect("the parameters were checked");
        let columns = match features {
            Features::Shape => &SHAPE_COLUMNS[..],
            Features::Stats => &STATS_COLUMNS[..],
            Features::Texture => &dropstone::TEXTURE_COLUMNS[..],
            Features::Spectral => dropstone::spectral_columns(bands),
            _ => &[],
        };
        let block = |at| format!("block_{}_{}", at / EXPLAINED_SIDE, at % EXPLAINED_SIDE);
        let value_names = match features {
            Features::Pixels => (0..EXPLAINED_SIDE * EXPLAINED_SIDE).map(block).collect(),
            Features::Given => table_columns.into(),
            _ => columns.iter().map(|column| column.name.into()).collect(),
        };
        let fraction_bits = columns.iter().map(|column| column.fraction_bits).collect();
        let name = pairing_name(ranker);
        Self { ranker: kind.name(), features: features.name(), name, value_names, fraction_bits }
    }

    pub(crate) fn standing(&self, ranking: &Ranking, row: usize) -> Standing {
        let (verdict, count) = (ranking.verdicts[row], self.value_names.len());
        let named = |numbers: &[i32], bits: &mut dyn Iterator<Item = u32>| {
            let own = numbers.iter().skip(row * count).take(count);
            let numbers = own.zip(bits).map(|(&x, bits)| from_fixed(x, bits)).collect();
            Amounts { names: self.value_names.clone(), numbers }
        };
        Standing {
            score: verdict.scored.score().to_num(),
            rank: verdict.rank,
            rare: verdict.rare != 0,
            one_in: verdict.one_in,
            resembles_sol: Some(verdict.scored.resembles_sol).filter(|&sol| sol != UNKNOWN_SOL),
            filtered_out: verdict.scored.turn == dropstone::Scored::REJECTED,
            values: named(&ranking.values, &mut self.fraction_bits.iter().copied()),
            explanation: named(&ranking.explanations, &mut std::iter::repeat(16)),
        }
    }
}

/// What one ranker makes of one target.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// Higher is more novel.
    pub score: f64,
    /// From 1.
    pub rank: u32,
    /// Whether it is past the rarity threshold.
    pub rare: bool,
    /// One earlier target in this many scored as high.
    pub one_in: u32,
    /// The earlier sol that it most resembles, if the ranker can say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resembles_sol: Option<u32>,
    /// Whether a filter of the signature rejects it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub filtered_out: bool,
    /// Its `shape` or `stats`.
    #[serde(skip_serializing_if = "Amounts::is_empty")]
    pub values: Amounts,
    /// How far each value lies above or below what the ranker expected.
    pub explanation: Amounts,
}
