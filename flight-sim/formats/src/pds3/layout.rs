//! Where the samples of a PDS3 `IMAGE` object lie.

use crate::Error;
use crate::label::{Block, Label, meaning};
use crate::raster::Layout;
use crate::sample::{Kind, SampleType};

/// With it come the bytes between where the object's pointer leads and the first sample.
pub fn of(label: &Label, image: &Block) -> Result<(Layout, u64), Error> {
    let is_plain = |name: &String| name == "NONE" || name.contains("DECOMPRESSED");
    if let Some(method) = image.text("ENCODING_TYPE").filter(|name| !is_plain(name)) {
        return Err(Error::Compressed(method));
    }
    let sample_type = sample_type(image)?;
    let (lines, samples) = (image.count("LINES")?, image.count("LINE_SAMPLES")?);
    let bands = image.count_or("BANDS", 1)?;
    let prefix = image.count_or("LINE_PREFIX_BYTES", 0)?;
    let padding = prefix + image.count_or("LINE_SUFFIX_BYTES", 0)?;

    let size = sample_type.bytes as u128;
    let (row, rows_of_all_bands) = (samples * size + padding, samples * size * bands + padding);
    let storage = if bands == 1 { None } else { image.text("BAND_STORAGE_TYPE") };
    let storage = storage.map(|name| name.replace(' ', "_"));
    let (band_stride, line_stride, sample_stride) = match storage.as_deref() {
        None if bands > 1 => return Err(Error::KeywordMissing("BAND_STORAGE_TYPE")),
        None | Some("BAND_SEQUENTIAL") => (row * lines, row, size),
        Some("LINE_INTERLEAVED") => (samples * size, rows_of_all_bands, size),
        Some("SAMPLE_INTERLEAVED") => (size, rows_of_all_bands, bands * size),
        Some(_) => {
            let expected = "BAND_SEQUENTIAL, LINE_INTERLEAVED or SAMPLE_INTERLEAVED";
            return Err(image.wrong("BAND_STORAGE_TYPE", expected));
        }
    };
    let axes = [(bands, band_stride), (lines, line_stride), (samples, sample_stride)];
    let meaning = meaning(label, image, sample_type);
    Ok((Layout::new(sample_type, axes, meaning)?, prefix as u64))
}

fn sample_type(image: &Block) -> Result<SampleType, Error> {
    let name = image.text("SAMPLE_TYPE").unwrap_or_default().replace(' ', "_");
    let (big_endian, base) = match name.split_once('_') {
        Some(("MSB" | "SUN" | "MAC" | "IEEE", base)) => (true, base),
        Some(("LSB" | "PC" | "VAX", base)) => (false, base),
        _ => (true, name.as_str()),
    };
    let kind = match base {
        "UNSIGNED_INTEGER" => Kind::Unsigned,
        "INTEGER" => Kind::Signed,
        "REAL" | "DOUBLE" if name.starts_with("VAX") => Kind::VaxReal,
        "REAL" | "FLOAT" => Kind::Real,
        _ => return Err(image.wrong("SAMPLE_TYPE", "an integer, or an IEEE or VAX real")),
    };
    SampleType::new(kind, image.count("SAMPLE_BITS")? as u64, big_endian).ok_or_else(|| {
        image.wrong("SAMPLE_BITS", "8, 16, 32 or 64 for integers, 32 or 64 for reals")
    })
}
