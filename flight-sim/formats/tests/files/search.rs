//! Finding frames and putting them in order.

use crate::*;
use flight_sim_formats::{Found, Redundancy, SolSource, find, redundancies};

/// Enough to be listed, too little to be decoded.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

fn names(found: &Found) -> Vec<&str> {
    found.frames.iter().map(|entry| entry.name.as_str()).collect()
}

#[test]
fn frames_come_by_sol_then_clock_then_name() {
    let folder = Folder::new();
    let pictures = ["10.png", "2.png", "Sol_20/a.png", "0174MR000935.png"];
    for name in pictures.into_iter().chain(["NLB_517071599EDR.png", "sol3/NRB_517071516EDR.png"]) {
        folder.write(name, PNG);
    }
    folder.write("sol9/z.img", attached("PLANET_DAY_NUMBER = 5", &bytes_image(1, 1), &[1]));
    let found = find([folder.0.path()]);
    let order: Vec<_> =
        found.frames.iter().map(|e| (e.name.as_str(), e.sol, e.sol_source)).collect();
    let expected = [
        ("sol9/z.img", 5, SolSource::Label),
        ("Sol_20/a.png", 20, SolSource::Path),
        ("0174MR000935.png", 174, SolSource::FileName),
        ("sol3/NRB_517071516EDR.png", 1347, SolSource::FileName),
        ("NLB_517071599EDR.png", 1347, SolSource::FileName),
        ("2.png", 1348, SolSource::NameOrder),
        ("10.png", 1349, SolSource::NameOrder),
    ];
    assert_eq!(order, expected);
}

#[test]
fn a_pair_is_one_frame_however_it_is_reached() {
    let folder = Folder::new();
    let text = folder.write("other-name.lbl", label("^IMAGE = \"A.IMG\"", &bytes_image(1, 1)));
    let pixels = folder.write("a.img", [1]);
    for found in [find([folder.0.path()]), find([&pixels, &text, &folder.0.path().join(".")])] {
        assert_eq!((names(&found), found.skipped.len()), (vec!["a.img"], 0));
    }
}

#[test]
fn only_named_or_image_like_files_are_reported() {
    let folder = Folder::new();
    let notes = folder.write("notes.txt", "notes");
    folder.write("._a.png", "a file manager's leavings");
    folder.write("table.lbl", "PDS_VERSION_ID = PDS3\nOBJECT = TABLE\nEND_OBJECT\nEND");
    let broken = folder.write("broken.jpg", "no picture");
    let absent = folder.0.path().join("absent");
    let found = find([folder.0.path(), &notes, &absent]);
    let skipped: Vec<PathBuf> = found.skipped.into_iter().map(|(path, _)| path).collect();
    assert_eq!(skipped, [broken, notes, absent]);
}

#[test]
#[cfg(unix)]
fn a_loop_of_links_is_walked_once() {
    let folder = Folder::new();
    let frame = folder.write("a/frame.png", PNG);
    std::os::unix::fs::symlink(folder.0.path(), frame.with_file_name("up")).unwrap();
    assert_eq!(names(&find([folder.0.path()])), ["a/frame.png"]);
}

#[test]
fn thumbnails_and_right_eyes_give_way_to_full_left_frames() {
    use Redundancy::{RightEye, Thumbnail};
    let folder = Folder::new();
    let frames = [
        ("NLA_413473700EDR_F0060000NCAM00227M1", "Navcam", None),
        ("nra_413473700edr_f0060000ncam00227m1", "Navcam", Some(RightEye)),
        ("NLA_413473700EDR_T0060000NCAM00227M1", "Navcam", Some(Thumbnail)),
        ("NRA_413473700EDR_T0060000NCAM00227M1", "Navcam", Some(Thumbnail)),
        ("NLB_517071516EDR_T0541490NCAM00227M1", "Navcam", None),
        ("NRB_517071516EDR_F0541490NCAM00227M1", "Navcam", None),
        ("FLB_517071516EDR_F0541490FHAZ00302M1", "Hazcam", None),
        ("FRB_517071516EDR_F0541490FHAZ00302M1", "Hazcam", Some(RightEye)),
        ("RRB_517071516EDR_F0541490RHAZ00302M1", "Hazcam", None),
        ("0174ML0009350080201949E01_DXXX", "Mastcam", None),
        ("0174ML0009350080201949I01_DXXX", "Mastcam", Some(Thumbnail)),
        ("0174MR0009350080201949E01_DXXX", "Mastcam", None),
        ("2N292280938EFFB100P0703L0M1", "Navcam", None),
        ("2N292280938EFFB100P0703R0M1", "Navcam", Some(RightEye)),
    ];
    frames.iter().for_each(|(stem, ..)| drop(folder.write(&format!("{stem}.png"), PNG)));
    let found = find([folder.0.path()]).frames;
    for (entry, redundancy) in found.iter().zip(redundancies(&found)) {
        let frame = (
            &entry.name[..entry.name.len() - 4],
            entry.shot.camera.as_deref().unwrap(),
            redundancy,
        );
        assert!(frames.contains(&frame), "{frame:?}");
    }
    assert_eq!(found.len(), frames.len());
}

#[test]
fn labels_tell_pairs_whose_files_were_renamed() {
    let folder = Folder::new();
    for (name, id) in [("a.img", "NAV_LEFT_B"), ("b.img", "NAV_RIGHT_B"), ("c.img", "FHAZ_RIGHT_B")]
    {
        let top = format!("INSTRUMENT_ID = {id}\nSPACECRAFT_CLOCK_START_COUNT = 5.1");
        folder.write(name, attached(&top, &bytes_image(1, 1), &[1]));
    }
    assert_eq!(
        redundancies(&find([folder.0.path()]).frames),
        [None, Some(Redundancy::RightEye), None]
    );
}
