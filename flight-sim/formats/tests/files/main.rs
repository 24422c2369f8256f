//! Frames and tables, read from small files made here and from archived products.

mod archive;
mod arrays;
mod geometry;
mod pds3;
mod pds4;
mod pixels;
mod search;
mod settings;
mod tables;
mod tiffs;
mod vicar;

use flight_sim_formats::{Product, Samples, open};
use std::{fs, path::PathBuf};
use tempfile::TempDir;

/// A folder that goes away with the test.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }
}

/// The keywords of a small 8-bit image.
fn bytes_image(lines: u32, samples: u32) -> String {
    format!(
        "LINES = {lines}\nLINE_SAMPLES = {samples}\nSAMPLE_TYPE = UNSIGNED_INTEGER\nSAMPLE_BITS = 8"
    )
}

fn label(top: &str, image: &str) -> String {
    format!("PDS_VERSION_ID = PDS3\n{top}\nOBJECT = IMAGE\n{image}\nEND_OBJECT = IMAGE\nEND\n")
}

/// A label in one record of 2880 bytes, then the pixels.
fn attached(top: &str, image: &str, pixels: &[u8]) -> Vec<u8> {
    let label = label(&format!("RECORD_BYTES = 2880\n^IMAGE = 2\n{top}"), image);
    [format!("{label:2880}").as_bytes(), pixels].concat()
}

fn read(file: impl AsRef<[u8]>) -> Product {
    open(Folder::new().write("X.IMG", file)).unwrap()
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    let frame = open(Folder::new().write("X.IMG", file)).and_then(|product| product.frame());
    frame.unwrap_err().to_string()
}

fn samples(product: &Product) -> Samples {
    product.frame().unwrap().samples
}

fn encoded(picture: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    picture.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}
