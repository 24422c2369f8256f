//! The real data, in the folder that `DROPSTONE_DATA` names.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use flight_sim_formats::tables::Features;
use flight_sim_formats::{Entry, Frame, find, open};

use super::{Source, TILES, Table, spread};

/// Of the traverse's 700; they hold some 2,700 rocks.
const EARLIER_FRAMES: usize = 250;

/// Curiosity's own frames, rows and tiles.
#[derive(Clone, Debug)]
pub struct Real {
    folder: PathBuf,
    unpack_in: PathBuf,
}

impl Real {
    /// `None` without `DROPSTONE_DATA`. Archives are unpacked in `unpack_in`, and stay there.
    pub fn find(unpack_in: &Path) -> Option<Self> {
        let folder = env::var_os("DROPSTONE_DATA").filter(|folder| !folder.is_empty())?;
        Some(Self { folder: folder.into(), unpack_in: unpack_in.into() })
    }

    /// A path in the data, which must be there.
    pub fn path(&self, part: &str) -> Result<PathBuf> {
        let path = self.folder.join(part);
        ensure!(path.exists(), "DROPSTONE_DATA is set, but there is no {}", path.display());
        Ok(path)
    }

    /// The folder of Mastcam tiles, which is unpacked once.
    pub fn mastcam(&self) -> Result<PathBuf> {
        static UNPACKING: Mutex<()> = Mutex::new(());
        let (_alone, folder) = (UNPACKING.lock(), self.unpack_in.join("mastcam"));
        if !folder.is_dir() {
            let archive = self.path("mastcam.tar.xz")?;
            fs::create_dir_all(&self.unpack_in)?;
            // Only a whole set gets the name, so an interrupted run leaves nothing to trust.
            let partial = tempfile::tempdir_in(&self.unpack_in)?;
            let mut tar = Command::new("tar");
            let status = tar.arg("-xf").arg(&archive).arg("-C").arg(partial.path()).status();
            ensure!(status.context("tar")?.success(), "tar cannot unpack {}", archive.display());
            fs::rename(partial.path().join("mastcam"), &folder)?;
        }
        Ok(folder)
    }

    /// The frames that AEGIS ran on, then the public JPEGs, each with its name.
    pub(crate) fn full_frames(&self) -> Vec<(String, Entry)> {
        let [aegis, jpegs] =
            ["aegis/frames", "navcam"].map(|it| find([self.folder.join(it)]).frames);
        let aegis = aegis.into_iter().map(|entry| (format!("aegis-{}", entry.sol), entry));
        let jpegs = jpegs.into_iter().zip(1..).map(|(entry, at)| (format!("jpeg-{at:02}"), entry));
        aegis.chain(jpegs).collect()
    }
}

impl Source for Real {
    fn prefix(&self) -> &'static str {
        "real/"
    }

    fn frame_names(&self) -> Vec<String> {
        self.full_frames().into_iter().map(|frame| frame.0).collect()
    }

    fn frame(&self, index: usize) -> Result<Frame> {
        grey(&self.full_frames()[index].1)
    }

    fn earlier_frames(&self) -> Result<Vec<Frame>> {
        spread(&find([self.path("traverse/images")?]).frames, EARLIER_FRAMES)?.map(grey).collect()
    }

    fn table(&self) -> Result<Table> {
        let read = |name| Ok::<_, anyhow::Error>(Features::read(self.path(name)?)?);
        Ok(Table {
            prior: read("aegis/features/prior.csv")?,
            scored: read("aegis/features/score.csv")?,
        })
    }

    fn tiles(&self) -> Result<Vec<Frame>> {
        let all = find([self.mastcam()?.join("validation")]).frames;
        spread(&all, TILES)?.map(|entry| Ok(open(&entry.path)?.all_bands()?)).collect()
    }
}

fn grey(entry: &Entry) -> Result<Frame> {
    open(&entry.path).and_then(|it| it.frame()).with_context(|| entry.path.display().to_string())
}
