//! The camera, the Sun and the arm, as MER and MSL labels give them.

use super::{Block, Label};
use crate::names::leading_digits;
use crate::{Camera, CameraKind, Rover, View};

/// The five joint angles of MSL's stowed arm, as the labels of sols 1347 to 1371 give them.
pub const MSL_ARM_STOWED_RAD: [f64; 5] = [1.5722, -0.2778, -2.8163, 3.1211, 0.5938];

/// About 10 cm at the turret; encoders repeat the pose to 0.001.
const STOWED_TOLERANCE_RAD: f64 = 0.05;

/// How far a model's principal point may lie from the detector's centre, as a share of its side.
const CENTRE_TOLERANCE: f64 = 0.125;

const REFERENCE_FRAME: &str = "REFERENCE_COORD_SYSTEM_NAME";

/// `size_px` is the stored image's width and height.
pub fn view(label: &Label, image: &Block, size_px: [usize; 2], warnings: &mut Vec<String>) -> View {
    let host = label.text("INSTRUMENT_HOST_ID");
    let rover = match host.as_deref() {
        Some("MSL") => Rover::Msl,
        Some(_) => Rover::Other,
        None => Rover::Unknown,
    };
    let mer = host.is_some_and(|host| host.starts_with("MER"));
    let rover_frame = if mer { "ROVER_FRAME" } else { "ROVER_NAV_FRAME" };
    let detector_px = (mer || rover == Rover::Msl).then(|| detector_px(label));

    let model = label.block_with("MODEL_TYPE").filter(|model| !model.is("MODEL_TYPE", "NONE"));
    let camera = model.and_then(|model| {
        let camera = camera(model, rover_frame).and_then(|camera| {
            let fits = fits_pixels(&camera, label, image, size_px, detector_px);
            fits.then_some(camera).ok_or("it does not match the stored pixels")
        });
        camera.map_err(|why| warnings.push(format!("the camera model is not used: {why}"))).ok()
    });
    let mut sun = sun(label, rover_frame);
    if sun.is_some_and(|[_, _, down]| down > 0.5) && is_daytime(label) {
        warnings.push("the Sun's position is not used: it is far below the rover by day".into());
        sun = None;
    }
    let is_arm = |block: &&Block| rover == Rover::Msl && block.is("ARTICULATION_DEVICE_ID", "ARM");
    let arm = label.blocks.iter().find(is_arm).map(arm_rad);
    if arm == Some(None) {
        warnings.push("the arm's joint angles cannot be read, so it may be anywhere".into());
    }
    let arm_stowed = arm.map(|angles| angles.is_some_and(is_stowed));
    View { camera, sun, rover, arm_stowed, arm_rad: arm.flatten() }
}

fn camera(model: &Block, rover_frame: &str) -> Result<Camera, &'static str> {
    let kind = match model.text("MODEL_TYPE").as_deref() {
        Some("CAHV") => CameraKind::Cahv,
        Some("CAHVOR") => CameraKind::Cahvor,
        Some("CAHVORE") => CameraKind::Cahvore,
        _ => return Err("it is not CAHV, CAHVOR or CAHVORE"),
    };
    if !model.is(REFERENCE_FRAME, rover_frame) {
        return Err("it is not given in the rover's frame");
    }
    let part = |number| {
        model
            .numbers(&format!("MODEL_COMPONENT_{number}"))
            .ok_or("a component is not three numbers")
    };
    let (c, a, h, v) = (part(1)?, part(2)?, part(3)?, part(4)?);
    let (o, r) = if kind == CameraKind::Cahv { (a, [0.0; 3]) } else { (part(5)?, part(6)?) };
    if !is_unit(&a) || !is_unit(&o) {
        return Err("an axis is not a unit vector");
    }
    Ok(Camera { kind, c, a, h, v, o, r })
}

/// Width and height of the MER or MSL detector that took the frame.
fn detector_px(label: &Label) -> [f64; 2] {
    let instrument = label.text("INSTRUMENT_ID").unwrap_or_default();
    let colour = ["MAST", "MAHLI", "MARDI"].iter().any(|name| instrument.starts_with(name));
    if colour { [1648.0, 1200.0] } else { [1024.0; 2] }
}

/// Most models are already shifted and scaled to a subframe or a thumbnail, but Mastcam's
/// thumbnails are not. The principal point tells: it must fall near the detector's centre.
fn fits_pixels(
    camera: &Camera,
    label: &Label,
    image: &Block,
    size_px: [usize; 2],
    detector: Option<[f64; 2]>,
) -> bool {
    let projection = label.text("GEOMETRY_PROJECTION_TYPE");
    if projection.is_some_and(|kind| kind != "RAW" && kind != "LINEARIZED") {
        return false;
    }
    let axes = [
        (camera.h, "FIRST_LINE_SAMPLE", "PIXEL_AVERAGING_WIDTH"),
        (camera.v, "FIRST_LINE", "PIXEL_AVERAGING_HEIGHT"),
    ];
    let central = |at_px: f64, side_px: f64| (at_px / side_px - 0.5).abs() <= CENTRE_TOLERANCE;
    axes.into_iter().enumerate().all(|(axis, (vector, first, averaging))| {
        let centre_px = dot(vector, camera.a) + 0.5;
        let offset_px = image.number(first).unwrap_or(1.0) - 1.0;
        let done = label.blocks.iter().filter(|block| !block.name.contains("REQUEST"));
        let averaging = done.filter_map(|block| block.number(averaging)).next().unwrap_or(1.0);
        let whole = offset_px == 0.0 && central(centre_px, size_px[axis] as f64);
        whole
            || detector.is_some_and(|sides| central(offset_px + centre_px * averaging, sides[axis]))
    })
}

/// From angles in the rover's frame, else from the site's, turned by the rover's attitude.
fn sun(label: &Label, rover_frame: &str) -> Option<[f64; 3]> {
    let in_frame = |frame| {
        label.blocks.iter().filter(|block| block.is(REFERENCE_FRAME, frame)).find_map(sun_direction)
    };
    in_frame(rover_frame).or_else(|| {
        let attitude = label.blocks.iter().find(|block| {
            block.is("COORDINATE_SYSTEM_NAME", rover_frame)
                && block.is(REFERENCE_FRAME, "SITE_FRAME")
        })?;
        let rover_to_site =
            attitude.numbers("ORIGIN_ROTATION_QUATERNION").filter(|q| is_unit(q))?;
        Some(rotate_back(rover_to_site, in_frame("SITE_FRAME")?))
    })
}

/// Azimuth runs from x toward y, and elevation away from z.
fn sun_direction(block: &Block) -> Option<[f64; 3]> {
    let angle = |keyword| block.items(keyword).first()?.radians("DEG");
    let (azimuth, elevation) = (angle("SOLAR_AZIMUTH")?, angle("SOLAR_ELEVATION")?);
    let usual = |keyword, sense| block.text(keyword).is_none_or(|given| given == sense);
    let understood = usual("POSITIVE_AZIMUTH_DIRECTION", "CLOCKWISE")
        && usual("POSITIVE_ELEVATION_DIRECTION", "UP")
        && elevation.abs() <= std::f64::consts::FRAC_PI_2;
    let level = elevation.cos();
    understood.then(|| [level * azimuth.cos(), level * azimuth.sin(), -elevation.sin()])
}

/// Some calibrated Pancam labels put the midday Sun under the ground.
fn is_daytime(label: &Label) -> bool {
    let time = label.text("LOCAL_TRUE_SOLAR_TIME").unwrap_or_default();
    // PDS4 may put the sol first: "Sol-03778M12:11:16".
    leading_digits(time.rsplit('M').next().unwrap_or_default())
        .parse()
        .is_ok_and(|hour: u32| (6..18).contains(&hour))
}

fn arm_rad(arm: &Block) -> Option<[f64; 5]> {
    let joints = arm.items("ARTICULATION_DEVICE_ANGLE").get(..MSL_ARM_STOWED_RAD.len())?;
    // Labels write 1e30 for an angle that was not measured.
    let angles = joints.iter().map(|joint| joint.radians("RAD").filter(|angle| angle.abs() < 10.0));
    angles.collect::<Option<Vec<f64>>>()?.try_into().ok()
}

fn is_stowed(arm_rad: [f64; 5]) -> bool {
    let near = |(angle, stowed): (f64, f64)| (angle - stowed).abs() < STOWED_TOLERANCE_RAD;
    arm_rad.into_iter().zip(MSL_ARM_STOWED_RAD).all(near)
}

/// Undoes the rotation of a quaternion whose scalar comes first.
fn rotate_back([w, x, y, z]: [f64; 4], vector: [f64; 3]) -> [f64; 3] {
    let length_squared = w * w + x * x + y * y + z * z;
    let turned_axes = [
        [w * w + x * x - y * y - z * z, 2.0 * (x * y + w * z), 2.0 * (x * z - w * y)],
        [2.0 * (x * y - w * z), w * w - x * x + y * y - z * z, 2.0 * (y * z + w * x)],
        [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), w * w - x * x - y * y + z * z],
    ];
    turned_axes.map(|axis| dot(axis, vector) / length_squared)
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn is_unit(vector: &[f64]) -> bool {
    (vector.iter().map(|part| part * part).sum::<f64>() - 1.0).abs() < 0.01
}
