//! Square roots.

/// The roots of the multiples of 2^24, with 8 fraction bits.
static ROOTS: [u32; 257] = {
    let (mut roots, mut index) = ([0; 257], 0);
    while index < roots.len() {
        roots[index] = ((index as u64) << 40).isqrt() as u32;
        index += 1;
    }
    roots
};

/// The square root, rounded down. `u32::isqrt` would divide twice.
#[inline]
pub fn sqrt_u32(value: u32) -> u32 {
    let shift = (value | 1).leading_zeros() / 2;
    let scaled = value << (2 * shift);
    let (index, between) = ((scaled >> 24) as usize, scaled >> 8 & 0xffff);
    // The chord lies under the curve by about a quarter at most, so this is the root or one below.
    let rise = (ROOTS[index + 1] - ROOTS[index]).wrapping_mul(between) >> 16;
    let root = (ROOTS[index] + rise) >> (8 + shift);
    root + u32::from(value - root * root > 2 * root)
}

/// The square root, rounded down. `u64::isqrt` would divide in 64 bits.
pub fn sqrt_u64(value: u64) -> u32 {
    if let Ok(small) = u32::try_from(value) {
        return sqrt_u32(small);
    }
    let shift = value.leading_zeros() / 2;
    let scaled = value << (2 * shift);
    let (high, low) = ((scaled >> 32) as u32, scaled as u32);
    // One Newton step from the root of the high word lands on the root or one above it.
    let upper = sqrt_u32(high);
    let lower = ((high - upper * upper) << 15 | low >> 17).checked_div(upper).unwrap_or(0);
    let root = (upper << 16).saturating_add(lower);
    (root - u32::from(u64::from(root) * u64::from(root) > scaled)) >> shift
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn every_square_of_32_bits_starts_a_new_root() {
        for root in 0..=0xffff {
            assert_eq!([root * root, root * root + 2 * root].map(sqrt_u32), [root; 2]);
        }
    }

    #[test]
    fn the_ends_of_the_range_have_roots() {
        for value in [0, 1, u32::MAX.into(), 1 << 32, 1 << 62, (1 << 62) - 1, u64::MAX] {
            assert_eq!(u64::from(sqrt_u64(value)), value.isqrt());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn roots_round_down(value: u64, shift in 0..64u32) {
            let root = (value >> shift).isqrt();
            for value in [value >> shift, root * root, (root * root).saturating_sub(1)] {
                prop_assert_eq!(u64::from(sqrt_u64(value)), value.isqrt());
            }
        }
    }
}
