//! Powers of two.

use crate::series::{ONE, alternating};
use crate::{I2F30, I8F24};

/// 2^-x, for x from 0 to 1.
const HALVING: [u32; 7] =
    [ONE, 1_488_522_040, 515_878_639, 119_168_799, 20_577_644, 2_743_349, 236_084];

/// Two to the power, within 1e-8, and exact for a whole one. It saturates from a power of 1 on.
pub fn exp2(power: I8F24) -> I2F30 {
    if power >= I8F24::ONE {
        return I2F30::MAX;
    }
    // The terms' one is the result's two.
    let below_two = I8F24::ONE.to_bits().wrapping_sub(power.to_bits()) as u32;
    let halved = alternating(below_two << 8, &HALVING).unbounded_shr(below_two >> 24);
    I2F30::from_bits(halved as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_powers_are_exact() {
        let powers = [0, -1, -30, -31, -128].map(|power| exp2(I8F24::from_num(power)).to_bits());
        assert_eq!(powers, [1 << 30, 1 << 29, 1, 0, 0]);
    }

    #[test]
    fn powers_match_libm() {
        let ends = [0, -1, (1 << 24) - 1, 1 << 24, i32::MAX];
        for power in (i32::MIN..1 << 25).step_by(4099).chain(ends).map(I8F24::from_bits) {
            let error = exp2(power).to_num::<f64>() - libm::exp2(power.to_num()).min(2.0);
            assert!(error.abs() < 1e-8, "2^{power} is off by {error}");
        }
    }
}
