//! PDS3 products: a label, attached or detached, and the `IMAGE` object that it points at.

mod layout;
mod parse;
mod syntax;

use crate::label::{Block, LABEL_BYTES_MAX, Label};
use crate::sample::Kind;
use crate::source::{Source, read_head, read_part};
use crate::{Error, pair, vicar};
use std::path::Path;

/// A label that points at one of these describes the picture, not its bytes.
const PICTURE_EXTENSIONS: [&str; 6] = ["JP2", "JPG", "JPEG", "PNG", "ZIP", "GZ"];

/// Whether a file that starts so starts with a label.
pub fn is_label(head: &[u8]) -> bool {
    let head = String::from_utf8_lossy(head).to_ascii_uppercase();
    let marks = ["PDS_VERSION_ID", "ODL_VERSION_ID", "SFDU_LABEL", "RECORD_TYPE", "^IMAGE"];
    marks.iter().any(|mark| head.contains(mark))
}

/// The image that the label in this file describes.
pub fn from_label(label_path: &Path) -> Result<Source, Error> {
    let text = read_part(label_path, 0, LABEL_BYTES_MAX)?;
    let label = parse::parse(&text);
    let image = image_object(&label).ok_or_else(|| why_no_image(&label, &text))?;
    let (file_name, start_byte) = pointer(&label, image)?;
    let data_path = match file_name.map(|name| pair::data_file(label_path, name)) {
        None => pair::copied_from(label_path).unwrap_or(label_path.to_owned()),
        Some(found) => found.map_err(|absent| compression(&label).unwrap_or(absent))?,
    };
    let extension = data_path.extension().unwrap_or_default();
    if file_name.is_some() && PICTURE_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it))
    {
        return Source::labelled_picture(&label, data_path);
    }
    let (mut layout, prefix_bytes) = layout::of(&label, image)?;
    // Cassini's labels call bytes signed, but VICAR has no such type.
    if layout.sample_type.bytes == 1 && vicar::is_label(&read_head(&data_path)?) {
        layout.sample_type.kind = Kind::Unsigned;
    }
    let start_byte = start_byte.saturating_add(prefix_bytes);
    Ok(Source::raw("PDS3", (&label, image), data_path, (layout, start_byte)))
}

/// `IMAGE`, else the first such as `BROWSE_IMAGE`.
fn image_object(label: &Label) -> Option<&Block> {
    let is_image = |block: &&Block| block.name.ends_with("_IMAGE") && block.text("LINES").is_some();
    label.block("IMAGE").or_else(|| label.blocks.iter().find(is_image))
}

fn compression(label: &Label) -> Option<Error> {
    let method = label.block("COMPRESSED_FILE")?.text("ENCODING_TYPE");
    Some(Error::Compressed(method.unwrap_or("by an unnamed method".into())))
}

fn why_no_image(label: &Label, text: &[u8]) -> Error {
    let is_cut = label.warnings.last().is_some_and(|last| last == parse::NO_END);
    // Voyager's and Viking's compressed products put a length before each line of the label.
    let has_lengths = text.get(1) == Some(&0);
    compression(label).unwrap_or(match (is_cut, has_lengths) {
        (false, _) => Error::NoImage,
        (true, true) => Error::Compressed("in records of variable length".into()),
        (true, false) => Error::LabelUnfinished,
    })
}

/// The file that the object's pointer names, if any, and the byte in it, counted from 0.
fn pointer<'a>(label: &'a Label, image: &'a Block) -> Result<(Option<&'a str>, u64), Error> {
    let keyword = format!("^{}", image.name);
    let scope = label.scope_of(image, &keyword);
    let wrong = || scope.wrong("^IMAGE", "a file name, a position from 1, or both");
    let (file_name, position) = match scope.items(&keyword) {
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
        label.scope_of(image, "RECORD_BYTES").count("RECORD_BYTES")? as u64
    };
    Ok((file_name, before.saturating_mul(unit_bytes)))
}
