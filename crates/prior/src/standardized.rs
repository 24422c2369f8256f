//! The prototypes in the prior's deviations, laid out so that most can be ruled out at a glance.

use core::num::NonZeroUsize;

use dropstone_base::{Carver, multiply_add_high};

use crate::Scale;

/// Values stop just short of 2,048 deviations, so that 64 squared differences fit a `u64`.
const STANDARD_MAX: i32 = (1 << 27) - 1;

/// A Q16.16 value is stored shifted up, so that the high word of a square keeps fraction bits.
const LIFT: u32 = 3;

/// The fraction bits of the reach in [`Search::next`].
pub const REACH_BITS: u32 = 2 * (16 + LIFT) - 32;

/// The values between two tests of whether a prototype is out of reach. A row's last is padded.
type Quad = [i32; 4];

/// A copy of the prototypes, and one more row to compare with them.
#[derive(Debug)]
pub struct Standardized<'a> {
    prototypes: &'a mut [Quad],
    row: &'a mut [Quad],
}

/// A standardized row or prototype.
#[derive(Clone, Copy, Debug)]
pub struct Probe<'a> {
    head: Quad,
    tail: &'a [Quad],
}

impl<'a> Standardized<'a> {
    /// Takes room for so many `prototypes` of `dims` values from `lasting`, and for the row from
    /// `scratch`, or after them if there is none.
    pub fn carve(
        prototypes: u32,
        dims: usize,
        lasting: &mut Carver<'a>,
        scratch: Option<&mut Carver<'a>>,
    ) -> Self {
        let quads = dims.div_ceil(4);
        let prototypes = lasting.take((prototypes as usize).saturating_mul(quads));
        Self { prototypes, row: scratch.unwrap_or(lasting).take(quads) }
    }

    /// Standardizes the row to compare.
    pub fn set_row(&mut self, scales: &[Scale], values: &[i32]) {
        standardize(scales, values, self.row);
    }

    pub(crate) fn set_prototype(&mut self, index: usize, scales: &[Scale], values: &[i32]) {
        let quads = self.quads();
        if let Some(prototype) = self.prototypes.chunks_exact_mut(quads).nth(index) {
            standardize(scales, values, prototype);
        }
    }

    /// The row to compare.
    #[inline]
    pub fn row(&self) -> Probe<'_> {
        Probe::of(self.row)
    }

    /// Prototype `index`.
    pub fn prototype(&self, index: usize) -> Probe<'_> {
        Probe::of(self.prototypes.chunks_exact(self.quads()).nth(index).unwrap_or_default())
    }

    /// Starts to compare `probe` with each of the first `count` prototypes.
    pub fn search<'s>(&'s self, probe: Probe<'s>, count: usize) -> Search<'s> {
        let rest = self.prototypes.get(..count.saturating_mul(self.quads()));
        Search { probe, rest: rest.unwrap_or(self.prototypes), index: 0 }
    }

    /// The rows whose searches make one unit of work, even if no prototype is ruled out early.
    pub fn rows_per_unit(&self, searches: usize) -> usize {
        const QUADS_PER_UNIT: usize = 10_000;
        // Taking a prototype that is within reach costs as much as four more quads.
        let per_prototype = self.quads() + 4;
        let prototypes = self.prototypes.len() / self.quads() + 8;
        (QUADS_PER_UNIT / (searches * prototypes * per_prototype).max(1)).max(1)
    }

    #[inline]
    fn quads(&self) -> usize {
        NonZeroUsize::new(self.row.len()).unwrap_or(NonZeroUsize::MIN).get()
    }
}

impl<'a> Probe<'a> {
    #[inline]
    fn of(quads: &'a [Quad]) -> Self {
        let (&head, tail) = quads.split_first().unwrap_or((&[0; 4], &[]));
        Self { head, tail }
    }

    /// The values in Q16.16, and then any padding.
    pub fn values(&self) -> impl Iterator<Item = i32> {
        self.head.iter().chain(self.tail.as_flattened()).map(|value| value >> LIFT)
    }
}

/// A pass over the prototypes.
#[derive(Debug)]
pub struct Search<'a> {
    probe: Probe<'a>,
    rest: &'a [Quad],
    index: usize,
}

impl Search<'_> {
    /// The next prototype that may be within reach, and its squared distance with 32 fraction bits.
    /// `reach` gives a square with [`REACH_BITS`] for the prototype's item of `each`.
    ///
    /// The rest are ruled out by high words, which round down, and mostly after their first values.
    #[inline(always)]
    pub fn next<T>(&mut self, each: &[T], reach: impl Fn(&T) -> u32) -> Option<(usize, u64)> {
        let (Probe { head, tail }, mut rest) = (self.probe, self.rest);
        let mut each = each.get(self.index..)?.iter();
        let count = each.len();
        loop {
            let ((first, others), reach) = (rest.split_first()?, reach(each.next()?));
            let (others, later) = others.split_at_checked(tail.len())?;
            rest = later;
            let mut sum = add_rough(0, &head, first);
            if sum > reach {
                continue;
            }
            let is_near = tail.iter().zip(others).all(|(ours, theirs)| {
                sum = add_rough(sum, ours, theirs);
                sum <= reach
            });
            if is_near {
                (self.rest, self.index) = (rest, self.index + count - each.len());
                let tails = square(tail.as_flattened(), others.as_flattened());
                return Some((self.index - 1, square(&head, first).wrapping_add(tails)));
            }
        }
    }
}

#[inline(always)]
fn add_rough(sum: u32, ours: &Quad, theirs: &Quad) -> u32 {
    let steps = ours.iter().zip(theirs).map(|(a, &b)| a.wrapping_sub(b));
    steps.fold(sum as i32, |sum, step| multiply_add_high(sum, step, step)) as u32
}

#[inline(always)]
fn square(one: &[i32], other: &[i32]) -> u64 {
    let steps = one.iter().zip(other).map(|(a, &b)| i64::from(a.wrapping_sub(b) >> LIFT));
    steps.fold(0, |sum, step| sum.wrapping_add((step * step) as u64))
}

#[inline(never)]
fn standardize(scales: &[Scale], values: &[i32], standardized: &mut [Quad]) {
    if let Some(padded) = standardized.last_mut() {
        *padded = [0; 4];
    }
    for ((slot, scale), &value) in
        standardized.as_flattened_mut().iter_mut().zip(scales).zip(values)
    {
        *slot = scale.deviations(value).clamp(-STANDARD_MAX, STANDARD_MAX) << LIFT;
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn nothing_within_reach_is_ruled_out(
            pairs in vec([-STANDARD_MAX..=STANDARD_MAX, -STANDARD_MAX..=STANDARD_MAX], 12),
            shift in 0..27u32,
        ) {
            let side = |at: usize| Vec::from_iter(pairs.iter().map(|pair| pair[at] >> shift << LIFT));
            let (ours, theirs) = (side(0), side(1));
            let (probe, rest) = (Probe::of(ours.as_chunks().0), theirs.as_chunks().0);
            let within = |reach| Search { probe, rest, index: 0 }.next(&[()], |()| reach);
            let exact: u64 = pairs.iter().map(|&[a, b]| u64::from(i32::abs_diff(a >> shift, b >> shift)).pow(2)).sum();
            let reach = (exact >> (32 - REACH_BITS)).try_into().unwrap_or(u32::MAX);
            prop_assert_eq!(within(reach), Some((0, exact)));
            if (13..1 << 30).contains(&reach) {
                prop_assert_eq!(within(reach - 13), None);
            }
        }
    }
}
