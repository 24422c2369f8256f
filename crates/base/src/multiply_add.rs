//! Multiply-adds for inner loops, and the only assembly in the flight code.
//!
//! Left to itself, the compiler starts many products at once and spills the sums. It may also swap
//! the operands, and the 750 takes 2 cycles if the second is small but 5 if it fills its word.
#![allow(unsafe_code)]

/// On the PowerPC, runs `lines` with the operands that follow. Elsewhere, runs `portable`.
macro_rules! in_order {
    ($portable:expr, [$($lines:literal),*], $($operands:tt)*) => {
        #[cfg(not(target_arch = "powerpc"))]
        { $portable }
        // SAFETY: the instructions touch only the registers that are named.
        #[cfg(target_arch = "powerpc")]
        unsafe {
            core::arch::asm!($($lines),*, $($operands)*, out("r0") _, options(nostack, preserves_flags));
        }
    };
}

/// `sum + inputs * weight`, wrapping. It is quickest if `weight` is small.
#[inline(always)]
pub fn multiply_add(mut sum: u32, inputs: u32, weight: i32) -> u32 {
    in_order!(
        sum = sum.wrapping_add(inputs.wrapping_mul(weight as u32)),
        ["mullw 0, {1}, {2}", "add {0}, {0}, 0"],
        inout(reg) sum, in(reg) inputs, in(reg) weight
    );
    sum
}

/// `sum` plus the high word of `a * b`, wrapping.
#[inline(always)]
pub fn multiply_add_high(mut sum: i32, a: i32, b: i32) -> i32 {
    in_order!(
        sum = sum.wrapping_add(((i64::from(a) * i64::from(b)) >> 32) as i32),
        ["mulhw 0, {1}, {2}", "add {0}, {0}, 0"],
        inout(reg) sum, in(reg) a, in(reg) b
    );
    sum
}

/// `sum + a * b` in 64 bits, wrapping.
#[inline(always)]
pub fn multiply_add_wide(sum: i64, a: i32, b: i32) -> i64 {
    let (mut high, mut low) = ((sum >> 32) as u32, sum as u32);
    in_order!(
        {
            let sum = (i64::from(high) << 32 | i64::from(low)).wrapping_add(i64::from(a) * i64::from(b));
            (high, low) = ((sum >> 32) as u32, sum as u32);
        },
        ["mullw 0, {2}, {3}", "addc {1}, {1}, 0", "mulhw 0, {2}, {3}", "adde {0}, {0}, 0"],
        inout(reg) high, inout(reg) low, in(reg) a, in(reg) b, out("xer") _
    );
    i64::from(high) << 32 | i64::from(low)
}
