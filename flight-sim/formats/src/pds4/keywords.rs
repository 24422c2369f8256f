//! Translates a PDS4 label's facts into PDS3's keywords.

use super::element::{all, child, children, item, name, text};
use crate::label::{Block, Item, Label};
use roxmltree::Node;
use std::collections::HashMap;

/// Each keyword, and the elements that may give it, best first.
const FACTS: [(&str, &[&str]); 14] = [
    ("PLANET_DAY_NUMBER", &["start_sol_number", "planet_day_number", "sol_number"]),
    ("SPACECRAFT_CLOCK_START_COUNT", &["spacecraft_clock_start", "spacecraft_clock_start_count"]),
    ("LOCAL_TRUE_SOLAR_TIME", &["start_local_true_solar_time", "local_true_solar_time"]),
    ("IMAGE_TYPE", &["image_type"]),
    ("SEQUENCE_ID", &["sequence_id"]),
    ("FILTER_NUMBER", &["filter_number"]),
    ("GEOMETRY_PROJECTION_TYPE", &["geometry_projection_type", "lander_map_projection_name"]),
    ("FIRST_LINE", &["first_line"]),
    ("FIRST_LINE_SAMPLE", &["first_sample"]),
    ("PIXEL_AVERAGING_HEIGHT", &["height_pixels"]),
    ("PIXEL_AVERAGING_WIDTH", &["width_pixels"]),
    ("SAMPLE_BIT_MASK", &["sample_bit_mask"]),
    ("RADIANCE_SCALING_FACTOR", &["radiance_scaling_factor"]),
    ("RADIANCE_OFFSET", &["radiance_offset"]),
];

const MODEL_COMPONENTS: [&str; 6] = [
    "Vector_Center",
    "Vector_Axis",
    "Vector_Horizontal",
    "Vector_Vertical",
    "Vector_Optical",
    "Radial_Terms",
];

/// The top level describes `array` as an `IMAGE` object would.
pub fn translate(product: Node, array: Node) -> Label {
    let mut label = Label::default();
    let top = &mut label.blocks[0];
    copy(top, "SCALING_FACTOR", child(array, &["Element_Array", "scaling_factor"]));
    copy(top, "OFFSET", child(array, &["Element_Array", "value_offset"]));
    for constant in children(array, "Special_Constants").flat_map(|node| node.children()) {
        copy(top, &name(constant).to_uppercase(), Some(constant));
    }
    if let Some(observation) =
        child(product, &["Observation_Area"]).or(child(product, &["Context_Area"]))
    {
        for (keyword, names) in FACTS {
            copy(top, keyword, names.iter().find_map(|name| all(observation, name).next()));
        }
        identify(top, observation);
        // A later state of the geometry would be a second opinion, and must not mix with the first.
        if let Some(lander) = all(observation, "Geometry_Lander").next() {
            geometry(&mut label, lander);
        }
    }
    label
}

fn copy<'a, 'i: 'a>(
    block: &mut Block,
    keyword: &str,
    nodes: impl IntoIterator<Item = Node<'a, 'i>>,
) {
    let items: Vec<Item> = nodes.into_iter().filter(Node::is_element).map(item).collect();
    if !items.is_empty() {
        block.set(keyword, items);
    }
}

fn put(block: &mut Block, keyword: &str, text: &str) {
    block.set(keyword, vec![Item::new(text.as_bytes())]);
}

/// From context identifiers such as `…:spacecraft.msl` and `…:mast_left.msl`, else from names.
fn identify(top: &mut Block, observation: Node) {
    let id = |kinds: &[&str], is_other: &dyn Fn(&str) -> bool| {
        let mut parts = all(observation, "Observing_System_Component");
        let part = parts.find(|&part| kinds.contains(&text(part, &["type"])))?;
        let identifier =
            ["lid_reference", "lidvid_reference"].map(|it| text(part, &["Internal_Reference", it]));
        let words = identifier.concat().split(':').nth(5).unwrap_or_default().to_owned();
        let word = words
            .split('.')
            .flat_map(|word| word.split("__"))
            .find(|word| !word.is_empty() && !is_other(word));
        Some(word.unwrap_or(text(part, &["name"])).to_uppercase())
    };
    let host = id(&["Host", "Spacecraft"], &|word| word == "spacecraft").unwrap_or_default();
    let instrument =
        id(&["Instrument"], &|word| word == "instrument" || word.eq_ignore_ascii_case(&host));
    put(top, "INSTRUMENT_HOST_ID", if host == "MARS SCIENCE LABORATORY" { "MSL" } else { &host });
    put(top, "INSTRUMENT_ID", &instrument.unwrap_or_default());
}

fn geometry(label: &mut Label, lander: Node) {
    let own_frame = |space| {
        text(
            space,
            &[
                "Coordinate_Space_Present",
                "Coordinate_Space_Indexed",
                "coordinate_space_frame_type",
            ],
        )
    };
    let frames_by_id: HashMap<&str, &str> = children(lander, "Coordinate_Space_Definition")
        .flat_map(|space| {
            let frame = own_frame(space);
            children(space, "local_identifier").map(move |id| (text(id, &[]), frame))
        })
        .collect();
    for part in lander.children().filter(Node::is_element) {
        let block = label.open(name(part), 0);
        if let Some(reference) = child(part, &["Coordinate_Space_Reference"]) {
            let id = text(reference, &["Local_Internal_Reference", "local_identifier_reference"]);
            let named =
                text(reference, &["Coordinate_Space_Indexed", "coordinate_space_frame_type"]);
            put(block, "REFERENCE_COORD_SYSTEM_NAME", frames_by_id.get(id).unwrap_or(&named));
        }
        match name(part) {
            "Camera_Model_Parameters" => camera_model(block, part),
            "Derived_Geometry" => {
                copy(block, "SOLAR_AZIMUTH", child(part, &["solar_azimuth"]));
                copy(block, "SOLAR_ELEVATION", child(part, &["solar_elevation"]));
            }
            "Coordinate_Space_Definition" => {
                put(block, "COORDINATE_SYSTEM_NAME", own_frame(part));
                let is_usual = |&turn: &Node| {
                    matches!(
                        text(turn, &["rotation_direction"]),
                        "Forward" | "Present to Reference"
                    )
                };
                let turn = child(part, &["Quaternion_Plus_Direction"]).filter(is_usual);
                let terms = ["qcos", "qsin1", "qsin2", "qsin3"].map(|term| child(turn?, &[term]));
                copy(block, "ORIGIN_ROTATION_QUATERNION", terms.into_iter().flatten());
            }
            "Articulation_Device_Parameters" => {
                copy(block, "ARTICULATION_DEVICE_ID", child(part, &["device_id"]));
                copy(block, "ARTICULATION_DEVICE_ANGLE", all(part, "index_value_angle"));
            }
            _ => {}
        }
    }
}

fn camera_model(block: &mut Block, model: Node) {
    copy(block, "MODEL_TYPE", child(model, &["model_type"]));
    let is_in_metres =
        |term: &Node| term.attribute("unit").is_none_or(|unit| matches!(unit, "m" | "pixel"));
    for (number, component) in (1..).zip(MODEL_COMPONENTS) {
        let terms = all(model, component).take(1).flat_map(|vector| vector.children());
        copy(block, &format!("MODEL_COMPONENT_{number}"), terms.filter(is_in_metres));
    }
}
