//! Installs the programs that are missing.

use std::process::Command;

pub use flight_sim_cross::packages;
use flight_sim_cross::{Need, Result, install, succeeds};

pub const QEMU: Need =
    Need::new("qemu-system-ppc", &["qemu-system-ppc"]).or_named_by("DROPSTONE_QEMU");
const BROWSER: Need = Need::new("chromium", &["chromium"]);
pub const BINUTILS: Need =
    Need::new("powerpc-linux-gnu-addr2line", &["binutils-powerpc-linux-gnu"]);
/// The compiler can be there without its C library.
const C_COMPILER: Need =
    Need::new("powerpc-linux-gnu-gcc", &["gcc-powerpc-linux-gnu", "libc6-dev-powerpc-cross"])
        .probed(&["-E", "-include", "stdio.h", "-xc", "/dev/null"]);

/// Installs every program that the tests run.
pub fn programs() -> Result<()> {
    packages(&[QEMU, BINUTILS, C_COMPILER, Need::QEMU_USER, Need::XZ, BROWSER])
}

/// Adds clippy, rustfmt and rust-src to a toolchain that was installed without them.
pub fn compiler() -> Result<()> {
    for (subcommand, component) in [("clippy", "clippy"), ("fmt", "rustfmt")] {
        if !succeeds(Command::new(env!("CARGO")).args([subcommand, "--version"])) {
            install(Command::new("rustup").args(["component", "add", component]))?;
        }
    }
    crate::cross().map(drop)
}
