//! Feeds the rows of tables to the flight code.

use std::ops::Range;

use anyhow::{Context, Result};
use dropstone::Purpose;
use flight_sim_formats::tables::Features;

use super::columns::Columns;
use super::{Feed, Ranked, Task};
use crate::computer::{Computer, Downlink};
use crate::config::Input;
use crate::setup::Setup;

struct Vectors {
    dims: usize,
    values: Vec<i32>,
}

impl Feed for Vectors {
    const BATCH_ROWS: usize = 1024;

    fn input_bytes(&self, rows: usize) -> usize {
        rows * self.dims * size_of::<i32>()
    }

    fn send(
        &self,
        computer: &mut Computer,
        rows: Range<usize>,
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        computer.vectors(
            &self.values[rows.start * self.dims..rows.end * self.dims],
            dropstone::UNKNOWN_SOL,
            purpose,
        )
    }
}

pub(super) fn rank(
    setup: &Setup,
    prior: Option<Features>,
    scored: Features,
    on_rows: impl FnMut(usize, usize),
) -> Result<Ranked> {
    let saved_columns = (setup.prior.as_deref())
        .map(|saved| {
            Columns::after(saved)?.context("the saved prior was made from images, not from a table")
        })
        .transpose()?;
    let prior =
        prior.or(saved_columns.as_ref().map(Columns::as_table)).context("there is no prior")?;
    let scored =
        scored.aligned_to(&prior).context("the table to score does not match the prior")?;
    let columns = saved_columns.unwrap_or_else(|| Columns::fit(&prior, &scored));

    let mut params = setup.config.params(Input::Table)?;
    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px, limits.given_dims) = (1, 1, prior.dims as u32);
    let feed = Vectors {
        dims: prior.dims,
        values: [columns.fixed(&prior), columns.fixed(&scored)].concat(),
    };
    let task = Task {
        feed,
        params,
        prior_rows: prior.names.len(),
        names: scored.names,
        column_titles: columns.titles(),
    };
    let mut ranked = task.run(setup, on_rows)?;
    if let Some(saved) = &mut ranked.saved_prior {
        saved.extend(columns.sealed());
    }
    Ok(ranked)
}
