//! Tells formats apart by content, and reads headers without pixels. A new format starts here.

use crate::label::{Block, Facts, Label};
use crate::raster::{Layout, Raster};
use crate::{Error, npy, pair, pds3, pds4, picture, vicar};
use image::ImageFormat;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// Enough to tell every format.
const HEAD_BYTES: u64 = 1024;

/// Formats that are recognized only to be refused by name.
const UNSUPPORTED: [(&[u8], &str); 8] = [
    (b"\0\0\0\x0cjP  ", "JPEG 2000"),
    (b"\xFF\x4F\xFF\x51", "JPEG 2000"),
    (b"\x1F\x8B\x08", "gzip-compressed"),
    (b"PK\x03\x04", "ZIP and .npz"),
    (b"GIF8", "GIF"),
    (b"RIFF", "WebP"),
    (b"SIMPLE  =", "Unlabelled FITS"),
    (b"version https://git-lfs", "Git LFS pointer"),
];

/// How the pixels are stored.
pub enum Encoding {
    Picture(ImageFormat),
    Raw { layout: Layout, start_byte: u64 },
}

/// An image whose header has been read.
pub struct Source {
    pub format: &'static str,
    /// The file that holds the pixels.
    pub data_path: PathBuf,
    pub facts: Facts,
    pub encoding: Encoding,
}

impl Source {
    pub fn locate(path: &Path) -> Result<Self, Error> {
        let head = read_head(path)?;
        let source = match Self::self_describing(path, &head) {
            Some(source) => source?,
            None => Self::from_neighbour(path)?.ok_or_else(|| refusal(&head))?,
        };
        if let Encoding::Raw { layout, start_byte } = &source.encoding {
            layout.check_file(&source.data_path, *start_byte)?;
        }
        Ok(source)
    }

    /// Plain samples that `image` describes, from `start_byte` on.
    pub fn raw(
        format: &'static str,
        (label, image): (&Label, &Block),
        data_path: PathBuf,
        (layout, start_byte): (Layout, u64),
    ) -> Self {
        let facts = Facts::with_view(label, image, [layout.samples.count, layout.lines.count]);
        Self { format, data_path, facts, encoding: Encoding::Raw { layout, start_byte } }
    }

    /// A picture that a label points at. It may have been resized, so the geometry is not used.
    pub fn labelled_picture(label: &Label, data_path: PathBuf) -> Result<Self, Error> {
        let head = read_head(&data_path)?;
        let (format, encoding) = picture::format(&head).ok_or_else(|| refusal(&head))?;
        Ok(Self {
            format,
            data_path,
            facts: Facts::of(label),
            encoding: Encoding::Picture(encoding),
        })
    }

    /// How the pixels will lie once they are read.
    pub fn layout(&self) -> Result<Layout, Error> {
        match &self.encoding {
            Encoding::Picture(format) => picture::layout(&self.data_path, *format),
            Encoding::Raw { layout, .. } => Ok(layout.clone()),
        }
    }

    pub fn read(&self) -> Result<Raster, Error> {
        match &self.encoding {
            Encoding::Picture(format) => picture::read(&self.data_path, *format),
            Encoding::Raw { layout, start_byte } => layout.read(&self.data_path, *start_byte),
        }
    }

    fn self_describing(path: &Path, head: &[u8]) -> Option<Result<Self, Error>> {
        let unlabelled = |format, encoding| Self {
            format,
            data_path: path.to_owned(),
            facts: Facts::default(),
            encoding,
        };
        Some(match picture::format(head) {
            Some((name, format)) => Ok(unlabelled(name, Encoding::Picture(format))),
            None if head.starts_with(npy::MAGIC) => {
                npy::encoding(head).map(|encoding| unlabelled("NumPy", encoding))
            }
            None if vicar::is_label(head) => vicar::from_label(path),
            None if pds4::is_xml(head) => pds4::from_label(path),
            None if pds3::is_label(head) => pds3::from_label(path),
            None => return None,
        })
    }

    /// The image of bare pixels, if a label of the same name points at them.
    fn from_neighbour(data_path: &Path) -> Result<Option<Self>, Error> {
        let mut fault = None;
        for label_path in pair::labels_of(data_path) {
            match Self::self_describing(&label_path, &read_head(&label_path)?) {
                Some(Ok(source)) if source.data_path == data_path => return Ok(Some(source)),
                None | Some(Ok(_) | Err(Error::NoImage | Error::DataMissing(_))) => {}
                Some(Err(error)) => fault = fault.or(Some(error)),
            }
        }
        fault.map_or(Ok(None), Err)
    }
}

fn refusal(head: &[u8]) -> Error {
    match UNSUPPORTED.iter().find(|(magic, _)| head.starts_with(magic)) {
        Some((_, name)) => Error::Unsupported(name),
        None if head.is_empty() => Error::Empty,
        None => Error::Unrecognized,
    }
}

pub fn read_head(path: &Path) -> Result<Vec<u8>, Error> {
    read_part(path, 0, HEAD_BYTES)
}

/// Up to `bytes_max` bytes of a regular file; opening a pipe could wait for ever.
pub fn read_part(path: &Path, start_byte: u64, bytes_max: u64) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(Error::NotAFile);
    }
    let start_byte = start_byte.min(metadata.len());
    let mut bytes = Vec::with_capacity(bytes_max.min(metadata.len() - start_byte) as usize);
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(start_byte))?;
    file.take(bytes_max).read_to_end(&mut bytes)?;
    Ok(bytes)
}
