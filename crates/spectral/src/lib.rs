//! The `spectral` representation: a short vector for the colour of a tile or a target.
//!
//! Every band is measured against its own mean, and brightness is the mean of the bands so measured,
//! so exposure drops out. Shading moves all bands with brightness; what brightness leaves
//! unexplained is a change of material.
//!
//! ```
//! use dropstone_base::Carver;
//! use dropstone_spectral::{Cursor, Scratch, columns};
//!
//! let bands = [[160; 4096], [80; 4096], [40; 4096]];
//! let mut arena = vec![0; Carver::bytes_for(|from| Scratch::carve(3, from)) / 8];
//! let mut scratch = Scratch::carve(3, &mut Carver::of_words(&mut arena)).unwrap();
//!
//! let (mut cursor, mut values) = (Cursor::default(), vec![0; columns(3).len()]);
//! while !cursor.advance(&bands, &mut scratch, &mut values).is_done() {}
//! let tint = columns(3).iter().position(|column| column.name == "tint_1").unwrap();
//! assert_eq!(values[tint], 1 << columns(3)[tint].fraction_bits); // One octave over the rest.
//! ```
#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]

mod columns;
mod sums;
mod values;

use dropstone_base::{Crop, Progress};

pub use columns::{columns, dims, rising_columns};
pub use sums::Scratch;

const BLOCKS_PER_UNIT: usize = 4;

/// Describes one crop. It starts from its default; give it the same arguments at every call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    block_next: usize,
}

impl Cursor {
    /// Does one bounded unit, and with the last writes the [`dims`] values. `scratch` must have been
    /// carved for as many bands as there are.
    #[inline(never)]
    pub fn advance(
        &mut self,
        bands: &[Crop],
        scratch: &mut Scratch,
        values: &mut [i32],
    ) -> Progress {
        if self.block_next == 0 {
            scratch.start(bands);
        }
        let stop = sums::BLOCKS.min(self.block_next.saturating_add(BLOCKS_PER_UNIT));
        for block in self.block_next..stop {
            scratch.add_block(bands, block);
        }
        self.block_next = stop;
        if stop == sums::BLOCKS {
            values::write(scratch, values);
        }
        Progress::done_if(stop == sums::BLOCKS)
    }
}
