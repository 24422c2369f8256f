//! NumPy arrays, and stacks of bands.

use crate::*;
use flight_sim_formats::Samples::{Bits8, Bits12};
use flight_sim_formats::{SolSource, filter_sets, find, open_alike, stack};

fn npy(descr: &str, fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let fortran = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    format!("\0NUMPY\x01\0v\0{header:117}\n")
        .bytes()
        .enumerate()
        .map(|(at, byte)| if at == 0 { 0x93 } else { byte })
        .chain(data)
        .collect()
}

fn reals(values: &[f64]) -> Vec<u8> {
    let shape = format!("(1, {})", values.len());
    npy("<f8", false, &shape, values.iter().flat_map(|value| value.to_le_bytes()))
}

#[test]
fn every_type_of_the_same_levels_gives_the_same_pixels() {
    let levels = [0u8, 1, 17, 100];
    macro_rules! check {
        ($($code:literal $type:ty),*) => {$(
            let values = levels.map(<$type>::from);
            let little = npy(concat!("<", $code), false, "(2, 2)", values.map(<$type>::to_le_bytes).concat());
            let big = npy(concat!(">", $code), false, "(2, 2)", values.map(<$type>::to_be_bytes).concat());
            assert_eq!(samples(&read(little)), Bits8(levels.into()), $code);
            assert_eq!(samples(&read(big)), Bits8(levels.into()), $code);
        )*};
    }
    check!("u1" u8, "u2" u16, "u4" u32, "u8" u64, "i2" i16, "i4" i32, "i8" i64);
    check!("f2" half::f16, "f4" f32, "f8" f64);
}

#[test]
fn every_order_of_axes_gives_planar_bands() {
    let (bands, height, width) = (2, 3, 9);
    let planar = Bits8((1..=54).collect());
    let level = |band: u8, y: u8, x: u8| 1 + (band * height + y) * width + x;
    let nested = |[a, b, c]: [u8; 3]| {
        (0..a).flat_map(move |i| (0..b).flat_map(move |j| (0..c).map(move |k| (i, j, k))))
    };
    let by_pixel = nested([height, width, bands]).map(|(y, x, band)| level(band, y, x));
    let fortran = nested([bands, width, height]).map(|(band, x, y)| level(band, y, x));
    for file in [
        npy("|u1", false, "(3, 9, 2)", by_pixel),
        npy("|u1", true, "(3, 9, 2)", fortran),
        npy("|u1", false, "(2, 3, 9)", 1..=54),
    ] {
        let frame = read(file).all_bands().unwrap();
        assert_eq!((frame.bands(), frame.width_px, &frame.samples), (2, 9, &planar));
    }
    assert_eq!(samples(&read(npy("|u1", true, "(2, 2)", [1, 3, 2, 4]))), Bits8(vec![1, 2, 3, 4]));
}

#[test]
fn fractions_of_one_keep_their_grey_levels() {
    let fractions = Vec::from_iter((0..=100).map(|level| f64::from(level as f32 / 255.0)));
    let Bits12(counts) = samples(&read(reals(&fractions))) else { panic!() };
    assert!(counts.into_iter().map(dropstone_base::Sample::grey).eq(0..=100));
}

#[test]
fn signed_values_keep_their_order_and_a_lone_negative_is_fill() {
    let signed = reals(&[-3.0, -2.0, 0.0, 2.0, f64::NAN]);
    assert_eq!(samples(&read(signed)), Bits12(vec![1, 1, 2048, 4095, 0]));
    assert_eq!(samples(&read(reals(&[-9999.0, -9999.0, 7.0]))), Bits8(vec![0, 0, 7]));
}

#[test]
fn tiles_opened_together_share_a_scale() {
    let folder = Folder::new();
    let pixels = |dark: &[f64], bright: &[f64]| {
        let paths = [folder.write("a.npy", reals(dark)), folder.write("b.npy", reals(bright))];
        Vec::from_iter(open_alike(&paths).into_iter().map(|frame| frame.unwrap().samples))
    };
    assert_eq!(pixels(&[200.0], &[3000.0]), [Bits12(vec![200]), Bits12(vec![3000])]);
    assert_eq!(pixels(&[0.01], &[0.05]), [Bits12(vec![819]), Bits12(vec![4095])]);
}

#[test]
fn what_is_no_image_is_refused_with_the_cause() {
    let mut long_header = npy("|u1", false, "(1, 1)", [1]);
    long_header[6] = 2;
    for (file, cause) in [
        (npy("|u1", false, "(4,)", [1; 4]), "shape is [4]"),
        (npy("|u1", false, "(0, 4)", []), "no pixels"),
        (npy("<c8", false, "(1, 1)", [1; 8]), "'<c8'"),
        (npy("|u1", false, "(2, 2)", [1; 3]), "cut short"),
        (npy("<f8", false, "(100000, 100000)", []), "80000000000 bytes"),
        (npy("|u1", false, "(99999999999, 99999999999)", []), "past the limit"),
        (npy("|u1", false, &"(".repeat(50), []), "plain array"),
        (long_header, "too long"),
    ] {
        let message = refusal(file);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_hot_pixel_saturates_and_leaves_the_other_levels_alone() {
    let values = Vec::from_iter([60_000.0].into_iter().chain([90.0; 1999]));
    let levels = Vec::from_iter([255].into_iter().chain([90; 1999]));
    assert_eq!(samples(&read(reals(&values))), Bits8(levels));
}

#[test]
fn a_tile_is_dated_by_its_name() {
    let folder = Folder::new();
    let tile = &find([folder.write("mcam00478_MR_0_sol0066_3.npy", reals(&[1.0]))]).frames[0];
    assert_eq!((tile.sol, tile.sol_source), (66, SolSource::Path));
}

#[test]
fn files_stack_into_bands_of_one_size() {
    let folder = Folder::new();
    let byte = folder.write("byte.npy", npy("|u1", false, "(1, 1)", [255]));
    let count = folder.write("count.npy", reals(&[1000.0]));
    let wide = folder.write("wide.npy", reals(&[1000.0, 1.0]));
    assert_eq!(stack(&[&count, &byte]).unwrap().samples, Bits12(vec![1000, 4095]));
    let message = stack(&[&count, &wide]).unwrap_err().to_string();
    assert!(message.ends_with("wide.npy: it is 2x1, and the bands before it are 1x1"), "{message}");
    assert!(stack(&[&byte; 9]).unwrap_err().to_string().contains("9 bands"));
}

#[test]
fn filters_group_by_label_or_by_name() {
    let folder = Folder::new();
    let shots = [("LEFT", 0), ("LEFT", 2), ("RIGHT", 1), ("LEFT", 1), ("LEFT", 2), ("LEFT", 3)];
    for (clock, (eye, filter)) in shots.into_iter().enumerate() {
        let top = format!(
            "PLANET_DAY_NUMBER = 7\nSPACECRAFT_CLOCK_START_COUNT = {clock}\nSEQUENCE_ID = mcam1\n\
             INSTRUMENT_ID = MAST_{eye}\nFILTER_NUMBER = \"{filter}\""
        );
        folder.write(&format!("{clock}.img"), attached(&top, &bytes_image(1, 1), &[1]));
    }
    for name in ["a_L1", "a_L2", "a_R1", "b_L1"] {
        folder.write(&format!("{name}.npy"), reals(&[1.0]));
    }
    let sets = filter_sets(&find([folder.0.path()]).frames);
    let names = sets.iter().map(|set| Vec::from_iter(set.iter().map(|it| &*it.name)).join(" "));
    let expected = [
        "0.img",
        "3.img 1.img",
        "2.img",
        "4.img 5.img",
        "a_L1.npy a_L2.npy",
        "a_R1.npy",
        "b_L1.npy",
    ];
    assert_eq!(Vec::from_iter(names), expected);
}
