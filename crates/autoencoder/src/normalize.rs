//! From a tile's counts to samples.

use dropstone_base::Crop;
use dropstone_base::limits::{CROP_PX, CROP_SIDE_PX};
use dropstone_math::{div_u64_sat, round_shift, sqrt_u64};

use crate::format::{Normalization, SAMPLE_MAX, Scaling};
use crate::model::Model;

const DIVISOR_BITS: u32 = 20;
/// Half a count, which keeps a flat tile finite.
const DIVISOR_MIN: u32 = 1 << (DIVISOR_BITS - 1);
const AREA_BITS: u32 = CROP_PX.ilog2();

impl Scaling {
    /// The sample for `value`, which fits 16 bits.
    #[inline(always)]
    pub(crate) fn apply(&self, value: i32) -> i32 {
        let gain = i64::from(self.gain_q16.get());
        let product = i64::from(value << 8) * gain - i64::from(self.offset_q8.get()) * gain;
        let sample = round_shift(product, 8 + 16);
        if (sample + i64::from(SAMPLE_MAX)) as u64 <= u64::from(2 * SAMPLE_MAX) {
            return sample as i32;
        }
        core::hint::cold_path();
        sample.signum() as i32 * SAMPLE_MAX as i32
    }

    fn dividing(offset_q8: u32, divisor: u32, sample_bits: u32) -> Self {
        let gain = div_u64_sat(1 << (sample_bits + 16 + DIVISOR_BITS), divisor.max(DIVISOR_MIN));
        Self { offset_q8: (offset_q8 as i32).into(), gain_q16: (gain as i32).into() }
    }
}

/// Gives each band of `tile` its scaling, unless the model has one for each pixel.
#[inline(never)]
pub(crate) fn measure(model: &Model, tile: &[Crop], scalings: &mut [Scaling]) {
    let sample_bits = model.normalization().sample_bits();
    match model.normalization() {
        Normalization::Tile => {
            for (scaling, band) in scalings.iter_mut().zip(tile) {
                *scaling = standardizing(band, sample_bits);
            }
        }
        Normalization::MinMax => {
            let counts = tile.as_flattened().iter().map(|&count| u32::from(count));
            let (least, greatest) = counts
                .fold((255, 0), |(least, greatest), count| (count.min(least), count.max(greatest)));
            let range = greatest.saturating_sub(least);
            scalings.fill(Scaling::dividing(least << 8, range << DIVISOR_BITS, sample_bits));
        }
        Normalization::Band | Normalization::Pixel => {
            dropstone_base::copy(scalings, model.scalings);
        }
    }
}

fn standardizing(band: &Crop, sample_bits: u32) -> Scaling {
    let (mut sum, mut squares) = (0, 0);
    for counts in band.as_chunks::<8>().0 {
        for count in counts.map(u32::from) {
            (sum, squares) = (sum + count, squares + count * count);
        }
    }
    let variance = (u64::from(squares) << AREA_BITS) - u64::from(sum) * u64::from(sum);
    let deviation = sqrt_u64(variance << (2 * (DIVISOR_BITS - AREA_BITS)));
    Scaling::dividing(round_shift(sum.into(), AREA_BITS - 8) as u32, deviation, sample_bits)
}

/// One band of a tile, and how it is normalized.
#[derive(Clone, Copy)]
pub(crate) struct Band<'a> {
    pub model: &'a Model<'a>,
    pub counts: &'a Crop,
    pub scaling: &'a Scaling,
}

impl Band<'_> {
    /// Writes what `convert` makes of each sample to rows that lie `PITCH` apart.
    #[inline(never)]
    pub fn write<T: Copy, const PITCH: usize>(&self, to: &mut [T], convert: impl Fn(i32) -> T) {
        let rows = to.as_chunks_mut::<PITCH>().0.iter_mut();
        let rows = rows.zip(self.counts.as_chunks::<CROP_SIDE_PX>().0);
        let converted = |scaling: &Scaling, count: u8| convert(scaling.apply(count.into()));
        if self.model.normalization() == Normalization::Pixel {
            let scalings = self.model.scalings.as_chunks::<CROP_SIDE_PX>().0;
            for ((row, counts), scalings) in rows.zip(scalings) {
                for ((value, &count), scaling) in row.iter_mut().zip(counts).zip(scalings) {
                    *value = converted(scaling, count);
                }
            }
            return;
        }
        let table: [T; 256] = core::array::from_fn(|count| converted(self.scaling, count as u8));
        for (row, counts) in rows {
            for (values, counts) in
                row.as_chunks_mut::<16>().0.iter_mut().zip(counts.as_chunks::<16>().0)
            {
                for (value, &count) in values.iter_mut().zip(counts) {
                    *value = table[usize::from(count)];
                }
            }
        }
    }
}
