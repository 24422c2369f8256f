use std::env;
use std::process::Command;

use crate::{Result, install, output, succeeds};

/// A program, and how to tell that it works.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    program: &'static str,
    variable: Option<&'static str>,
    probe: &'static [&'static str],
    packages: &'static [&'static str],
}

impl Need {
    /// Runs single PowerPC programs.
    pub const QEMU_USER: Self = Self::new("qemu-ppc", &["qemu-user"]);

    /// Lets `tar` unpack `.xz` archives.
    pub const XZ: Self = Self::new("xz", &["xz-utils"]);

    /// A program that answers `--version`, and its packages on Debian and Ubuntu.
    pub const fn new(program: &'static str, packages: &'static [&'static str]) -> Self {
        Self { program, variable: None, probe: &["--version"], packages }
    }

    /// It works if it succeeds with these arguments.
    pub const fn probed(self, probe: &'static [&'static str]) -> Self {
        Self { probe, ..self }
    }

    /// This environment variable can name another copy.
    pub const fn or_named_by(self, variable: &'static str) -> Self {
        Self { variable: Some(variable), ..self }
    }

    fn is_met(&self) -> bool {
        let program = self.variable.and_then(env::var_os).unwrap_or(self.program.into());
        succeeds(Command::new(program).args(self.probe))
    }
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
