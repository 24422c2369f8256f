//! TIFF files.

use crate::*;
use flight_sim_formats::Samples::{Bits8, Bits12};
use std::io::Cursor;
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

fn tiff(write: impl FnOnce(&mut TiffEncoder<&mut Cursor<Vec<u8>>>)) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    write(&mut TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw));
    file.into_inner()
}

#[test]
fn counts_stay_counts_and_like_pages_are_bands() {
    let file = tiff(|pages| {
        pages.write_image::<colortype::Gray16>(2, 1, &[1, 200]).unwrap();
        pages.write_image::<colortype::Gray16>(2, 1, &[3, 4000]).unwrap();
        pages.write_image::<colortype::Gray16>(1, 1, &[9]).unwrap();
    });
    assert_eq!(read(file).all_bands().unwrap().samples, Bits12(vec![1, 200, 3, 4000]));
}

#[test]
fn alpha_is_no_band() {
    let pixels = [1, 2, 3, 255, 4, 5, 6, 255];
    let file = tiff(|pages| pages.write_image::<colortype::RGBA8>(2, 1, &pixels).unwrap());
    assert_eq!(read(file).all_bands().unwrap().samples, Bits8(vec![1, 4, 2, 5, 3, 6]));
}

#[test]
fn the_no_data_value_of_reals_is_left_out() {
    let file = tiff(|pages| {
        let mut page = pages.new_image::<colortype::Gray32Float>(3, 1).unwrap();
        page.encoder().write_tag(Tag::GdalNodata, "9999.9").unwrap();
        page.write_data(&[9999.9, 0.01, 0.05]).unwrap();
    });
    assert_eq!(samples(&read(file)), Bits12(vec![0, 819, 4095]));
}

#[test]
fn a_short_file_and_a_vast_claim_are_refused() {
    let file = tiff(|pages| pages.write_image::<colortype::Gray8>(1, 1, &[7]).unwrap());
    assert!(refusal(&file[..file.len() / 2]).contains("cut short"));
    let mut vast = file;
    let width = vast.windows(4).position(|entry| entry == [0, 1, 4, 0]).unwrap();
    vast[width + 8..width + 12].fill(0x7F);
    assert!(refusal(vast).contains("the limit is"));
}

#[test]
fn planes_of_tiles_are_cut_at_the_edges() {
    // Two bands of 17x1, each in two tiles of 16x16 whose samples count them from 1.
    let file = tiff(|pages| {
        let mut page = pages.image_directory().unwrap();
        let starts = [1u8, 2, 3, 4].map(|tile| page.write_data(&[tile; 256][..]).unwrap() as u32);
        page.write_tag(Tag::TileOffsets, &starts[..]).unwrap();
        page.write_tag(Tag::TileByteCounts, &[256u32; 4][..]).unwrap();
        for (tag, value) in [
            (Tag::ImageWidth, 17u16),
            (Tag::ImageLength, 1),
            (Tag::TileWidth, 16),
            (Tag::TileLength, 16),
            (Tag::BitsPerSample, 8),
            (Tag::SamplesPerPixel, 2),
            (Tag::PlanarConfiguration, 2),
            (Tag::PhotometricInterpretation, 1),
        ] {
            page.write_tag(tag, value).unwrap();
        }
        page.finish().unwrap();
    });
    let expected = [[1; 16].as_slice(), &[2], &[3; 16], &[4]].concat();
    assert_eq!(read(file).all_bands().unwrap().samples, Bits8(expected));
}
