//! The part of QEMU's plugin interface that is the same from version 6.2 to 10.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering};

/// QEMU's handle on a block or an instruction that it is translating.
pub type Handle = *mut c_void;

/// A callback's promise to leave the guest's registers alone.
pub const NO_REGISTERS: c_int = 0;
pub const READS_AND_WRITES: c_int = 3;

unsafe extern "C" {
    pub fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, callback: extern "C" fn(u64, Handle));
    pub fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Handle,
        callback: extern "C" fn(c_uint, *const c_void),
        flags: c_int,
        data: *const c_void,
    );
    pub fn qemu_plugin_register_vcpu_mem_cb(
        instruction: Handle,
        callback: extern "C" fn(c_uint, u32, u64, *const c_void),
        flags: c_int,
        accesses: c_int,
        data: *const c_void,
    );
    pub fn qemu_plugin_tb_vaddr(block: Handle) -> u64;
    pub fn qemu_plugin_tb_n_insns(block: Handle) -> usize;
    pub fn qemu_plugin_tb_get_insn(block: Handle, index: usize) -> Handle;
    /// Used instead of `qemu_plugin_insn_data`, whose signature differs between versions.
    pub fn qemu_plugin_insn_haddr(instruction: Handle) -> *const [u8; 4];

    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// QEMU up to 8.2 accepts no version above 1; later ones accept none below 2.
#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: AtomicI32 = AtomicI32::new(1);

/// The dynamic loader runs this before QEMU reads [`VERSION`].
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = choose_version;

extern "C" fn choose_version() {
    // SAFETY: a null library searches the whole process, and the name ends in a zero.
    let since_version_2 = unsafe { dlsym(ptr::null_mut(), c"qemu_plugin_scoreboard_new".as_ptr()) };
    if !since_version_2.is_null() {
        VERSION.store(2, Ordering::Relaxed);
    }
}
