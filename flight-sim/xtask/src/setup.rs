//! Installs the programs that are missing.

use std::env;
use std::process::Command;

use flight_sim_cross::{Result, install, output, succeeds};

/// A program, and how to tell that it works.
pub struct Need {
    program: &'static str,
    /// The environment variable that can name another copy.
    variable: Option<&'static str>,
    probe: &'static [&'static str],
    /// On Debian and Ubuntu.
    packages: &'static [&'static str],
}

pub const QEMU: Need =
    Need { variable: Some("DROPSTONE_QEMU"), ..need("qemu-system-ppc", &["qemu-system-ppc"]) };
const BROWSER: Need = need("chromium", &["chromium"]);
const QEMU_USER: Need = need("qemu-ppc", &["qemu-user"]);
pub const BINUTILS: Need = need("powerpc-linux-gnu-addr2line", &["binutils-powerpc-linux-gnu"]);
const C_COMPILER: Need = Need {
    // The compiler can be there without its C library.
    probe: &["-E", "-include", "stdio.h", "-xc", "/dev/null"],
    ..need("powerpc-linux-gnu-gcc", &["gcc-powerpc-linux-gnu", "libc6-dev-powerpc-cross"])
};

const fn need(program: &'static str, packages: &'static [&'static str]) -> Need {
    Need { program, variable: None, probe: &["--version"], packages }
}

impl Need {
    fn is_met(&self) -> bool {
        let program = self.variable.and_then(env::var_os).unwrap_or(self.program.into());
        succeeds(Command::new(program).args(self.probe))
    }
}

/// Installs every program that the tests run.
pub fn programs() -> Result<()> {
    packages(&[QEMU, BINUTILS, C_COMPILER, QEMU_USER, BROWSER])
}

/// Installs what is lacking with apt or, on other systems, says what to install.
pub fn packages(needs: &[Need]) -> Result<()> {
    let lacking: Vec<_> = needs.iter().filter(|need| !need.is_met()).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let programs = lacking.iter().map(|need| need.program).collect::<Vec<_>>().join(", ");
    let packages: Vec<_> = lacking.iter().flat_map(|need| need.packages).copied().collect();
    let advice = format!(
        "install {programs} and run this again; Debian's packages are: {}",
        packages.join(" ")
    );
    if !succeeds(Command::new("apt-get").arg("--version")) {
        return Err(advice.into());
    }

    eprintln!("==> installing {}", packages.join(" "));
    // One unreachable source fails the update, but need not fail the installation.
    if let Err(error) = install(apt_get()?.arg("update")) {
        eprintln!("warning: {error}");
    }
    install(apt_get()?.args(["install", "--yes", "--no-install-recommends"]).args(packages))
        .map_err(|error| format!("{error}; {advice}").into())
}

fn apt_get() -> Result<Command> {
    let is_root = output(Command::new("id").arg("-u"))?.trim() == "0";
    let mut command = Command::new(if is_root { "env" } else { "sudo" });
    command.args((!is_root).then_some("env"));
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]);
    // A new machine is often still installing its own updates.
    command.arg("--option=DPkg::Lock::Timeout=300");
    Ok(command)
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
