//! The rule that makes flight pixels.

use crate::*;
use flight_sim_formats::Samples::{Bits8, Bits12};
use image::ImageFormat::{Jpeg, Png};
use image::{GrayImage, ImageBuffer, Luma, RgbaImage};

fn row(sample_type: &str, more: &str, count: usize, bytes: &[u8]) -> Samples {
    let bits = 8 * bytes.len() / count;
    let image = format!(
        "LINES = 1\nLINE_SAMPLES = {count}\nSAMPLE_TYPE = {sample_type}\nSAMPLE_BITS = {bits}\n{more}"
    );
    samples(&read(attached("", &image, bytes)))
}

fn words(more: &str, values: &[i16]) -> Samples {
    let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
    row("MSB_INTEGER", more, values.len(), &bytes)
}

fn png16(values: &[u16]) -> Samples {
    let picture = ImageBuffer::<Luma<u16>, _>::from_raw(values.len() as u32, 1, values.to_vec());
    samples(&read(encoded(picture.unwrap(), Png)))
}

#[test]
fn the_label_gives_the_depth_and_values_saturate() {
    let mask = |bits| format!("SAMPLE_BIT_MASK = 2#{}#", "1".repeat(bits));
    let values = [[-5, 30_000].as_slice(), &[200; 10]].concat();
    assert_eq!(words(&mask(12), &values), Bits12([[0, 4095].as_slice(), &[200; 10]].concat()));
    assert_eq!(words(&mask(10), &values), Bits12([[0, 4095].as_slice(), &[801; 10]].concat()));
    assert_eq!(words(&mask(8), &values), Bits8([[0, 255].as_slice(), &[200; 10]].concat()));
}

#[test]
fn a_mask_that_the_samples_pass_is_not_believed() {
    assert_eq!(words("SAMPLE_BIT_MASK = 16#FFF#", &[4000, 20_000]), Bits12(vec![819, 4095]));
}

#[test]
fn calibrated_filters_stack_by_their_physical_values() {
    let folder = Folder::new();
    let image = "LINES = 1\nLINE_SAMPLES = 1\nSAMPLE_TYPE = MSB_INTEGER\nSAMPLE_BITS = 16";
    let filters = ["1e-5", "5e-5"].map(|factor| {
        let top = format!("RADIANCE_SCALING_FACTOR = {factor} <W>");
        folder.write(factor, attached(&top, image, &30_000i16.to_be_bytes()))
    });
    assert_eq!(flight_sim_formats::stack(&filters).unwrap().samples, Bits12(vec![819, 4095]));
}

#[test]
fn a_png_of_counts_equals_the_archived_frame_despite_a_hot_pixel() {
    let mut counts: Vec<u16> = (0..2000).collect();
    counts[7] = 30_000;
    let signed: Vec<i16> = counts.iter().map(|&count| count as i16).collect();
    assert_eq!(png16(&counts), words("SAMPLE_BIT_MASK = 16#FFF#", &signed));
}

#[test]
fn a_sixteen_bit_copy_keeps_every_grey_level() {
    let Bits12(counts) = png16(&Vec::from_iter((0..=255).map(|level| level * 257))) else {
        panic!()
    };
    assert!(counts.into_iter().map(dropstone_base::Sample::grey).eq(0..=255));
}

#[test]
fn a_full_range_png_is_scaled_and_only_zero_is_missing() {
    assert_eq!(png16(&[0, 1, 16_384, 32_767]), Bits12(vec![0, 1, 1024, 2048]));
}

#[test]
fn calibrated_values_are_stretched_and_missing_ones_become_zero() {
    assert_eq!(
        words("MISSING_CONSTANT = 32767", &[32_767, 4000, 20_000]),
        Bits12(vec![0, 819, 4095])
    );
    let reals = [0.01, 0.05, f32::NAN, 1e32, f32::from_bits(0x7F7F_FFFB)];
    let bytes: Vec<u8> = reals.iter().flat_map(|value| value.to_le_bytes()).collect();
    let constants = "MISSING_CONSTANT = 1.0E32\nINVALID_CONSTANT = 16#7F7FFFFB#";
    assert_eq!(row("PC_REAL", constants, 5, &bytes), Bits12(vec![819, 4095, 0, 0, 0]));
}

#[test]
fn colour_becomes_luma_and_alpha_is_no_band() {
    let pixels = vec![255, 0, 0, 255, 0, 255, 0, 255, 77, 77, 77, 9];
    let product = read(encoded(RgbaImage::from_raw(3, 1, pixels).unwrap(), Png));
    assert_eq!(samples(&product), Bits8(vec![76, 150, 77]));
    assert_eq!(product.all_bands().unwrap().band(1).samples, Bits8(vec![0, 255, 77]));
    assert_eq!(product.summary().bands, 3);
}

#[test]
fn a_picture_that_is_cut_short_is_refused() {
    let picture = GrayImage::from_fn(64, 64, |x, y| Luma([(x * y * 37) as u8]));
    for (format, cause) in [(Png, "cannot be decoded"), (Jpeg, "cut short")] {
        let file = encoded(picture.clone(), format);
        assert_eq!(read(&file).summary().lines, 64);
        assert!(refusal(&file[..file.len() * 3 / 4]).contains(cause));
    }
}

#[test]
fn a_jpeg_that_claims_gigabytes_is_refused() {
    let mut file = encoded(GrayImage::new(8, 8), Jpeg);
    let frame_header = file.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    file[frame_header + 5..frame_header + 9].fill(0xF0);
    assert!(refusal(file).contains("the limit is 67108864"));
}

#[test]
fn a_grey_picture_saved_as_rgb_is_grey() {
    let grey = image::DynamicImage::from(GrayImage::from_fn(32, 32, |x, y| Luma([(x * y) as u8])));
    let mut rgb = grey.into_rgb8();
    for format in [Png, Jpeg] {
        assert!(read(encoded(rgb.clone(), format)).all_bands().unwrap().is_grey());
    }
    rgb.put_pixel(3, 3, image::Rgb([9, 9, 60]));
    assert!(!read(encoded(rgb, Png)).all_bands().unwrap().is_grey());
}
