//! Labels and layouts, with the faults that users met in other readers.

use crate::*;
use flight_sim_formats::{Number, Samples::Bits8};

#[test]
fn a_bad_statement_is_named_and_the_image_still_read() {
    let top = "PLANET_DAY_NUMBER = 7\nMIDDLE =\nSPACECRAFT_CLOCK_START_COUNT = \"2/99:5\"";
    let summary = read(attached(top, &bytes_image(1, 2), &[3, 4])).summary();
    assert_eq!((summary.sol, summary.clock, summary.sum), (Some(7), Some(99), Number::Integer(7)));
    assert_eq!(summary.warnings, ["label line 5: MIDDLE has no value"]);
}

#[test]
fn one_band_needs_no_storage_type_but_two_do() {
    let file = |bands| attached("", &format!("{}\nBANDS = {bands}", bytes_image(1, 1)), &[3, 4]);
    assert_eq!(samples(&read(file(1))), Bits8(vec![3]));
    assert_eq!(refusal(file(2)), "its label lacks BAND_STORAGE_TYPE");
}

#[test]
fn a_neighbouring_label_counts_only_if_it_points_at_the_file() {
    let folder = Folder::new();
    folder.write("X.JP2", [9]);
    folder.write("X.LBL", label("^IMAGE = \"X.JP2\"", &bytes_image(1, 1)));
    let own = folder.write("X.IMG", attached("", &bytes_image(1, 2), &[3, 4]));
    assert_eq!(samples(&open(own).unwrap()), Bits8(vec![3, 4]));

    folder.write("Z.IMG", [9]);
    folder.write("Y.LBL", label("^IMAGE = \"Z.IMG\"", &bytes_image(1, 1)));
    let error = open(folder.write("Y.IMG", [1])).err().unwrap();
    assert!(error.to_string().contains("need their .LBL or .xml label file"), "{error}");
}

#[test]
fn either_half_of_a_pair_opens_in_any_letter_case() {
    let folder = Folder::new();
    let text = label("^IMAGE = (\"PAIR.IMG\", 2 <BYTES>)", &bytes_image(1, 2)).to_lowercase();
    for half in [folder.write("paIR.Lbl", text), folder.write("Pair.img", [9, 3, 4])] {
        assert_eq!(samples(&open(half).unwrap()), Bits8(vec![3, 4]));
    }
}

#[test]
fn a_label_without_its_data_names_the_file() {
    let text = label("^IMAGE = \"GONE.IMG\"", &bytes_image(1, 1));
    assert_eq!(refusal(text), "its label points at GONE.IMG, which is not beside it");
}

#[test]
fn bytes_around_each_line_are_skipped() {
    let image = format!("{}\nLINE_PREFIX_BYTES = 2\nLINE_SUFFIX_BYTES = 1", bytes_image(2, 2));
    let product = read(attached("", &image, &[9, 9, 1, 2, 9, 9, 9, 3, 4, 9]));
    assert_eq!(samples(&product), Bits8(vec![1, 2, 3, 4]));
}

#[test]
fn records_only_place_the_start() {
    let pixels = [vec![1; 6000], vec![2; 6000], vec![9; 5280]].concat();
    let summary = read(attached("", &bytes_image(2, 6000), &pixels)).summary();
    assert_eq!(summary.sum, Number::Integer(18_000));
}

#[test]
fn interleaved_bands_keep_their_positions() {
    for (storage, first, second) in [
        ("BAND_SEQUENTIAL", [1, 2, 3, 4], [5, 6, 7, 8]),
        ("LINE_INTERLEAVED", [1, 2, 5, 6], [3, 4, 7, 8]),
        ("SAMPLE_INTERLEAVED", [1, 3, 5, 7], [2, 4, 6, 8]),
    ] {
        let image = format!("{}\nBANDS = 2\nBAND_STORAGE_TYPE = {storage}", bytes_image(2, 2));
        let frame = read(attached("", &image, &[1, 2, 3, 4, 5, 6, 7, 8])).all_bands().unwrap();
        assert_eq!(frame.samples, Bits8([first, second].concat()), "{storage}");
    }
}

#[test]
fn sample_types_keep_their_sign_and_byte_order() {
    for (name, bytes, value) in [
        ("MSB_INTEGER", &[0xFF, 0xFE][..], Number::Integer(-2)),
        ("LSB_INTEGER", &[0xFE, 0xFF, 0xFF, 0xFF], Number::Integer(-2)),
        ("PC_UNSIGNED_INTEGER", &[1, 0x80], Number::Integer(0x8001)),
        ("IEEE_REAL", &1.5f64.to_be_bytes(), Number::Real(1.5)),
        ("VAX_REAL", &[0xC0, 0x40, 0, 0], Number::Real(1.5)),
        ("PC_REAL", &1.5f32.to_le_bytes(), Number::Real(1.5)),
    ] {
        let bits = 8 * bytes.len();
        let image =
            format!("SAMPLE_TYPE = {name}\nSAMPLE_BITS = {bits}\nLINES = 1\nLINE_SAMPLES = 1");
        assert_eq!(read(attached("", &image, bytes)).summary().sum, value, "{name}");
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let with =
        |keyword: &str| attached("", &format!("{keyword}\n{}", bytes_image(1, 1)), &[0; 2048]);
    for (file, cause) in [
        (attached("", &bytes_image(4, 4), &[0; 15]), "ends at byte 2896, the file at 2895"),
        (attached("", &bytes_image(u32::MAX, u32::MAX), &[]), "the limit is 201326592"),
        (attached("", &bytes_image(1, 4097), &[0; 4097]), "4097x1; the limit is 4096x4096"),
        (with("")[..60].into(), "its label is cut short"),
        (with("LINES = 0"), "LINES = 0"),
        (with("LINES = -3"), "LINES = -3"),
        (with("SAMPLE_BITS = 12"), "SAMPLE_BITS = 12"),
        (with("SAMPLE_TYPE = IBM_REAL"), "SAMPLE_TYPE = IBM_REAL"),
        (with("ENCODING_TYPE = HUFFMAN_FIRST_DIFFERENCE"), "uncompressed"),
        (label("^IMAGE = 0", &bytes_image(1, 1)).into(), "^IMAGE = 0"),
        (label("^IMAGE = 2", &bytes_image(1, 1)).into(), "lacks RECORD_BYTES"),
        (b"\x1F\x8B\x08".into(), "gzip"),
        (
            label(
                "^IMAGE = \"A_00.IMG\"\nOBJECT = COMPRESSED_FILE\nENCODING_TYPE = JP2\nEND_OBJECT",
                &bytes_image(1, 1),
            )
            .into(),
            "compressed (JP2)",
        ),
        (Vec::new(), "empty"),
    ] {
        let message = refusal(file);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_label_dates_the_picture_that_it_points_at() {
    let folder = Folder::new();
    folder.write("a.png", encoded(image::GrayImage::new(2, 1), image::ImageFormat::Png));
    let top = "^BROWSE_IMAGE = \"A.PNG\"\nPLANET_DAY_NUMBER = 9";
    let text = label(top, &bytes_image(1, 2)).replace("= IMAGE", "= BROWSE_IMAGE");
    let summary = open(folder.write("a.lbl", text)).unwrap().summary();
    assert_eq!((summary.format, summary.samples, summary.sol), ("PNG", 2, Some(9)));
}

#[test]
fn a_copy_of_an_attached_label_stands_for_its_product() {
    let (folder, product) = (Folder::new(), attached("", &bytes_image(1, 2), &[3, 4]));
    folder.write("a.img", &product);
    assert_eq!(
        samples(&open(folder.write("a.img.lbl", &product[..2880])).unwrap()),
        Bits8(vec![3, 4])
    );
    let found = flight_sim_formats::find([folder.0.path()]);
    assert_eq!((found.frames.len(), found.skipped.len()), (1, 0));
}
