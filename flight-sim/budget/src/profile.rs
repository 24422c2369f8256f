//! A profile's file: parameters, ceilings, and the figures that were last measured.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flight_sim_replay::Config;
use serde::Deserialize;

use crate::figures::Figures;

/// Everything below this line of a file is written by the program.
const MARK: &str = "# The rest is written by `flight-sim budget --update`.\n";

macro_rules! built_in {
    ($($name:literal)*) => {
        [$(($name, include_str!(concat!("../../../memory-budgets/", $name, ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = &built_in!(
    "default" "iforest" "pca" "demud" "rx" "lrx" "nearest" "signature" "random"
    "tiles" "autoencoder" "everything"
);

/// What holds whatever the parameters are.
const CEILINGS: [(&str, u64); 3] = [
    ("total_bytes", crate::COMPUTER_BYTES),
    ("stack_static_bytes", 8 << 10),
    ("step_instructions", 1_000_000),
];

type Numbers = BTreeMap<String, u64>;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Contents {
    pub description: String,
    /// They take turns, so they share the code, the stack and the buffer for a frame or strip.
    #[serde(rename = "engine")]
    pub engines: Vec<Config>,
    pub ceilings: Numbers,
    measured: Numbers,
    arena: Numbers,
    buffers: Numbers,
    frames: Numbers,
}

/// One way to use the library.
#[derive(Clone, Debug)]
pub struct Profile {
    /// Its file's name, without the ending.
    pub name: String,
    /// `None` for the copy that is built in.
    pub path: Option<PathBuf>,
    pub(crate) contents: Contents,
    /// Whether it has a file in which figures are recorded.
    is_recorded: bool,
}

impl Profile {
    /// The project's own profiles, as they were when this program was built.
    pub fn built_in() -> Vec<Self> {
        let parse = |&(name, text)| Self::parse(name, text).expect("the tests read every profile");
        BUILT_IN.iter().map(parse).collect()
    }

    /// The profiles of a folder: the project's own in their usual order, then any others.
    pub fn in_folder(folder: &Path) -> Result<Vec<Self>> {
        let mut profiles = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.extension().is_some_and(|ending| ending == "toml") {
                profiles.push(Self::read(&path)?);
            }
        }
        ensure!(!profiles.is_empty(), "{} holds no profile", folder.display());
        let place = |name: &str| BUILT_IN.iter().take_while(|own| own.0 != name).count();
        profiles.sort_by_key(|profile| (place(&profile.name), profile.name.clone()));
        Ok(profiles)
    }

    /// Reads one file.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&name_of(path), &fs::read_to_string(path)?);
        let profile =
            read().with_context(|| format!("cannot use the profile {}", path.display()))?;
        Ok(Self { path: Some(path.into()), ..profile })
    }

    fn parse(name: &str, text: &str) -> Result<Self> {
        let contents: Contents = toml::from_str(text)?;
        ensure!(!contents.engines.is_empty(), "it has no [[engine]] table of parameters");
        Ok(Self { name: name.into(), path: None, contents, is_recorded: true })
    }

    /// A user's own parameters, under the ceilings of another profile or else of the computer.
    pub fn of_config(path: &Path, ceilings_of: Option<&Self>) -> Result<Self> {
        let computer = || CEILINGS.map(|(name, ceiling)| (name.into(), ceiling)).into();
        let whose = ceilings_of.map_or("the computer", |profile| &profile.name);
        let contents = Contents {
            description: format!("{}, under the ceilings of {whose}", path.display()),
            engines: vec![Config::read(path)?],
            ceilings: ceilings_of.map_or_else(computer, |it| it.contents.ceilings.clone()),
            ..Contents::default()
        };
        Ok(Self { name: name_of(path), path: None, contents, is_recorded: false })
    }

    /// The ceilings that `figures` pass, and the recorded figures that differ from them.
    pub(crate) fn failures(&self, figures: &Figures) -> Vec<String> {
        let Contents { ceilings, measured, arena, buffers, frames, .. } = &self.contents;
        let passed =
            ceilings.iter().filter_map(|(name, &ceiling)| match figures.measured.get(name) {
                Some(figure) if figure <= ceiling => None,
                Some(figure) => Some(format!("{name} is {figure}, past its ceiling of {ceiling}")),
                None => Some(format!("{name} has a ceiling, but no such figure was measured")),
            });
        let mut failures = Vec::from_iter(passed);
        let tables = figures.tables().into_iter().zip([measured, arena, buffers, frames]);
        for ((table, now), recorded) in tables.filter(|_| self.is_recorded) {
            let gone = recorded.keys().filter(|name| now.get(name).is_none());
            for name in now.0.iter().map(|line| &line.0).chain(gone) {
                let [is, was] = [now.get(name), recorded.get(name).copied()]
                    .map(|figure| figure.map_or("absent".into(), |it| it.to_string()));
                if is != was {
                    failures
                        .push(format!("{table}.{name} is stale: recorded {was}, measured {is}"));
                }
            }
        }
        failures
    }

    /// Writes `figures` to its file, and leaves the rest as it is.
    pub(crate) fn record(&self, figures: &Figures) -> Result<Self> {
        let path = self.path.as_ref().context("a built-in profile has no file to update")?;
        let old = fs::read_to_string(path)?;
        let mut text =
            format!("{}\n\n{MARK}", old.split(MARK).next().unwrap_or_default().trim_end());
        for (table, lines) in figures.tables() {
            writeln!(text, "\n[{table}]")?;
            for (name, figure) in &lines.0 {
                let quote = if name.contains([' ', ',']) { "\"" } else { "" };
                writeln!(text, "{quote}{name}{quote} = {figure}")?;
            }
        }
        let context = || format!("cannot update {}", path.display());
        let recorded = Self::parse(&self.name, &text).with_context(context)?;
        fs::write(path, text).with_context(context)?;
        Ok(Self { path: self.path.clone(), ..recorded })
    }
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_is_built_in() {
        let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../memory-budgets"));
        let names = |profiles: Vec<Profile>| Vec::from_iter(profiles.into_iter().map(|it| it.name));
        assert_eq!(names(Profile::in_folder(folder).unwrap()), names(Profile::built_in()));
    }
}
