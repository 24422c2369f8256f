//! The flight object's own `memcpy` and `memset`. The compiler's move one word for every four or five
//! instructions, and every step calls them. The object's build makes these two private to it.

use core::hint::black_box;
use core::mem::MaybeUninit;

/// Writes as many values as fit from `*done` up to `count` bytes, each made by `value` from its offset.
///
/// # Safety
/// `to` leads to `count` bytes that can be written, and `*done` is at most that.
#[inline(always)]
unsafe fn write_all<T>(to: *mut u8, count: usize, done: &mut usize, value: impl Fn(usize) -> T) {
    for _ in 0..(count - *done) / size_of::<T>() {
        // SAFETY: the value ends within `count`.
        unsafe { to.add(*done).cast::<T>().write_unaligned(value(*done)) };
        *done += size_of::<T>();
        // Or the compiler would replace the loop with a call of the function that it is in.
        black_box(());
    }
}

/// # Safety
/// As in C.
#[cfg_attr(not(test), unsafe(no_mangle))]
unsafe extern "C" fn memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    /// # Safety
    /// As above.
    #[inline(always)]
    unsafe fn copy<const N: usize>(to: *mut u8, from: *const u8, count: usize, done: &mut usize) {
        // SAFETY: each value is read from where it is to be written, within `count`.
        unsafe {
            write_all(to, count, done, |at| from.add(at).cast::<MaybeUninit<[u8; N]>>().read())
        }
    }
    let done = &mut 0;
    // SAFETY: the caller's duty.
    unsafe {
        copy::<32>(to, from, count, done);
        copy::<4>(to, from, count, done);
        copy::<1>(to, from, count, done);
    }
    to
}

/// # Safety
/// As in C.
#[cfg_attr(not(test), unsafe(no_mangle))]
unsafe extern "C" fn memset(to: *mut u8, byte: i32, count: usize) -> *mut u8 {
    // Hidden, so that a run of these words is not taken for a `memset` either.
    let (word, done) = (black_box(u32::from_ne_bytes([byte as u8; 4])), &mut 0);
    // SAFETY: the caller's duty.
    unsafe {
        write_all(to, count, done, |_| [word; 8]);
        write_all(to, count, done, |_| word);
        write_all(to, count, done, |_| byte as u8);
    }
    to
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_bytes_asked_for_are_written_at_any_alignment() {
        let source: [u8; 80] = core::array::from_fn(|at| at as u8 + 1);
        for (start, count) in (0..4).flat_map(|start| (0..75).map(move |count| (start, count))) {
            let (mut found, mut expected) = ([0; 80], [0; 80]);
            // SAFETY: both arrays are long enough.
            unsafe { memcpy(found[start..].as_mut_ptr(), source[1..].as_ptr(), count) };
            expected[start..][..count].copy_from_slice(&source[1..][..count]);
            assert_eq!(found, expected);
            // SAFETY: the array is long enough.
            unsafe { memset(found[1 + start..].as_mut_ptr(), 0x1AB, count) };
            expected[1 + start..][..count].fill(0xAB);
            assert_eq!(found, expected);
        }
    }
}
