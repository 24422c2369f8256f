//! TIFF, with any sample type and any number of bands.

use crate::Error;
use crate::raster::{Layout, Meaning, Raster, check_size};
use crate::sample::{Kind, SampleType};
use dropstone_base::limits::BANDS_MAX;
use std::{fs::File, io::BufReader, path::Path};
use tiff::decoder::{ChunkType, Decoder, Limits};
use tiff::tags::{SampleFormat, Tag};
use tiff::{ColorType, TiffError};

type Pages = Decoder<BufReader<File>>;

/// The most that one compressed strip or tile may take.
const CHUNK_BYTES_MAX: usize = 128 << 20;

/// The samples of one page.
#[derive(Clone, Copy, PartialEq)]
struct Page {
    sample_type: SampleType,
    size_px: (u32, u32),
    channels: u16,
    has_alpha: bool,
    planar: bool,
}

impl From<TiffError> for Error {
    fn from(fault: TiffError) -> Self {
        match fault {
            TiffError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => {
                Self::decode("the file is cut short")
            }
            other => Self::decode(other),
        }
    }
}

/// The first page. If it is grey, the like pages after it are further bands.
struct Image {
    pages: Pages,
    page: Page,
    page_count: usize,
    page_bytes: usize,
    layout: Layout,
}

pub fn layout(path: &Path) -> Result<Layout, Error> {
    Ok(Image::open(path)?.layout)
}

pub fn read(path: &Path) -> Result<Raster, Error> {
    let Image { mut pages, page, page_count, page_bytes, layout } = Image::open(path)?;
    let mut bytes = vec![0; page_count * page_bytes];
    for (index, bytes) in bytes.chunks_mut(page_bytes).enumerate() {
        pages.seek_to_image(index)?;
        if page.planar && pages.get_chunk_type() == ChunkType::Tile {
            page.read_planar_tiles(&mut pages, bytes)?;
        } else {
            pages.read_image_bytes(bytes)?;
        }
    }
    Ok(Raster { bytes, layout })
}

impl Image {
    fn open(path: &Path) -> Result<Self, Error> {
        let mut limits = Limits::default();
        limits.intermediate_buffer_size = CHUNK_BYTES_MAX;
        limits.decoding_buffer_size = CHUNK_BYTES_MAX;
        let mut pages = Decoder::new(BufReader::new(File::open(path)?))?.with_limits(limits);
        let page = Page::of(&mut pages)?;
        let fill =
            pages.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|it| it.trim().parse().ok());
        let mut count = 1;
        while page.channels == 1
            && count <= BANDS_MAX
            && pages.next_image().is_ok()
            && Page::of(&mut pages).ok() == Some(page)
        {
            count += 1;
        }

        let (sample_type, (width, height)) = (page.sample_type, page.size_px);
        let [width, height, bands] =
            [width, height, count * u32::from(page.channels)].map(u64::from);
        let (counts, places) = if page.planar {
            ([bands, height, width], [0, 1, 2])
        } else {
            ([height, width, bands], [2, 0, 1])
        };
        let meaning = Meaning {
            missing: Vec::from_iter(fill.map(|fill| sample_type.rounded(fill))),
            is_array: sample_type.is_real() || sample_type.bytes > 2,
            ..Meaning::default()
        };
        let mut layout = Layout::packed(sample_type, counts, places, meaning)?;
        let page_count = count as usize;
        let page_bytes = layout.sample_count() * sample_type.bytes / page_count;
        layout.bands.count -= usize::from(page.has_alpha);
        Ok(Self { pages, page, page_count, page_bytes, layout })
    }
}

impl Page {
    /// The decoder's own loop writes past the bottom edge of every plane but the first.
    fn read_planar_tiles(self, pages: &mut Pages, planes: &mut [u8]) -> Result<(), Error> {
        let ((width, height), (tile_width, tile_height)) = (self.size_px, pages.chunk_dimensions());
        let bytes = |px: u32| px as usize * self.sample_type.bytes;
        let tile_bytes = bytes(tile_width) as u128 * u128::from(tile_height);
        let (mut tile, mut index) = (vec![0; check_size(tile_bytes, CHUNK_BYTES_MAX as u64)?], 0);
        for plane in planes.chunks_mut(bytes(width) * height as usize) {
            for rows in plane.chunks_mut(bytes(width) * tile_height as usize) {
                for x in (0..width).step_by(tile_width as usize) {
                    pages.read_chunk_bytes(index, &mut tile)?;
                    index += 1;
                    let parts = tile.chunks(bytes(tile_width.min(width - x)));
                    for (row, part) in rows.chunks_mut(bytes(width)).zip(parts) {
                        row[bytes(x)..][..part.len()].copy_from_slice(part);
                    }
                }
            }
        }
        Ok(())
    }

    fn of(pages: &mut Pages) -> Result<Self, Error> {
        const ALPHA_KINDS: [u16; 2] = [1, 2];
        let (colour, buffer) = (pages.colortype()?, pages.image_buffer_layout()?);
        let extras = pages.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
        let ends_in_alpha = extras.last().is_some_and(|kind| ALPHA_KINDS.contains(kind));
        let (channels, has_alpha) = match colour {
            ColorType::Gray(_) => (1, false),
            ColorType::RGB(_) => (3, false),
            ColorType::RGBA(_) => (4, true),
            ColorType::Multiband { num_samples, .. } => (num_samples, ends_in_alpha),
            _ => {
                return Err(Error::decode(format_args!(
                    "it is {colour:?}; expected grey, RGB or bands"
                )));
            }
        };
        let kind = match buffer.sample_format {
            SampleFormat::Int => Kind::Signed,
            SampleFormat::IEEEFP => Kind::Real,
            _ => Kind::Unsigned,
        };
        let bits = colour.bit_depth();
        let sample_type = SampleType::new(kind, bits.into(), cfg!(target_endian = "big"))
            .ok_or_else(|| {
                Error::decode(format_args!(
                    "its samples have {bits} bits; expected 8, 16, 32 or 64"
                ))
            })?;
        let planar = channels == 1 || buffer.planes > 1;
        Ok(Self { sample_type, size_px: pages.dimensions()?, channels, has_alpha, planar })
    }
}
