//! From a sum to a stored value: the gain, the leaky ReLU, one rounding and the limit.

use dropstone_math::mul_high;

use crate::format::{BIAS_MAX, CHANNELS_MAX, Channel, GAIN_BITS, GROUP_SUM_MAX};

/// How far a sum is shifted up, so that the high word of its product keeps fraction bits.
const HEADROOM_BITS: u32 = 8;
const FRACTION_BITS: u32 = GAIN_BITS + HEADROOM_BITS - 32;

// A group holds a channel or more. Its inputs and their zero points each reach GROUP_SUM_MAX.
const _: () = assert!(BIAS_MAX + CHANNELS_MAX * 2 * GROUP_SUM_MAX < 1 << (31 - HEADROOM_BITS));

#[derive(Clone, Copy)]
pub(crate) struct Rescale {
    /// Shifted up like a sum.
    bias: i32,
    /// For a sum that is not negative, and for one that is. A branch could not be predicted.
    gains: [i32; 2],
    /// The zero point, the limit and the half that rounds.
    offset: i32,
    greatest: u32,
}

impl Rescale {
    /// `bias` takes the place of the channel's own.
    pub fn new(channel: &Channel, bias: i32, limit: u32) -> Self {
        let zero = i32::from(channel.zero) + limit as i32;
        Self {
            bias: bias << HEADROOM_BITS,
            gains: [channel.gain.get(), channel.gain_negative.get()],
            offset: (2 * zero + 1) << (FRACTION_BITS - 1),
            greatest: 2 * limit,
        }
    }

    /// The value plus the limit.
    #[inline(always)]
    pub fn apply(&self, sum: i32) -> u32 {
        let sum = (sum << HEADROOM_BITS).wrapping_add(self.bias);
        let product = mul_high(sum, self.gains[(sum as u32 >> 31) as usize]);
        let value = product.wrapping_add(self.offset) >> FRACTION_BITS;
        if value as u32 <= self.greatest {
            return value as u32;
        }
        core::hint::cold_path();
        if value < 0 { 0 } else { self.greatest }
    }
}
