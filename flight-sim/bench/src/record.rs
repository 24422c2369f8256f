//! The recorded counts, and the gate that holds new ones to them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// How far a count may rise over its record.
const RISE_MAX_PERCENT: u64 = 2;

const HEADING: &str =
    "# Instructions on the default seed. `cargo xtask bench --update` writes this file.\n\n";

/// Instructions, by the names of the case and of the part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Record(pub BTreeMap<String, BTreeMap<String, u64>>);

impl Record {
    /// Reads its TOML.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Ok::<_, anyhow::Error>(Self(toml::from_str(&fs::read_to_string(path)?)?));
        read().with_context(|| format!("cannot read the record {}", path.display()))
    }

    /// Writes its TOML.
    pub fn write(&self, path: &Path) -> Result<()> {
        fs::write(path, format!("{HEADING}{}", toml::to_string(&self.0)?))
            .with_context(|| format!("cannot write the record {}", path.display()))
    }

    /// Each count of `measured` that has risen too far, or has no record.
    pub fn failures(&self, measured: &Self) -> Vec<String> {
        let failure = |(name, now, recorded): (String, u64, Option<u64>)| match recorded {
            None => Some(format!("{name} has no record")),
            Some(then) if is_far_over(now, then) => Some(format!(
                "{name} rose from {then} to {now} instructions, by more than {RISE_MAX_PERCENT}%"
            )),
            Some(_) => None,
        };
        self.beside(measured).filter_map(failure).collect()
    }

    /// How many counts have fallen so far that the gate would miss a rise.
    pub fn fallen(&self, measured: &Self) -> usize {
        let has_fallen = |(_, now, then): &(_, u64, Option<u64>)| {
            then.is_some_and(|then| is_far_over(then, *now))
        };
        self.beside(measured).filter(has_fallen).count()
    }

    /// Each measured count's name, the count, and its record.
    fn beside<'a>(
        &'a self,
        measured: &'a Self,
    ) -> impl Iterator<Item = (String, u64, Option<u64>)> {
        measured.0.iter().flat_map(move |(case, parts)| {
            parts.iter().map(move |(part, &now)| {
                let recorded = self.0.get(case).and_then(|parts| parts.get(part));
                (format!("{case}: {part}"), now, recorded.copied())
            })
        })
    }
}

fn is_far_over(count: u64, other: u64) -> bool {
    u128::from(count) * 100 > u128::from(other) * u128::from(100 + RISE_MAX_PERCENT)
}
