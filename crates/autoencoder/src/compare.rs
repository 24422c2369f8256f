//! Compares one band's samples with their reconstruction. Both are stored plus `SAMPLE_MAX`.

use dropstone_base::Crop;
use dropstone_base::limits::CROP_PX;

pub(crate) type Samples = [u16; CROP_PX];

/// An error map drops this many of a sample's fraction bits.
pub(crate) const MAP_SHIFT: u32 = 3;

const ERROR_SHOWN_MAX: i32 = (256 << MAP_SHIFT) - 1;

/// The byte of the map for each error from the most negative that fits.
static SHOWN: [u8; 2 * ERROR_SHOWN_MAX as usize + 1] = {
    let (mut table, mut at) = ([0; _], 0);
    while at <= 2 * ERROR_SHOWN_MAX {
        table[at as usize] = (at.abs_diff(ERROR_SHOWN_MAX) >> MAP_SHIFT) as u8;
        at += 1;
    }
    table
};

/// Fills the error map, and returns the sum of the squared errors.
#[inline(never)]
pub(crate) fn map_errors(samples: &Samples, reconstructed: &Samples, map: &mut Crop) -> u64 {
    let pairs = samples.as_chunks::<16>().0.iter().zip(reconstructed.as_chunks::<16>().0);
    let mut squares = 0;
    for ((samples, reconstructed), map) in pairs.zip(map.as_chunks_mut::<16>().0) {
        let mut small = 0;
        for ((&sample, &reconstructed), shown) in samples.iter().zip(reconstructed).zip(map) {
            let error = i32::from(sample) - i32::from(reconstructed);
            if let Some(&byte) = SHOWN.get((error + ERROR_SHOWN_MAX) as usize) {
                (*shown, small) = (byte, small + (error * error) as u32);
            } else {
                core::hint::cold_path();
                (*shown, squares) = (u8::MAX, squares + u64::from(error.unsigned_abs().pow(2)));
            }
        }
        squares += u64::from(small);
    }
    squares
}

/// How many squared errors lie above `mean_square`.
#[inline(never)]
pub(crate) fn count_outliers(samples: &Samples, reconstructed: &Samples, mean_square: u32) -> u32 {
    let errors = samples.iter().zip(reconstructed).map(|(&a, &b)| u32::from(a.abs_diff(b)));
    errors.filter(|error| error * error > mean_square).count() as u32
}
