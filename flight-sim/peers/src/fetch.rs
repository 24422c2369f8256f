//! Source packages, from whichever registries this machine's pip and apt are set to use.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, anyhow};
use flight_sim_cross::{Need, output};

use crate::workshop::Workshop;

pub const PIP: Need = Need::new("python3", &["python3-pip"]).probed(&["-m", "pip", "--version"]);

/// Debian 13, whichever release this machine runs.
const SUITE: &str = "trixie";

pub struct Package {
    pub name: &'static str,
    pub version: &'static str,
    /// The file that holds the source.
    pub archive: &'static str,
    pub sha256: &'static str,
}

impl Package {
    /// Unpacks a source distribution from PyPI. It needs [`PIP`].
    pub fn unpack_from_pypi(&self, shop: &mut Workshop) -> Result<()> {
        let Self { name, version, sha256, .. } = self;
        shop.write("requirement.txt", format!("{name}=={version} --hash=sha256:{sha256}\n"))?;
        // pip runs a package's set-up script even to download it, and OpenCV's fails with the
        // newest scikit-build. Old and new pips take the constraint from different variables.
        shop.write("constraint.txt", "scikit-build==0.18.1\n")?;
        shop.run(&format!(
            "env PIP_CONSTRAINT=constraint.txt PIP_BUILD_CONSTRAINT=constraint.txt python3 -m pip \
             download --no-deps --no-binary {name} --require-hashes --requirement requirement.txt"
        ))?;
        shop.run(&format!("tar -xf {}", self.archive))
    }

    /// Unpacks a source package from Debian, with apt's lists kept in the workshop.
    pub fn unpack_from_debian(&self, shop: &mut Workshop) -> Result<()> {
        let Self { name, version, archive, sha256 } = self;
        let (keyring, mirror) = ("/usr/share/keyrings/debian-archive-keyring.gpg", mirror()?);
        shop.write(
            "sources.list",
            format!("deb-src [signed-by={keyring}] {mirror} {SUITE} main\n"),
        )?;
        fs::create_dir_all(shop.folder().join("apt/lists/partial"))?;
        let folder = shop.folder().display().to_string();
        let configuration = format!(
            "Dir::Etc::SourceList \"{folder}/sources.list\";\n\
             Dir::Etc::SourceParts \"{folder}/apt\";\n\
             Dir::State::Lists \"{folder}/apt/lists\";\n\
             Dir::Cache \"{folder}/apt\";\n\
             #clear APT::Update;\n"
        );
        shop.write("apt.conf", configuration)?;
        shop.run("apt-get -c apt.conf --error-on=any update")?;
        shop.run(&format!("apt-get -c apt.conf source --download-only {name}={version}"))?;
        shop.write("archive.sha256", format!("{sha256}  {archive}\n"))?;
        shop.run("sha256sum --check archive.sha256")?;
        shop.run(&format!("tar -xf {archive}"))
    }
}

/// Where this machine gets its own release of Debian.
fn mirror() -> Result<String> {
    let mut apt = Command::new("apt-get");
    apt.args(["indextargets", "--no-release-info", "--format=$(RELEASE) $(COMPONENT) $(REPO_URI)"]);
    let sources = output(&mut apt).map_err(|error| anyhow!("{error}"))?;
    mirror_among(&sources, &fs::read_to_string("/etc/os-release")?)
        .context("apt knows no mirror of Debian, whose source packages are needed")
}

fn mirror_among(sources: &str, os_release: &str) -> Option<String> {
    let codename = os_release.lines().find_map(|line| line.strip_prefix("VERSION_CODENAME="))?;
    let starts = [codename, "stable", "testing", "unstable"].map(|suite| format!("{suite} main "));
    let mirror = |start: &String| sources.lines().find_map(|line| line.strip_prefix(start));
    starts.iter().find_map(mirror).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_that_of_the_running_release() {
        let sources = "stable main file:/vendor\nbookworm-security main file:/security\n\
                       bookworm main file:/debian\n";
        let mirror = |sources| mirror_among(sources, "ID=debian\nVERSION_CODENAME=bookworm\n");
        assert_eq!(mirror(sources).as_deref(), Some("file:/debian"));
        assert_eq!(mirror("nodistro main file:/vendor\n"), None);
    }
}
