//! Crops and tiles as rows. Their pixels are read a batch at a time, so a prior can be of any size.

use anyhow::Result;
use dropstone::{CropSize, TILE_SIDE_PX, UNKNOWN_SOL};
use flight_sim_formats::{Entry, Frame, Samples};

use super::feed::{Batch, Feed, Room};
use super::fit::with_bands;
use crate::computer::Computer;
use crate::form::Form;

/// A row of a Mastcam frame has a few more tiles, so a scan needs no more memory to learn from these.
pub(crate) const TILE_BATCH_ROWS: usize = 16;

/// Crops larger than tiles share the room of the default frame, which they could be cut from.
const CROPS_BYTES: usize = 2 << 20;

/// An image that is one target or one tile.
pub(crate) trait Crop: Sync {
    fn entry(&self) -> &Entry;
    fn form(&self) -> Form;
    fn pixels(&self) -> Result<Frame>;
}

pub(crate) struct Crops<'a, C> {
    all: Vec<&'a C>,
    /// What the engine takes.
    bands: u32,
    /// If one crop of a batch has 12 bits, all get them.
    sample_bytes: usize,
    room: Room,
}

impl<'a, C: Crop> Crops<'a, C> {
    pub fn new(all: Vec<&'a C>, bands: u32, batch_rows: usize) -> Self {
        let sample_bytes = all.iter().map(|crop| crop.form().sample_bytes).max().unwrap_or(1);
        let mut crops =
            Self { all, bands, sample_bytes, room: Room { rows: batch_rows, bytes: 0 } };
        let tile_bytes = crops.bytes_of([TILE_SIDE_PX; 2]);
        let largest = (0..crops.all.len()).map(|row| crops.bytes(row)).max().unwrap_or(0);
        crops.room.bytes =
            if largest <= tile_bytes { batch_rows * tile_bytes } else { largest.max(CROPS_BYTES) };
        crops
    }

    fn bytes_of(&self, [width_px, height_px]: [u32; 2]) -> usize {
        let samples = width_px as usize * height_px as usize * self.bands as usize;
        Computer::buffer_bytes_for([samples * self.sample_bytes, size_of::<CropSize>()])
    }
}

impl<C: Crop> Feed for Crops<'_, C> {
    fn room(&self) -> Room {
        self.room
    }

    fn bytes(&self, row: usize) -> usize {
        let form = self.all[row].form();
        self.bytes_of([form.width_px, form.height_px])
    }

    fn sol(&self, row: usize) -> Option<u32> {
        let entry = self.all[row].entry();
        entry.is_dated().then_some(entry.sol)
    }

    /// It is given the sol of its first row.
    fn batch(&self, rows: &[usize]) -> Result<Batch> {
        let (mut sizes, mut samples) = (Vec::new(), Samples::Bits8(Vec::new()));
        for &row in rows {
            let crop = with_bands(self.all[row].pixels()?, self.bands);
            sizes.push(CropSize { width_px: crop.width_px, height_px: crop.height_px });
            samples.append(&crop.samples);
        }
        Ok(Batch::Crops { sizes, samples, sol: self.sol(rows[0]).unwrap_or(UNKNOWN_SOL) })
    }
}
