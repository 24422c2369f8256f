//! Calls one function many times in one measured interval. Arguments and results are converted
//! outside it, so that each library works on its own kind of number.
#![no_std]

use core::f32::consts::LN_2;
use core::hint::black_box;

use dropstone_math::{self as ours, I3F29, I8F24};
use micromath::F32Ext;

const ARGUMENTS: usize = 1000;
/// Only the first pass waits for the arguments to reach the cache.
const PASSES: usize = 16;

type Pairs = [[f64; 2]; ARGUMENTS];

// SAFETY: driver.h defines both, and they do nothing.
unsafe extern "C" {
    safe fn meter_start();
    safe fn meter_stop();
}

/// Replaces each pair of arguments with the results. False if no function has the name.
// SAFETY: nothing else in the driver has this name.
#[unsafe(no_mangle)]
pub extern "C" fn dropstone_race(name: &[u8; 32], length: usize, pairs: &mut Pairs) -> bool {
    let two = |[y, x]: [f64; 2]| (y as f32, x as f32);
    let both = |(sin, cos): (f32, f32)| [sin.into(), cos.into()];
    match &name[..length] {
        b"sqrt_u32 dropstone" => race(pairs, |[x, _]| x as u32, ours::sqrt_u32, alone),
        b"sqrt_u64 dropstone" => race(pairs, |[x, _]| x as u64, ours::sqrt_u64, alone),
        b"sin_cos dropstone" => {
            let both = |(sin, cos): (ours::I2F30, ours::I2F30)| [sin.to_num(), cos.to_num()];
            race(pairs, |[x, _]| I3F29::from_num(x), ours::sin_cos, both);
        }
        b"atan2 dropstone" => {
            race(pairs, |[y, x]| (y as i64, x as i64), |(y, x)| ours::atan2(y, x), alone);
        }
        b"exp2 dropstone" => race(pairs, |[x, _]| I8F24::from_num(x), ours::exp2, alone),
        b"log2_q16 dropstone" => race(pairs, |[x, _]| x as u64, ours::log2_q16, over(65536.0)),
        b"log2_q8 dropstone" => race(pairs, |[x, _]| x as u32, ours::log2_q8, over(256.0)),

        b"sqrt_u32 libm" => single(pairs, libm::sqrtf),
        // Single precision would lose the last eight bits of the root.
        b"sqrt_u64 libm" => race(pairs, |[x, _]| x, libm::sqrt, alone),
        b"sin_cos libm" => race(pairs, |[x, _]| x as f32, libm::sincosf, both),
        b"atan2 libm" => race(pairs, two, |(y, x)| libm::atan2f(y, x), alone),
        b"exp2 libm" => single(pairs, libm::exp2f),
        b"log2_q16 libm" | b"log2_q8 libm" => single(pairs, libm::log2f),

        b"sqrt_u32 micromath" | b"sqrt_u64 micromath" => single(pairs, F32Ext::sqrt),
        b"sin_cos micromath" => race(pairs, |[x, _]| x as f32, F32Ext::sin_cos, both),
        b"atan2 micromath" => race(pairs, two, |(y, x)| F32Ext::atan2(y, x), alone),
        b"exp2 micromath" => single(pairs, |x| F32Ext::exp(x * LN_2)),
        b"log2_q16 micromath" | b"log2_q8 micromath" => single(pairs, F32Ext::log2),
        _ => return false,
    }
    true
}

fn alone(result: impl Into<f64>) -> [f64; 2] {
    [result.into(), 0.0]
}

fn over(one: f64) -> impl Fn(i32) -> [f64; 2] {
    move |result| alone(f64::from(result) / one)
}

fn single(pairs: &mut Pairs, function: impl Fn(f32) -> f32) {
    race(pairs, |[x, _]| x as f32, function, alone);
}

#[inline(never)]
fn race<A: Copy, R: Copy + Default>(
    pairs: &mut Pairs,
    argument: impl Fn([f64; 2]) -> A,
    function: impl Fn(A) -> R,
    result: impl Fn(R) -> [f64; 2],
) {
    let mut calls = pairs.map(|pair| (argument(pair), R::default()));
    // The compiler must assume that the meter looks at them, so no work crosses it.
    black_box(&mut calls);
    meter_start();
    for _ in 0..PASSES {
        for (argument, result) in black_box(&mut calls) {
            *result = call(&function, *argument);
        }
    }
    meter_stop();
    *pairs = calls.map(|call| result(call.1));
}

/// One real call, whether or not the library asks for its function to be inlined.
#[inline(never)]
fn call<A, R>(function: &impl Fn(A) -> R, argument: A) -> R {
    function(argument)
}

#[cfg(target_arch = "powerpc")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    // SAFETY: it is the C library's.
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
