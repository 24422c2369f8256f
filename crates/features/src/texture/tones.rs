//! Percentiles of log light.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// Tones lie within this many 256ths of an octave of zero.
pub const TONE_MAX: i32 = 8 * 256 - 1;

const BINS: usize = 512;
const BIN_BITS: u32 = 3;

/// How many cells have each tone.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Tones {
    bins: [u16; BINS],
    count: u64,
}

impl Tones {
    pub fn clear(&mut self) {
        self.bins.fill(0);
        self.count = 0;
    }

    #[inline(always)]
    pub fn add(&mut self, tone_q8: i32) {
        self.bins[((tone_q8 + TONE_MAX) >> BIN_BITS) as usize % BINS] += 1;
        self.count += 1;
    }

    pub fn count(&self) -> u32 {
        self.count as u32
    }

    /// The tones that these rising percentages lie below; zeros if there are none.
    pub fn percentiles<const N: usize>(&self, percentages: [u32; N]) -> [i32; N] {
        let (mut bin, mut below) = (0, 0);
        percentages.map(|percent| {
            let wanted = ((self.count() * percent) << BIN_BITS) / 100;
            while let Some(here) = self.bins.get(bin).map(|&count| u32::from(count)) {
                if below + (here << BIN_BITS) > wanted {
                    let within = (wanted - below) / here.max(1);
                    return ((bin as i32) << BIN_BITS) + within as i32 - TONE_MAX;
                }
                (bin, below) = (bin + 1, below + (here << BIN_BITS));
            }
            0
        })
    }
}
