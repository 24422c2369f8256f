//! Synthetic scenes, which teach what neither real set does: small rocks on ripples, outlined
//! without their shadows.

use flight_sim_formats::Samples;
use flight_sim_synth::{Conditions, Traverse};

use crate::scenes::Scene;
use crate::{labels, score};

/// Far from any seed that a test or the demo would use.
const SEED: u64 = 0x726f_636b_7331;

pub fn scenes(count: u32) -> Vec<Scene> {
    let traverse = Traverse { conditions: Conditions::STEADY, ..Traverse::grey(SEED, 640) };
    (0..count).map(|index| Scene::of_synthetic(traverse.sol(index))).collect()
}

impl Scene {
    /// A synthetic sol as a scene of the rock set.
    pub fn of_synthetic(sol: flight_sim_synth::Scene) -> Scene {
        let width = sol.frame.width_px as usize;
        let grey: Vec<u8> = match sol.frame.samples {
            Samples::Bits8(grey) => grey,
            Samples::Bits12(counts) => counts.iter().map(|count| (count >> 4) as u8).collect(),
        };
        let mut mask = vec![0; grey.len()];
        for pixel in sol.rocks.iter().flat_map(|rock| score::filled(&rock.outline, width)) {
            mask[pixel] = 255;
        }
        Scene::new(sol.sol, width, grey, mask, labels::of_rocks)
    }
}
