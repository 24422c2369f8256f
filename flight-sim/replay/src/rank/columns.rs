//! Puts a table's columns into fixed point, each on a scale of its own.

use anyhow::{Context, Result};
use dropstone::wire::{Envelope, Format};
use flight_sim_formats::tables::Features;
use serde::{Deserialize, Serialize};

use crate::stored::sealed;

/// A column's half range becomes about 2^20, so a value 128 half ranges out is the first to
/// saturate, and steps are a millionth of the range.
const HALF_RANGE_BITS: i32 = 20;

/// What the ground must remember to score more rows against a saved prior of table rows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Columns {
    pub names: Option<Vec<String>>,
    scales: Vec<Scale>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Scale {
    centre: f64,
    /// The value of one count, a power of two.
    step: f64,
}

impl Columns {
    /// Scales from the prior alone, so that no row's score depends on another's; from `scored` only
    /// if the prior is empty. A constant column's own magnitude stands for its half range.
    pub fn fit(prior: &Features, scored: &Features) -> Self {
        let table = if prior.names.is_empty() { scored } else { prior };
        let scale = |column: usize| {
            let values = table.rows().map(|row| row[column]);
            let (low, high) =
                values.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
            let half_range = if low < high { high / 2.0 - low / 2.0 } else { low.abs() };
            let exponent = if half_range > 0.0 { half_range.log2().ceil() as i32 } else { 0 };
            let step = f64::from(exponent - HALF_RANGE_BITS).exp2().max(f64::MIN_POSITIVE);
            Scale { centre: low / 2.0 + high / 2.0, step }
        };
        Self { names: prior.columns.clone(), scales: (0..prior.dims).map(scale).collect() }
    }

    /// A table with these columns and no rows, to align another to.
    pub fn as_table(&self) -> Features {
        Features {
            columns: self.names.clone(),
            dims: self.scales.len(),
            names: vec![],
            values: vec![],
        }
    }

    /// The columns' names, or their numbers from 1.
    pub fn titles(&self) -> Vec<String> {
        let numbered =
            || (1..=self.scales.len()).map(|number| format!("column_{number}")).collect();
        self.names.clone().unwrap_or_else(numbered)
    }

    /// The table's values, saturated.
    pub fn fixed(&self, table: &Features) -> Vec<i32> {
        let scaled = |(x, scale): (&f64, &Scale)| ((x - scale.centre) / scale.step).round() as i32;
        table.values.iter().zip(self.scales.iter().cycle()).map(scaled).collect()
    }

    /// The envelope that follows a saved prior of table rows.
    pub fn sealed(&self) -> Vec<u8> {
        let contents = serde_json::to_vec(self).expect("names and finite numbers are JSON");
        sealed(Format::COLUMNS, &contents)
    }

    /// The columns that follow a saved prior, if it is of table rows.
    pub fn after(prior: &[u8]) -> Result<Option<Self>> {
        let open = || {
            let rest =
                Envelope::unverified(Format::PRIOR, prior).map_err(dropstone::Error::from)?.rest;
            if Format::of(rest).is_none_or(|next| next.kind != Format::COLUMNS.kind) {
                return Ok(None);
            }
            let envelope = Envelope::open(Format::COLUMNS, rest).map_err(dropstone::Error::from)?;
            Ok::<_, anyhow::Error>(Some(serde_json::from_slice(envelope.contents)?))
        };
        open().context("cannot use the saved prior")
    }
}
