//! One pass over a crop, block by block, that leaves exact sums of products at five scales.
//!
//! A cell of level n is the sum of a square of pixels whose side is 2^n. A block is one cell of the
//! last level. Its smaller cells are kept in Z order, so that any four in turn make up a larger one.

use dropstone_base::limits::{BANDS_MAX, CROP_PX, CROP_SIDE_PX};
use dropstone_base::{Carver, Crop};
use dropstone_math::mul_high;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

pub(crate) const LEVELS: usize = 5;
const BLOCK_SIDE_PX: usize = 1 << (LEVELS - 1);
const BLOCKS_PER_SIDE: usize = CROP_SIDE_PX / BLOCK_SIDE_PX;
pub(crate) const BLOCKS: usize = BLOCKS_PER_SIDE * BLOCKS_PER_SIDE;

/// The cells of level 1 in a block.
const QUADS: usize = BLOCK_SIDE_PX * BLOCK_SIDE_PX / 4;

/// A crop from a block's first pixel to its last.
type Block = [u8; (BLOCK_SIDE_PX - 1) * CROP_SIDE_PX + BLOCK_SIDE_PX];

/// Where each quad starts in a block.
const QUAD_STARTS: [u16; QUADS] = {
    let (mut starts, mut quad) = ([0; QUADS], 0);
    while quad < QUADS {
        let x = quad & 1 | quad >> 1 & 2 | quad >> 2 & 4;
        let y = quad >> 1 & 1 | quad >> 2 & 2 | quad >> 3 & 4;
        starts[quad] = (2 * (y * CROP_SIDE_PX + x)) as u16;
        quad += 1;
    }
    starts
};

/// A band times its gain has a mean of one, with this many fraction bits.
const GAIN_BITS: u32 = 19;

/// The fraction bits of each band's part of brightness. A band's mean is taken as at least one
/// count, so a pixel's brightness is under 2^22 and a crop's adds up to at most 2^26.
const BRIGHTNESS_BITS: u32 = 11;
const _: () = assert!((4 * 255 * 255 * BANDS_MAX as u64) << BRIGHTNESS_BITS <= u32::MAX as u64);

/// The fraction bits of [`Plane::spot`].
pub(crate) const SPOT_BITS: u32 = 14;

/// A band, or brightness.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Plane {
    /// At each level, the sum of the cells' squares, and of their products with those of brightness.
    pub squares: [u64; LEVELS],
    pub products: [u64; LEVELS],
    /// The sum of the pixels.
    pub total: u32,
    /// The total that counts as a mean of one. It is never zero.
    pub unit: u32,
    /// How far the quad whose colour stands out most lies above its block, in means.
    pub spot: i32,
    gain: u32,
    cells: [u32; QUADS],
}

#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Brightness {
    pub plane: Plane,
    /// The brightest quad.
    pub highest: u64,
    /// How far the spot's colour stands out, on a scale of its own.
    spot_strength: i64,
    pixels: [[u32; 4]; QUADS],
}

/// Working memory for one crop. It may start as garbage.
#[derive(Debug)]
pub struct Scratch<'a> {
    pub(crate) bands: &'a mut [Plane],
    pub(crate) brightness: &'a mut Brightness,
}

impl<'a> Scratch<'a> {
    /// Takes what crops of so many bands need.
    pub fn carve(bands: u32, from: &mut Carver<'a>) -> Option<Self> {
        let bands = from.take(bands.clamp(1, BANDS_MAX) as usize);
        Some(Self { bands, brightness: from.take_one()? })
    }

    pub(crate) fn start(&mut self, crops: &[Crop]) {
        self.bands.zero();
        self.brightness.zero();
        self.brightness.plane.unit = ((self.bands.len() * CROP_PX) as u32) << BRIGHTNESS_BITS;
        for (band, crop) in self.bands.iter_mut().zip(crops) {
            band.total = total(crop);
            band.unit = band.total.max(CROP_PX as u32);
            band.gain = ((CROP_PX as u32) << GAIN_BITS) / band.unit;
        }
    }

    pub(crate) fn add_block(&mut self, crops: &[Crop], block: usize) {
        let (down, across) = (block / BLOCKS_PER_SIDE % BLOCKS_PER_SIDE, block % BLOCKS_PER_SIDE);
        let start = (down * CROP_SIDE_PX + across) * BLOCK_SIDE_PX;
        self.brightness.add_pixels(self.bands, crops, start);
        for (band, crop) in self.bands.iter_mut().zip(crops) {
            if let Some(block) = block_at(crop, start) {
                band.add_pixels(block, &self.brightness.pixels);
            }
        }
        self.find_spot();
        for level in 1..LEVELS {
            let (brightness, count) = (self.brightness.plane.cells, QUADS >> (2 * (level - 1)));
            for plane in self.bands.iter_mut().chain([&mut self.brightness.plane]) {
                plane.add_cells(level, &brightness[..count.min(QUADS)]);
            }
        }
    }

    /// Keeps the quad whose bands depart from their block's most unequally.
    #[inline(never)]
    fn find_spot(&mut self) {
        let mut blocks = [0u32; BANDS_MAX as usize];
        for (block, band) in blocks.iter_mut().zip(&*self.bands) {
            *block = band.cells.iter().fold(0, |sum, &cell| sum.wrapping_add(cell));
        }
        for quad in 0..QUADS {
            let (mut sum, mut squares) = (0i32, 0i64);
            for (band, block) in self.bands.iter().zip(blocks) {
                let departure = band.departure(quad, block);
                sum = sum.wrapping_add(departure);
                squares = squares.wrapping_add(i64::from(departure).pow(2));
            }
            let strength =
                squares.wrapping_mul(self.bands.len() as i64).wrapping_sub(i64::from(sum).pow(2));
            if strength > self.brightness.spot_strength {
                self.brightness.spot_strength = strength;
                for (band, block) in self.bands.iter_mut().zip(blocks) {
                    band.spot = band.departure(quad, block);
                }
            }
        }
    }
}

impl Brightness {
    #[inline(never)]
    fn add_pixels(&mut self, bands: &[Plane], crops: &[Crop], start: usize) {
        let (mut squares, mut total, mut highest) = (0u64, 0u32, 0);
        for ((pixels, cell), &at) in
            self.pixels.iter_mut().zip(&mut self.plane.cells).zip(&QUAD_STARTS)
        {
            let mut sums = [0u32; 4];
            for (band, crop) in bands.iter().zip(crops) {
                let Some(block) = block_at(crop, start) else { return };
                for (sum, level) in sums.iter_mut().zip(quad(block, at)) {
                    *sum = sum.wrapping_add(level.wrapping_mul(band.gain));
                }
            }
            *pixels = sums.map(|sum| sum >> (GAIN_BITS - BRIGHTNESS_BITS));
            *cell = pixels.iter().sum();
            squares = pixels.iter().fold(squares, |sum, &pixel| add_product(sum, pixel, pixel));
            (total, highest) = (total.wrapping_add(*cell), highest.max(*cell));
        }
        self.plane.squares[0] = self.plane.squares[0].wrapping_add(squares);
        self.plane.total = self.plane.total.wrapping_add(total);
        self.highest = self.highest.max(highest.into());
    }
}

impl Plane {
    /// Adds level 0 of a band, and leaves its quads in `cells`.
    #[inline(never)]
    fn add_pixels(&mut self, block: &Block, brightness: &[[u32; 4]; QUADS]) {
        let (mut squares, mut products) = (0u32, self.products[0]);
        for ((cell, brightness), &at) in self.cells.iter_mut().zip(brightness).zip(&QUAD_STARTS) {
            let (levels, mut product) = (quad(block, at), 0u32);
            for (level, &bright) in levels.into_iter().zip(brightness) {
                squares += level * level;
                product = product.wrapping_add(level.wrapping_mul(bright));
            }
            products = products.wrapping_add(product.into());
            *cell = levels.iter().sum();
        }
        self.squares[0] = self.squares[0].wrapping_add(squares.into());
        self.products[0] = products;
    }

    /// Adds as many cells as `brightness` has to `level`, and leaves the next level's in their place.
    #[inline(never)]
    fn add_cells(&mut self, level: usize, brightness: &[u32]) -> Option<()> {
        let (mut squares, mut products) = (*self.squares.get(level)?, self.products[level]);
        for (&cell, &bright) in self.cells.iter().zip(brightness) {
            squares = add_product(squares, cell, cell);
            products = add_product(products, cell, bright);
        }
        (self.squares[level], self.products[level]) = (squares, products);
        for larger in 0..brightness.len().min(QUADS) / 4 {
            let parts = self.cells.as_chunks::<4>().0.get(larger)?;
            *self.cells.get_mut(larger)? =
                parts.iter().fold(0, |sum, &part| part.wrapping_add(sum));
        }
        Some(())
    }

    /// How far a quad lies above the mean of its `block`, with [`SPOT_BITS`].
    #[inline(always)]
    fn departure(&self, quad: usize, block: u32) -> i32 {
        // In 256ths of a count, so under 2^16. The lifts make up the rest of the 32 bits dropped.
        let above = self.cells[quad % QUADS].wrapping_mul(QUADS as u32).wrapping_sub(block) as i32;
        mul_high(above << 14, (self.gain << (SPOT_BITS + 32 - 8 - 14 - GAIN_BITS)) as i32)
    }
}

/// Adds four pixels at a time, as two pairs of 16-bit sums. Their order in the word does not matter.
#[inline(never)]
fn total(crop: &Crop) -> u32 {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let row_total = |row: &[u8; CROP_SIDE_PX]| {
        let words = row.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes));
        let pair: u32 = words.map(|word| (word & EVEN_BYTES) + (word >> 8 & EVEN_BYTES)).sum();
        (pair >> 16) + (pair & 0xffff)
    };
    crop.as_chunks().0.iter().map(row_total).sum()
}

#[inline(always)]
fn block_at(crop: &Crop, start: usize) -> Option<&Block> {
    crop.get(start..)?.first_chunk()
}

#[inline(always)]
fn quad(block: &Block, start: u16) -> [u32; 4] {
    // The last start has every bit that any has. The mask shows the compiler that none is beyond it.
    let start = usize::from(start & QUAD_STARTS[QUADS - 1]);
    [0, 1, CROP_SIDE_PX, CROP_SIDE_PX + 1].map(|step| block[start + step].into())
}

#[inline(always)]
fn add_product(sum: u64, a: u32, b: u32) -> u64 {
    sum.wrapping_add(u64::from(a) * u64::from(b))
}
