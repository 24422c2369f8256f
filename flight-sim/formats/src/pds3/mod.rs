//! PDS3 products: a label, attached or detached, and the `IMAGE` object that it points at.

mod geometry;
mod label;
mod layout;
mod syntax;

pub use geometry::MSL_ARM_STOWED_RAD;

use crate::Error;
use crate::names::leading_digits;
use crate::source::{Encoding, Facts, Source, read_start};
use label::{Block, Label};
use std::fs;
use std::path::{Path, PathBuf};

/// What follows this much of a label is not read.
const LABEL_BYTES_MAX: u64 = 1 << 20;

/// Whether a file that starts so starts with a label.
pub fn is_label(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head).to_ascii_uppercase();
    let marks = ["PDS_VERSION_ID", "ODL_VERSION_ID", "SFDU_LABEL", "RECORD_TYPE", "^IMAGE"];
    marks.iter().any(|mark| head.contains(mark))
}

/// The image that the label in this file describes.
pub fn from_label(label_path: &Path) -> Result<Source, Error> {
    let label = Label::parse(&read_start(label_path, LABEL_BYTES_MAX)?);
    let absent = if label.whole { Error::NoImage } else { Error::LabelUnfinished };
    let image = label.blocks.iter().find(|block| block.name == "IMAGE").ok_or(absent)?;
    let (file_name, start_byte) = pointer(&label, image)?;
    let data_path = match file_name {
        None => label_path.to_owned(),
        Some(name) => data_file(label_path, name)?,
    };
    let (layout, prefix_bytes) = layout::of(image)?;
    let encoding = Encoding::Raw { layout, start_byte: start_byte.saturating_add(prefix_bytes) };
    Ok(Source { format: "PDS3", data_path, facts: facts(&label, image), encoding })
}

/// The image of bare pixels, if the label of the same name points at them.
pub fn from_neighbour(data_path: &Path) -> Result<Option<Source>, Error> {
    let label_path = data_path.with_extension("LBL");
    let label_name = label_path.file_name().unwrap_or_default().to_string_lossy();
    match beside(data_path, &label_name).filter(|found| found != data_path) {
        None => Ok(None),
        Some(label_path) => match from_label(&label_path) {
            Ok(image) => Ok((image.data_path == data_path).then_some(image)),
            Err(Error::NoImage | Error::DataMissing(_) | Error::Unsupported(_)) => Ok(None),
            Err(error) => Err(error),
        },
    }
}

/// The file that `^IMAGE` names, if any, and the byte in it, counted from 0.
fn pointer<'a>(label: &'a Label, image: &'a Block) -> Result<(Option<&'a str>, u64), Error> {
    let scope = label.scope_of(image, "^IMAGE");
    let wrong = || layout::wrong(scope, "^IMAGE", "a file name, a position from 1, or both");
    let (file_name, position) = match scope.items("^IMAGE") {
        [position] if position.number().is_some() => (None, position),
        [name] => return Ok((Some(&name.text), 0)),
        [name, position] => (Some(name.text.as_str()), position),
        _ => return Err(wrong()),
    };
    let before =
        position.text.parse::<u64>().ok().and_then(|n| n.checked_sub(1)).ok_or_else(wrong)?;
    let unit_bytes = if before == 0 || position.unit.as_deref() == Some("BYTES") {
        1
    } else {
        layout::count(label.scope_of(image, "RECORD_BYTES"), "RECORD_BYTES")? as u64
    };
    Ok((file_name, before.saturating_mul(unit_bytes)))
}

fn data_file(label_path: &Path, name: &str) -> Result<PathBuf, Error> {
    let extension = name.rsplit('.').next().unwrap_or_default().to_uppercase();
    if ["JP2", "JPG", "JPEG", "PNG", "ZIP", "GZ"].contains(&extension.as_str()) {
        return Err(Error::Unsupported("compressed PDS3"));
    }
    beside(label_path, name).ok_or_else(|| Error::DataMissing(name.to_owned()))
}

/// The file of this name, in any letter case, in the same folder as `path`.
fn beside(path: &Path, name: &str) -> Option<PathBuf> {
    let name = Path::new(name).file_name()?;
    // The usual spellings spare listing a large folder once for each file in it.
    let spellings = [name.to_owned(), name.to_ascii_lowercase(), name.to_ascii_uppercase()];
    let listed = std::iter::once_with(|| fs::read_dir(path.with_file_name(".")));
    let listed = listed.flatten().flatten().flatten().map(|entry| entry.file_name());
    spellings
        .into_iter()
        .chain(listed.filter(|other| other.eq_ignore_ascii_case(name)))
        .map(|name| path.with_file_name(name))
        .find(|candidate| candidate.is_file())
}

fn facts(label: &Label, image: &Block) -> Facts {
    let anywhere = |keyword| label.block_with(keyword)?.text(keyword);
    // A clock may have a partition before it and ticks after it: "2/853135167:38571".
    let seconds = |clock: String| leading_digits(clock.rsplit('/').next()?).parse().ok();
    let mut warnings = label.warnings.clone();
    Facts {
        sol: anywhere("PLANET_DAY_NUMBER").and_then(|sol| sol.parse().ok()),
        clock: anywhere("SPACECRAFT_CLOCK_START_COUNT").and_then(seconds),
        camera_model: anywhere("MODEL_TYPE").filter(|kind| kind != "NONE"),
        view: geometry::view(label, image, &mut warnings),
        instrument: anywhere("INSTRUMENT_ID"),
        thumbnail: anywhere("IMAGE_TYPE").is_some_and(|kind| kind == "THUMBNAIL"),
        sequence: anywhere("SEQUENCE_ID"),
        filter: anywhere("FILTER_NUMBER").and_then(|number| number.parse().ok()),
        synthetic: label.top().is("PRODUCT_TYPE", "SYNTHETIC"),
        warnings,
    }
}
