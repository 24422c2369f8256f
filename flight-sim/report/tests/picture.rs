//! Pictures, decoded again.

use dropstone_base::{Pixels, Point};
use flight_sim_report::{
    Bands, Closed, Mark, Status, Tile, crops, error_map, heat_map, ranked_frame, thumbnail,
};
use image::{Rgb, RgbImage};

const SQUARE: [Point; 4] = [
    Point { x: 20, y: 20 },
    Point { x: 40, y: 20 },
    Point { x: 40, y: 40 },
    Point { x: 20, y: 40 },
];

fn drawn(side_px: u32, pixels: Pixels<'_>, marks: &[Mark<'_>], caption: &str) -> RgbImage {
    decoded(&ranked_frame(square(side_px, pixels), marks, &[], caption))
}

fn square(side_px: u32, pixels: Pixels<'_>) -> Bands<'_> {
    Bands { width_px: side_px, height_px: side_px, pixels }
}

fn decoded(file: &[u8]) -> RgbImage {
    image::load_from_memory(file).unwrap().into_rgb8()
}

fn mark(status: Status) -> Mark<'static> {
    Mark { outline: &SQUARE, aim: Some(Point { x: 30, y: 30 }), rank: Some(1), status, rare: false }
}

/// A flat frame, enlarged 7 times.
fn marked(marks: &[Mark<'_>]) -> RgbImage {
    drawn(100, Pixels::Bits8(&[90; 10_000]), marks, "")
}

#[test]
fn counts_are_stretched_without_regard_to_missing_data() {
    let picture = drawn(2, Pixels::Bits12(&[0, 1000, 1100, 1200]), &[], "");
    let greys = [(0, 0), (600, 0), (0, 600), (600, 600)].map(|at| picture[at].0[0]);
    assert_eq!(greys, [0, 0, 127, 255]);
}

#[test]
fn marks_land_on_the_enlarged_pixels_and_close_their_outlines() {
    let picture = marked(&[mark(Status::Pick)]);
    let (yellow, grey) = (Rgb([255, 225, 0]), Rgb([90; 3]));
    assert_eq!([(213, 213), (143, 213), (175, 175)].map(|at| picture[at]), [yellow, yellow, grey]);
}

#[test]
fn every_state_of_a_mark_looks_different() {
    let cleared = mark(Status::Cleared);
    let mut marks = [Status::Pick, Status::Uncleared, Status::LeftOut].map(mark).to_vec();
    marks.extend([cleared, Mark { rare: true, ..cleared }, Mark { rank: Some(2), ..cleared }]);
    let pictures: Vec<RgbImage> = marks.into_iter().map(|mark| marked(&[mark])).collect();
    for (index, picture) in pictures.iter().enumerate() {
        assert!(!pictures[..index].contains(picture), "mark {index}");
    }
}

#[test]
fn one_pixel_with_stray_marks_and_a_long_caption_is_drawn() {
    let marks = [mark(Status::Pick), Mark { outline: &[], ..mark(Status::Cleared) }];
    let [short, long] = [1, 200].map(|n| drawn(1, Pixels::Bits8(&[255]), &marks, &"é火".repeat(n)));
    assert_eq!(short[(600, 600)], Rgb([255; 3]));
    assert!(long.height() > short.height());
}

#[test]
fn three_bands_keep_their_hue() {
    let picture = decoded(&thumbnail(square(1, Pixels::Bits8(&[200, 150, 100]))));
    assert_eq!(picture[(64, 64)], Rgb([255, 127, 0]));
}

#[test]
fn only_closed_cells_are_hatched() {
    let closed = [vec![Some(Closed::KeepOut), None], vec![None, Some(Closed::OutOfReach)]];
    let picture = decoded(&ranked_frame(square(1, Pixels::Bits8(&[90])), &[], &closed, ""));
    let is_hatched = |(left, top): (u32, u32)| {
        (0..900).any(|at| picture[(left + at % 30, top + at / 30)].0 != [90; 3])
    };
    let corners = [(320, 320), (350, 320), (320, 350), (350, 350)];
    assert_eq!(corners.map(is_hatched), [true, false, false, true]);
}

#[test]
fn a_crop_is_centred_on_its_target() {
    let is_rock = |at: u32| (20..=40).contains(&(at % 100)) && (20..=40).contains(&(at / 100));
    let samples: Vec<u8> = (0..10_000).map(|at| if is_rock(at) { 200 } else { 50 }).collect();
    let crop = decoded(&crops(square(100, Pixels::Bits8(&samples)), &[mark(Status::Pick)])[0]);
    let greys = [(20, 20), (55, 55), (105, 105), (140, 140)].map(|at| crop[at].0[0]);
    assert_eq!(greys, [0, 255, 255, 0]);
}

#[test]
fn the_heat_map_brightens_with_the_score_and_boxes_alarms() {
    let tile = |x, score| Tile { x, y: 0, score, alarm: score > 1.0 };
    let frame = square(128, Pixels::Bits8(&[90; 128 * 128 * 6]));
    let picture = decoded(&heat_map(frame, &[tile(0, 0.5), tile(64, 2.0)], 64, ""));
    let brightness = |at| picture[at].0.map(u32::from).iter().sum::<u32>();
    assert!(brightness((800, 480)) < brightness((800, 160)), "a dropped tile is dimmed");
    assert!(brightness((800, 160)) < brightness((1120, 160)));
    assert_eq!([picture[(160, 0)], picture[(480, 0)]], [Rgb([90; 3]), Rgb([255; 3])]);
}

#[test]
fn an_error_shows_under_its_own_band() {
    let mut errors = [0; 8];
    errors[4] = 9;
    let picture = decoded(&error_map(square(2, Pixels::Bits8(&[90; 8])), &errors));
    let [first, second, beside] = [(40, 190), (176, 190), (240, 190)].map(|at| picture[at]);
    assert_eq!(first, beside);
    assert!(second.0[1] > 200 && first.0[1] < 50);
}

#[test]
fn slivers_of_any_number_of_bands_are_drawn() {
    for (bands, [width_px, height_px]) in (1..=8).zip([[4096, 1], [1, 4096], [1, 1]].repeat(3)) {
        let samples = vec![7; (bands * width_px * height_px) as usize];
        let frame = Bands { width_px, height_px, pixels: Pixels::Bits8(&samples) };
        let tiles = [Tile { x: 0, y: 0, score: 0.0, alarm: true }];
        let mut files = crops(frame, &[mark(Status::Pick)]);
        files.extend([
            thumbnail(frame),
            error_map(frame, &samples),
            heat_map(frame, &tiles, 64, ""),
        ]);
        assert!(files.iter().all(|file| decoded(file).width() > 0));
    }
}
