//! A logarithm cheap enough for every pixel.

/// The logarithm to base two, with 8 fraction bits and within 0.02: the mantissa, bent by a
/// parabola. That of zero is 0.
#[inline]
pub fn log2_q8(count: u32) -> i32 {
    let zeros = (count | 1).leading_zeros();
    let mantissa = (count << zeros >> 23) & 255;
    (((31 - zeros) << 8) + mantissa + ((mantissa * (256 - mantissa) * 88) >> 16)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logarithms_match_libm() {
        for count in (1..70_000).chain([u32::MAX]) {
            let error = f64::from(log2_q8(count)) / 256.0 - libm::log2(count.into());
            assert!(error.abs() < 0.02, "the logarithm of {count} is off by {error}");
        }
    }
}
