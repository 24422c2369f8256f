//! isotree, for the Isolation Forest.

use std::path::Path;

use anyhow::Result;

use crate::driver::Input;
use crate::fetch::{PIP, Package};
use crate::workshop::Workshop;
use crate::{Fitted, Rows};

const PACKAGE: Package = Package {
    name: "isotree",
    version: "0.6.1.post10",
    archive: "isotree-0.6.1.post10.tar.gz",
    sha256: "3429c22a9440e7a822c41cb58b2d4bd760a0944e38183b54af82afa6c2cada12",
};

/// The macros are those of its own Python build.
const FLAGS: &str = "-O3 -ffast-math -D_USE_XOSHIRO -D_USE_ROBIN_MAP -DNO_LONG_DOUBLE \
    -Iisotree-0.6.1.post10/src";

/// Two ways to score, after the same fit.
#[derive(Clone, Debug)]
pub struct Forest {
    /// A table stored by rows: each row goes through every tree.
    pub by_rows: Fitted,
    /// One stored by columns: each tree takes every row, which misses the cache less.
    pub by_columns: Fitted,
}

/// Fits `trees` to at most `tree_rows` rows each, and scores.
pub fn forest(target: &Path, trees: usize, tree_rows: usize, rows: Rows) -> Result<Forest> {
    let mut shop = Workshop::open(target, "isotree", &[PIP])?;
    PACKAGE.unpack_from_pypi(&mut shop)?;
    let program = shop.driver("forest.cpp", include_str!("../drivers/isotree.cpp"), FLAGS)?;
    let run = |by_columns: bool| {
        Input::default()
            .words([by_columns.into(), trees, tree_rows, rows.dims])
            .run_on_rows(&program, rows)
    };
    Ok(Forest { by_rows: run(false)?, by_columns: run(true)? })
}
