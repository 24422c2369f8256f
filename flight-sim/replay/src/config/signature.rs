//! The `[signature.VALUE]` tables: the science preference in each value's own units.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use dropstone::SHAPE_COLUMNS;
use dropstone::signature::{
    SIGNATURE_PREFER_HIGH, SIGNATURE_PREFER_LOW, SIGNATURE_PREFER_NEAR, SignatureParams,
};
use serde::{Deserialize, Serialize};

use super::{briefly, set};
use crate::convert::to_fixed;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub(super) struct SignatureConfig(BTreeMap<String, Term>);

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct Term {
    weight: Option<u32>,
    prefer: Option<Prefer>,
    pivot: Option<f64>,
    span: Option<f64>,
    min: Option<f64>,
    max: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
#[repr(u32)]
enum Prefer {
    High = SIGNATURE_PREFER_HIGH,
    Low = SIGNATURE_PREFER_LOW,
    Near = SIGNATURE_PREFER_NEAR,
}

impl SignatureConfig {
    /// Names only the values whose terms differ from the default ones.
    pub fn of(signature: &SignatureParams) -> Self {
        let terms = SHAPE_COLUMNS.iter().zip(signature.terms).zip(SignatureParams::default().terms);
        let changed =
            terms.filter(|((_, term), usual)| term != usual).map(|((column, term), usual)| {
                let number = |bits: i32| briefly(bits, column.fraction_bits, 1.0);
                let choices = [Prefer::High, Prefer::Low, Prefer::Near];
                let set_to = Term {
                    weight: Some(term.weight),
                    prefer: choices.into_iter().find(|&choice| choice as u32 == term.prefer),
                    pivot: Some(number(term.pivot)),
                    span: Some(number(term.span.try_into().unwrap_or(i32::MAX))),
                    min: (term.min != usual.min).then(|| number(term.min)),
                    max: (term.max != usual.max).then(|| number(term.max)),
                };
                (column.name.into(), set_to)
            });
        Self(changed.collect())
    }

    pub fn is_set(&self) -> bool {
        !self.0.is_empty()
    }

    /// Changes only what is set, so that a filter can be added to the default preference.
    pub fn apply(&self, signature: &mut SignatureParams) -> Result<()> {
        for (name, set_to) in &self.0 {
            let names = SHAPE_COLUMNS.map(|column| column.name);
            let column = names.iter().position(|known| known == name).with_context(|| {
                format!("signature.{name} is not a value of shape, which are {}", names.join(", "))
            })?;
            let numbers = [set_to.pivot, set_to.span, set_to.min, set_to.max];
            ensure!(!numbers.iter().flatten().any(|x| x.is_nan()), "signature.{name} has a NaN");
            ensure!(
                set_to.span.is_none_or(|span| span > 0.0),
                "signature.{name}.span must be above 0"
            );
            let [pivot, span, min, max] =
                numbers.map(|x| x.map(|x| to_fixed(x, SHAPE_COLUMNS[column].fraction_bits)));
            let term = &mut signature.terms[column];
            let is_new_preference =
                term.weight == 0 && (set_to.weight > Some(0) || set_to.prefer.is_some());
            ensure!(
                !is_new_preference
                    || (set_to.weight.is_some() && pivot.is_some() && span.is_some()),
                "signature.{name} has no default preference, so it needs a weight, a pivot and a span"
            );
            set(&mut term.weight, set_to.weight);
            set(&mut term.prefer, set_to.prefer.map(|prefer| prefer as u32));
            set(&mut term.pivot, pivot);
            set(&mut term.span, span.map(|span| span.max(1) as u32));
            set(&mut term.min, min);
            set(&mut term.max, max);
            ensure!(term.min <= term.max, "signature.{name} has a min above its max");
        }
        Ok(())
    }
}
