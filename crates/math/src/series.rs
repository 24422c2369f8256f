//! Polynomials in a fraction, at one multiply a term. Their tables of terms are minimax fits, and so
//! differ a little from the power series that they stand for.

/// One, with the 31 fraction bits that the terms have.
pub const ONE: u32 = 1 << 31;

/// `value` times a `fraction` of 32 bits, rounded down.
#[inline(always)]
pub fn part_of(value: u32, fraction: u32) -> u32 {
    ((u64::from(value) * u64::from(fraction)) >> 32) as u32
}

/// The sum of `terms[k] * (-fraction)^k`. The terms must fall, which keeps each partial sum positive.
#[inline(always)]
pub fn alternating<const N: usize>(fraction: u32, terms: &[u32; N]) -> u32 {
    // The partial sum is the second operand, for which the 750 takes fewer cycles when it is small.
    terms.iter().rev().fold(0, |sum, term| term.wrapping_sub(part_of(fraction, sum)))
}
