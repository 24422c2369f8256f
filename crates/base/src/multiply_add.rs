//! The inner step of both convolutions, and the only assembly in the flight code.

/// `sum + inputs * weight`, wrapping.
///
/// Left to itself, the compiler starts many products at once and spills the sums. It may also swap
/// the operands, and the 750 takes 2 cycles if the second is small but 5 if it is a packed word.
#[inline(always)]
#[allow(unsafe_code)]
pub fn multiply_add(mut sum: u32, inputs: u32, weight: i32) -> u32 {
    // SAFETY: both instructions touch only the registers that are named.
    #[cfg(target_arch = "powerpc")]
    unsafe {
        core::arch::asm!(
            "mullw 0, {inputs}, {weight}",
            "add {sum}, {sum}, 0",
            inputs = in(reg) inputs,
            weight = in(reg) weight,
            sum = inout(reg) sum,
            out("r0") _,
            options(nostack, preserves_flags),
        );
    }
    #[cfg(not(target_arch = "powerpc"))]
    {
        sum = sum.wrapping_add(inputs.wrapping_mul(weight as u32));
    }
    sum
}
