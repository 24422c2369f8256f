//! The science baseline: a weighted preference over the values of `shape`, with filters.
//!
//! Each value earns a merit from 0 to 1, and the score is their weighted mean. Merits approach
//! their ends without reaching them, so of two large rocks the larger still wins. The prior plays
//! no part in the score.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod params;

use dropstone_base::{Batch, Carver, Layout, Progress};
use dropstone_features::SHAPE_COLUMNS;
use dropstone_math::div_u64_sat;
use dropstone_prior::{Needs, Record};
use dropstone_ranker::{Cursor, Ranker, Score, Scored, Unsuited};

pub use params::*;

const ROWS_PER_UNIT: usize = 128;
const FULL_MERIT: u32 = 1 << Score::FRAC_NBITS;
const ORIENTATION: usize = 6;
const HALF_TURN: u32 = 180 << SHAPE_COLUMNS[ORIENTATION].fraction_bits;

/// The ranker. It takes `shape` vectors only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// What is preferred, and what is ruled out.
    pub params: SignatureParams,
}

impl Signature {
    fn verdict(&self, values: &[i32; SIGNATURE_VALUES]) -> Scored {
        let (mut earned, mut weights, mut passes) = (0, 0u32, true);
        for (column, (term, &value)) in self.params.terms.iter().zip(values).enumerate() {
            passes &= (term.min..=term.max).contains(&value);
            if term.weight != 0 {
                earned += u64::from(term.weight) * u64::from(merit(term, column, value));
                weights = weights.saturating_add(term.weight);
            }
        }
        let mut verdict = Scored::new(Score::from_bits(div_u64_sat(earned, weights.max(1)).into()));
        if !passes {
            verdict.turn = Scored::REJECTED;
        }
        verdict
    }
}

fn merit(term: &SignatureTerm, column: usize, value: i32) -> u32 {
    let mut distance = value.abs_diff(term.pivot);
    if column == ORIENTATION && term.prefer == SIGNATURE_PREFER_NEAR {
        distance = (distance % HALF_TURN).min(HALF_TURN - distance % HALF_TURN);
    }
    let nearness = div_u64_sat(
        u64::from(term.span) * u64::from(FULL_MERIT),
        term.span.saturating_add(distance).max(1),
    );
    match (term.prefer, value > term.pivot) {
        (SIGNATURE_PREFER_NEAR, _) => nearness,
        (SIGNATURE_PREFER_HIGH, true) | (SIGNATURE_PREFER_LOW, false) => FULL_MERIT - nearness / 2,
        _ => nearness / 2,
    }
}

impl Ranker for Signature {
    type Memory<'a> = ();

    fn needs(&self, layout: Layout) -> Result<Needs, Unsuited> {
        let values = SIGNATURE_VALUES as u32;
        Unsuited::unless_within(layout.values() as u32, values, values)?;
        for term in &self.params.terms {
            Unsuited::unless_within(term.weight, 0, SIGNATURE_WEIGHT_MAX)?;
            Unsuited::unless_within(term.prefer, 0, SIGNATURE_PREFER_NEAR)?;
            Unsuited::unless_within(term.span, u32::from(term.weight != 0), u32::MAX)?;
        }
        Ok(Needs::default())
    }

    fn carve<'a>(&self, _: Layout, _: u32, _: &mut Carver<'a>, _: &mut Carver<'a>) -> Option<()> {
        Some(())
    }

    fn fit(&self, _: &mut Cursor, _: &Record, _: &mut ()) -> Progress {
        Progress::Done
    }

    fn score(
        &self,
        cursor: &mut Cursor,
        _: &Record,
        batch: Batch,
        _: &mut (),
        verdicts: &mut [Scored],
    ) -> Progress {
        let Batch::Vectors { values, .. } = batch else { return Progress::Done };
        let rows = values.as_chunks().0.iter().zip(verdicts).skip(cursor.item as usize);
        rows.take(ROWS_PER_UNIT).for_each(|(row, verdict)| *verdict = self.verdict(row));
        cursor.item += ROWS_PER_UNIT as u32;
        Progress::done_if(cursor.item as usize >= batch.rows())
    }

    fn explain(&self, prior: &Record, batch: Batch, row: usize, _: &mut (), amounts: &mut [i32]) {
        if let Some(row) = batch.row(row) {
            prior.departures(row, amounts);
        }
    }
}
