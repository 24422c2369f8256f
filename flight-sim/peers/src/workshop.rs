//! A folder in which one peer is built, step by step. A step is skipped if it has been done before,
//! after the same steps and files.

use std::fmt::Write;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, ensure};
use flight_sim_cross::Need;

/// The 750 with its FPU, and no indirection for shared libraries.
pub const PROCESSOR: &str = "-mcpu=750 -mtune=750 -fno-pie";

const CPP_COMPILER: Need = Need::new("powerpc-linux-gnu-g++", &["g++-powerpc-linux-gnu"]);
const LOG_LINES_SHOWN: usize = 15;

pub struct Workshop {
    folder: PathBuf,
    /// Every file and command so far. Paths in it are relative, so a built folder can be moved.
    history: String,
    steps: usize,
    _lock: File,
}

impl Workshop {
    /// Also installs the cross-compiler and whatever else the peer `needs`.
    pub fn open(target: &Path, name: &str, needs: &[Need]) -> Result<Self> {
        let needs = [&[CPP_COMPILER, Need::QEMU_USER], needs].concat();
        flight_sim_cross::packages(&needs).map_err(|error| anyhow!("{error}"))?;
        Self::in_folder(std::path::absolute(target.join("peers").join(name))?)
    }

    fn in_folder(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(folder.join("steps"))?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { folder, history: String::new(), steps: 0, _lock: lock })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn write(&mut self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let contents = contents.as_ref();
        writeln!(self.history, "{name}: {}", contents.escape_ascii())?;
        Ok(fs::write(self.folder.join(name), contents)?)
    }

    /// Runs the words of `line` in the folder. There is no shell, and no word holds a space.
    pub fn run(&mut self, line: &str) -> Result<()> {
        self.run_words(&Vec::from_iter(line.split_whitespace()))
    }

    pub fn run_words(&mut self, words: &[&str]) -> Result<()> {
        self.steps += 1;
        writeln!(self.history, "{words:?}")?;
        let [done, log] =
            ["done", "log"].map(|kind| self.folder.join(format!("steps/{}.{kind}", self.steps)));
        if fs::read_to_string(&done).is_ok_and(|history| history == self.history) {
            return Ok(());
        }
        // An interrupted step must not pass for its older self.
        fs::write(&done, "")?;

        eprintln!("==> {} ({})", words[0], log.display());
        let (line, output) = (words.join(" "), File::create(&log)?);
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.folder);
        let status = command.stderr(output.try_clone()?).stdout(output).status();
        let status = status.with_context(|| format!("cannot start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status}):\n{}", tail_of(&log)?);
        Ok(fs::write(done, &self.history)?)
    }

    /// Compiles a driver's `source` into a static program. `rest` has its flags and objects.
    pub fn driver(&mut self, file: &str, source: &str, rest: &str) -> Result<PathBuf> {
        self.write("driver.h", include_str!("../drivers/driver.h"))?;
        self.write(file, source)?;
        let compiler = if file.ends_with(".c") { "gcc" } else { "g++" };
        self.run(&format!(
            "powerpc-linux-gnu-{compiler} {PROCESSOR} -DNDEBUG -static -no-pie -Wl,--gc-sections \
             -o driver {file} {rest}"
        ))?;
        Ok(self.folder.join("driver"))
    }
}

fn tail_of(log: &Path) -> Result<String> {
    let text = String::from_utf8_lossy(&fs::read(log)?).into_owned();
    let lines = Vec::from_iter(text.lines());
    Ok(lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_repeated_only_after_a_change() {
        let folder = tempfile::tempdir().unwrap();
        let copies = ["a", "a", "b", "a"].map(|text| {
            let mut shop = Workshop::in_folder(folder.path().into()).unwrap();
            shop.write("source", text).unwrap();
            shop.run_words(&["sh", "-c", "cat source >> copies"]).unwrap();
            fs::read_to_string(folder.path().join("copies")).unwrap()
        });
        assert_eq!(copies, ["a", "a", "ab", "aba"]);
    }

    #[test]
    fn a_failed_step_shows_its_output_and_is_tried_again() {
        let folder = tempfile::tempdir().unwrap();
        let attempt = || Workshop::in_folder(folder.path().into())?.run("cat wanted");
        let message = attempt().unwrap_err().to_string();
        assert!(message.contains("`cat wanted` failed") && message.contains("cat: wanted"));
        assert!(attempt().is_err());
        fs::write(folder.path().join("wanted"), "").unwrap();
        attempt().unwrap();
    }
}
