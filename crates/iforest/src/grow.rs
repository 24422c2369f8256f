//! Grows the trees, a few nodes at a time.

use core::cell::Cell;

use dropstone_base::limits::DIMS_MAX;
use dropstone_base::{Carver, Progress};
use dropstone_ranker::Cursor;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::draws::{self, Draws, share};
use crate::tree::{DEPTH, TREE_ROWS_MAX, Tree};

/// A node whose rows agree in this many features is a leaf. A vector has no more.
const TRIES_MAX: usize = DIMS_MAX;

// Work is counted in rough instructions. A unit stops at the first node past its share.
const UNIT_WORK: u32 = 280_000;
const NODE_WORK: u32 = 80;
const ROW_WORK: u32 = 20;
const DEAL_WORK: u32 = 5;

/// One of the rows that a tree is grown from.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Member {
    /// Where the row starts in the sample.
    start: u32,
    /// Its value in the feature that was tried last.
    value: i32,
}

/// A node that has yet to be split or ended, and its stretch of the members.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Bud {
    node: u32,
    start: u32,
    end: u32,
}

#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Growth {
    draws: Draws,
    members: [Member; TREE_ROWS_MAX as usize],
    /// A stack: at most one node waits at each depth, besides the next.
    buds: [Bud; BUDS],
}

const BUDS: usize = (DEPTH as usize + 1).next_power_of_two();

/// The prior's sample, and how to use it.
#[derive(Clone, Copy, Debug)]
pub struct Soil<'a, V, K> {
    pub values: &'a [V],
    /// The key of a feature's threshold.
    pub key: K,
    pub features: u32,
    pub rows: usize,
    pub tree_rows: u32,
    pub seed: u32,
}

/// The scratch memory of a fit.
#[derive(Debug)]
pub struct Nursery<'a> {
    deck: &'a mut [u32],
    growth: &'a mut Growth,
}

impl<'a> Nursery<'a> {
    pub fn carve(sample_rows: u32, from: &mut Carver<'a>) -> Option<Self> {
        let deck = from.take(sample_rows as usize);
        Some(Self { deck, growth: from.take_one()? })
    }

    /// Does one unit. The cursor's `item` is the tree, and its `part` the buds that are waiting.
    #[inline(never)]
    pub fn grow<V: Copy + Into<i32>>(
        &mut self,
        cursor: &mut Cursor,
        soil: Soil<V, impl Fn(u32, i32) -> u32>,
        trees: &mut [Tree],
    ) -> Progress {
        let rows = soil.rows.min(self.deck.len());
        let (deck, growth) = (&mut self.deck[..rows], &mut *self.growth);
        if *cursor == Cursor::default() {
            growth.draws.shuffle(soil.seed, deck, soil.features);
        }
        let mut work = 0;
        while let Some(tree) = trees.get_mut(cursor.item as usize) {
            if work >= UNIT_WORK {
                return Progress::Pending;
            }
            if cursor.part == 0 {
                let mut members = &mut growth.members[..];
                for cards in draws::hand(deck, soil.tree_rows, cursor.item) {
                    members.iter_mut().zip(cards).for_each(|(to, &start)| to.start = start);
                    members = members.get_mut(cards.len()..).unwrap_or_default();
                }
                growth.buds[0] = Bud { node: 1, start: 0, end: soil.tree_rows };
                (cursor.part, work) = (1, work + NODE_WORK + soil.tree_rows * DEAL_WORK);
            }
            while cursor.part > 0 && work < UNIT_WORK {
                work += growth.open_bud(cursor, &soil, tree);
            }
            cursor.item += u32::from(cursor.part == 0);
        }
        Progress::Done
    }
}

impl Growth {
    /// Splits or ends the topmost bud, and returns the work done.
    #[inline(always)]
    fn open_bud<V: Copy + Into<i32>>(
        &mut self,
        cursor: &mut Cursor,
        soil: &Soil<V, impl Fn(u32, i32) -> u32>,
        tree: &mut Tree,
    ) -> u32 {
        cursor.part -= 1;
        let Bud { node, start, end } = self.buds[cursor.part as usize % BUDS];
        let members = self.members.get_mut(start as usize..end as usize).unwrap_or_default();
        let mut work = NODE_WORK;

        // A tree is no deeper than the logarithm of its rows, rounded up.
        if members.len() > 1 && node < soil.tree_rows.next_power_of_two() {
            let (features, place) = self.draws.split(cursor.item, node, soil.features);
            for feature in features.take(TRIES_MAX) {
                work += NODE_WORK + members.len() as u32 * ROW_WORK;
                let column = soil.values.get(feature as usize..).unwrap_or_default();
                let (low, range) = gather(members, column);
                if range > 0 {
                    let threshold = low.wrapping_add_unsigned(share(place, range));
                    tree.split(node, feature, (soil.key)(feature, threshold));
                    // Most splits are lopsided, and only the smaller side is moved.
                    let is_high = place >> 31;
                    let moved = match is_high {
                        0 => move_to_front(members, |value| value <= threshold),
                        _ => move_to_front(members, |value| value > threshold),
                    };
                    let (front, middle) = (2 * node + is_high, start + moved);
                    for (node, start, end) in [(front ^ 1, middle, end), (front, start, middle)] {
                        self.buds[cursor.part as usize % BUDS] = Bud { node, start, end };
                        cursor.part += 1;
                    }
                    return work;
                }
            }
        }
        tree.end(node, members.len());
        work
    }
}

/// Fetches each member's value in `column`, and returns the lowest and their range.
#[inline(never)]
fn gather<V: Copy + Into<i32>>(members: &mut [Member], column: &[V]) -> (i32, u32) {
    let value_of = |member: &Member| column.get(member.start as usize).map(|&value| value.into());
    let (mut low, mut range) = (members.first().and_then(value_of).unwrap_or(0), 0);
    for member in members {
        let Some(value) = value_of(member) else { break };
        member.value = value;
        // One test, seldom passed, is cheaper than a minimum and a maximum.
        if value.wrapping_sub(low) as u32 > range {
            core::hint::cold_path();
            let high = value.max(low.wrapping_add_unsigned(range));
            low = low.min(value);
            range = high.wrapping_sub(low) as u32;
        }
    }
    (low, range)
}

/// Moves the members whose values are `chosen` to the front, and returns how many they are. The
/// values are not kept.
#[inline(never)]
fn move_to_front(members: &mut [Member], chosen: impl Fn(i32) -> bool) -> u32 {
    let members = Cell::from_mut(members).as_slice_of_cells();
    let mut front = members.iter();
    for member in members {
        let Member { start, value } = member.get();
        if chosen(value) {
            let Some(place) = front.next() else { break };
            member.set(Member { start: place.get().start, value });
            place.update(|other| Member { start, ..other });
        }
    }
    (members.len() - front.len()) as u32
}
