//! Builds the flight object, the firmware and the QEMU plugin, for the emulator to embed.

use std::path::PathBuf;
use std::{env, fs};

use flight_sim_cross::{Cross, Result, System, workspace};

const SOURCES: &[&str] = &[
    ".cargo",
    "Cargo.lock",
    "Cargo.toml",
    "crates",
    "flight-sim/board",
    "flight-sim/cross",
    "flight-sim/firmware",
    "flight-sim/protocol",
    "flight-sim/qemu-plugin",
    "flight-sim/timing",
    "rust-toolchain.toml",
];

fn main() -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Err(
            "the QEMU plugin is written for Linux; use a container or a virtual machine".into()
        );
    }
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", workspace().join(source).display());
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out.
    let cross = Cross::open(out.ancestors().nth(4).ok_or("OUT_DIR is not in a target folder")?)?;
    let object = cross.flight_object(System::BareMetal)?;
    fs::copy(&object.file, out.join("dropstone.o"))?;
    fs::copy(cross.firmware(&object)?, out.join("firmware.elf"))?;
    fs::copy(cross.plugin()?, out.join("plugin.so"))?;
    Ok(())
}
