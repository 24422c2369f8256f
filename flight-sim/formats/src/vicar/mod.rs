//! VICAR files: a label, binary header records, the image's records, and perhaps more label.

mod syntax;

use crate::Error;
use crate::label::{Block, LABEL_BYTES_MAX, Label, meaning};
use crate::raster::Layout;
use crate::sample::{Kind, SampleType};
use crate::source::{Source, read_part};
use std::path::Path;

/// Holds the first item, which gives the label's size.
const FIRST_ITEM_BYTES: u64 = 64;

/// Whether a file that starts so is a VICAR file.
pub fn is_label(head: &[u8]) -> bool {
    head.starts_with(b"LBLSIZE")
}

/// The image of a VICAR file.
pub fn from_label(path: &Path) -> Result<Source, Error> {
    let mut label = Label::default();
    let label_bytes = read_label(path, 0, &mut label)?;
    let system = label.top();
    if let Some(method) = system.text("COMPRESS").filter(|method| method != "NONE") {
        return Err(Error::Compressed(method));
    }
    if system
        .text("TYPE")
        .is_some_and(|kind| ["PARM", "GRAPH", "TABULAR"].iter().any(|it| kind.starts_with(it)))
    {
        return Err(system.wrong("TYPE", "IMAGE"));
    }
    let sample_type = sample_type(system)?;
    let records = Records::of(system, sample_type)?;
    let first_record = label_bytes + system.count_or("NLB", 0)? * records.bytes;
    if system.is("EOL", "1") {
        let end_byte = u64::try_from(first_record + records.count * records.bytes);
        if read_label(path, end_byte.unwrap_or(u64::MAX), &mut label).is_err() {
            label.warnings.push("the label's second part, after the image, is missing".into());
        }
    }
    syntax::attach_units(&mut label);
    let image = label.block("IMAGE_DATA").unwrap_or(label.top());
    let layout = Layout::new(sample_type, records.axes, meaning(&label, image, sample_type))?;
    let start_byte = u64::try_from(first_record + records.prefix_bytes).unwrap_or(u64::MAX);
    Ok(Source::raw("VICAR", (&label, image), path.to_owned(), (layout, start_byte)))
}

/// Adds the label that starts at this byte to `label`, and returns its size.
fn read_label(path: &Path, start_byte: u64, label: &mut Label) -> Result<u128, Error> {
    let mut start = Label::default();
    syntax::extend(&mut start, &read_part(path, start_byte, FIRST_ITEM_BYTES)?);
    let bytes = start.top().count("LBLSIZE")? as u64;
    let given_bytes = std::fs::metadata(path)?.len();
    if given_bytes < start_byte + bytes {
        return Err(Error::Truncated { needed_bytes: start_byte + bytes, given_bytes });
    }
    syntax::extend(label, &read_part(path, start_byte, bytes.min(LABEL_BYTES_MAX))?);
    Ok(bytes.into())
}

/// A record is a binary prefix and one run along the fastest axis.
struct Records {
    bytes: u128,
    prefix_bytes: u128,
    count: u128,
    /// The count and stride of bands, lines and samples.
    axes: [(u128, u128); 3],
}

impl Records {
    fn of(system: &Block, sample_type: SampleType) -> Result<Self, Error> {
        let (lines, samples) = (system.count("NL")?, system.count("NS")?);
        // Old two-dimensional files say that they have no bands.
        let bands = system.count_or("NB", 1)?.max(1);
        let (size, prefix_bytes) = (sample_type.bytes as u128, system.count_or("NBB", 0)?);
        let order = system.text("ORG").unwrap_or("BSQ".into());
        let run_bytes = size * if order == "BIP" { bands } else { samples };
        let bytes = match system.count_or("RECSIZE", 0)? {
            0 => prefix_bytes + run_bytes,
            bytes if bytes >= prefix_bytes + run_bytes => bytes,
            _ => return Err(system.wrong("RECSIZE", "room for NBB and a run of samples")),
        };
        let (count, [band_stride, line_stride, sample_stride]) = match order.as_str() {
            "BSQ" => (bands * lines, [lines * bytes, bytes, size]),
            "BIL" => (lines * bands, [bytes, bands * bytes, size]),
            // The standard has a record for each pixel; some writers have one for each line.
            "BIP" if bytes == prefix_bytes + samples * run_bytes => {
                (lines, [size, bytes, run_bytes])
            }
            "BIP" => (lines * samples, [size, samples * bytes, bytes]),
            _ => return Err(system.wrong("ORG", "BSQ, BIL or BIP")),
        };
        let axes = [(bands, band_stride), (lines, line_stride), (samples, sample_stride)];
        Ok(Self { bytes, prefix_bytes, count, axes })
    }
}

/// A label that names no representation was written on a VAX.
fn sample_type(system: &Block) -> Result<SampleType, Error> {
    let integer = || match system.text("INTFMT").as_deref() {
        None | Some("LOW") => Ok((Kind::Signed, false)),
        Some("HIGH") => Ok((Kind::Signed, true)),
        Some(_) => Err(system.wrong("INTFMT", "LOW or HIGH")),
    };
    let real = || match system.text("REALFMT").as_deref() {
        None | Some("VAX") => Ok((Kind::VaxReal, false)),
        Some("IEEE") => Ok((Kind::Real, true)),
        Some("RIEEE") => Ok((Kind::Real, false)),
        Some(_) => Err(system.wrong("REALFMT", "VAX, IEEE or RIEEE")),
    };
    let ((kind, big_endian), bytes) = match system.text("FORMAT").as_deref() {
        Some("BYTE") => ((Kind::Unsigned, false), 1),
        Some("HALF" | "WORD") => (integer()?, 2),
        Some("FULL" | "LONG") => (integer()?, 4),
        Some("REAL") => (real()?, 4),
        Some("DOUB") => (real()?, 8),
        _ => return Err(system.wrong("FORMAT", "BYTE, HALF, FULL, REAL or DOUB")),
    };
    Ok(SampleType { kind, bytes, big_endian })
}
