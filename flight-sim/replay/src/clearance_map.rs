//! The flight code's clearance rules over a whole frame. It is for pictures, and decides nothing.

use anyhow::Result;
use dropstone::geometry::{CAMERA_UNKNOWN, Safety, WhyNot, ZoneCursor, assess};
use dropstone_base::{Point, ZoneMap};
use flight_sim_formats::Frame;

use crate::convert::flight_view;
use crate::setup::Setup;

const SIDE: u32 = 2 * ZoneMap::SIDE as u32;

/// The verdict on the middle of each cell of a grid, by rows. Empty without a camera model.
pub fn clearance_map(setup: &Setup, frame: &Frame) -> Result<Vec<Vec<WhyNot>>> {
    let (config, mut safety) = (&setup.config.safety, Safety::default());
    config.apply(&mut safety)?;
    let view = flight_view(&frame.view, config.rover(), &config.keep_out()?)?;
    if view.camera.kind == CAMERA_UNKNOWN {
        return Ok(Vec::new());
    }
    let (width_px, height_px) = (frame.width_px, frame.height_px);
    let (mut cursor, mut zones) = (ZoneCursor::default(), ZoneMap::GROUND);
    while !cursor.advance(&view, &safety, width_px, height_px, &mut zones).is_done() {}
    let verdict = |column, row| {
        let middle = |cell: u32, side_px| ((2 * cell + 1) * side_px / (2 * SIDE)) as u16;
        let aim = Point { x: middle(column, width_px), y: middle(row, height_px) };
        assess(&view, &safety, &zones, width_px, height_px, aim, 1).verdict()
    };
    Ok((0..SIDE).map(|row| (0..SIDE).map(|column| verdict(column, row)).collect()).collect())
}
