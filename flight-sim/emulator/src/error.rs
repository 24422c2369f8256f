use std::io;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use crate::Trap;
use crate::qemu::VERSION_MIN;

/// Why the emulated computer gave no reply. Each message names the cause in full.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant means")]
pub enum Error {
    #[error(
        "cannot run QEMU as `{}`: {cause}. `cargo xtask setup` installs it (the package is \
         qemu-system-ppc), and DROPSTONE_QEMU can name a copy that is not on the path",
        program.display()
    )]
    QemuMissing { program: PathBuf, cause: io::Error },

    #[error(
        "QEMU {}.{} or later is needed, but `{} --version` says {says:?}",
        VERSION_MIN.0, VERSION_MIN.1, program.display()
    )]
    QemuUnsuitable { program: PathBuf, says: String },

    #[error("QEMU ended unexpectedly ({status}): {messages}")]
    QemuEnded { status: ExitStatus, messages: String },

    #[error(
        "this QEMU cannot be trusted to count: it measured {} instructions and {} bytes of stack \
         on a loop of {} and {}",
        counted.0, counted.1, known.0, known.1
    )]
    Miscounted { counted: (u64, u64), known: (u64, u64) },

    #[error("cannot count {}: {cause}", program.display())]
    Program { program: PathBuf, cause: String },

    #[error("this qemu-ppc was built without plugins; that of Debian 12 has them")]
    NoUserModePlugins,

    #[error("a request of {bytes} bytes does not fit the mailbox's {bytes_max}")]
    RequestTooLong { bytes: usize, bytes_max: usize },

    #[error("the PowerPC trapped: {0}")]
    Trap(Trap),

    #[error(
        "the PowerPC overflowed its stack of {stack_bytes} bytes in {function}, called from {caller}"
    )]
    StackOverflow { stack_bytes: u32, function: String, caller: String },

    #[error("the firmware {0}")]
    Panic(String),

    #[error("the PowerPC hung: one request passed {instructions_max} instructions, in {function}")]
    Hang { instructions_max: u64, function: String },

    #[error("the PowerPC hung: QEMU was silent for {0:?}")]
    Silent(Duration),

    #[error("the emulated computer was stopped by an earlier fault")]
    Stopped,

    #[error("cannot exchange data with QEMU through the temporary folder: {0}")]
    Io(io::Error),
}

/// Not derived, which would make the cause a source too and so print it twice.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}
