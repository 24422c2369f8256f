//! The flight code's numbered choices, by the names that users type.

use dropstone::autoencoder::Measure;
use dropstone::pick::{
    POLICY_NOVELTY, POLICY_OVERRIDE, POLICY_SCIENCE_AND_NOVELTY, POLICY_TWO_RANKERS,
};
use dropstone::{Features, RankerKind, RankerParams};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The pick policies by name.
pub const POLICIES: [(&str, u32); 4] = [
    ("novelty", POLICY_NOVELTY),
    ("science-and-novelty", POLICY_SCIENCE_AND_NOVELTY),
    ("two-rankers", POLICY_TWO_RANKERS),
    ("override", POLICY_OVERRIDE),
];

/// An autoencoder's measures by name.
pub const MEASURES: [(&str, Measure); 4] = [
    ("l2", Measure::L2),
    ("outliers", Measure::Outliers),
    ("loss", Measure::Loss),
    ("latent", Measure::Latent),
];

/// The kinds of ranker by name.
pub fn ranker_names() -> impl Iterator<Item = (&'static str, RankerKind)> + Clone {
    RankerKind::ALL.into_iter().map(|kind| (kind.name(), kind))
}

/// The representations that can be asked for, by name.
pub fn feature_names() -> impl Iterator<Item = (&'static str, Features)> + Clone {
    Features::ALL
        .into_iter()
        .filter(|&each| each != Features::Given)
        .map(|each| (each.name(), each))
}

/// Such as `iforest on shape`.
pub fn pairing_name(ranker: &RankerParams) -> String {
    let kind = RankerKind::from_code(ranker.kind).map_or("unknown", RankerKind::name);
    match Features::from_code(ranker.features) {
        Some(Features::Given) | None => kind.into(),
        Some(features) => format!("{kind} on {}", features.name()),
    }
}

/// Makes a module for `#[serde(with)]` that reads and writes an optional choice by its name.
macro_rules! by_name {
    ($module:ident, $type:ty, $choices:expr) => {
        pub(super) mod $module {
            use super::*;

            pub fn deserialize<'de, D: Deserializer<'de>>(
                from: D,
            ) -> Result<Option<$type>, D::Error> {
                named(from, $choices)
            }

            pub fn serialize<S: Serializer>(
                choice: &Option<$type>,
                to: S,
            ) -> Result<S::Ok, S::Error> {
                $choices.find(|each| Some(each.1) == *choice).map(|each| each.0).serialize(to)
            }
        }
    };
}

by_name!(kind, RankerKind, ranker_names());
by_name!(features, Features, Features::ALL.into_iter().map(|each| (each.name(), each)));
by_name!(policy, u32, POLICIES.into_iter());
by_name!(measure, Measure, MEASURES.into_iter());

fn named<'de, D: Deserializer<'de>, T>(
    from: D,
    choices: impl Iterator<Item = (&'static str, T)> + Clone,
) -> Result<Option<T>, D::Error> {
    let given = String::deserialize(from)?;
    let found = choices.clone().find(|(name, _)| name.eq_ignore_ascii_case(given.trim()));
    found.map(|(_, choice)| Some(choice)).ok_or_else(|| {
        let names: Vec<_> = choices.map(|(name, _)| name).collect();
        serde::de::Error::custom(format!("{given:?} is not one of {}", names.join(", ")))
    })
}
