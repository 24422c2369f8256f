//! VICAR files.

use crate::*;
use flight_sim_formats::{Number, Samples::Bits8};

fn label_of(items: &str) -> Vec<u8> {
    let mut label = format!("LBLSIZE=600  {items}").into_bytes();
    label.resize(600, 0);
    label
}

fn vicar(items: &str, records: &[u8]) -> Vec<u8> {
    [&label_of(items), records].concat()
}

#[test]
fn every_order_skips_the_binary_header_and_prefixes() {
    for (order, record_bytes, records) in [
        ("BSQ", 4, &[9, 1, 2, 3, 9, 4, 5, 6, 9, 11, 12, 13, 9, 14, 15, 16][..]),
        ("BIL", 4, &[9, 1, 2, 3, 9, 11, 12, 13, 9, 4, 5, 6, 9, 14, 15, 16]),
        ("BIP", 3, &[9, 1, 11, 9, 2, 12, 9, 3, 13, 9, 4, 14, 9, 5, 15, 9, 6, 16]),
        ("BIP", 7, &[9, 1, 11, 2, 12, 3, 13, 9, 4, 14, 5, 15, 6, 16]),
    ] {
        let items = format!(
            "FORMAT='BYTE' ORG='{order}' RECSIZE={record_bytes} NL=2 NS=3 NB=2 NBB=1 NLB=2"
        );
        let file = vicar(&items, &[&vec![9; 2 * record_bytes], records].concat());
        let expected = Bits8(vec![1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16]);
        assert_eq!(read(file).all_bands().unwrap().samples, expected, "{order}");
    }
}

#[test]
fn representations_default_to_the_vax() {
    for (items, bytes, value) in [
        ("FORMAT='HALF'", &[0xFE, 0xFF][..], Number::Integer(-2)),
        ("FORMAT='FULL' INTFMT='HIGH'", &[0, 0, 1, 0], Number::Integer(256)),
        ("FORMAT='REAL' REALFMT='IEEE'", &1.5f32.to_be_bytes(), Number::Real(1.5)),
        ("FORMAT=DOUB REALFMT = 'RIEEE'", &1.5f64.to_le_bytes(), Number::Real(1.5)),
        ("FORMAT='REAL'", &[0x80, 0x40, 0, 0], Number::Real(1.0)),
        (
            "FORMAT='REAL'",
            &[0x49, 0xC1, 0xDB, 0x0F],
            Number::Real(-f64::from(std::f32::consts::PI)),
        ),
        (
            "FORMAT='DOUB'",
            &[0x49, 0x41, 0xDA, 0x0F, 0x21, 0xA2, 0xC0, 0x68],
            Number::Real(std::f64::consts::PI),
        ),
    ] {
        assert_eq!(
            read(vicar(&format!("{items} NL=1 NS=1"), bytes)).summary().sum,
            value,
            "{items}"
        );
    }
}

#[test]
fn the_label_carries_on_after_the_image() {
    let start = vicar(
        "FORMAT='BYTE' EOL=1 NL=16 NS=16 PROPERTY='IDENTIFICATION' NOTE='it''s NL=9 (' \
         PLANET_DAY_NUMBER=12 PROPERTY='GEOMETRIC_CAMERA_MODEL' MODEL_TYPE='CAHV' \
         MODEL_COMPONENT_1=(1, 0, -2) MODEL_COMPONENT_2=(1,0,0)",
        &[1; 256],
    );
    let end = label_of(
        "MODEL_COMPONENT_3=(7.5,20,0) MODEL_COMPONENT_4=(7.5,0,20) \
         REFERENCE_COORD_SYSTEM_NAME='ROVER_NAV_FRAME' PROPERTY='ROVER_DERIVED_GEOMETRY_PARMS' \
         SOLAR_AZIMUTH__UNIT='rad' SOLAR_AZIMUTH=3.14159265359 SOLAR_ELEVATION=0 \
         REFERENCE_COORD_SYSTEM_NAME='ROVER_NAV_FRAME' TASK='COPY' NL=3",
    );
    let summary = read([&start[..], &end].concat()).summary();
    assert_eq!((summary.sol, summary.lines, summary.warnings), (Some(12), 16, vec![]));
    assert_eq!(
        (summary.view.camera.unwrap().h, summary.view.sun.unwrap()[0]),
        ([7.5, 20.0, 0.0], -1.0)
    );
    assert!(read(start).warnings()[0].contains("second part"));
}

#[test]
fn a_bad_item_costs_only_itself() {
    let summary = read(vicar("FORMAT='BYTE' ?=1 NL=1 NS=1", &[7])).summary();
    assert_eq!((summary.sum, summary.warnings.len()), (Number::Integer(7), 1));
}

#[test]
fn a_pds3_label_cannot_make_vicar_bytes_signed() {
    let folder = Folder::new();
    folder.write("a.img", vicar("FORMAT='BYTE' NL=1 NS=1", &[200]));
    let image = bytes_image(1, 1).replace("UNSIGNED", "SUN");
    let path = folder.write("a.lbl", label("^IMAGE = (\"A.IMG\", 601 <BYTES>)", &image));
    assert_eq!(samples(&open(path).unwrap()), Bits8(vec![200]));
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    for (file, cause) in [
        (vicar("FORMAT='BYTE' NL=1 NS=1 COMPRESS='BASIC2'", &[1]), "compressed (BASIC2)"),
        (vicar("FORMAT='COMP' NL=1 NS=1", &[1; 8]), "FORMAT = COMP"),
        (vicar("FORMAT='BYTE' TYPE='TABULAR' NL=1 NS=1", &[1]), "TYPE = TABULAR"),
        (vicar("FORMAT='BYTE' NL=1 NS=4 RECSIZE=3", &[1; 4]), "RECSIZE = 3"),
        (vicar("FORMAT='BYTE' NL=2 NS=2", &[1; 3]), "cut short"),
        (
            vicar("FORMAT='DOUB' NL=2000000000 NS=2000000000 NB=2000000000 EOL=1", &[]),
            "the limit is",
        ),
        (vicar("FORMAT='BYTE' NS=1", &[1]), "lacks NL"),
        (b"LBLSIZE=4000000000 FORMAT='BYTE'".into(), "cut short"),
        (b"LBLSIZE=-1".into(), "LBLSIZE = -1"),
    ] {
        let message = refusal(file);
        assert!(message.contains(cause), "{message}");
    }
}
