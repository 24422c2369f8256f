//! Builds the flight object, the firmware and the QEMU plugin, for the emulator's build script and
//! for `cargo xtask`. It uses only the standard library, so that it compiles before anything is set up.

#![forbid(unsafe_code)]

mod need;
mod process;
mod system;
mod toolchain;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

pub use need::{Need, packages};
pub use process::{Result, install, output, run, succeeds};
pub use system::System;
use toolchain::Toolchain;

/// The folder that holds the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("this crate is two folders down")
}

/// A relocatable object that exports only functions named `dropstone_*`.
pub struct Object {
    /// What ships. It names no path, so it is the same wherever it is built.
    pub file: PathBuf,
    /// The same code with line tables.
    pub with_lines: PathBuf,
}

/// A folder of PowerPC builds, which every profile of the workspace shares.
pub struct Cross {
    folder: PathBuf,
    toolchain: Toolchain,
    /// Keeps other builds from replacing a product that the owner has yet to read.
    _lock: File,
}

impl Cross {
    /// Opens the folder inside Cargo's `target` folder, and installs rust-src if it is missing.
    pub fn open(target: &Path) -> Result<Self> {
        let folder = target.join("cross");
        fs::create_dir_all(&folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { toolchain: Toolchain::prepare(&folder)?, folder, _lock: lock })
    }

    /// Builds the shipped object, which exports only the C API.
    pub fn flight_object(&self, system: System) -> Result<Object> {
        let manifest = workspace().join("crates/capi/Cargo.toml");
        let arguments = ["--locked", "--features=panic-handler"];
        self.object(system, &manifest, "dropstone_capi", &arguments, system.object_stem())
    }

    /// Builds the library `name` of a package in the way that the flight object is built.
    pub fn object(
        &self,
        system: System,
        manifest: &Path,
        name: &str,
        arguments: &[&str],
        stem: &str,
    ) -> Result<Object> {
        // Without `alloc`, so that flight code cannot link an allocator.
        run(self
            .powerpc_cargo(system, "rustc", "core")
            .args(["--lib", "--crate-type=staticlib", "--manifest-path"])
            .arg(manifest)
            .args(arguments))?;

        // The archive's weak soft-float routines would displace a C program's own, so only what the
        // API reaches is kept, and only the API stays global.
        let with_lines = self.folder.join(format!("{stem}.debug.o"));
        run(self
            .toolchain
            .tool("rust-lld")
            .args(["-flavor", "gnu", "-r", "--gc-sections", "--undefined-glob=dropstone_*"])
            .args(["-T", concat!(env!("CARGO_MANIFEST_DIR"), "/object.x"), "-o"])
            .arg(&with_lines)
            .arg(self.powerpc_product(system, &format!("lib{name}.a"))))?;
        let objcopy = || self.toolchain.tool("rust-objcopy");
        run(objcopy()
            .args(["--wildcard", "--keep-global-symbol=dropstone_*"])
            .arg("--set-section-flags=.rodata=alloc,load,readonly,contents")
            .arg(&with_lines))?;
        let stripped = self.folder.join("stripped.o");
        run(objcopy().arg("--strip-debug").arg(&with_lines).arg(&stripped))?;

        // An unchanged object keeps its date, which spares the firmware a link.
        let file = self.folder.join(format!("{stem}.o"));
        if fs::read(&file).ok() != Some(fs::read(&stripped)?) {
            fs::rename(&stripped, &file)?;
        }
        Ok(Object { file, with_lines })
    }

    /// Builds the firmware round the bare-metal flight object.
    pub fn firmware(&self, object: &Object) -> Result<PathBuf> {
        run(self
            .firmware_cargo("rustc")
            .env("DROPSTONE_OBJECT", &object.file)
            .args(["--", "-Cstrip=debuginfo"]))
        .map_err(|error| format!("{error}; `cargo xtask check-flight` finds a panic path"))?;
        Ok(self.powerpc_product(System::BareMetal, "firmware"))
    }

    /// Builds the QEMU plugin, for this machine.
    pub fn plugin(&self) -> Result<PathBuf> {
        run(self.cargo("build").args(["--locked", "--package=flight-sim-qemu-plugin"]))?;
        Ok(self.folder.join("flight/libflight_sim_qemu_plugin.so"))
    }

    /// Runs clippy on everything that is compiled for the PowerPC.
    pub fn clippy(&self) -> Result<()> {
        // Apart, since each has a panic handler of its own.
        let library = ["--package=dropstone-capi", "--features=panic-handler"];
        run(self
            .powerpc_cargo(System::BareMetal, "clippy", "core,alloc")
            .args(library)
            .args(["--", "-Dwarnings"]))?;
        run(self.firmware_cargo("clippy").args(["--", "-Dwarnings"]))
    }

    fn firmware_cargo(&self, verb: &str) -> Command {
        let mut cargo = self.powerpc_cargo(System::BareMetal, verb, "core,alloc");
        cargo.args(["--locked", "--package=flight-sim-firmware"]);
        cargo.arg("--features=bare-metal").env("DEFMT_LOG", "info");
        cargo
    }

    fn powerpc_cargo(&self, system: System, verb: &str, standard_crates: &str) -> Command {
        let mut cargo = self.cargo(verb);
        // Building `core`, and a target that is described in a file, are not stable yet.
        cargo.env("RUSTC_BOOTSTRAP", "1").arg(format!("-Zbuild-std={standard_crates}"));
        system.select(&mut cargo);
        // Line tables change no code, and let a check say where in the source a fault is.
        cargo.env("CARGO_PROFILE_FLIGHT_DEBUG", "line-tables-only");
        cargo
    }

    fn cargo(&self, verb: &str) -> Command {
        let mut cargo = self.toolchain.cargo();
        cargo.args([verb, "--profile=flight", "--target-dir"]).arg(&self.folder);
        cargo
    }

    fn powerpc_product(&self, system: System, file: &str) -> PathBuf {
        self.folder.join(system.target()).join("flight").join(file)
    }
}
