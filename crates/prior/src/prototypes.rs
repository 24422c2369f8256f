//! A bounded set of earlier rows that covers the rest.
//!
//! A prototype is a row as it came, never an average, with its sol and the weight of the rows that
//! it stands for. Once every slot is full, each new row forces one merge: of itself into a prototype,
//! or of one prototype into another, whichever costs less. The cost is Ward's: the squared distance
//! times ab / (a + b) for weights a and b. A row far from all others is therefore kept, however rare.

use dropstone_base::Carver;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Scale, Spec};

/// Weights stop here. Otherwise old prototypes would grow too costly to merge, and late terrain would
/// find no room.
const WEIGHT_MAX: u32 = 16;

/// The values that are standardized in one unit.
const VALUES_PER_UNIT: usize = 4096;

/// Standardized values stop at 2,048 deviations, so that 64 squared differences fit a `u64`.
const STANDARD_MAX: i32 = 1 << 27;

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

/// A copy of the prototypes in the prior's deviations, and one more row to compare with them.
#[derive(Debug)]
pub struct Standardized<'a> {
    prototypes: &'a mut [i32],
    row: &'a mut [i32],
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
        nth(self.values, self.dims, index)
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
            standardize(scales, self.values(index), nth_mut(copy.prototypes, self.dims, index));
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
        let own = self.cheapest(copy, copy.row, 1, seen);
        let free =
            if seen < self.capacity() { Some(seen) } else { self.make_room(seen, own.cost, copy) };
        match free.and_then(|index| self.slots.get_mut(index).zip(free)) {
            Some((slot, index)) => {
                *slot = Slot { sol, weight: 1, cost: own.cost };
                dropstone_base::copy(nth_mut(self.values, self.dims, index), values);
                dropstone_base::copy(nth_mut(copy.prototypes, self.dims, index), copy.row);
            }
            None => self.add_weight(own.partner, 1),
        }
    }

    /// Merges two prototypes if that costs less than `cost`, and returns the slot of the lighter.
    fn make_room(&mut self, seen: usize, cost: u32, copy: &Standardized) -> Option<usize> {
        // Costs go stale as the scales drift and the prototypes change, so each is renewed in turn.
        self.renew(seen.checked_rem(self.capacity())?, copy);
        let (index, slot) = self.slots.iter().enumerate().min_by_key(|(_, slot)| slot.cost)?;
        if slot.cost >= cost {
            return None;
        }
        let partner = self.renew(index, copy).filter(|merge| merge.cost < cost)?.partner;
        let (ours, theirs) = (self.slots.get(index)?.weight, self.slots.get(partner)?.weight);
        let (lighter, heavier) = if ours > theirs { (partner, index) } else { (index, partner) };
        self.add_weight(heavier, ours.min(theirs));
        Some(lighter)
    }

    fn renew(&mut self, index: usize, copy: &Standardized) -> Option<Merge> {
        let merge =
            self.cheapest(copy, copy.prototype(index), self.slots.get(index)?.weight, index);
        self.slots.get_mut(index)?.cost = merge.cost;
        Some(merge)
    }

    /// For a standardized `row` of some `weight`, among all slots but `own`. Slots not yet filled have
    /// no weight.
    #[inline(never)]
    fn cheapest(&self, copy: &Standardized, row: &[i32], weight: u32, own: usize) -> Merge {
        let mut best = Merge { partner: 0, cost: u32::MAX };
        for (partner, slot) in self.slots.iter().enumerate() {
            if partner == own || slot.weight == 0 {
                continue;
            }
            let (a, b) = (weight.min(WEIGHT_MAX), slot.weight.min(WEIGHT_MAX));
            let square =
                (squared_distance(row, copy.prototype(partner)) >> 16).min(u32::MAX.into());
            let cost = (square as u32 / (a + b)).saturating_mul(a * b);
            if cost < best.cost {
                best = Merge { partner, cost };
            }
        }
        best
    }

    fn add_weight(&mut self, index: usize, weight: u32) {
        if let Some(slot) = self.slots.get_mut(index) {
            slot.weight = slot.weight.saturating_add(weight).min(WEIGHT_MAX);
        }
    }
}

impl<'a> Standardized<'a> {
    /// Takes room for so many `prototypes` of `dims` values. `row` is scratch for `dims` more.
    pub fn carve(prototypes: u32, dims: usize, row: &'a mut [i32], from: &mut Carver<'a>) -> Self {
        Self { row, prototypes: from.take((prototypes as usize).saturating_mul(dims)) }
    }

    /// Standardizes the row to compare.
    pub fn set_row(&mut self, scales: &[Scale], values: &[i32]) {
        standardize(scales, values, self.row);
    }

    /// The row to compare, in Q16.16.
    pub fn row(&self) -> &[i32] {
        self.row
    }

    /// Prototype `index`, in Q16.16.
    #[inline]
    pub fn prototype(&self, index: usize) -> &[i32] {
        nth(self.prototypes, self.row.len(), index)
    }

    /// From the row to prototype `index`, with 32 fraction bits.
    #[inline]
    pub fn squared_distance(&self, index: usize) -> u64 {
        squared_distance(self.row, self.prototype(index))
    }
}

#[inline(never)]
fn standardize(scales: &[Scale], values: &[i32], standardized: &mut [i32]) {
    for ((slot, scale), &value) in standardized.iter_mut().zip(scales).zip(values) {
        *slot = scale.deviations(value).clamp(-STANDARD_MAX, STANDARD_MAX);
    }
}

#[inline]
fn squared_distance(a: &[i32], b: &[i32]) -> u64 {
    let squares = a.iter().zip(b).map(|(&a, &b)| i64::from(a.wrapping_sub(b)).pow(2));
    squares.fold(0, |sum, square| sum.wrapping_add(square as u64))
}

#[inline]
fn nth(rows: &[i32], dims: usize, index: usize) -> &[i32] {
    rows.get(index.wrapping_mul(dims)..).and_then(|rest| rest.get(..dims)).unwrap_or_default()
}

fn nth_mut(rows: &mut [i32], dims: usize, index: usize) -> &mut [i32] {
    let rest = rows.get_mut(index.wrapping_mul(dims)..);
    rest.and_then(|rest| rest.get_mut(..dims)).unwrap_or_default()
}
