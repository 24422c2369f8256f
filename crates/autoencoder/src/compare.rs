//! Compares one band's samples with their reconstruction. Both are stored plus `SAMPLE_MAX`.

use dropstone_base::Crop;
use dropstone_base::limits::CROP_PX;

pub(crate) type Samples = [u16; CROP_PX];

/// An error map drops this many of a sample's fraction bits.
pub(crate) const MAP_SHIFT: u32 = 3;

/// Fills the error map, and returns the sum of the squared errors.
#[inline(never)]
pub(crate) fn map_errors(samples: &Samples, reconstructed: &Samples, map: &mut Crop) -> u64 {
    let pairs = samples.as_chunks::<8>().0.iter().zip(reconstructed.as_chunks::<8>().0);
    let mut squares = 0;
    for ((samples, reconstructed), map) in pairs.zip(map.as_chunks_mut::<8>().0) {
        for ((&sample, &reconstructed), shown) in samples.iter().zip(reconstructed).zip(map) {
            let error = (i32::from(sample) - i32::from(reconstructed)).unsigned_abs();
            squares += u64::from(error * error);
            *shown = (error >> MAP_SHIFT).min(255) as u8;
        }
    }
    squares
}

/// How many squared errors lie above `mean_square`.
#[inline(never)]
pub(crate) fn count_outliers(samples: &Samples, reconstructed: &Samples, mean_square: u32) -> u32 {
    let errors = samples.iter().zip(reconstructed).map(|(&a, &b)| u32::from(a.abs_diff(b)));
    errors.filter(|error| error * error > mean_square).count() as u32
}
