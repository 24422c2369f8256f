//! Archived products, against what other readers get from them.

use flight_sim_formats::tables::{
    Features, read_flags, read_novel, read_targets, targets_per_frame,
};
use flight_sim_formats::{CameraKind, Rover, Samples, SolSource, find, open};
use std::{env, fs, path::PathBuf};

fn data(relative: &str) -> Option<PathBuf> {
    let root = env::var_os("DROPSTONE_DATA");
    if root.is_none() {
        eprintln!("skipped: DROPSTONE_DATA is not set");
    }
    Some(PathBuf::from(root?).join(relative))
}

#[test]
fn every_product_matches() {
    let Some(folder) = data("formats") else { return };
    let mut matched = 0;
    for line in fs::read_to_string(folder.join("expected.tsv")).unwrap().lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let summary = open(folder.join(cells[0])).unwrap().summary();
        let size = [summary.bands, summary.lines, summary.samples].map(|count| count.to_string());
        assert_eq!(size, cells[1..4], "{line}");
        assert_eq!(summary.sample_type, cells[4], "{line}");
        let statistics = [summary.sum, summary.min.unwrap(), summary.max.unwrap()];
        for (got, expected) in statistics.iter().zip(&cells[5..8]) {
            let [got, expected] = [&got.to_string(), *expected].map(|n| n.parse::<f64>().unwrap());
            assert!((got - expected).abs() <= 1e-12 * expected.abs(), "{line}: {got}");
        }
        assert_eq!(summary.camera_model.as_deref().unwrap_or("-"), cells[8], "{line}");
        assert_eq!(summary.sol.map_or("-".into(), |sol| sol.to_string()), cells[9], "{line}");
        matched += 1;
    }
    assert_eq!(matched, 16);
}

#[test]
fn either_half_of_a_pair_gives_the_same_frame() {
    let Some(folder) = data("formats") else { return };
    for (stem, label) in [
        ("msl/0174MR0009350080201949C00_DRCX", "lbl"),
        ("msl/RLB_701384675RAS_F0933408RHAZ00337M1", "LBL"),
        ("cassini/W1884114531_2", "LBL"),
    ] {
        let frame =
            |ending| open(folder.join(stem).with_extension(ending)).unwrap().frame().unwrap();
        assert!(frame("IMG") == frame(label), "{stem}");
    }
}

#[test]
fn aegis_frames_come_in_order_with_their_geometry() {
    let Some(folder) = data("aegis/frames") else { return };
    let found = find([folder]);
    assert!(found.skipped.is_empty());
    assert_eq!(found.frames[1].name, "SOL01347/NLB_517071516EDR_F0541490CCAM15900M1.IMG");
    // On sol 1343 the arm is raised in front of the rover.
    let expected = [(1343, false), (1347, true), (1349, true), (1371, true)];
    assert_eq!(found.frames.len(), expected.len());
    for (entry, (sol, stowed)) in found.frames.iter().zip(expected) {
        let product = open(&entry.path).unwrap();
        let frame = product.frame().unwrap();
        assert_eq!((entry.sol, frame.view.arm_stowed), (sol, Some(stowed)));
        assert_eq!(
            (frame.view.rover, frame.view.camera.unwrap().kind),
            (Rover::Msl, CameraKind::Cahvor)
        );
        assert!(matches!(frame.samples, Samples::Bits12(_)) && product.warnings().is_empty());
    }
}

#[test]
fn the_site_sun_turned_by_the_attitude_is_the_rover_sun() {
    let Some(folder) = data("aegis/frames") else { return };
    let scratch = tempfile::tempdir().unwrap();
    for entry in find([folder]).frames {
        let label = fs::read_to_string(&entry.path).unwrap().replacen("SOLAR_AZIMUTH", "GONE", 1);
        let pixels = entry.path.with_extension("IMG");
        fs::copy(&pixels, scratch.path().join(pixels.file_name().unwrap())).unwrap();
        let site_only = scratch.path().join("site.lbl");
        fs::write(&site_only, label).unwrap();
        let [given, turned] =
            [entry.path, site_only].map(|path| open(path).unwrap().summary().view.sun.unwrap());
        assert_ne!(given, turned);
        assert!(
            given.iter().zip(turned).all(|(a, b)| (a - b).abs() < 0.005),
            "{given:?} {turned:?}"
        );
    }
}

#[test]
fn only_geometry_that_holds_is_passed_on() {
    let Some(folder) = data("formats") else { return };
    for (file, camera, sun) in [
        ("mer/2n292280938effb100p0703l0m1.img", true, true),
        ("mer/1f581291004ednd2fcp1121r0m1.img", true, true),
        ("mer/1p386874914mrnbr43p2551l7m1.img", true, true),
        ("mer/1p375513899radbqqep2582l2c1.img", true, false),
        ("msl/0174MR0009350080201949C00_DRCX.lbl", true, false),
        ("msl/3778ML1037770010808163I01_DXXX.IMG", false, false),
        ("pathfinder/i985135l.img", false, false),
    ] {
        let view = open(folder.join(file)).unwrap().summary().view;
        assert_eq!((view.camera.is_some(), view.sun.is_some()), (camera, sun), "{file}");
    }
}

#[test]
fn public_jpegs_get_their_sol_from_their_names() {
    let Some(folder) = data("navcam") else { return };
    let frames = find([folder]).frames;
    assert_eq!(frames.len(), 10);
    for entry in frames {
        assert_eq!((entry.sol, entry.sol_source), (1399, SolSource::FileName));
        assert_eq!(open(entry.path).unwrap().frame().unwrap().width_px, 1024);
    }
}

#[test]
fn the_aegis_tables_are_read_as_they_were_saved() {
    let Some(folder) = data("aegis") else { return };
    let targets = read_targets(folder.join("targets.csv")).unwrap();
    let per_frame = targets_per_frame(&targets, &find([folder.join("frames")]).frames).unwrap();
    assert_eq!(per_frame.iter().map(Vec::len).collect::<Vec<_>>(), [10, 6, 10, 8]);
    let novel = read_novel(folder.join("novel.csv")).unwrap();
    assert_eq!(
        novel.iter().map(|t| t.id).collect::<Vec<_>>(),
        [40, 32, 116, 46, 28, 24, 0, 81, 231]
    );
    let prior = Features::read(folder.join("features/prior.csv")).unwrap();
    assert_eq!((prior.rows().len(), prior.dims), (992, 9));
    let flags = read_flags(folder.join("features/labels.csv")).unwrap();
    assert_eq!((flags.len(), flags.values().filter(|&&novel| novel).count()), (58, 9));
}

#[test]
fn the_vicar_label_inside_a_product_gives_the_same_frame() {
    let Some(folder) = data("") else { return };
    let scratch = tempfile::tempdir().unwrap();
    for file in [
        "aegis/frames/SOL01343/NLB_516721703EDR_F0540992CCAM15900M1.IMG",
        "formats/mer/2n292280938effb100p0703l0m1.img",
        "formats/mer/1p386874914mrnbr43p2551l7m1.img",
    ] {
        let bytes = fs::read(folder.join(file)).unwrap();
        let start = bytes.windows(8).position(|word| word == b"LBLSIZE=").unwrap();
        let inner = scratch.path().join("inner.vic");
        fs::write(&inner, &bytes[start..]).unwrap();
        let [pds3, vicar] = [folder.join(file), inner].map(|path| open(path).unwrap());
        assert_eq!((vicar.summary().format, vicar.summary().sol), ("VICAR", pds3.summary().sol));
        assert!(vicar.frame().unwrap() == pds3.frame().unwrap(), "{file}");
    }
}

#[test]
fn the_folder_gives_each_product_once() {
    let Some(folder) = data("formats") else { return };
    let found = find([&folder]);
    assert_eq!((found.frames.len(), found.skipped.len()), (16, 0));
    let view = |file| open(folder.join(file)).unwrap().summary().view;
    let pds4 = view("msl/3778ml1037770010808163i01_dxxx.xml");
    assert_eq!((pds4.rover, pds4.camera, pds4.sun.is_some()), (Rover::Msl, None, true));
}
