//! Inputs that follow from a seed.

use anyhow::Result;
use flight_sim_formats::tables::Features;
use flight_sim_formats::{Frame, Samples};
use flight_sim_synth::{Chance, Scene, Traverse};

use super::{Source, TILES, Table, cut};

/// Each is seen in eight orientations, since rendering takes far longer than turning.
const EARLIER_SCENES: u32 = 16;
const EARLIER_SIDE_PX: u32 = 512;

/// The causes that a table's columns share.
const FACTORS: usize = 3;

/// Synthetic sols and tables.
#[derive(Clone, Copy, Debug)]
pub struct Synthetic {
    /// Picks them.
    pub seed: u64,
}

impl Synthetic {
    /// A sol that comes after the earlier frames.
    pub fn scene(&self, index: u32, [width_px, height_px]: [u32; 2], bands: u32) -> Scene {
        let traverse = Traverse { bands, ..Traverse::colour(self.seed, width_px, height_px) };
        let scene = traverse.sol(EARLIER_SCENES + index);
        let samples = Samples::Bits12(scene.bands.concat());
        Scene { frame: Frame { samples, ..scene.frame }, ..scene }
    }

    /// Tiles of six bands of 8 bits, scene after scene.
    pub fn endless_tiles(self) -> impl Iterator<Item = Frame> {
        (0..).flat_map(move |index| cut(&self.scene(index, [512; 2], 6).frame.into_eight_bits()))
    }

    /// Correlated columns. Every other one is skewed, as the sizes of rocks are.
    pub fn table_of(&self, prior_rows: usize, dims: usize, scored_rows: usize) -> Table {
        let mut chance = Chance::new(self.seed, dims as u32);
        let loadings = Vec::from_iter((0..dims).map(|_| [(); FACTORS].map(|()| chance.bell())));
        let mut rows = |count: usize| {
            let mut values = Vec::new();
            for _ in 0..count {
                let factors = [(); FACTORS].map(|()| chance.bell());
                for (column, loading) in loadings.iter().enumerate() {
                    let shared: f32 = loading.iter().zip(factors).map(|(a, b)| a * b).sum();
                    let value = f64::from(0.5 * (shared + chance.bell()));
                    values.push(if column % 2 == 0 { value } else { (0.6 * value).exp() });
                }
            }
            let names = (0..count).map(|row| row.to_string()).collect();
            Features { columns: None, dims, names, values }
        };
        Table { prior: rows(prior_rows), scored: rows(scored_rows) }
    }
}

impl Source for Synthetic {
    fn prefix(&self) -> &'static str {
        ""
    }

    fn frame_names(&self) -> Vec<String> {
        (1..=3).map(|number| format!("sol-{number}")).collect()
    }

    fn frame(&self, index: usize) -> Result<Frame> {
        Ok(self.scene(1 + index as u32, [1024; 2], 1).frame)
    }

    fn earlier_frames(&self) -> Result<Vec<Frame>> {
        let traverse = Traverse::grey(self.seed, EARLIER_SIDE_PX);
        let scenes = Vec::from_iter(traverse.sols(0..EARLIER_SCENES));
        Ok((0..8).flat_map(|way| scenes.iter().map(move |scene| turned(scene, way))).collect())
    }

    fn table(&self) -> Result<Table> {
        Ok(self.table_of(992, 9, 58))
    }

    fn tiles(&self) -> Result<Vec<Frame>> {
        Ok(self.endless_tiles().take(TILES).collect())
    }
}

/// A square grey scene, mirrored and transposed as the three bits of `way` say.
fn turned(scene: &Scene, way: u32) -> Frame {
    let side = scene.frame.width_px;
    let mirrored = |at: u32, bit: u32| if way & bit == 0 { at } else { side - 1 - at };
    let count = |at: u32| {
        let (x, y) = (mirrored(at % side, 1), mirrored(at / side, 2));
        scene.bands[0][if way & 4 == 0 { y * side + x } else { x * side + y } as usize]
    };
    let samples = Samples::Bits12((0..side * side).map(count).collect());
    Frame { samples, view: Default::default(), ..scene.frame }
}
