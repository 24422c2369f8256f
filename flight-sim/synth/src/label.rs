//! A scene as a PDS3 product with an attached label.

use crate::Scene;
use flight_sim_formats::MSL_ARM_STOWED_RAD;

const LABEL_BYTES: usize = 4096;

pub fn product(scene: &Scene, seed: u64) -> Vec<u8> {
    let Scene { sol, clock, frame, bands, .. } = scene;
    let (Some(camera), Some([forward, right, down])) = (frame.view.camera, frame.view.sun) else {
        unreachable!("a scene has a camera and a Sun");
    };
    let [c, a, h, v] = [camera.c, camera.a, camera.h, camera.v].map(|vector| list(&vector));
    let azimuth = libm::atan2(right, forward).to_degrees().rem_euclid(360.0);
    let elevation = libm::asin(-down).to_degrees();
    let (arm, lines, samples) = (list(&MSL_ARM_STOWED_RAD), frame.height_px, frame.width_px);
    let (first_byte, band_count) = (LABEL_BYTES + 1, bands.len());
    let label = format!(
        r#"PDS_VERSION_ID = PDS3
RECORD_TYPE = UNDEFINED
^IMAGE = {first_byte} <BYTES>
PRODUCT_TYPE = SYNTHETIC
NOTE = "Synthetic scene from flight-sim synth, seed {seed}.
  No camera took it. The geometry imitates MSL's Navcam."
INSTRUMENT_HOST_ID = MSL
INSTRUMENT_ID = SYNTHETIC_NAVCAM
PLANET_DAY_NUMBER = {sol}
SPACECRAFT_CLOCK_START_COUNT = "{clock}.000"
GROUP = GEOMETRIC_CAMERA_MODEL_PARMS
  MODEL_TYPE = CAHV
  MODEL_COMPONENT_1 = {c}
  MODEL_COMPONENT_2 = {a}
  MODEL_COMPONENT_3 = {h}
  MODEL_COMPONENT_4 = {v}
  REFERENCE_COORD_SYSTEM_NAME = ROVER_NAV_FRAME
END_GROUP = GEOMETRIC_CAMERA_MODEL_PARMS
GROUP = ARM_ARTICULATION_STATE_PARMS
  ARTICULATION_DEVICE_ID = ARM
  ARTICULATION_DEVICE_ANGLE = {arm}
END_GROUP = ARM_ARTICULATION_STATE_PARMS
GROUP = ROVER_DERIVED_GEOMETRY_PARMS
  REFERENCE_COORD_SYSTEM_NAME = ROVER_NAV_FRAME
  SOLAR_AZIMUTH = {azimuth:?} <deg>
  SOLAR_ELEVATION = {elevation:?} <deg>
END_GROUP = ROVER_DERIVED_GEOMETRY_PARMS
OBJECT = IMAGE
  LINES = {lines}
  LINE_SAMPLES = {samples}
  BANDS = {band_count}
  BAND_STORAGE_TYPE = BAND_SEQUENTIAL
  SAMPLE_TYPE = MSB_INTEGER
  SAMPLE_BITS = 16
  SAMPLE_BIT_MASK = 2#0000111111111111#
  MISSING_CONSTANT = 0
END_OBJECT = IMAGE
END
"#
    );
    let mut bytes = format!("{:LABEL_BYTES$}", label.replace('\n', "\r\n")).into_bytes();
    bytes.extend(bands.iter().flatten().flat_map(|count| count.to_be_bytes()));
    bytes
}

fn list(numbers: &[f64]) -> String {
    let numbers: Vec<String> = numbers.iter().map(|number| format!("{number:?}")).collect();
    format!("({})", numbers.join(", "))
}
