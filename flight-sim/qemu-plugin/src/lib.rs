//! A QEMU plugin that counts instructions, feeds the cycle model and follows the stack.
//!
//! It sends [`Event`](flight_sim_board::Event)s to standard output and takes its cue to go on from
//! standard input. Its arguments are `instructions-max=N`, for each request, and `profile=on|off`.
//! For a Linux program in place of the firmware, `start=ADDRESS` and `stop=ADDRESS` give its markers.

mod channel;
mod meter;
mod qemu;
mod state;

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::{ptr, slice};

use flight_sim_board::Marker;
use flight_sim_timing::{Access, Block, pushed_bytes};

use meter::{Guest, Meter};
use qemu::*;
use state::STATE;

static METER: OnceLock<Mutex<Meter>> = OnceLock::new();

fn meter() -> MutexGuard<'static, Meter> {
    METER.wait().lock().expect("a panic in a callback aborts")
}

/// QEMU's way in. Returns 0 if the arguments are sound.
///
/// # Safety
/// `arguments` must point at `count` C strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qemu_plugin_install(
    id: u64,
    _info: *const c_void,
    count: c_int,
    arguments: *const *const c_char,
) -> c_int {
    if count <= 0 {
        return 1;
    }
    // SAFETY: the caller's duty.
    let arguments = unsafe { slice::from_raw_parts(arguments, count as usize) };
    let value = |prefix: &str| {
        arguments.iter().find_map(|&argument| {
            // SAFETY: the caller's duty.
            unsafe { CStr::from_ptr(argument) }.to_str().ok()?.strip_prefix(prefix)
        })
    };
    let Some(Ok(instructions_max)) = value("instructions-max=").map(str::parse) else { return 1 };
    let address = |name| value(name)?.parse().ok();
    let guest = match (address("start="), address("stop=")) {
        (Some(start), Some(stop)) => Guest::Program { start, stop },
        _ => Guest::Firmware,
    };
    let profile = value("profile=") == Some("on");
    METER.get_or_init(|| Mutex::new(Meter::new(guest, instructions_max, profile)));
    // SAFETY: `id` is the one that QEMU gave.
    unsafe { qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate) };
    0
}

extern "C" fn on_translate(_id: u64, block: Handle) {
    // SAFETY: QEMU's handles are valid throughout this callback, a host address that is not null
    // points at the instruction, and each callback gets the type of data that it expects.
    unsafe {
        let instructions: Vec<_> = (0..qemu_plugin_tb_n_insns(block))
            .map(|index| qemu_plugin_tb_get_insn(block, index))
            .collect();
        let word = |&instruction: &Handle| {
            qemu_plugin_insn_haddr(instruction).as_ref().map_or(0, |word| u32::from_be_bytes(*word))
        };
        let words: Vec<_> = instructions.iter().map(word).collect();
        let watch = |index: usize, callback, data| {
            let (instruction, accesses) = (instructions[index], READS_AND_WRITES);
            qemu_plugin_register_vcpu_mem_cb(instruction, callback, NO_REGISTERS, accesses, data);
        };
        for (index, &word) in words.iter().enumerate() {
            if let Some(bytes) = pushed_bytes(word) {
                watch(index, on_push, ptr::without_provenance(bytes as usize));
            }
        }

        let address = qemu_plugin_tb_vaddr(block) as u32;
        if let Some(marker) = meter().marker_at(address) {
            return qemu_plugin_register_vcpu_tb_exec_cb(
                block,
                on_marker,
                NO_REGISTERS,
                leak(marker),
            );
        }
        let (timed, accesses) = Block::new(address, &words);
        let timed = leak(timed);
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, NO_REGISTERS, timed);
        for access in accesses {
            watch(access.index, on_access, leak::<Watched>((&*timed.cast(), access)));
        }
    }
}

type Watched = (&'static Block, Access);

/// The code does not change and is translated once, so what is leaked is bounded.
fn leak<T>(value: T) -> *const c_void {
    ptr::from_ref(Box::leak(Box::new(value))).cast()
}

extern "C" fn on_block(_cpu: c_uint, data: *const c_void) {
    // SAFETY: `on_translate` leaked a `Block` for this callback.
    let block = unsafe { &*data.cast::<Block>() };
    if !STATE.processor.run(block) || Meter::is_due(block) {
        attend(block);
    }
}

/// Out of line, so that `on_block` needs no frame.
#[cold]
#[inline(never)]
extern "C" fn attend(block: &'static Block) {
    STATE.processor.fetch(block);
    if Meter::is_due(block) {
        meter().attend(block);
    }
}

extern "C" fn on_marker(_cpu: c_uint, data: *const c_void) {
    // SAFETY: `on_translate` leaked a `Marker` for this callback.
    meter().mark(unsafe { *data.cast::<Marker>() });
}

extern "C" fn on_access(_cpu: c_uint, _kind: u32, address: u64, data: *const c_void) {
    // SAFETY: `on_translate` leaked a `Watched` for this callback.
    let (block, access) = unsafe { &*data.cast::<Watched>() };
    STATE.processor.access(block, access, address as u32);
}

extern "C" fn on_push(_cpu: c_uint, _kind: u32, address: u64, frame_bytes: *const c_void) {
    STATE.push(address as u32, frame_bytes.addr() as u32);
}
