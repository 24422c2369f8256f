//! Angles in radians.

use core::num::NonZeroU32;

use crate::series::{ONE, alternating, part_of};
use crate::{I2F30, I3F29};

/// sin(x) / x and cos(x) up to an eighth of a turn, and atan(x) / x up to 1, all in the square of x.
const SINE: [u32; 4] = [ONE, 357_913_598, 17_892_788, 418_665];
const COSINE: [u32; 5] = [ONE, 1_073_741_818, 89_478_392, 2_982_160, 52_378];
const ARCTANGENT: [u32; 9] = [
    ONE,
    715_820_446,
    429_290_490,
    304_641_428,
    227_073_172,
    158_198_170,
    88_307_742,
    32_496_378,
    5_631_099,
];

const EIGHTH_TURN: i32 = I3F29::FRAC_PI_4.to_bits();
const QUARTER_TURN: i32 = I3F29::FRAC_PI_2.to_bits();
const HALF_TURN: i32 = I3F29::PI.to_bits();

/// The sine and cosine, each within 1e-8.
pub fn sin_cos(radians: I3F29) -> (I2F30, I2F30) {
    let angle = radians.to_bits().unsigned_abs();
    let quadrant = (angle + EIGHTH_TURN as u32) / QUARTER_TURN as u32;
    let rest = angle.wrapping_sub(quadrant * QUARTER_TURN as u32) as i32;
    let size = rest.unsigned_abs() << 3;
    let square = part_of(size, size);
    let sin = (part_of(size, alternating(square, &SINE)) >> 1) as i32;
    let (sin, cos) =
        (if rest < 0 { -sin } else { sin }, (alternating(square, &COSINE) >> 1) as i32);
    let (sin, cos) = match quadrant {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    };
    (I2F30::from_bits(if radians.is_negative() { -sin } else { sin }), I2F30::from_bits(cos))
}

/// The angle of (`x`, `y`) from the x axis, from -pi to pi, within 2e-8; zero at the origin.
pub fn atan2(y: i64, x: i64) -> I3F29 {
    let sizes = [y, x].map(i64::unsigned_abs);
    let zeros = (sizes[0] | sizes[1] | 1).leading_zeros();
    let [across, along] = sizes.map(|size| ((size << zeros) >> 32) as u32);
    let tangent = ratio(across.min(along), across.max(along));
    let mut angle =
        (part_of(tangent, alternating(part_of(tangent, tangent), &ARCTANGENT)) >> 2) as i32;
    if across > along {
        angle = QUARTER_TURN - angle;
    }
    if x < 0 {
        angle = HALF_TURN - angle;
    }
    I3F29::from_bits(if y < 0 { -angle } else { angle })
}

/// `short / long` as a fraction of 32 bits, low by under 2^-27. `long` has its top bit set.
#[inline(always)]
fn ratio(short: u32, long: u32) -> u32 {
    // A reciprocal that is low by up to 2^-14 of itself, and one Newton step.
    let reciprocal = (u32::MAX / NonZeroU32::MIN.saturating_add(long >> 16)) << 15;
    let shortfall = (ONE - 1).wrapping_sub(part_of(long, reciprocal)) << 1;
    let rough = part_of(short, reciprocal);
    rough.wrapping_add(part_of(rough, shortfall)) << 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn assert_angle(y: i64, x: i64) {
        let error = atan2(y, x).to_num::<f64>() - libm::atan2(y as f64, x as f64);
        assert!(error.abs() < 2e-8, "({x}, {y}) is off by {error}");
    }

    #[test]
    fn sines_and_cosines_match_libm() {
        for radians in (i32::MIN..=i32::MAX).step_by(65_537).map(I3F29::from_bits) {
            let (sin, cos) = sin_cos(radians);
            assert!((sin.to_num::<f64>() - libm::sin(radians.to_num())).abs() < 1e-8);
            assert!((cos.to_num::<f64>() - libm::cos(radians.to_num())).abs() < 1e-8);
        }
    }

    #[test]
    fn axes_and_diagonals_have_angles() {
        let values = [i64::MIN, -1, 0, 1, i64::MAX];
        values.iter().for_each(|&y| values.iter().for_each(|&x| assert_angle(y, x)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn angles_match_libm(y: i64, x: i64, shift in 0..64u32) {
            assert_angle(y >> shift, x >> shift);
        }
    }
}
