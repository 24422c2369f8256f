//! The random choices of a forest, spread evenly over its trees.
//!
//! Taken alone, the choices along any path are independent and uniform, as the method asks. From
//! tree to tree they are stratified, so that a hundred trees stray less from endless ones.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::tree::DEPTH;

/// A number from 0 to 1, with 32 fraction bits.
pub type Fraction = u32;

/// `fraction` of `count`, rounded down.
#[inline(always)]
pub fn share(fraction: Fraction, count: u32) -> u32 {
    ((u64::from(fraction) * u64::from(count)) >> 32) as u32
}

/// What the draw at each depth gains from one tree to the next: the fractions of square roots,
/// whose multiples fill a cube evenly (a Kronecker sequence). Each number in turn was the
/// square-free one under 400 that gave 100 points the least wrap-around discrepancy.
const STEPS: [Fraction; DEPTH as usize] = {
    let numbers: [u128; DEPTH as usize] = [157, 113, 267, 239, 158, 159, 203, 301];
    let (mut steps, mut depth) = ([0; DEPTH as usize], 0);
    while depth < steps.len() {
        steps[depth] = (numbers[depth] << 64).isqrt() as Fraction;
        depth += 1;
    }
    steps
};

/// The first tree's draw at each depth.
///
/// The nodes at one depth share a draw. No path meets two of them, so no score is biased by it.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Draws([Fraction; DEPTH as usize]);

impl Draws {
    /// Makes the draws, and fills `deck` with the first multiples of `step` in a random order.
    pub fn shuffle(&mut self, seed: u32, deck: &mut [u32], step: u32) {
        let mut generator = Xoshiro128PlusPlus::seed_from_u64(seed.into());
        self.0.fill_with(|| generator.next_u32());
        for top in 0..deck.len() {
            deck[top] = top as u32 * step;
            let other = share(generator.next_u32(), top as u32 + 1) as usize;
            deck.swap(top, other.min(top));
        }
    }

    /// How `node` of `tree` is split, when there are `count` features: the features to try in turn,
    /// and where the threshold lies between the lowest and the highest value.
    pub fn split(&self, tree: u32, node: u32, count: u32) -> (impl Iterator<Item = u32>, Fraction) {
        let depth = node.checked_ilog2().unwrap_or(0) as usize % STEPS.len();
        let draw = self.0[depth].wrapping_add(STEPS[depth].wrapping_mul(tree));
        // The whole part of draw x count is the first feature, and its fraction the threshold, so
        // each feature's thresholds are spread evenly too. An odd stride reaches every other feature.
        let (first, stride) = (share(draw, count), draw >> 3 | 1);
        let mask = u32::MAX >> (count.saturating_sub(1) | 1).leading_zeros();
        let features = (0..mask.saturating_add(1))
            .map(move |turn| first.wrapping_add(turn.wrapping_mul(stride)) & mask)
            .filter(move |&feature| feature < count);
        (features, draw.wrapping_mul(count))
    }
}

/// The `rows` cards of `tree`: a stretch of the shuffled deck, which may go round its end. The
/// stretches start a golden section apart, so every card is dealt about equally often.
pub fn hand(deck: &[u32], rows: u32, tree: u32) -> [&[u32]; 2] {
    const GOLDEN: Fraction = 0x9E37_79B9;
    let start = share(GOLDEN.wrapping_mul(tree), deck.len() as u32) as usize;
    let (front, back) = deck.split_at_checked(start).unwrap_or_default();
    let first = back.get(..rows as usize).unwrap_or(back);
    [first, front.get(..rows as usize - first.len()).unwrap_or(front)]
}
