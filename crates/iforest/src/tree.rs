//! One isolation tree, stored so that a walk needs no branch and no bounds check.

use dropstone_base::Crop;
use dropstone_base::limits::{CROP_PX, DIMS_MAX};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The splits on every walk.
pub const DEPTH: u32 = 8;

/// The most rows that a tree is grown from.
pub const TREE_ROWS_MAX: u32 = 1 << DEPTH;
const LEAVES: usize = 1 << DEPTH;

/// The fraction bits of a path's length.
const PATH_BITS: u32 = 11;

/// A split holds, from the top: a zero bit, the key of its threshold, its feature, and the low bits
/// of its own node. Taking a row's key from it changes the top bit to the side that the row goes
/// to, so one rotation then gives the next node: five instructions a level on the PowerPC.
const NODE_BITS: u32 = DEPTH - 1;
const NODE_MASK: u32 = (1 << NODE_BITS) - 1;

/// A complete binary tree. The root is node 1, and the children of node n are 2n and 2n + 1.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Tree {
    splits: [u32; LEAVES],
    paths: [u16; LEAVES],
}

impl Tree {
    /// Sends the rows whose key for `feature` is above `key` to the right of `node`.
    pub fn split(&mut self, node: u32, feature: u32, key: u32) {
        self.splits[node as usize % LEAVES] = key | feature << NODE_BITS | node & NODE_MASK;
    }

    /// Ends the tree at `node`, where `rows` are left. Walks go on leftward to the last level, so
    /// nothing to the right is ever read.
    pub fn end(&mut self, mut node: u32, rows: usize) {
        let depth = node.checked_ilog2().unwrap_or(0);
        while (1..LEAVES as u32).contains(&node) {
            self.split(node, 0, VECTOR_KEY_MAX);
            node *= 2;
        }
        self.paths[node as usize % LEAVES] = ((depth << PATH_BITS) + mean_path(rows)) as u16;
    }

    /// Takes each of `walkers` through the tree. A whole forest would not fit the cache.
    #[inline(never)]
    pub fn walk(&self, walkers: &mut [Walker]) {
        for Walker { keys, paths } in walkers {
            *paths = paths.wrapping_add(self.path(|feature| keys[feature % DIMS_MAX]));
        }
    }

    /// The length of a row's path. `key_for` gives the row's key for the feature in its low bits.
    #[inline(always)]
    fn path(&self, key_for: impl Fn(usize) -> u32) -> u32 {
        let mut node = 1;
        for _ in 0..DEPTH {
            let split = self.splits[node];
            let key = key_for((split >> NODE_BITS) as usize);
            node = split.wrapping_sub(key).rotate_left(1) as usize % LEAVES;
        }
        self.paths[node].into()
    }
}

const VECTOR_KEY_SHIFT: u32 = NODE_BITS + DIMS_MAX.ilog2();
const VECTOR_KEY_MAX: u32 = (1 << 31) - (1 << VECTOR_KEY_SHIFT);

/// A typical value of each feature of a vector.
pub type Centres = [i32; DIMS_MAX];

/// The 18 bits that a split has for a vector's value, in the same order as the values: the sign of
/// its distance from `centre`, and that distance to 13 significant bits.
#[inline(always)]
pub fn vector_key(value: i32, centre: i32) -> u32 {
    let distance = value.abs_diff(centre);
    let exponent = 19u32.saturating_sub(distance.leading_zeros());
    let magnitude = (exponent << 12) + (distance >> exponent);
    let middle = 1 << 17;
    (if value < centre { middle - magnitude } else { middle + magnitude }) << VECTOR_KEY_SHIFT
}

/// A grey level, placed above a split's feature.
#[inline(always)]
pub fn pixel_key(level: u8) -> u32 {
    u32::from(level) << (NODE_BITS + CROP_PX.ilog2())
}

/// A vector on its way through the trees.
#[derive(Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Walker {
    keys: [u32; DIMS_MAX],
    /// The lengths of its paths so far, added up.
    pub paths: u32,
}

impl Walker {
    pub fn start(&mut self, centres: &Centres, values: &[i32]) {
        for ((key, &centre), &value) in self.keys.iter_mut().zip(centres).zip(values) {
            *key = vector_key(value, centre);
        }
        self.paths = 0;
    }
}

/// The lengths of a crop's paths through `trees`, added up.
#[inline(never)]
pub fn crop_paths(trees: &[Tree], crop: &Crop) -> u32 {
    trees.iter().map(|tree| tree.path(|feature| pixel_key(crop[feature % CROP_PX]))).sum()
}

/// c(n) = 2 H(n - 1) - 2 (n - 1) / n, with exact harmonic numbers: the mean path among n rows.
pub fn mean_path(rows: usize) -> u32 {
    static TABLE: [u16; LEAVES + 1] = {
        let (mut table, mut harmonic_q32, mut n) = ([0; LEAVES + 1], 0, 2);
        while n <= LEAVES as u64 {
            harmonic_q32 += (1 << 32) / (n - 1);
            let path_q32 = 2 * (harmonic_q32 - ((n - 1) << 32) / n);
            table[n as usize] = ((path_q32 >> (31 - PATH_BITS)).div_ceil(2)) as u16;
            n += 1;
        }
        table
    };
    TABLE[rows.min(LEAVES)].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_leaves_use_exact_harmonic_numbers() {
        let expected = [(0, 0.0), (1, 0.0), (2, 1.0), (3, 5.0 / 3.0), (256, 10.248_69)];
        for (rows, path) in expected {
            assert_eq!(f64::from(mean_path(rows)), (path * f64::from(1 << PATH_BITS)).round());
        }
    }

    #[test]
    fn keys_keep_the_order_of_values() {
        let values = [i32::MIN, -8184, -8183, -8182, 8, 9, 10, 8200, 8201, 8203, i32::MAX];
        let keys = values.map(|value| vector_key(value, 9));
        assert!(keys.is_sorted() && keys[2..].is_sorted_by(|low, high| low < high), "{keys:?}");
        assert!(vector_key(i32::MAX, i32::MIN) <= VECTOR_KEY_MAX);
    }
}
