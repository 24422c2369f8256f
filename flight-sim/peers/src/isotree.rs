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

/// Fits `trees` to at most `tree_rows` rows each, and scores.
pub fn forest(target: &Path, trees: usize, tree_rows: usize, rows: Rows) -> Result<Fitted> {
    let mut shop = Workshop::open(target, "isotree", &[PIP])?;
    PACKAGE.unpack_from_pypi(&mut shop)?;
    let program = shop.driver("forest.cpp", include_str!("../drivers/isotree.cpp"), FLAGS)?;
    Input::default().words([trees, tree_rows, rows.dims]).run_on_rows(&program, rows)
}
