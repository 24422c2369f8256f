//! What typical tiles put into each layer.

use nalgebra::DMatrix;

use crate::convolution::Convolution;
use crate::original::Original;

/// A channel's range is the one that this share of the tiles stay within,
const UNCLIPPED_SHARE: f64 = 0.95;
/// times this, because novel tiles go further than typical ones.
const HEADROOM: f64 = 1.4;
/// The patches that each tile gives to a phase's moments.
const PATCHES_PER_TILE: usize = 64;
/// A prime, so that the patches taken visit every place.
const PATCH_SPACING: usize = 1237;

/// The values that a channel can hold. Zero is one of them, for the padding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Range {
    pub least: f64,
    pub width: f64,
}

/// One layer's share of the calibration.
pub(crate) struct Observed {
    /// Of each channel in.
    pub ranges: Vec<Range>,
    /// For each phase, the mean product of each two terms' inputs.
    pub moments: Vec<DMatrix<f64>>,
}

/// In the order of the layers, with the latent values' whitening last.
pub(crate) fn observe(original: &Original, tiles: &[&[u8]]) -> Vec<Observed> {
    let mut watchers: Vec<_> = original.layers.iter().map(Watcher::new).collect();
    let mut whitening = original.latent.as_ref().map(|latent| Watcher::new(&latent.whitening));
    for tile in tiles {
        let mut values = original.normalize(tile);
        for (index, watcher) in watchers.iter_mut().enumerate() {
            if let Some(whitening) = &mut whitening
                && index == original.recipe.encoder.len()
            {
                whitening.apply(&values);
            }
            values = watcher.apply(&values);
        }
    }
    watchers.into_iter().chain(whitening).map(Watcher::finish).collect()
}

struct Watcher<'a> {
    layer: &'a Convolution,
    /// For each channel in, how far each tile goes below zero and above it.
    reaches: Vec<[Vec<f32>; 2]>,
    products: Vec<DMatrix<f64>>,
    patches: usize,
}

impl<'a> Watcher<'a> {
    fn new(layer: &'a Convolution) -> Self {
        let phases = layer.shape.phases();
        let products =
            phases.iter().map(|terms| DMatrix::zeros(terms.len(), terms.len())).collect();
        Self {
            layer,
            reaches: vec![Default::default(); layer.shape.channels_in],
            products,
            patches: 0,
        }
    }

    fn apply(&mut self, input: &[f32]) -> Vec<f32> {
        let planes = input.chunks(self.layer.shape.side_in.pow(2));
        for ([below, above], plane) in self.reaches.iter_mut().zip(planes) {
            below.push(plane.iter().fold(0.0, |most, value| (-value).max(most)));
            above.push(plane.iter().fold(0.0, |most, value| value.max(most)));
        }
        let taken = self.patches..self.patches + PATCHES_PER_TILE;
        self.patches = taken.end;
        self.layer.apply_showing(input, |phase, patches| {
            let rows: Vec<_> = taken.clone().map(|n| n * PATCH_SPACING % patches.nrows()).collect();
            let some = patches.select_rows(&rows).cast::<f64>();
            self.products[phase].gemm(1.0, &some.transpose(), &some, 1.0);
        })
    }

    fn finish(self) -> Observed {
        let usual = |mut reaches: Vec<f32>| {
            reaches.sort_by(f32::total_cmp);
            HEADROOM * f64::from(reaches[(reaches.len() as f64 * UNCLIPPED_SHARE) as usize])
        };
        let reaches: Vec<_> = self.reaches.into_iter().map(|both| both.map(usual)).collect();
        // A channel that is dead on typical tiles still needs a step.
        let widest = reaches.iter().fold(1e-3, |most, [below, above]| (below + above).max(most));
        let range = |[below, above]: [f64; 2]| Range {
            least: -below,
            width: (below + above).max(1e-4 * widest),
        };
        Observed {
            ranges: reaches.into_iter().map(range).collect(),
            moments: self.products.into_iter().map(|sums| sums / self.patches as f64).collect(),
        }
    }
}
