//! PDS4 products.

use crate::*;
use flight_sim_formats::Samples::{Bits8, Bits12};
use flight_sim_formats::{Number, Rover, find};

/// `a(b:1 c:2)` as `<a><b>1</b><c>2</c></a>`.
fn xml(outline: &str) -> String {
    let (mut text, mut open) = (String::new(), Vec::new());
    for word in outline.replace('(', "( ").replace(')', " ) ").split_whitespace() {
        text += &match (word.strip_suffix('('), word.split_once(':')) {
            (Some(name), _) => format!("<{}>", open.push_mut(name.to_owned())),
            (_, Some((name, value))) => format!("<{name}>{}</{name}>", value.replace('~', " ")),
            _ => format!("</{}>", open.pop().unwrap()),
        };
    }
    text
}

fn pds4(observation: &str, element: &str, axes: &[(&str, u64)], more: &str) -> String {
    // The order of the elements is not that of the axes.
    let listed = axes.iter().enumerate().rev().map(|(index, (name, count))| {
        format!("Axis_Array(axis_name:{name} elements:{count} sequence_number:{})", index + 1)
    });
    let outline = format!(
        "Product_Observational(Observation_Area({observation}) File_Area_Observational(\
         File(file_name:DATA.raw) Header(offset:0) Array_{0}D_Image(offset:2 axes:{0} \
         Element_Array({element}) {1} {more})))",
        axes.len(),
        String::from_iter(listed),
    );
    format!("\u{feff}<?xml version=\"1.0\"?>\n{}", xml(&outline))
}

fn try_read(label: &str, pixels: &[u8]) -> Result<Product, String> {
    let folder = Folder::new();
    folder.write("data.RAW", [&[9, 9], pixels].concat());
    open(folder.write("data.xml", label)).map_err(|error| error.to_string())
}

const BYTES: &str = "data_type:UnsignedByte";
const ONE: [(&str, u64); 2] = [("Line", 1), ("Sample", 1)];

#[test]
fn axes_go_by_their_names_and_numbers() {
    let (band, line, sample) = (("Band", 2), ("Line", 2), ("Sample", 3));
    for (axes, stored) in [
        (&[band, line, sample][..], &[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12][..]),
        (&[line, band, sample], &[1, 2, 3, 7, 8, 9, 4, 5, 6, 10, 11, 12]),
        (&[line, sample, band], &[1, 7, 2, 8, 3, 9, 4, 10, 5, 11, 6, 12]),
        (&[sample, line], &[1, 4, 2, 5, 3, 6]),
        (&[("Y", 2), ("X", 3)], &[1, 2, 3, 4, 5, 6]),
    ] {
        let frame = try_read(&pds4("", BYTES, axes, ""), stored).unwrap().all_bands().unwrap();
        assert_eq!((frame.width_px, frame.samples), (3, Bits8((1..=stored.len() as u8).collect())));
    }
}

#[test]
fn element_types_keep_their_sign_and_byte_order() {
    for (name, bytes, value) in [
        ("SignedByte", &[0xFE][..], Number::Integer(-2)),
        ("SignedMSB2", &[0xFF, 0xFE], Number::Integer(-2)),
        ("UnsignedLSB4", &[1, 0, 0, 0x80], Number::Integer(0x8000_0001)),
        ("SignedLSB8", &(-5i64).to_le_bytes(), Number::Integer(-5)),
        ("IEEE754LSBSingle", &1.5f32.to_le_bytes(), Number::Real(1.5)),
        ("IEEE754MSBDouble", &1.5f64.to_be_bytes(), Number::Real(1.5)),
    ] {
        let label = pds4("", &format!("data_type:{name}"), &ONE, "");
        assert_eq!(try_read(&label, bytes).unwrap().summary().sum, value, "{name}");
    }
}

#[test]
fn scaling_and_special_constants_shape_the_pixels_but_not_the_sum() {
    let label = pds4(
        "",
        "data_type:SignedMSB2 scaling_factor:0.5 value_offset:100",
        &[("Line", 1), ("Sample", 4)],
        "Special_Constants(missing_constant:9999 high_instrument_saturation:-32765)",
    );
    let stored = [-100i16, 300, 9999, -32765].map(i16::to_be_bytes).concat();
    let product = try_read(&label, &stored).unwrap();
    assert_eq!(samples(&product), Bits12(vec![819, 4095, 0, 4095]));
    assert_eq!(product.summary().sum, Number::Integer(-22_566));
}

#[test]
fn the_geometry_dictionary_gives_the_camera_and_the_sun() {
    let indexed = |frame| format!("Coordinate_Space_Indexed(coordinate_space_frame_type:{frame})");
    let (rover, site) = (indexed("ROVER_NAV_FRAME"), indexed("SITE_FRAME"));
    let observation = format!(
        "Observing_System_Component(name:x type:Host \
           Internal_Reference(lid_reference:urn:nasa:pds:context:instrument_host:spacecraft.msl)) \
         Observing_System_Component(name:Navigation~Camera~Left type:Instrument) \
         Commanded_Parameters(start_sol_number:1) start_sol_number:77 Geometry_Lander( \
         Camera_Model_Parameters(model_type:CAHV CAHV_Model(Vector_Center(x:1 y:0 z:-2) \
           Vector_Axis(x:1 y:0 z:0) Vector_Horizontal(x:7.5 y:20 z:0) Vector_Vertical(x:7.5 y:0 z:20)) \
           Coordinate_Space_Reference(Local_Internal_Reference(local_identifier_reference:here))) \
         Coordinate_Space_Definition(local_identifier:here Coordinate_Space_Present({rover}) \
           Quaternion_Plus_Direction(qcos:0.7071 qsin1:0 qsin2:0 qsin3:0.7071 rotation_direction:Forward) \
           Coordinate_Space_Reference({site})) \
         Derived_Geometry(solar_azimuth:90 solar_elevation:0 Coordinate_Space_Reference({site})))"
    );
    let label = pds4(&observation, BYTES, &[("Line", 16), ("Sample", 16)], "");
    let summary = try_read(&label, &[1; 256]).unwrap().summary();
    assert_eq!((summary.sol, summary.camera.as_deref()), (Some(77), Some("Navcam")));
    let view = summary.view;
    assert_eq!((view.rover, view.camera.unwrap().c), (Rover::Msl, [1.0, 0.0, -2.0]));
    assert!(view.sun.unwrap()[0] > 0.9999, "{view:?}");
}

#[test]
fn either_half_opens_and_a_folder_holds_one_frame() {
    let folder = Folder::new();
    folder.write("Data.XML", pds4("", BYTES, &ONE, ""));
    folder.write("settings.xml", "<?xml version=\"1.0\"?><settings>");
    folder.write("bundle.xml", xml("Product_Bundle(title:x)"));
    assert_eq!(samples(&open(folder.write("data.raw", [9, 9, 7])).unwrap()), Bits8(vec![7]));
    let found = find([folder.0.path()]);
    assert_eq!((found.frames.len(), found.skipped.len()), (1, 0), "{found:?}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let good = pds4("", BYTES, &ONE, "");
    let entities = "<?xml version=\"1.0\"?><!DOCTYPE Product_ [<!ENTITY a \"b\">]><Product_/>";
    for (label, cause) in [
        (good[..200].to_owned(), "label is damaged"),
        (good.replace("<File>", &"<a xmlns:b='c'/>".repeat(1001)), "namespaces"),
        (entities.to_owned(), "DTD"),
        (xml(&("Product_(".repeat(5000) + &")".repeat(5000))), "nest more than"),
        (good.replace("DATA.raw", "gone.img"), "gone.img, which is not beside it"),
        (good.replace("UnsignedByte", "ComplexMSB8"), "ComplexMSB8"),
        (good.replace("<elements>1", "<elements>-1"), "elements = -1"),
        (pds4("", BYTES, &[("Line", 2), ("Sample", 2)], ""), "cut short"),
        (pds4("", BYTES, &[("Line", u64::MAX); 3], ""), "the limit is"),
        (pds4("", BYTES, &[("Line", 0), ("Sample", 2)], ""), "no pixels"),
    ] {
        let message = try_read(&label, &[1]).err().unwrap();
        assert!(message.contains(cause), "{message}");
    }
}
