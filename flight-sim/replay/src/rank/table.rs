//! Feeds the rows of tables to the flight code.

use anyhow::{Context, Result};
use dropstone::{Purpose, UNKNOWN_SOL};
use flight_sim_formats::tables::Features;

use super::columns::Columns;
use super::task::{Feed, Task};
use super::{Ranked, Sets};
use crate::computer::{Computer, Downlink};
use crate::config::Input;
use crate::setup::Setup;

struct Vectors {
    dims: usize,
    values: Vec<i32>,
}

impl Feed for Vectors {
    fn batch_rows(&self) -> usize {
        1024
    }

    fn input_bytes(&self, rows: usize) -> usize {
        rows * self.dims * size_of::<i32>()
    }

    fn send(
        &self,
        computer: &mut Computer,
        rows: &[usize],
        purpose: Purpose,
    ) -> Result<Option<Downlink>> {
        let values = rows.iter().flat_map(|row| &self.values[row * self.dims..][..self.dims]);
        computer.vectors(&Vec::from_iter(values.copied()), UNKNOWN_SOL, purpose)
    }
}

pub(super) fn rank(
    setup: &Setup,
    Sets { prior, typical, scored }: Sets<Features>,
    on_rows: impl FnMut(usize, usize),
) -> Result<Ranked> {
    let mut params = setup.config.params(Input::Table)?;
    let saved_columns = (setup.prior.as_deref())
        .map(|saved| {
            Columns::after(saved)?.context("the saved prior was made from images, not from a table")
        })
        .transpose()?;
    let prior = prior.or(saved_columns.as_ref().map(Columns::as_table));
    let prior = prior.context("a table needs a prior: give --prior")?;
    let scored =
        scored.aligned_to(&prior).context("the table to score does not match the prior")?;
    let typical = (typical.map(|typical| typical.aligned_to(&prior)).transpose())
        .context("the table to calibrate on does not match the prior")?;
    let columns = saved_columns.unwrap_or_else(|| Columns::fit(&prior, &scored));

    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px, limits.given_dims) = (1, 1, prior.dims as u32);
    let tables = [Some(&prior), typical.as_ref(), Some(&scored)].into_iter().flatten();
    let values = tables.flat_map(|table| columns.fixed(table)).collect();
    let task = Task {
        params,
        prior_rows: prior.names.len(),
        typical_rows: typical.map_or(0, |typical| typical.names.len()),
        names: scored.names,
        column_titles: columns.titles(),
        of_tiles: false,
    };
    let mut ranked = task.run(&Vectors { dims: prior.dims, values }, setup, on_rows)?;
    if let Some(saved) = &mut ranked.saved_prior {
        saved.extend(columns.sealed());
    }
    Ok(ranked)
}
