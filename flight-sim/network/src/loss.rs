//! What training minimizes. Every term is taken on normalized samples.

use serde::{Deserialize, Serialize};

use crate::{Normalization, Recipe};

/// The side of SSIM's box window.
pub const SSIM_WINDOW_PX: usize = 8;
/// From one window to the next, so that a window is 2x2 blocks and a band has 15x15 windows.
pub const SSIM_STRIDE_PX: usize = 4;

/// The loss of one tile.
///
/// MSE is the mean of the squared errors. SSIM is the mean, over the windows of every band, of
/// `(2 mx my + c1) (2 cov + c2) / ((mx^2 + my^2 + c1) (vx + vy + c2))`, with moments over n.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Loss {
    /// Which terms count.
    pub kind: LossKind,
    /// The weight of MSE in the hybrid loss.
    pub lambda: f64,
    /// A variational network adds this times its divergence from the unit Gaussian, summed over
    /// the latent values and divided by the tile's samples.
    pub divergence_weight: f64,
}

impl Default for Loss {
    fn default() -> Self {
        Self { kind: LossKind::Hybrid, lambda: 0.1, divergence_weight: 1.0 }
    }
}

/// The paper's three losses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum LossKind {
    /// MSE.
    Mse,
    /// -SSIM.
    Ssim,
    /// -SSIM + lambda MSE.
    Hybrid,
}

impl Loss {
    /// The loss is `mse_weight() * MSE - ssim_weight() * SSIM`.
    pub fn mse_weight(&self) -> f64 {
        match self.kind {
            LossKind::Mse => 1.0,
            LossKind::Ssim => 0.0,
            LossKind::Hybrid => self.lambda,
        }
    }

    /// 0 or 1.
    pub fn ssim_weight(&self) -> f64 {
        f64::from(self.kind != LossKind::Mse)
    }
}

impl Recipe {
    /// SSIM's `[c1, c2]`: the squares of 1% and 3% of the samples' range.
    pub fn ssim_constants(&self) -> [f64; 2] {
        // Standardized samples span about three deviations on each side.
        let range = if self.normalization == Normalization::MinMax { 1.0 } else { 6.0 };
        [0.01 * range, 0.03 * range].map(|root| root * root)
    }
}
