//! Writes sols and their ground truth into a folder.

use crate::{Error, SOLS, Scene, Traverse, label, within};
use std::path::{Path, PathBuf};
use std::{fs, io};

const TARGETS: (&str, &str) = ("targets.csv", "sol,id,polygon,origin\n");
const NOVEL: (&str, &str) = ("novel.csv", "sol,id,novelty,origin\n");

/// Ends every row, so that a table says what it is wherever it is copied.
const ROW_END: &str = ",synthetic\n";

/// Writes a PDS3 frame for each sol, `targets.csv` and `novel.csv`, and reports each sol when done.
///
/// An earlier run's files are replaced. If any other file is in the way, nothing is written.
pub fn write(
    traverse: &Traverse,
    sols: u32,
    folder: &Path,
    mut on_sol: impl FnMut(&Scene),
) -> Result<(), Error> {
    within("the number of sols", sols, SOLS)?;
    traverse.check()?;
    fs::create_dir_all(folder).map_err(at(folder))?;
    for path in earlier_files(sols, folder)? {
        fs::remove_file(&path).map_err(at(&path))?;
    }
    let save = |path: PathBuf, bytes: &[u8]| fs::write(&path, bytes).map_err(at(&path));
    let (mut targets, mut novel) = (TARGETS.1.to_owned(), NOVEL.1.to_owned());
    for scene in traverse.sols(0..sols) {
        save(frame_path(folder, scene.sol), &label::product(&scene, traverse.seed))?;
        for rock in &scene.rocks {
            let row = |cell: &str| format!("{},{},{cell}{ROW_END}", scene.sol, rock.id);
            let corners: Vec<_> =
                rock.outline.iter().map(|at| format!("{} {}", at.x, at.y)).collect();
            targets += &row(&corners.join(" "));
            novel.extend(rock.novelty.map(|novelty| row(novelty.name())));
        }
        on_sol(&scene);
    }
    save(folder.join(TARGETS.0), targets.as_bytes())?;
    save(folder.join(NOVEL.0), novel.as_bytes())
}

fn frame_path(folder: &Path, sol: u32) -> PathBuf {
    folder.join(format!("synthetic_sol{sol:04}.IMG"))
}

/// Includes the extra frames of a longer run, which the new tables would not describe.
fn earlier_files(sols: u32, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let present = |path: &Path| path.symlink_metadata().is_ok();
    let mut own = Vec::new();
    for (name, header) in [TARGETS, NOVEL] {
        let path = folder.join(name);
        if is_own_table(&path, header) {
            own.push(path);
        } else if present(&path) {
            return Err(Error::ForeignFile(path));
        }
    }
    for sol in SOLS {
        let path = frame_path(folder, sol);
        if flight_sim_formats::find([&path]).frames.iter().any(|frame| frame.synthetic) {
            own.push(path);
        } else if sol <= sols && present(&path) {
            return Err(Error::ForeignFile(path));
        }
    }
    Ok(own)
}

fn is_own_table(path: &Path, header: &str) -> bool {
    let all_own = |rows: &str| rows.split_inclusive('\n').all(|row| row.ends_with(ROW_END));
    path.is_file()
        && fs::read_to_string(path).is_ok_and(|text| text.strip_prefix(header).is_some_and(all_own))
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Io { path: path.to_owned(), cause }
}
