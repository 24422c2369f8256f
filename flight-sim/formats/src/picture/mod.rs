//! PNG, JPEG and TIFF.

mod tiff;

use crate::Error;
use crate::raster::{Layout, Meaning, RASTER_BYTES_MAX, Raster, check_size};
use crate::sample::{Kind, SampleType};
use image::{ImageDecoder, ImageFormat, ImageReader};
use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

/// A progressive JPEG's decoder needs twice the picture's size beside it.
const JPEG_BYTES_MAX: u64 = RASTER_BYTES_MAX / 3;

/// The name and the format of a picture that starts so.
pub fn format(head: &[u8]) -> Option<(&'static str, ImageFormat)> {
    match head {
        [0x89, b'P', b'N', b'G', ..] => Some(("PNG", ImageFormat::Png)),
        [0xFF, 0xD8, 0xFF, 0xC0..=0xFE, ..] => Some(("JPEG", ImageFormat::Jpeg)),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            Some(("TIFF", ImageFormat::Tiff))
        }
        _ => None,
    }
}

/// How [`read`] lays the samples out.
pub fn layout(path: &Path, format: ImageFormat) -> Result<Layout, Error> {
    Ok(if format == ImageFormat::Tiff { tiff::layout(path)? } else { open(path, format)?.1 })
}

/// Decodes a picture; an alpha channel is left out.
pub fn read(path: &Path, format: ImageFormat) -> Result<Raster, Error> {
    if format == ImageFormat::Tiff {
        return tiff::read(path);
    }
    let (decoder, layout) = open(path, format)?;
    let mut bytes = vec![0; decoder.total_bytes() as usize];
    decoder.read_image(&mut bytes).map_err(Error::decode)?;
    Ok(Raster { bytes, layout })
}

fn open(path: &Path, format: ImageFormat) -> Result<(impl ImageDecoder, Layout), Error> {
    let bytes_max = if format == ImageFormat::Jpeg { JPEG_BYTES_MAX } else { RASTER_BYTES_MAX };
    check_size(fs::metadata(path)?.len().into(), bytes_max)?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(&fs::read(path)?) {
        return Err(Error::JpegUnfinished);
    }
    let reader =
        ImageReader::with_format(BufReader::with_capacity(1 << 16, File::open(path)?), format);
    let decoder = reader.into_decoder().map_err(Error::decode)?;
    check_size(decoder.total_bytes().into(), bytes_max)?;

    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let channels = color.channel_count();
    let sample_type = SampleType {
        kind: Kind::Unsigned,
        bytes: usize::from(color.bytes_per_pixel() / channels),
        big_endian: cfg!(target_endian = "big"),
    };
    let counts = [height.into(), width.into(), channels.into()];
    let mut layout = Layout::packed(sample_type, counts, [2, 0, 1], Meaning::default())?;
    layout.bands.count -= usize::from(color.has_alpha());
    Ok((decoder, layout))
}

/// Whether an end marker follows the last scan. The decoder would paint a lost tail grey.
fn jpeg_is_whole(file: &[u8]) -> bool {
    const START_OF_SCAN: [u8; 2] = [0xFF, 0xDA];
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let last = file.array_windows().rfind(|&&pair| pair == START_OF_SCAN || pair == END_OF_IMAGE);
    last == Some(&END_OF_IMAGE)
}
