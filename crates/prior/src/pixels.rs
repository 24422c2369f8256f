//! The pixels of a crop as short vectors, with one value for each band.

use dropstone_base::limits::CROP_PX;
use dropstone_base::{Carver, Crop};

/// The pixels that are turned into rows at once.
const RUN_PX: usize = 256;
const RUNS_PER_UNIT: usize = 4;

/// The crops whose pixels can be counted in a word. Later ones add nothing to the bands' sums.
pub(crate) const CROPS_MAX: u32 = u32::MAX / CROP_PX as u32;

/// Scratch memory for a run of pixels.
#[derive(Debug)]
pub struct PixelRows<'a> {
    values: &'a mut [i32],
}

impl<'a> PixelRows<'a> {
    /// The units of work in one crop.
    pub const PARTS: usize = CROP_PX / (RUN_PX * RUNS_PER_UNIT);

    /// Takes what crops of so many bands need.
    pub fn carve(bands: u32, from: &mut Carver<'a>) -> Self {
        Self { values: from.take(RUN_PX.saturating_mul(bands as usize)) }
    }

    /// Shows `visit` each run of pixels in one `part` of a crop: the first one's place, and their rows.
    #[inline]
    pub fn visit(&mut self, bands: &[Crop], part: usize, mut visit: impl FnMut(usize, &[i32])) {
        let Some(dims) = core::num::NonZeroUsize::new(bands.len()) else { return };
        for run in 0..RUNS_PER_UNIT {
            let first = (part % Self::PARTS * RUNS_PER_UNIT + run) * RUN_PX;
            for (band, crop) in bands.iter().enumerate() {
                let levels = crop.get(first..).unwrap_or_default();
                for (row, &level) in self.values.chunks_exact_mut(dims.get()).zip(levels) {
                    if let Some(value) = row.get_mut(band) {
                        *value = level.into();
                    }
                }
            }
            visit(first, self.values);
        }
    }
}
