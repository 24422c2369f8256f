//! Feeds the rows of tables to the flight code.

use anyhow::{Context, Result};
use flight_sim_formats::tables::Features;

use super::columns::Columns;
use super::feed::{Batch, Feed, Room};
use super::task::Task;
use super::{Ranked, Sets};
use crate::config::Input;
use crate::setup::Setup;

const BATCH_ROWS: usize = 1024;

struct Vectors {
    dims: usize,
    values: Vec<i32>,
}

impl Feed for Vectors {
    fn room(&self) -> Room {
        Room { rows: BATCH_ROWS, bytes: BATCH_ROWS * self.bytes(0) }
    }

    fn bytes(&self, _row: usize) -> usize {
        self.dims * size_of::<i32>()
    }

    fn batch(&self, rows: &[usize]) -> Result<Batch> {
        let values = rows.iter().flat_map(|row| &self.values[row * self.dims..][..self.dims]);
        Ok(Batch::Vectors(values.copied().collect()))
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
