//! A bounded set of earlier rows that covers the rest.
//!
//! A prototype is a row as it came, never an average, with its sol and the weight of the rows that
//! it stands for. Once every slot is full, each new row forces one merge: of itself into a prototype,
//! or of one prototype into another, whichever costs less. The cost is Ward's: the squared distance
//! times ab / (a + b) for weights a and b. A row far from all others is therefore kept, however rare.

use core::ops::Range;

use dropstone_base::Carver;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Probe, REACH_BITS, Scale, Spec, Standardized};

/// Weights stop here. Otherwise old prototypes would grow too costly to merge, and late terrain would
/// find no room.
const WEIGHT_MAX: u32 = 16;

/// The values that are standardized in one unit.
const VALUES_PER_UNIT: usize = 4096;

/// 2^31 over each weight, rounded up.
const RECIPROCALS: [u32; 32] = {
    let (mut table, mut weight) = ([0; 32], 1);
    while weight < table.len() {
        table[weight] = (1u32 << 31).div_ceil(if weight < 16 { weight as u32 } else { WEIGHT_MAX });
        weight += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Slot {
    sol: u32,
    weight: u32,
    /// The cost of its cheapest merge, when that was last looked for.
    cost: u32,
}

/// The cheapest way to merge a row.
#[derive(Clone, Copy)]
struct Merge {
    partner: usize,
    cost: u32,
}

/// The prototypes of a record.
#[derive(Debug)]
pub struct Prototypes<'a> {
    dims: usize,
    slots: &'a mut [Slot],
    values: &'a mut [i32],
}

impl<'a> Prototypes<'a> {
    pub(crate) fn carve(spec: &Spec, words: &mut Carver<'a>) -> Self {
        let (count, dims) = (spec.prototypes() as usize, spec.layout.values());
        Self { dims, slots: words.take(count), values: words.take(count.saturating_mul(dims)) }
    }

    /// How many there can be. The first rows of a prior fill the slots in order.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// The sol of the row that is prototype `index`.
    pub fn sol(&self, index: usize) -> Option<u32> {
        self.slots.get(index).map(|slot| slot.sol)
    }

    /// The values of prototype `index`, as they came.
    pub fn values(&self, index: usize) -> &[i32] {
        self.values.get(self.span(index)).unwrap_or_default()
    }

    /// Standardizes one unit's worth of the first `count`, from `first` on. Returns the next.
    pub fn standardize(
        &self,
        scales: &[Scale],
        first: usize,
        count: usize,
        copy: &mut Standardized,
    ) -> usize {
        let stop = count.min(first.saturating_add(VALUES_PER_UNIT / self.dims.max(1)));
        for index in first..stop {
            copy.set_prototype(index, scales, self.values(index));
        }
        stop
    }

    /// Takes in the row that follows `seen` others. It searches the prototypes up to three times.
    pub(crate) fn add(
        &mut self,
        (values, sol): (&[i32], u32),
        seen: usize,
        scales: &[Scale],
        copy: &mut Standardized,
    ) {
        copy.set_row(scales, values);
        let own = self.cheapest(copy, copy.row(), 1, seen, seen);
        let free =
            if seen < self.capacity() { Some(seen) } else { self.make_room(seen, own.cost, copy) };
        match free.and_then(|index| self.slots.get_mut(index).zip(free)) {
            Some((slot, index)) => {
                *slot = Slot { sol, weight: 1, cost: own.cost };
                let span = self.span(index);
                dropstone_base::copy(self.values.get_mut(span).unwrap_or_default(), values);
                copy.set_prototype(index, scales, values);
            }
            None => self.add_weight(own.partner, 1),
        }
    }

    /// Merges two prototypes if that costs less than `cost`, and returns the slot of the lighter.
    fn make_room(&mut self, seen: usize, cost: u32, copy: &Standardized) -> Option<usize> {
        // Costs go stale as the scales drift and the prototypes change, so each is renewed in turn.
        self.renew(seen.checked_rem(self.capacity())?, copy);
        let index = self.cheapest_below(cost)?;
        let partner = self.renew(index, copy).filter(|merge| merge.cost < cost)?.partner;
        let (ours, theirs) = (self.slots.get(index)?.weight, self.slots.get(partner)?.weight);
        let (lighter, heavier) = if ours > theirs { (partner, index) } else { (index, partner) };
        self.add_weight(heavier, ours.min(theirs));
        Some(lighter)
    }

    /// The first of the slots whose last known cost is least, if that is under `cost`.
    #[inline(never)]
    fn cheapest_below(&self, mut cost: u32) -> Option<usize> {
        let mut cheapest = None;
        for (index, slot) in self.slots.iter().enumerate() {
            if slot.cost < cost {
                core::hint::cold_path();
                (cheapest, cost) = (Some(index), slot.cost);
            }
        }
        cheapest
    }

    fn renew(&mut self, index: usize, copy: &Standardized) -> Option<Merge> {
        let merge = self.cheapest(
            copy,
            copy.prototype(index),
            self.slots.get(index)?.weight,
            index,
            usize::MAX,
        );
        self.slots.get_mut(index)?.cost = merge.cost;
        Some(merge)
    }

    /// For a standardized `row` of some `weight`, among the first `filled` slots but `own`.
    #[inline(never)]
    fn cheapest(
        &self,
        copy: &Standardized,
        row: Probe,
        weight: u32,
        own: usize,
        filled: usize,
    ) -> Merge {
        let (mut best, mut reach) = (Merge { partner: 0, cost: u32::MAX }, Reach::ANY);
        let mut search = copy.search(row, filled);
        while let Some((partner, square)) = search.next(self.slots, |slot| reach.to(slot.weight)) {
            let Some(slot) = self.slots.get(partner) else { break };
            if partner == own || slot.weight == 0 {
                continue;
            }
            let (a, b) = (weight.min(WEIGHT_MAX), slot.weight.min(WEIGHT_MAX));
            let cost = ((square >> 16).min(u32::MAX.into()) as u32 / (a + b)).saturating_mul(a * b);
            if cost < best.cost {
                (best, reach) = (Merge { partner, cost }, Reach::below(cost, a));
            }
        }
        best
    }

    fn span(&self, index: usize) -> Range<usize> {
        let start = index.wrapping_mul(self.dims);
        start..start.wrapping_add(self.dims)
    }

    fn add_weight(&mut self, index: usize, weight: u32) {
        if let Some(slot) = self.slots.get_mut(index) {
            slot.weight = slot.weight.saturating_add(weight).min(WEIGHT_MAX);
        }
    }
}

/// How far off a partner of some weight can be and still cost less than the cheapest so far.
/// With weights a and b, a cost c is a square of under c/a + c/b + a + b.
#[derive(Clone, Copy)]
struct Reach {
    own: u32,
    doubled_cost: u32,
}

impl Reach {
    const ANY: Self = Self { own: u32::MAX, doubled_cost: 0 };
    const SHIFT: u32 = 16 - REACH_BITS;

    fn below(cost: u32, weight: u32) -> Self {
        // Past this, squares that have saturated could cost less.
        if cost >= 1 << 30 {
            return Self::ANY;
        }
        let own = ((cost / weight.max(1)) >> Self::SHIFT) + 3;
        Self { own, doubled_cost: (cost >> (Self::SHIFT - 1)) + 1 }
    }

    #[inline(always)]
    fn to(self, weight: u32) -> u32 {
        let reciprocal = u64::from(RECIPROCALS[weight as usize % RECIPROCALS.len()]);
        self.own + ((u64::from(self.doubled_cost) * reciprocal) >> 32) as u32
    }
}
