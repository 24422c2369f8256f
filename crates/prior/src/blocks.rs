//! A crop at a glance: the sums of its 4 x 4 blocks.

use dropstone_base::Crop;
use dropstone_base::limits::{CROP_PX, CROP_SIDE_PX};

/// The blocks along each side of a crop.
pub const BLOCKS_PER_SIDE: usize = 4;

/// The blocks in a crop.
pub const BLOCKS: usize = BLOCKS_PER_SIDE * BLOCKS_PER_SIDE;

/// The pixels in one band of a block.
pub const BLOCK_PX: usize = CROP_PX / BLOCKS;

const BLOCK_SIDE_PX: usize = CROP_SIDE_PX / BLOCKS_PER_SIDE;

/// The sum of `value` over each block of a crop-sized image, row by row. Wraps.
#[inline]
pub fn block_sums<T>(image: &[T; CROP_PX], value: impl Fn(&T) -> i32) -> [i32; BLOCKS] {
    let mut sums = [0i32; BLOCKS];
    for (index, run) in image.as_chunks::<BLOCK_SIDE_PX>().0.iter().enumerate() {
        let down = index / (BLOCKS_PER_SIDE * BLOCK_SIDE_PX);
        let sum = &mut sums[(down * BLOCKS_PER_SIDE + index % BLOCKS_PER_SIDE) % BLOCKS];
        *sum = run.iter().fold(*sum, |sum, pixel| sum.wrapping_add(value(pixel)));
    }
    sums
}

/// The sum of each block of a crop, row by row.
#[inline(never)]
pub fn grey_block_sums(crop: &Crop) -> [i32; BLOCKS] {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let mut sums = [0; BLOCKS];
    let strips = crop.as_chunks::<{ CROP_SIDE_PX * BLOCK_SIDE_PX }>().0;
    for (sums, strip) in sums.as_chunks_mut::<BLOCKS_PER_SIDE>().0.iter_mut().zip(strips) {
        // Each half of a word adds up 128 pixels, so the order of the bytes does not matter.
        let mut halves = [0u32; BLOCKS_PER_SIDE];
        for line in strip.as_chunks::<CROP_SIDE_PX>().0 {
            for (index, &bytes) in line.as_chunks::<4>().0.iter().enumerate() {
                let word = u32::from_ne_bytes(bytes);
                halves[index * 4 / BLOCK_SIDE_PX] += (word & EVEN_BYTES) + (word >> 8 & EVEN_BYTES);
            }
        }
        *sums = halves.map(|halves| ((halves >> 16) + (halves & 0xffff)) as i32);
    }
    sums
}

/// Each block's sum over all bands.
pub fn band_block_sums(bands: &[Crop]) -> [i32; BLOCKS] {
    let mut totals = [0i32; BLOCKS];
    for band in bands {
        for (total, sum) in totals.iter_mut().zip(grey_block_sums(band)) {
            *total = total.wrapping_add(sum);
        }
    }
    totals
}
