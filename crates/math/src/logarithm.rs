//! Logarithms.

/// The logarithm to base two, with 16 fraction bits and low by under two counts. That of zero is 0.
pub fn log2_q16(value: u64) -> i32 {
    let zeros = (value | 1).leading_zeros();
    let (mut log, mut mantissa) = (63 - zeros, ((value << zeros) >> 32) as u32);
    // Squaring doubles the logarithm, which moves its next bit in front of the point.
    for _ in 0..16 {
        let square = ((u64::from(mantissa) * u64::from(mantissa)) >> 32) as u32;
        let bit = square >> 31;
        (log, mantissa) = (log << 1 | bit, square << (1 - bit));
    }
    log as i32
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
            let shortfall = libm::log2(value as f64) * 65536.0 - f64::from(log2_q16(value));
            prop_assert!((0.0..2.0).contains(&shortfall));
        }
    }
}
