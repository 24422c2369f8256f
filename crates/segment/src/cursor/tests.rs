//! The stage's promises, on the network's real verdicts and on made-up ones of every texture.

use dropstone_base::limits::OUTLINE_POINTS_MAX;
use dropstone_base::{Carver, Pixels, Point, Region, Window, Zone, enclosed_px};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{BUILT_IN_MODEL, Limits, MODEL_BYTES_MAX, MODEL_HEADER};

#[derive(Clone, Debug)]
struct Case {
    width: u32,
    height: u32,
    zones: ZoneMap,
    params: SegmentParams,
    regions_max: u32,
    /// Seed and grain of the odds that replace the network's.
    verdict: Option<(u32, u32)>,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    regions: Vec<(Region, Vec<Point>)>,
    dropped: u32,
}

fn hash(seed: u32, x: u32, y: u32) -> u32 {
    let mixed = (seed ^ x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca6b))
        .wrapping_mul(0xc2b2_ae35);
    (mixed ^ mixed >> 15).wrapping_mul(0x27d4_eb2f) >> 24
}

impl Case {
    fn plain(width: u32, height: u32) -> Self {
        let (zones, params) = (ZoneMap::GROUND, SegmentParams::default());
        Self { width, height, zones, params, regions_max: 1024, verdict: None }
    }

    fn paint(&self, grey: impl Fn(u32, u32) -> u32) -> Vec<u8> {
        (0..self.width * self.height)
            .map(|at| grey(at % self.width, at / self.width) as u8)
            .collect()
    }

    fn run(&self, pixels: Pixels, model: &[u8], garbage: u64) -> Outcome {
        let limits = Limits {
            width_max_px: self.width,
            height_max_px: self.height,
            regions_max: self.regions_max,
        };
        let bytes = Carver::bytes_for(|from| {
            (Scratch::carve(&limits, from), Regions::carve(&limits, from))
        });
        let mut arena = vec![garbage; bytes / 8];
        let mut from = Carver::of_words(&mut arena);
        let (mut scratch, mut found) =
            (Scratch::carve(&limits, &mut from), Regions::carve(&limits, &mut from));
        let (frame, model) =
            (Frame::new(self.width, self.height, pixels).unwrap(), Model::new(model).unwrap());
        let mut cursor = Cursor::default();
        while !cursor
            .advance(&frame, &self.zones, &self.params, &model, &mut scratch, &mut found)
            .is_done()
        {
            if let (Phase::Layer(_), Some((seed, grain))) = (cursor.phase, self.verdict) {
                let stride = network::shape_at(cursor.grid.shape, 0).stride as u32;
                for (at, odds) in (0..).zip(scratch.odds.iter_mut()) {
                    let (x, y) = (at % stride, at / stride);
                    let sum =
                        hash(seed, x / grain, y / grain) / 2 + hash(!seed, x, y) / 4 + seed % 64;
                    *odds = [(sum as i32 - 128) as i8, 127];
                }
                cursor.phase = Phase::Mask;
            }
        }
        let regions = found.regions[..cursor.region_count() as usize].iter();
        let regions =
            regions.map(|region| (*region, region.outline(found.points).to_vec())).collect();
        Outcome { regions, dropped: cursor.dropped_count() }
    }

    fn run_on_speckle(&self, garbage: u64) -> Outcome {
        self.run(
            Pixels::Bits8(&self.paint(|x, y| 90 + hash(7, x / 5, y / 5) / 4)),
            BUILT_IN_MODEL,
            garbage,
        )
    }

    fn zone_at(&self, x: i32, y: i32) -> Zone {
        self.zones.at(x as u32, y as u32, self.width, self.height)
    }

    fn check(&self, outcome: &Outcome) {
        let mut owners = vec![usize::MAX; (self.width * self.height) as usize];
        let mut order = Vec::new();
        for (index, (region, outline)) in outcome.regions.iter().enumerate() {
            assert!((3..=OUTLINE_POINTS_MAX).contains(&outline.len()));
            assert!(
                outline.iter().all(
                    |point| u32::from(point.x) < self.width && u32::from(point.y) < self.height
                )
            );
            assert!(
                region.area_px == enclosed_px(outline) && region.area_px >= self.params.area_min_px
            );
            let aim = (region.aim.x.into(), region.aim.y.into());
            let (pixels, zone) = (filled(outline), self.zone_at(aim.0, aim.1));
            assert!(pixels.contains(&aim));
            for (x, y) in pixels {
                let owner =
                    core::mem::replace(&mut owners[(y * self.width as i32 + x) as usize], index);
                assert!(owner == usize::MAX || owner == index, "regions overlap at {x}, {y}");
                assert_eq!(self.zone_at(x, y), zone);
            }
            order.push((zone != Zone::Ground, !region.area_px));
        }
        assert!(order.is_sorted());
    }
}

/// The pixels inside a polygon, and those within half a pixel of an edge.
fn filled(outline: &[Point]) -> Vec<(i32, i32)> {
    let (mut pixels, mut crossings) = (Vec::new(), Vec::new());
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let (x, y) = (f64::from(from.x), f64::from(from.y));
        let (across, down) = (f64::from(to.x) - x, f64::from(to.y) - y);
        let steps = across.abs().max(down.abs());
        for share in (0..steps as u32).map(|step| f64::from(step) / steps) {
            pixels.extend([0.499, 0.501].map(|half| {
                ((x + across * share + half) as i32, (y + down * share + half) as i32)
            }));
        }
        let rows = from.y.min(to.y)..from.y.max(to.y);
        crossings.extend(
            rows.map(|row| {
                (i32::from(row), (x + across * (f64::from(row) - y) / down).ceil() as i32)
            }),
        );
    }
    crossings.sort_unstable();
    for &[(y, start), (_, end)] in crossings.as_chunks().0 {
        pixels.extend((start..end).map(|x| (x, y)));
    }
    pixels
}

fn cases() -> impl Strategy<Value = Case> {
    // A long side makes the cells large without making the frame so.
    let sizes =
        prop_oneof![(1..200u32, 1..200u32), (500..4097u32, 1..150u32), (1..150u32, 500..2100u32)];
    let blocks = prop::collection::vec((0..32usize, 0..32usize, 1..12usize, 1..3u8), 0..4);
    let params = (1..300u32, prop_oneof![Just(u32::MAX), 300..9000u32], 0..20u32);
    (sizes, blocks, params, any::<u32>(), 1..9u32).prop_map(
        |((width, height), blocks, params, seed, grain)| {
            let mut case = Case { verdict: Some((seed, grain)), ..Case::plain(width, height) };
            case.params = SegmentParams {
                area_min_px: params.0,
                sheet_area_px: params.1,
                confidence_min_q4: params.2,
            };
            for (x, y, side, zone) in blocks {
                for row in case.zones.blocks.iter_mut().skip(y).take(side) {
                    row[x..(x + side).min(ZoneMap::SIDE)].fill(zone);
                }
            }
            case
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 150, ..Default::default() })]

    #[test]
    fn outlines_keep_their_promises_whatever_the_arena_held(case in cases()) {
        let outcome = case.run_on_speckle(0);
        case.check(&outcome);
        prop_assert_eq!(outcome, case.run_on_speckle(0x8001_ffff_7f40_c003));
    }

    #[test]
    fn the_last_in_order_go_and_are_counted(case in cases(), regions_max in 0..9u32) {
        let all = case.run_on_speckle(0);
        let few = Case { regions_max, ..case }.run_on_speckle(0);
        prop_assert_eq!(&few.regions[..], &all.regions[..all.regions.len().min(regions_max as usize)]);
        prop_assert_eq!(few.regions.len() + few.dropped as usize, all.regions.len() + all.dropped as usize);
    }

    #[test]
    fn any_weights_are_safe(seed: u32, width in 1..90u32, height in 1..90u32) {
        let mut model: Vec<u8> = (0..MODEL_BYTES_MAX as u32).map(|at| hash(seed, at, 0) as u8).collect();
        model[..MODEL_HEADER.len()].copy_from_slice(&MODEL_HEADER);
        let case = Case::plain(width, height);
        let counts: Vec<u16> = (0..width * height).map(|at| (hash(seed, at, 1) * 24) as u16).collect();
        let outcome = case.run(Pixels::Bits12(&counts), &model, 0);
        case.check(&outcome);
        prop_assert_eq!(outcome, case.run(Pixels::Bits12(&counts), &model, u64::MAX));
    }

    #[test]
    fn memory_for_the_limits_holds_every_smaller_frame(limits in [1..=4096u32, 1..=4096u32], shares in [0..12u32, 0..12u32], cut in 0..600u32) {
        let [width, height] = [0, 1].map(|axis| (limits[axis] >> shares[axis]).saturating_sub(cut).max(1));
        let limits = Limits { width_max_px: limits[0], height_max_px: limits[1], regions_max: 0 };
        let mut arena = vec![0; Carver::bytes_for(|from| Scratch::carve(&limits, from)) / 8];
        prop_assert!(Scratch::carve(&limits, &mut Carver::of_words(&mut arena)).holds(Grid::over(width, height).shape));
    }
}

#[test]
fn the_default_limits_need_at_most_1_1_mib() {
    let limits = Limits::default();
    let bytes =
        Carver::bytes_for(|from| (Scratch::carve(&limits, from), Regions::carve(&limits, from)));
    assert!(bytes <= (11 << 20) / 10, "{bytes}");
    assert_eq!(
        [(1024, 1024), (560, 500), (500, 560), (256, 256)].map(|(x, y)| Grid::over(x, y).shift),
        [2, 1, 1, 0]
    );
}

#[test]
fn rock_around_a_keep_out_island_is_opened_and_kept() {
    let mut case = Case::plain(256, 256);
    case.zones.blocks[16][16] = Zone::Rover as u8;
    let mut model = BUILT_IN_MODEL.to_vec();
    // No weights and a large bias: everything is rock.
    for output in model[MODEL_BYTES_MAX - 72..].chunks_mut(36) {
        output.fill(0);
        output[1] = 1;
    }
    let outcome = case.run(Pixels::Bits8(&case.paint(|_, _| 100)), &model, 0);
    case.check(&outcome);
    assert!(outcome.regions.iter().map(|(region, _)| region.area_px).sum::<u32>() > 60_000);
}

/// Fine sand, with a rough bright boulder of radius 70 around (`centre_x`, 200).
fn boulder(centre_x: u32) -> impl Fn(u32, u32) -> u32 {
    move |x, y| match x.abs_diff(centre_x).pow(2) + y.abs_diff(200).pow(2) {
        ..4900 => 120 + hash(1, x / 7, y / 5) / 4 + hash(2, x / 2, y / 2) / 12,
        _ => 90 + hash(3, x, y) / 40,
    }
}

#[test]
fn a_boulder_is_found_at_any_exposure_and_depth() {
    let case = Case::plain(501, 401);
    let grey = case.paint(boulder(250));
    let dark: Vec<u8> = grey.iter().map(|grey| grey / 3).collect();
    let counts: Vec<u16> = grey.iter().map(|&grey| u16::from(grey) * 9).collect();
    for pixels in [Pixels::Bits8(&grey), Pixels::Bits8(&dark), Pixels::Bits12(&counts)] {
        let [(region, _)] = case.run(pixels, BUILT_IN_MODEL, 0).regions[..] else {
            panic!("not one region")
        };
        assert!(region.area_px.abs_diff(15_394) < 1500, "{region:?}");
        assert!(region.aim.x.abs_diff(250) < 35 && region.aim.y.abs_diff(200) < 35, "{region:?}");
    }
}

#[test]
fn a_cut_boulder_touches_the_edge() {
    let case = Case::plain(503, 401);
    let window = |centre_x| {
        Window::around(
            &case.run(Pixels::Bits8(&case.paint(boulder(centre_x))), BUILT_IN_MODEL, 0).regions[0]
                .1,
        )
    };
    assert_eq!(window(20).x, 0);
    assert_eq!(window(490).x + window(490).width_px, 503);
}

#[test]
fn missing_data_makes_no_target() {
    for (columns, rows) in
        [(101..303, 77..230), (0..1024, 300..400), (500..530, 200..230), (0..1024, 250..512)]
    {
        let case = Case::plain(1024, 512);
        let lost = |x, y| columns.contains(&x) && rows.contains(&y);
        let grey = case.paint(|x, y| if lost(x, y) { 0 } else { 90 + hash(3, x, y) / 40 });
        assert_eq!(case.run(Pixels::Bits8(&grey), BUILT_IN_MODEL, 0).regions, []);
    }
}

#[test]
fn a_bright_first_row_and_column_make_no_target() {
    for (width, height) in [(256, 256), (1024, 600)] {
        let case = Case::plain(width, height);
        let grey = case.paint(|x, y| if x.min(y) == 0 { 255 } else { 90 + hash(3, x, y) / 40 });
        assert_eq!(case.run(Pixels::Bits8(&grey), BUILT_IN_MODEL, 0).regions, []);
    }
}

#[test]
fn featureless_frames_have_no_targets_and_patterns_end_normally() {
    let case = Case::plain(300, 280);
    for grey in [0, 1, 255] {
        assert_eq!(
            case.run(Pixels::Bits8(&case.paint(|_, _| grey)), BUILT_IN_MODEL, 0).regions,
            []
        );
    }
    for side in [1, 2, 3, 8, 13, 64] {
        for dark in [0, 100] {
            let squares =
                case.paint(|x, y| if (x / side + y / side) % 2 == 0 { dark } else { 255 });
            case.check(&case.run(Pixels::Bits8(&squares), BUILT_IN_MODEL, 0));
        }
    }
}
