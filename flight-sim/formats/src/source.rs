//! Tells formats apart by content, and reads headers without pixels. A new format starts here.

use crate::raster::{Layout, Raster};
use crate::{Error, View, npy, pds3, picture};
use image::ImageFormat;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Formats that are recognized only to be refused by name.
const UNSUPPORTED: [(&[u8], &str); 6] = [
    (b"LBLSIZE", "VICAR"),
    (b"<?xml", "PDS4 and other XML"),
    (b"II*\0", "TIFF"),
    (b"MM\0*", "TIFF"),
    (b"\0\0\0\x0cjP  ", "JPEG 2000"),
    (b"GIF8", "GIF"),
];

/// What a label says beside the pixels.
#[derive(Debug, Default)]
pub struct Facts {
    pub sol: Option<u32>,
    pub clock: Option<u32>,
    pub camera_model: Option<String>,
    pub view: View,
    pub instrument: Option<String>,
    pub thumbnail: bool,
    pub sequence: Option<String>,
    pub filter: Option<u32>,
    pub synthetic: bool,
    pub warnings: Vec<String>,
}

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
        let head = read_start(path, 1024)?;
        let unlabelled = |format, encoding| Self {
            format,
            data_path: path.to_owned(),
            facts: Facts::default(),
            encoding,
        };
        let unsupported = unsupported_format(&head);
        let source = match image::guess_format(&head) {
            Ok(format @ ImageFormat::Png) => unlabelled("PNG", Encoding::Picture(format)),
            Ok(format @ ImageFormat::Jpeg) => unlabelled("JPEG", Encoding::Picture(format)),
            _ if head.starts_with(npy::MAGIC) => unlabelled("NumPy", npy::encoding(&head)?),
            _ if unsupported.is_none() && pds3::is_label(&head) => pds3::from_label(path)?,
            _ => pds3::from_neighbour(path)?.ok_or(match unsupported {
                Some(name) => Error::Unsupported(name),
                None if head.is_empty() => Error::Empty,
                None => Error::Unrecognized,
            })?,
        };
        if let Encoding::Raw { layout, start_byte } = &source.encoding {
            layout.check_file(&source.data_path, *start_byte)?;
        }
        Ok(source)
    }

    pub fn read(&self) -> Result<Raster, Error> {
        match &self.encoding {
            Encoding::Picture(format) => picture::read(&self.data_path, *format),
            Encoding::Raw { layout, start_byte } => layout.read(&self.data_path, *start_byte),
        }
    }
}

fn unsupported_format(head: &[u8]) -> Option<&'static str> {
    UNSUPPORTED.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, name)| name)
}

/// Up to `bytes_max` bytes of a regular file; opening a pipe could wait for ever.
pub fn read_start(path: &Path, bytes_max: u64) -> Result<Vec<u8>, Error> {
    if !fs::metadata(path)?.is_file() {
        return Err(Error::NotAFile);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(bytes_max).read_to_end(&mut bytes)?;
    Ok(bytes)
}
