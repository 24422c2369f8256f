//! What `cargo xtask setup` does on machines that lack everything, each made of stand-in programs.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

/// Runs `setup` with only these shell scripts on the path, and returns its messages.
fn setup(machine: &str, programs: &[(&str, &str)]) -> String {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(machine);
    fs::create_dir_all(&folder).unwrap();
    for (name, script) in programs {
        fs::write(folder.join(name), format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(folder.join(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = xtask.arg("setup").env_clear().env("PATH", folder).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

/// One test, because a script cannot be run while another thread's child holds it open for writing.
#[test]
fn setup_installs_through_sudo_or_names_what_to_install() {
    let elsewhere = setup("without-apt", &[]);
    assert!(
        elsewhere.contains("install qemu-system-ppc, powerpc-linux-gnu-addr2line"),
        "{elsewhere}"
    );

    let debian =
        setup("not-root", &[("apt-get", ""), ("id", "echo 1000"), ("sudo", "echo sudo $*")]);
    let calls: Vec<_> = debian.lines().filter(|line| line.starts_with("sudo ")).collect();
    let [update, install] = calls[..] else { panic!("{debian}") };
    assert!(update.contains("apt-get") && update.ends_with(" update"), "{debian}");
    assert!(install.contains(" install ") && install.contains(" qemu-system-ppc "), "{debian}");
}
