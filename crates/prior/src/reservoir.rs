//! A uniform sample of a stream of rows (Vitter's algorithm R).

use core::ops::Range;

use dropstone_base::{Batch, Carver, Layout, Row};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use zerocopy::IntoBytes;

use crate::Spec;

#[derive(Debug)]
pub(crate) struct Reservoir<'a> {
    layout: Layout,
    capacity: u32,
    storage: &'a mut [u8],
}

impl<'a> Reservoir<'a> {
    pub fn carve(spec: &Spec, words: &mut Carver<'a>, bytes: &mut Carver<'a>) -> Self {
        let (layout, capacity) = (spec.layout, spec.needs.sample_rows);
        let from = if matches!(layout, Layout::Vector { .. }) { words } else { bytes };
        let storage = from.take(layout.row_bytes().saturating_mul(capacity as usize));
        Self { layout, capacity, storage }
    }

    pub fn rows(&self, seen: u32) -> Batch<'_> {
        let filled = (seen.min(self.capacity) as usize).saturating_mul(self.layout.row_bytes());
        Batch::from_bytes(self.layout, self.storage.get(..filled).unwrap_or_default())
    }

    /// Offers the `rows` of `batch`, which follow `seen` earlier ones.
    pub fn offer_rows(&mut self, batch: Batch, rows: Range<usize>, seen: u32, seed: u32) {
        if self.capacity > 0 {
            for (row, seen) in rows.filter_map(|index| batch.row(index)).zip(seen..u32::MAX) {
                self.offer(row, seen, seed);
            }
        }
    }

    /// The draw depends only on the seed and the row's number, so the sample is the same however
    /// the stream is cut into sols, and there is no generator to store.
    fn offer(&mut self, row: Row, seen: u32, seed: u32) {
        let slot = if seen < self.capacity {
            seen
        } else {
            let mut draws = SplitMix64::seed_from_u64(u64::from(seed) << 32 | u64::from(seen));
            ((u64::from(draws.next_u32()) * (u64::from(seen) + 1)) >> 32) as u32
        };
        if slot < self.capacity {
            let source = match row {
                Row::Vector(values) => values.as_bytes(),
                Row::Crop(bands) => bands.as_bytes(),
            };
            let start = slot as usize * self.layout.row_bytes();
            dropstone_base::copy(self.storage.get_mut(start..).unwrap_or_default(), source);
        }
    }
}
