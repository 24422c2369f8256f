//! Eigen, for RX and PCA.

use std::path::Path;

use anyhow::Result;
use flight_sim_cross::Need;

use crate::driver::Input;
use crate::fetch::Package;
use crate::workshop::Workshop;
use crate::{Crop, Fitted, Rows, Scored};

const PACKAGE: Package = Package {
    name: "eigen3",
    version: "3.4.0-5",
    archive: "eigen3_3.4.0.orig.tar.bz2",
    sha256: "b4c198460eba6f28d34894e3a5710998818515104d6e74e5cc331ce31e46e626",
};
const BZIP2: Need = Need::new("bzip2", &["bzip2"]).probed(&["--help"]);

/// Eigen does not know that the 750 has 32 float registers and a fused multiply-add.
const FLAGS: &str = "-O3 -ffast-math -funroll-loops -I../eigen/eigen-3.4.0 \
    -DEIGEN_ARCH_DEFAULT_NUMBER_OF_REGISTERS=32 -DEIGEN_HAS_SINGLE_INSTRUCTION_MADD";

/// Two ways to take in a sol.
#[derive(Clone, Debug)]
pub struct Pca {
    /// A new fit to every crop so far.
    pub refit: Fitted,
    /// The flight code's own method, which needs no earlier crop.
    pub update: Fitted,
}

/// Fits a covariance, and scores by the squared Mahalanobis distance.
pub fn rx(target: &Path, rows: Rows) -> Result<Fitted> {
    let mut shop = beside_the_source(target, &format!("eigen-rx-{}", rows.dims))?;
    let flags = format!("{FLAGS} -DVALUES={}", rows.dims);
    let program = shop.driver("rx.cpp", include_str!("../drivers/eigen_rx.cpp"), &flags)?;
    Input::default().run_on_rows(&program, rows)
}

/// Takes in a sol of crops after the earlier ones, and scores by what `k` components leave.
pub fn pca(target: &Path, k: usize, [earlier, sol, scored]: [&[Crop]; 3]) -> Result<Pca> {
    let mut shop = beside_the_source(target, "eigen-pca")?;
    let program = shop.driver("pca.cpp", include_str!("../drivers/eigen_pca.cpp"), FLAGS)?;
    let input = Input::default()
        .words([k, earlier.len(), sol.len(), scored.len()])
        .bytes([earlier, sol, scored].concat().as_flattened());
    let (costs, scores) = input.run_for_scores::<4>(&program, 2 * scored.len())?;
    let [refit, update] = [0, 1].map(|way| {
        let scores = scores[way * scored.len()..][..scored.len()].into();
        Fitted { cost: costs[2 * way], scored: Scored { scores, cost: costs[2 * way + 1] } }
    });
    Ok(Pca { refit, update })
}

/// A workshop for one of the drivers, which share the source.
fn beside_the_source(target: &Path, name: &str) -> Result<Workshop> {
    PACKAGE.unpack_from_debian(&mut Workshop::open(target, "eigen", &[BZIP2])?)?;
    let mut shop = Workshop::open(target, name, &[])?;
    // So that another version is compiled anew.
    shop.write("source.sha256", PACKAGE.sha256)?;
    Ok(shop)
}
