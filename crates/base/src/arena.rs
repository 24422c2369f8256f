//! Cuts typed slices out of the caller's memory.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// The alignment, in bytes, of the arena and of every slice cut from it.
pub const ARENA_ALIGN: usize = 8;

/// A type that may live in the arena: any bytes are a valid value, and it has no padding.
pub trait Plain: FromBytes + IntoBytes + Immutable + KnownLayout {}
impl<T: FromBytes + IntoBytes + Immutable + KnownLayout> Plain for T {}

/// Hands out consecutive slices of an arena, and counts the bytes asked for.
///
/// A stage has one function that takes its slices from a `Carver`. Run on no memory, that
/// function sizes the stage; run on the arena, it carves it. The two cannot drift apart.
///
/// ```
/// use dropstone_base::Carver;
///
/// fn carve<'a>(from: &mut Carver<'a>) -> (&'a mut [u8], &'a mut [u32]) {
///     (from.take(3), from.take(4))
/// }
///
/// let bytes = Carver::bytes_for(carve);
/// assert_eq!(bytes, 8 + 16);
/// let mut arena = vec![0u64; bytes / 8];
/// let (flags, sums) = carve(&mut Carver::of_words(&mut arena));
/// assert_eq!((flags.len(), sums.len()), (3, 4));
/// ```
#[derive(Debug, Default)]
pub struct Carver<'a> {
    rest: &'a mut [u8],
    asked_bytes: usize,
}

impl<'a> Carver<'a> {
    /// Carves `arena`, which must start on a multiple of [`ARENA_ALIGN`].
    pub fn new(arena: &'a mut [u8]) -> Self {
        Self { rest: arena, asked_bytes: 0 }
    }

    /// Carves an arena that its type keeps aligned.
    pub fn of_words(arena: &'a mut [u64]) -> Self {
        Self::new(arena.as_mut_bytes())
    }

    /// The bytes that `carve` takes.
    pub fn bytes_for<T>(carve: impl FnOnce(&mut Self) -> T) -> usize {
        let mut carver = Self::default();
        carve(&mut carver);
        carver.asked_bytes
    }

    /// The bytes asked for so far, whether or not they were there. Saturates.
    pub fn asked_bytes(&self) -> usize {
        self.asked_bytes
    }

    /// The next `count` values, holding whatever the arena held. Empty if the arena is short.
    #[inline]
    pub fn take<T: Plain>(&mut self, count: usize) -> &'a mut [T] {
        const { assert!(align_of::<T>() <= ARENA_ALIGN) };
        let bytes = count.saturating_mul(size_of::<T>());
        let padded = bytes.saturating_add(ARENA_ALIGN - 1) & !(ARENA_ALIGN - 1);
        self.asked_bytes = self.asked_bytes.saturating_add(padded);
        let taken = <[T]>::mut_from_prefix_with_elems(core::mem::take(&mut self.rest), count);
        let Ok((values, rest)) = taken else { return &mut [] };
        let padding = size_of_val(values).wrapping_neg() % ARENA_ALIGN;
        self.rest = rest.get_mut(padding..).unwrap_or_default();
        values
    }

    /// The next single value. `None` if the arena is short, so take everything before using `?`.
    #[inline]
    pub fn take_one<T: Plain>(&mut self) -> Option<&'a mut T> {
        self.take(1).first_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_arena_gives_empty_slices_and_still_counts() {
        let mut arena = [0u64; 2];
        let mut carver = Carver::of_words(&mut arena);
        assert_eq!(carver.take::<u16>(3).len(), 3);
        assert!(carver.take::<u32>(3).is_empty());
        assert!(carver.take_one::<u8>().is_none());
        assert_eq!(carver.asked_bytes(), 8 + 16 + 8);
    }

    #[test]
    fn an_absurd_size_saturates() {
        let bytes = Carver::bytes_for(|from| (from.take::<u64>(usize::MAX), from.take::<u64>(9)));
        assert_eq!(bytes, usize::MAX);
    }
}
