/// The most bytes in a request, and in a reply.
pub const TRAY_BYTES: usize = 256 * 1024;

/// The part of the computer's memory that the emulator reads and writes while the firmware waits.
///
/// It has the same layout on every CPU. Its words are big-endian.
#[repr(C)]
pub struct Mailbox {
    /// The [`Drill`] to run instead of serving the request, or 0.
    pub drill: u32,
    /// The most heap that was in use after any request.
    pub heap_used_bytes: u32,
    /// After a trap: the vector's offset, the program counter, the data address, the link register.
    pub trap: [u32; 4],
    /// From the emulator.
    pub request: Tray<TRAY_BYTES>,
    /// To the emulator.
    pub reply: Tray<TRAY_BYTES>,
    /// The defmt frames logged since the request came.
    pub log: Tray<4096>,
}

/// Up to `N` bytes.
#[repr(C)]
pub struct Tray<const N: usize> {
    /// How many of the bytes are in use.
    pub length: u32,
    /// The contents.
    pub bytes: [u8; N],
}

impl<const N: usize> Tray<N> {
    /// Adds as many of `bytes` as fit.
    pub fn append(&mut self, bytes: &[u8]) {
        let free = &mut self.bytes[self.length as usize..];
        let count = free.len().min(bytes.len());
        free[..count].copy_from_slice(&bytes[..count]);
        self.length += count as u32;
    }
}

/// Something with a known outcome for the firmware to do, to prove the meter and the guards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drill {
    /// Runs one interval of stage 0, written in assembly: [`Drill::CALIBRATION_INSTRUCTIONS`] on
    /// [`Drill::CALIBRATION_STACK_BYTES`] of stack.
    Calibrate = 1,
    /// Runs loops whose cycles can be worked out by hand, each as a stage of its own.
    Loops,
    /// Loads from the first address past the end of memory.
    ReadPastMemory,
    /// Stores into the code.
    WriteCode,
    /// Runs a floating-point instruction.
    Float,
    /// Calls address 0.
    CallNull,
    /// Recurses without end.
    OverflowStack,
    /// Panics.
    Panic,
    /// Loops without end.
    Spin,
    /// Puts the processor to sleep, so that it runs no more instructions.
    Sleep,
}

impl Drill {
    /// Trips round the calibration loop, which has seven instructions.
    /// There are enough to cross the plugin's periodic check for a hang.
    pub const CALIBRATION_TRIPS: u32 = 70_000;
    /// The loop, and the ten instructions round it.
    pub const CALIBRATION_INSTRUCTIONS: u64 = 7 * Self::CALIBRATION_TRIPS as u64 + 10;
    /// Two frames, one pushed by each of the instructions that can push one.
    pub const CALIBRATION_STACK_BYTES: u32 = 1024 + 4096;

    /// The drill with this discriminant.
    pub fn from_code(code: u32) -> Option<Self> {
        use Drill::*;
        let faults =
            [ReadPastMemory, WriteCode, Float, CallNull, OverflowStack, Panic, Spin, Sleep];
        [Calibrate, Loops].into_iter().chain(faults).find(|&drill| drill as u32 == code)
    }
}
