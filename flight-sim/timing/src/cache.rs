//! One of the 750's two caches: 32 KiB, in 128 sets of eight lines.

use std::cell::Cell;

pub const LINE_BYTES: u32 = 32;
const SETS: usize = 128;
const WAYS: usize = 8;

/// A way holds a line's address, with this bit set if the line has been written.
const CHANGED: u32 = 1;
/// No line's address.
const EMPTY: u32 = 2;

/// What using a line cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Hit,
    Miss,
    /// A miss that pushed out a changed line.
    WriteBack,
}

/// Each set's lines, the most recently used first.
pub struct Cache([[Cell<u32>; WAYS]; SETS]);

impl Cache {
    pub const fn new() -> Self {
        Self([const { [const { Cell::new(EMPTY) }; WAYS] }; SETS])
    }

    pub fn empty(&self) {
        self.0.as_flattened().iter().for_each(|way| way.set(EMPTY));
    }

    /// Whether [`Cache::touch`] would change nothing, which is so for most accesses.
    #[inline]
    pub fn is_settled(&self, line: u32, is_store: bool) -> bool {
        let ignored = if is_store { 0 } else { CHANGED };
        self.set_of(line)[0].get() | ignored == line | CHANGED
    }

    /// Reads or writes the line that starts at address `line`. A write that misses fetches it too.
    #[inline]
    pub fn touch(&self, line: u32, is_store: bool) -> Outcome {
        let set = self.set_of(line);
        let mut older = line | if is_store { CHANGED } else { 0 };
        for way in set {
            older = way.replace(older);
            if older & !CHANGED == line {
                set[0].update(|newest| newest | older);
                return Outcome::Hit;
            }
        }
        if older & CHANGED == 0 { Outcome::Miss } else { Outcome::WriteBack }
    }

    #[inline]
    fn set_of(&self, line: u32) -> &[Cell<u32>; WAYS] {
        &self.0[(line / LINE_BYTES) as usize % SETS]
    }
}

/// The address of the line that holds `address`.
#[inline]
pub fn line_of(address: u32) -> u32 {
    address & !(LINE_BYTES - 1)
}
