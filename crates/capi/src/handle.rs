//! The engine behind a C pointer, sealed between calls.

use core::ops::Range;

use dropstone::{ARENA_ALIGN, Cause, Engine, Error, Job, Params, Seal};

use crate::Handle;
use crate::pointers::{checked, raw_slice};

/// The start of the arena, which the handle takes.
pub const HANDLE_BYTES: usize = size_of::<Sealed>().next_multiple_of(ARENA_ALIGN);
const _: () = assert!(align_of::<Sealed>() <= ARENA_ALIGN);

/// Mixed with its address, this tells an engine from other memory and from a copy of one.
const TAG: u64 = 0x4452_4F50;

#[repr(C)]
struct Sealed {
    /// Eight bytes on every CPU, so that no padding follows the seal.
    tag: u64,
    /// The state holds pointers and enums, so an upset in it must be found before it is used.
    seal: Seal,
    state: State,
}

pub struct State {
    pub engine: Engine<'static>,
    pub job: Option<Job<'static>>,
    arena: Range<usize>,
}

impl State {
    /// Passes on a pointer from the caller, unless what it leads to overlaps the arena.
    pub fn outside<T>(&self, start: *const T, count: usize) -> Result<*mut [T], Error> {
        let list = raw_slice(start, count)?;
        apart(&self.arena, &addresses(list)).and(Ok(list))
    }
}

pub fn addresses<T>(list: *const [T]) -> Range<usize> {
    list.addr()..list.addr().saturating_add(list.len().saturating_mul(size_of::<T>()))
}

pub fn apart(first: &Range<usize>, second: &Range<usize>) -> Result<(), Error> {
    let overlap = first.start.max(second.start) < first.end.min(second.end);
    if overlap { Err(Cause::Overlap.into()) } else { Ok(()) }
}

/// # Safety
/// `arena` is the caller's to give, and longer than [`HANDLE_BYTES`].
pub unsafe fn start(params: &Params, arena: *mut [u8]) -> Result<*mut Handle, Error> {
    let place = checked(arena.cast::<Sealed>(), ARENA_ALIGN)?;
    // SAFETY: the handle takes the start of the arena, and the engine the rest.
    unsafe {
        (&raw mut (*place).tag).write(0);
        let rest = raw_slice(place.cast::<u8>().add(HANDLE_BYTES), arena.len() - HANDLE_BYTES)?;
        let engine = Engine::init(params, &mut *rest)?;
        (&raw mut (*place).state).write(State { engine, job: None, arena: addresses(arena) });
        (&raw mut (*place).seal).write(seal_of(place));
        (&raw mut (*place).tag).write(TAG ^ place.addr() as u64);
    }
    Ok(place.cast())
}

/// Runs `call` on the engine, if it is one and is as the last call left it.
///
/// # Safety
/// A `handle` that is aligned and not null can be read, and no other call is using it.
#[inline(always)]
pub unsafe fn enter(
    handle: *mut Handle,
    call: impl FnOnce(&mut State) -> Result<(), Error>,
) -> Result<(), Error> {
    let place = checked(handle.cast::<Sealed>(), align_of::<Sealed>())?;
    // SAFETY: only the tag is read until it shows that `start` wrote the rest, and the state is
    // used only if its seal holds.
    unsafe {
        if (&raw const (*place).tag).read() != TAG ^ place.addr() as u64 {
            return Err(Cause::NotAnEngine.into());
        } else if (*place).seal != seal_of(place) {
            return Err(Cause::Damaged.into());
        }
        let outcome = call(&mut (*place).state);
        (*place).seal = seal_of(place);
        outcome
    }
}

/// # Safety
/// `place` leads to the start of an arena.
unsafe fn seal_of(place: *mut Sealed) -> Seal {
    // SAFETY: the empty assembly stands for a write of every byte with the value that it has in
    // memory, so the state's padding may be read as well.
    unsafe {
        let state = &raw mut (*place).state;
        core::arch::asm!("/* {} */", in(reg) state.cast::<u8>(), options(nostack, preserves_flags));
        Seal::of(core::slice::from_raw_parts(state.cast(), size_of::<State>()))
    }
}
