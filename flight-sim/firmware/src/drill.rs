//! Work and faults with known outcomes, to prove the meter and the guards.

use core::arch::{asm, naked_asm};
use core::hint::black_box;

use flight_sim_board::{Drill, Marker, RAM_BYTES};

/// Out of line, so that a fault names this function.
#[inline(never)]
pub fn run(drill: Drill) {
    defmt::warn!("drill {=u32}", drill as u32);
    // SAFETY: each piece of assembly traps or stops the processor, and so changes nothing.
    unsafe {
        match drill {
            Drill::Calibrate => calibrate(),
            Drill::Loops => loops(),
            Drill::ReadPastMemory => {
                asm!("lwz 0, 0({})", in(reg_nonzero) RAM_BYTES, options(noreturn))
            }
            Drill::WriteCode => {
                asm!("stw 0, 0({})", in(reg_nonzero) Marker::BASE, options(noreturn))
            }
            // `fadd f0, f0, f0`, which the assembler refuses for a target without an FPU.
            Drill::Float => asm!(".long 0xFC00002A", options(noreturn)),
            Drill::CallNull => asm!("bla 0", "trap", options(noreturn)),
            Drill::OverflowStack => recurse(&[0; 100]),
            Drill::Panic => panic!("this is a drill"),
            Drill::Spin => asm!("2: b 2b", options(noreturn)),
            // Chooses doze mode in HID0, then sets the power-saving bit of the MSR.
            Drill::Sleep => asm!(
                "lis 3, 0x80",
                "mtspr 1008, 3",
                "mfmsr 3",
                "oris 3, 3, 4",
                "mtmsr 3",
                "2: b 2b",
                options(noreturn),
            ),
        }
    }
}

#[inline(never)]
fn recurse(above: &[u8; 100]) {
    if black_box(true) {
        recurse(black_box(&{ *above }));
    }
}

#[unsafe(naked)]
extern "C" fn calibrate() {
    naked_asm!(
        "mflr 0",
        "stw 0, 4(1)",
        "stwu 1, -16(1)",
        "bl markers + {start}",
        // Six instructions before the loop.
        "stwu 1, -1024(1)",
        "li 3, -4096",
        "stwux 1, 1, 3",
        "lis 3, {trips}@h",
        "ori 3, 3, {trips}@l",
        "mtctr 3",
        "2:",
        "addi 4, 3, 1",
        "stw 4, 8(1)",
        "lwz 5, 8(1)",
        "mullw 6, 5, 4",
        "divwu 6, 6, 3",
        "mflr 7",
        "bdnz 2b",
        // Four after it.
        "addi 1, 1, 4096",
        "addi 1, 1, 1024",
        "nop",
        "bl markers + {stop}",
        "addi 1, 1, 16",
        "lwz 0, 4(1)",
        "mtlr 0",
        "blr",
        start = const Marker::Start.address() - Marker::BASE,
        stop = const Marker::Stop(0).address() - Marker::BASE,
        trips = const Drill::CALIBRATION_TRIPS,
    )
}

#[unsafe(naked)]
extern "C" fn loops() {
    naked_asm!(
        include_str!("loops.s"),
        start = const Marker::Start.address() - Marker::BASE,
        first_stop = const Marker::Stop(0).address() - Marker::BASE,
        marker_bytes = const Marker::BYTES,
    )
}
