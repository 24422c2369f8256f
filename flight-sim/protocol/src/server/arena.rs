//! An arena that shows afterwards where it was written.

use alloc::vec::Vec;

/// What fills the arena before the library has written to it.
const PAINT: u64 = 0xA5C3_5A3C_96E1_691E;
/// Painted words on either side of the arena, where a stray write would show.
const GUARD_WORDS: usize = 64;

#[derive(Debug, Default)]
pub struct Arena(Vec<u64>);

impl Arena {
    /// `None` if the heap is too small.
    pub fn new(bytes: usize) -> Option<Self> {
        painted(bytes.div_ceil(8) + 2 * GUARD_WORDS).map(Self)
    }

    pub fn start(&mut self) -> *mut u8 {
        self.0.as_mut_ptr().wrapping_add(GUARD_WORDS).cast()
    }

    pub fn bytes(&self) -> usize {
        8 * self.0.len().saturating_sub(2 * GUARD_WORDS)
    }

    pub fn high_water_bytes(&self) -> usize {
        let written_words = self.0.iter().rposition(|&word| word != PAINT).map_or(0, |at| at + 1);
        8 * written_words.saturating_sub(GUARD_WORDS)
    }

    pub fn stray_words(&self) -> usize {
        let guards = self.0.iter().take(GUARD_WORDS).chain(self.0.iter().rev().take(GUARD_WORDS));
        guards.filter(|&&word| word != PAINT).count()
    }
}

pub fn painted(words: usize) -> Option<Vec<u64>> {
    let mut memory = Vec::new();
    memory.try_reserve_exact(words).ok()?;
    memory.resize(words, PAINT);
    Some(memory)
}
