use std::process::Command;

use crate::workspace;

/// What a flight object is built for. The processor is always a PowerPC 750.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// No operating system. This is the object that the firmware runs.
    BareMetal,
    /// Rust's own VxWorks target, as a kernel module would link it.
    VxWorks,
}

impl System {
    pub(crate) fn target(self) -> &'static str {
        match self {
            Self::BareMetal => "ppc750-none",
            Self::VxWorks => "powerpc-wrs-vxworks",
        }
    }

    pub(crate) fn object_stem(self) -> &'static str {
        match self {
            Self::BareMetal => "dropstone",
            Self::VxWorks => "dropstone-vxworks",
        }
    }

    /// Has Cargo build for this system.
    pub(crate) fn select(self, cargo: &mut Command) {
        match self {
            Self::BareMetal => cargo
                .args(["-Zjson-target-spec", "--target"])
                .arg(workspace().join(format!(".cargo/{}.json", self.target()))),
            Self::VxWorks => cargo
                .args(["--target", self.target()])
                // With the system's own `memcpy`, the stack would have no static bound.
                .arg("-Zbuild-std-features=compiler-builtins-mem")
                .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=750\x1f-Crelocation-model=static"),
        };
    }
}
