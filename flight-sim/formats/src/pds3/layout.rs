//! Where the samples of a PDS3 `IMAGE` object lie.

use super::label::Block;
use crate::Error;
use crate::raster::{Layout, Meaning};
use crate::sample::{Kind, SampleType};

/// With it come the bytes between where the object's pointer leads and the first sample.
pub fn of(image: &Block) -> Result<(Layout, u64), Error> {
    let encoding = image.text("ENCODING_TYPE");
    if encoding.is_some_and(|name| name != "NONE" && !name.contains("DECOMPRESSED")) {
        return Err(wrong(image, "ENCODING_TYPE", "uncompressed samples"));
    }
    let sample_type = sample_type(image)?;
    let (lines, samples) = (count(image, "LINES")?, count(image, "LINE_SAMPLES")?);
    let bands = if image.text("BANDS").is_some() { count(image, "BANDS")? } else { 1 };
    let prefix = padding(image, "LINE_PREFIX_BYTES")?;
    let padding = prefix + padding(image, "LINE_SUFFIX_BYTES")?;

    let size = sample_type.bytes as u128;
    let (row, rows_of_all_bands) = (samples * size + padding, samples * size * bands + padding);
    let storage = if bands == 1 { None } else { image.text("BAND_STORAGE_TYPE") };
    let (band_stride, line_stride, sample_stride) = match storage.as_deref() {
        None if bands > 1 => return Err(Error::KeywordMissing("BAND_STORAGE_TYPE")),
        None | Some("BAND_SEQUENTIAL") => (row * lines, row, size),
        Some("LINE_INTERLEAVED") => (samples * size, rows_of_all_bands, size),
        Some("SAMPLE_INTERLEAVED") => (size, rows_of_all_bands, bands * size),
        Some(_) => {
            let expected = "BAND_SEQUENTIAL, LINE_INTERLEAVED or SAMPLE_INTERLEAVED";
            return Err(wrong(image, "BAND_STORAGE_TYPE", expected));
        }
    };
    let axes = [(bands, band_stride), (lines, line_stride), (samples, sample_stride)];
    let (depth_bits, missing) = (depth_bits(image), missing_values(image, sample_type));
    let meaning = Meaning { depth_bits, missing, ..Meaning::default() };
    Ok((Layout::new(sample_type, axes, meaning)?, prefix as u64))
}

/// The error for a keyword that is absent or not as `expected`.
pub fn wrong(block: &Block, keyword: &'static str, expected: &'static str) -> Error {
    let items: Vec<&str> = block.items(keyword).iter().map(|item| item.text.as_str()).collect();
    if items.is_empty() {
        return Error::KeywordMissing(keyword);
    }
    Error::KeywordValue { keyword, value: items.join(", "), expected }
}

fn whole_number(block: &Block, keyword: &str) -> Option<u128> {
    block.text(keyword)?.parse::<u32>().ok().map(u128::from)
}

/// Wide enough that no product of counts overflows.
pub fn count(block: &Block, keyword: &'static str) -> Result<u128, Error> {
    let count = whole_number(block, keyword).filter(|&count| count > 0);
    count.ok_or_else(|| wrong(block, keyword, "a whole number from 1 to 4294967295"))
}

fn padding(image: &Block, keyword: &'static str) -> Result<u128, Error> {
    if image.text(keyword).is_none() {
        return Ok(0);
    }
    whole_number(image, keyword).ok_or_else(|| wrong(image, keyword, "a number of bytes"))
}

fn sample_type(image: &Block) -> Result<SampleType, Error> {
    let name = image.text("SAMPLE_TYPE").unwrap_or_default().replace(' ', "_");
    let (big_endian, base) = match name.split_once('_') {
        Some(("MSB" | "SUN" | "MAC" | "IEEE", base)) => (true, base),
        Some(("LSB" | "PC", base)) => (false, base),
        // VAX reals are not IEEE's.
        Some(("VAX", base)) if base != "REAL" => (false, base),
        _ => (true, name.as_str()),
    };
    let kind = match base {
        "UNSIGNED_INTEGER" => Kind::Unsigned,
        "INTEGER" => Kind::Signed,
        "REAL" | "FLOAT" => Kind::Real,
        _ => return Err(wrong(image, "SAMPLE_TYPE", "an integer or IEEE real type")),
    };
    match (kind, count(image, "SAMPLE_BITS")?) {
        (Kind::Unsigned | Kind::Signed, bits @ (8 | 16 | 32)) | (Kind::Real, bits @ (32 | 64)) => {
            Ok(SampleType { kind, bytes: bits as usize / 8, big_endian })
        }
        _ => Err(wrong(image, "SAMPLE_BITS", "8, 16 or 32 for integers, 32 or 64 for reals")),
    }
}

/// Up to the highest bit of the mask.
fn depth_bits(image: &Block) -> Option<u32> {
    (image.number("SAMPLE_BIT_MASK")? as u32).checked_ilog2().map(|highest| highest + 1)
}

fn missing_values(image: &Block, sample_type: SampleType) -> Vec<f64> {
    let constants = ["MISSING_CONSTANT", "INVALID_CONSTANT", "CORE_NULL"];
    let items = constants.iter().filter_map(|keyword| image.items(keyword).first());
    items
        .filter_map(|item| match item.based_integer() {
            Some(pattern) => Some(sample_type.value_of(pattern)),
            None => item.number().map(|value| sample_type.rounded(value)),
        })
        .collect()
}
