//! Turns a crop's sums into its values. Those that are logarithms are in octaves.

use dropstone_base::limits::{BANDS_MAX, CROP_SIDE_PX};
use dropstone_math::{div_i64_sat, div_u64, log2_q16, round_shift, sqrt_u64};

use crate::columns::FRACTION_BITS;
use crate::sums::{Plane, SPOT_BITS, Scratch};

/// The fraction bits of a variance, which is in squared means and at most 255.
const VARIANCE_BITS: u32 = 28;

/// The level whose one cell is the whole crop.
const WHOLE: usize = CROP_SIDE_PX.ilog2() as usize;

/// The variance of a deviation of so many thousandths of the mean.
const fn variance_of(thousandths: i64) -> i64 {
    ((thousandths * thousandths) << VARIANCE_BITS) / 1_000_000
}

// Floors are added to variances, so that a featureless crop is not an extreme one.
const COLOUR_FLOOR: i64 = variance_of(2);
const DETAIL_FLOOR: i64 = variance_of(4);
const SLOPE_FLOOR: i64 = variance_of(20);
const CONTRAST_FLOOR: i64 = variance_of(50);
const HIGHLIGHT_FLOOR_Q16: i32 = (1 << 16) / 50;

/// The variation of the cells of level `fine` within those of level `coarse`.
#[derive(Clone, Copy)]
struct Scales {
    fine: usize,
    coarse: usize,
}

const GRAIN: Scales = Scales { fine: 0, coarse: 1 };
const MOTTLING: Scales = Scales { fine: 2, coarse: 3 };
const SHADING: Scales = Scales { fine: 4, coarse: WHOLE };
const PIXELS: Scales = Scales { fine: 0, coarse: WHOLE };
const QUADS: Scales = Scales { fine: 1, coarse: WHOLE };
const PATCHES: Scales = Scales { fine: 3, coarse: WHOLE };

/// One number for each band.
struct PerBand {
    each: [i64; BANDS_MAX as usize],
    mean: i64,
}

/// Writes the values in the order of [`columns`](crate::columns).
pub(crate) fn write(crop: &Scratch, values: &mut [i32]) {
    let mut slots = values.iter_mut();
    let mut put = |values_q16: &[i64]| {
        for (&value, slot) in values_q16.iter().zip(&mut slots) {
            *slot = round_shift(value, 16 - FRACTION_BITS) as i32;
        }
    };
    let (brightness, coloured) = (&crop.brightness.plane, crop.bands.len() > 1);

    if coloured {
        let patchiness = log_deviation(unexplained(crop, PATCHES).mean, COLOUR_FLOOR)
            - log_deviation(PATCHES.variance(brightness), CONTRAST_FLOOR);
        put(&[patchiness, log_deviation(unexplained(crop, GRAIN).mean, DETAIL_FLOOR)]);
    }
    for scales in [GRAIN, MOTTLING, SHADING] {
        put(&[log_deviation(scales.variance(brightness), DETAIL_FLOOR)]);
    }
    put(&[highlight(crop)]);
    if !coloured {
        return;
    }

    let tints = per_band(crop, |band| log2_q16(band.unit.into()).into());
    let shares = unexplained(crop, QUADS);
    let slopes = per_band(crop, |band| PIXELS.covariance(band, brightness));
    let spots = per_band(crop, |band| i64::from(band.spot) << (16 - SPOT_BITS));
    // Eight bits give way so that the divisor fits a word.
    let contrast = ((PIXELS.variance(brightness) + SLOPE_FLOOR) >> 8) as u32;
    for band in 0..crop.bands.len().min(BANDS_MAX as usize) {
        put(&[
            tints.each[band] - tints.mean,
            log_deviation(shares.each[band], COLOUR_FLOOR)
                - log_deviation(shares.mean, COLOUR_FLOOR),
            div_i64_sat((slopes.each[band] - slopes.mean) << 8, contrast).into(),
            spots.each[band] - spots.mean,
        ]);
    }
}

impl Scales {
    fn variance(self, plane: &Plane) -> i64 {
        self.between(&plane.squares, plane, plane)
    }

    fn covariance(self, band: &Plane, brightness: &Plane) -> i64 {
        self.between(&band.products, band, brightness)
    }

    /// The covariance of two planes, from the `sums` of their products at each level.
    #[inline(never)]
    fn between(self, sums: &[u64], one: &Plane, other: &Plane) -> i64 {
        let on_common_scale = |level: usize| match sums.get(level) {
            Some(sum) => sum.wrapping_shl(2 * (WHOLE - level) as u32),
            None => u64::from(one.total) * u64::from(other.total),
        };
        let scatter = on_common_scale(self.fine).wrapping_sub(on_common_scale(self.coarse)) as i64;
        in_means(scatter.unsigned_abs(), one, other) * scatter.signum()
    }

    /// What rounding to whole counts adds to a band's variance: a twelfth of a count for a pixel,
    /// and a quarter as much with each level. Left in, it would make a dark crop seem speckled.
    fn rounding(self, band: &Plane) -> i64 {
        let at = |level: usize| ((1u64 << (4 * WHOLE)) / 12).unbounded_shr(2 * level as u32);
        in_means(at(self.fine) - at(self.coarse), band, band)
    }
}

/// `scatter` over the units of both planes, with [`VARIANCE_BITS`].
fn in_means(scatter: u64, one: &Plane, other: &Plane) -> i64 {
    let early_bits = scatter.leading_zeros().min(VARIANCE_BITS);
    let halfway = div_u64(scatter << early_bits, one.unit) << (VARIANCE_BITS - early_bits);
    div_u64(halfway, other.unit).min(256 << VARIANCE_BITS) as i64
}

/// The variance of each band that neither a straight line on brightness nor rounding explains.
fn unexplained(crop: &Scratch, scales: Scales) -> PerBand {
    let (brightness, bands) = (&crop.brightness.plane, crop.bands.len() as u32);
    // This deviation, and each one that it explains, has 22 fraction bits.
    let deviation = sqrt_u64(((scales.variance(brightness) + COLOUR_FLOOR) as u64) << 16);
    per_band(crop, |band| {
        let explained = div_i64_sat(scales.covariance(band, brightness) << 16, deviation);
        // Brightness holds a band's own share of the rounding.
        let rounding = scales.rounding(band);
        let rounding = rounding - i64::from(div_i64_sat(rounding, bands));
        (scales.variance(band) - (i64::from(explained).pow(2) >> 16) - rounding).max(0)
    })
}

/// The logarithm of how far the brightest quad lies above the mean.
fn highlight(crop: &Scratch) -> i64 {
    let plane = &crop.brightness.plane;
    let quads = (CROP_SIDE_PX * CROP_SIDE_PX / 4) as u64;
    let above = crop.brightness.highest.wrapping_mul(quads).saturating_sub(plane.total.into());
    let above_q16 = div_i64_sat((above << 16) as i64, plane.unit);
    (log2_q16(above_q16.saturating_add(HIGHLIGHT_FLOOR_Q16) as u64) - (16 << 16)).into()
}

fn log_deviation(variance: i64, floor: i64) -> i64 {
    i64::from(log2_q16((variance + floor) as u64) - ((VARIANCE_BITS as i32) << 16)) >> 1
}

fn per_band(crop: &Scratch, of: impl Fn(&Plane) -> i64) -> PerBand {
    let mut each = [0; BANDS_MAX as usize];
    for (slot, band) in each.iter_mut().zip(&*crop.bands) {
        *slot = of(band);
    }
    let sum: i64 = each.iter().sum();
    let mean = div_u64(sum.unsigned_abs(), crop.bands.len() as u32) as i64;
    PerBand { each, mean: mean.wrapping_mul(sum.signum()) }
}
