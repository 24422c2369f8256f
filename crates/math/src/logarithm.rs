//! Logarithms.

use crate::series::{alternating, part_of};

/// log2(1 + x) / x, for x from 0 to 1.
const LOGARITHM: [u32; 6] =
    [3_097_859_265, 1_542_498_268, 984_126_927, 600_298_767, 265_105_177, 56_815_122];

/// The logarithm to base two, with 16 fraction bits and within 1e-5. That of zero is 0.
pub fn log2_q16(value: u64) -> i32 {
    let zeros = (value | 1).leading_zeros();
    let mantissa = ((value << zeros) >> 31) as u32;
    let fraction_q31 = part_of(mantissa, alternating(mantissa, &LOGARITHM));
    (((63 - zeros) << 16) + (((fraction_q31 >> 14) + 1) >> 1)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn zero_and_powers_of_two_are_exact() {
        assert_eq!([0, 1, 2, 1 << 63].map(log2_q16), [0, 0, 1 << 16, 63 << 16]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn logarithms_match_libm(value: u64, shift in 0..64u32) {
            let value = (value >> shift).max(1);
            let error = f64::from(log2_q16(value)) / 65536.0 - libm::log2(value as f64);
            prop_assert!(error.abs() < 1e-5);
        }
    }
}
