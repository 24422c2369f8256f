//! `cargo xtask dist`: what an integrator and an auditor need, in one archive.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use flight_sim_cross::{Result, System, run, workspace};

use crate::{cargo, cross, flight_check, target};

const NAME: &str = concat!("dropstone-", env!("CARGO_PKG_VERSION"));

/// Each object's folder under `lib/`, and how far it has been tried.
const OBJECTS: [(System, &str, &str); 2] = [
    (System::BareMetal, "bare-metal", "run under QEMU: it is the object inside bin/flight-sim"),
    (System::VxWorks, "vxworks", "only built and audited: never linked or run on VxWorks"),
];

/// What is copied from the checkout, and to where.
const COPIES: [(&str, &str); 6] = [
    ("crates/capi/include", "include"),
    ("examples/c", "example"),
    ("docs", "docs"),
    ("memory-budgets", "memory-budgets"),
    ("README.md", "README.md"),
    ("LICENSE", "LICENSE"),
];

#[derive(Default)]
pub struct Dist {
    out: Option<PathBuf>,
    flight_sim: Option<PathBuf>,
}

impl Dist {
    pub fn parse(options: &[&str]) -> Option<Self> {
        options.chunks(2).try_fold(Self::default(), |dist, option| match option {
            ["--out", folder] => Some(Self { out: Some(folder.into()), ..dist }),
            ["--flight-sim", file] => Some(Self { flight_sim: Some(file.into()), ..dist }),
            _ => None,
        })
    }

    pub fn pack(self) -> Result<()> {
        // Put together under `target`, since nothing in the user's own folder may be removed.
        let staging = target()?.join("dist");
        let root = staging.join(NAME);
        if root.exists() {
            fs::remove_dir_all(&root)?;
        }
        fs::create_dir_all(root.join("bin"))?;
        for (from, to) in COPIES {
            copy(&workspace().join(from), &root.join(to))?;
        }
        let audits = add_objects(&root)?;
        add_flight_sim(&root, self.flight_sim)?;
        fs::write(root.join("AUDIT.txt"), &audits)?;

        let out = self.out.unwrap_or(staging.clone());
        fs::create_dir_all(&out)?;
        let archive = out.join(format!("{NAME}-{ARCH}-{OS}.tar.gz"));
        run(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(&staging).arg(NAME))?;
        println!("{audits}Packed {} as {}", root.display(), archive.display());
        Ok(())
    }
}

/// Returns their audits, as text.
fn add_objects(root: &Path) -> Result<String> {
    let (cross, mut audits) = (cross()?, String::new());
    for (system, folder, tried) in OBJECTS {
        let object = cross.flight_object(system)?;
        let audit = flight_check::check(&object)?;
        let file = format!("lib/{folder}/dropstone.o");
        fs::create_dir_all(root.join("lib").join(folder))?;
        fs::copy(&object.file, root.join(&file))?;
        audits += &format!("{file}, {tried}\n{audit}\n\n");
    }
    Ok(audits)
}

fn add_flight_sim(root: &Path, given: Option<PathBuf>) -> Result<()> {
    if given.is_none() {
        run(&mut cargo("build --locked --release --package=flight-sim"))?;
    }
    let program = given.unwrap_or(target()?.join("release/flight-sim"));
    copy(&program, &root.join("bin/flight-sim"))?;
    let object = fs::read(root.join("lib/bare-metal/dropstone.o"))?;
    if !fs::read(&program)?.windows(object.len()).any(|part| part == object) {
        return Err(format!("{} was built round another flight object", program.display()).into());
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    run(Command::new("cp").arg("-RL").arg("--").arg(from).arg(to))
}
