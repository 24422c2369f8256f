//! A convolutional autoencoder in integers: a tile is novel if it is badly reconstructed.
//!
//! The network is data; [`format`] has its records. Read it with [`Model::new`], run a [`Check`]
//! to its end once, and then score tiles with an [`Autoencoder`]. The prior plays no part.
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod budget;
mod check;
mod compare;
mod convolve;
mod error;
pub mod format;
mod layer;
mod model;
mod normalize;
mod planes;
mod rescale;
mod ssim;
mod tile;

use dropstone_base::{ARENA_ALIGN, Batch, Carver, Crop, Layout, Progress, Row};
use dropstone_prior::{BLOCK_PX, Needs, Record, band_block_sums};
use dropstone_ranker::{Cursor, Ranker, Scored, Unsuited};

pub use check::Check;
pub use error::{Flaw, ModelError};
pub use format::{Measure, Normalization, Sampling};
pub use layer::{Layer, Tensor};
pub use model::Model;

use tile::Tile;

/// The ranker. It takes crops of the model's bands.
///
/// All that it carves from a ranker's lasting memory is the error maps: for each row, a [`Crop`]
/// for each band. A byte is the magnitude of the error in 64ths of a deviation, rounded down, and
/// 255 at most. Under [`Normalization::MinMax`] it is in 512ths of the tile's range.
#[derive(Clone, Copy, Debug)]
pub struct Autoencoder<'m> {
    /// Memory can be sized without one. Rows are rejected if it is absent, or does not
    /// [suit](Model::suits) them and the other fields.
    pub model: Option<Model<'m>>,
    /// How tiles are scored.
    pub measure: Measure,
    /// The scratch memory to carve.
    pub scratch_bytes: u32,
}

/// The error maps and the scratch memory.
#[derive(Debug)]
pub struct Memory<'a> {
    maps: &'a mut [Crop],
    scratch: &'a mut [u8],
}

impl Autoencoder<'_> {
    /// [`Ranker::score`] for a caller that has no prior.
    #[inline(never)]
    pub fn advance(
        &self,
        cursor: &mut Cursor,
        batch: Batch,
        memory: &mut Memory,
        verdicts: &mut [Scored],
    ) -> Progress {
        let row = cursor.item as usize;
        let (Some(Row::Crop(bands)), Some(verdict)) = (batch.row(row), verdicts.get_mut(row))
        else {
            return Progress::Done;
        };
        let model = self.model.as_ref();
        let maps = memory.maps.get_mut(row * bands.len()..).unwrap_or_default();
        let tile =
            model.and_then(|model| Tile::new(model, self.measure, bands, maps, memory.scratch));
        match tile.and_then(|mut tile| Some((tile.advance(cursor)?, tile))) {
            Some((Progress::Pending, _)) => return Progress::Pending,
            Some((Progress::Done, tile)) => *verdict = Scored::new(tile.score()),
            None => {
                *verdict = Scored::default();
                verdict.turn = Scored::REJECTED;
            }
        }
        *cursor = Cursor { item: cursor.item + 1, ..Cursor::default() };
        Progress::done_if(row + 1 >= batch.rows())
    }
}

impl Ranker for Autoencoder<'_> {
    type Memory<'a> = Memory<'a>;

    fn needs(&self, layout: Layout) -> Result<Needs, Unsuited> {
        let Layout::Crop { bands } = layout else { return Err(Unsuited::NeedsCrops) };
        if let Some(model) = &self.model {
            model
                .suits(bands, self.measure, self.scratch_bytes)
                .map_err(|error| Unsuited::Setting { given: error.value, limit: error.limit })?;
        }
        Ok(Needs::default())
    }

    fn carve<'a>(
        &self,
        layout: Layout,
        rows_max: u32,
        model: &mut Carver<'a>,
        scratch: &mut Carver<'a>,
    ) -> Option<Memory<'a>> {
        let Layout::Crop { bands } = layout else { return None };
        let crops = rows_max.saturating_mul(bands) as usize;
        let bytes = self.scratch_bytes as usize / ARENA_ALIGN * ARENA_ALIGN;
        let memory = Memory { maps: model.take(crops), scratch: scratch.take(bytes) };
        (memory.maps.len() == crops && memory.scratch.len() == bytes).then_some(memory)
    }

    fn fit(&self, _: &mut Cursor, _: &Record, _: &mut Memory) -> Progress {
        Progress::Done
    }

    fn score(
        &self,
        cursor: &mut Cursor,
        _: &Record,
        batch: Batch,
        memory: &mut Memory,
        verdicts: &mut [Scored],
    ) -> Progress {
        self.advance(cursor, batch, memory, verdicts)
    }

    /// Gives the mean of the error maps over each block and all bands, in deviations. Under
    /// [`Normalization::MinMax`] it is in eighths of the tile's range.
    #[inline(never)]
    fn explain(&self, _: &Record, _: Batch, row: usize, memory: &mut Memory, amounts: &mut [i32]) {
        const AMOUNT_PER_COUNT: u32 = 1 << (16 + compare::MAP_SHIFT - format::STANDARD_BITS);

        let bands = self.model.as_ref().map_or(0, Model::bands) as usize;
        let maps = memory.maps.get(row * bands..(row + 1) * bands).unwrap_or_default();
        let counts = (bands.max(1) * BLOCK_PX) as u32;
        for (amount, sum) in amounts.iter_mut().zip(band_block_sums(maps)) {
            *amount = (sum as u32 * AMOUNT_PER_COUNT).checked_div(counts).unwrap_or(0) as i32;
        }
    }
}
