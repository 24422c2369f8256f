//! PDS4 products: an XML label, and the first image array that it describes.

mod element;
mod keywords;

use crate::label::{Block, Label, meaning};
use crate::raster::Layout;
use crate::sample::{Kind, SampleType};
use crate::source::{Source, read_part};
use crate::{Error, pair};
use element::{child, children, item, name, text};
use roxmltree::{Document, Node};
use std::path::Path;

/// Twice the room of other labels, since XML is wordy.
const XML_BYTES_MAX: u64 = 2 << 20;

/// Real labels go about a dozen deep. The limit keeps searches linear.
const DEPTH_MAX: usize = 40;

/// The parser copies all namespaces in scope to each element that declares one.
const NAMESPACES_MAX: usize = 1000;

/// Whether a file that starts so is XML.
pub fn is_xml(head: &[u8]) -> bool {
    let head = crate::text::decode(head);
    ["<?xml", "<Product_", "<pds:", "<!--"].iter().any(|start| head.trim_start().starts_with(start))
}

/// The image that the label in this file describes.
pub fn from_label(label_path: &Path) -> Result<Source, Error> {
    let bytes = read_part(label_path, 0, XML_BYTES_MAX)?;
    let xml = crate::text::decode(&bytes);
    if !xml.contains("Product_") && !xml.contains("/pds4/") {
        return Err(Error::NoImage);
    }
    if bytes.len() as u64 == XML_BYTES_MAX {
        return Err(Error::LabelDamaged(format!("it passes the limit of {XML_BYTES_MAX} bytes")));
    }
    if xml.matches("xmlns").count() > NAMESPACES_MAX {
        return Err(Error::LabelDamaged(format!("it declares over {NAMESPACES_MAX} namespaces")));
    }
    let document = Document::parse(xml.trim_start());
    let document =
        document.map_err(|fault| Error::LabelDamaged(format!("{:.200}", fault.to_string())))?;
    if document.descendants().any(|node| node.ancestors().nth(DEPTH_MAX).is_some()) {
        return Err(Error::LabelDamaged(format!("its elements nest more than {DEPTH_MAX} deep")));
    }
    let product = document.root_element();
    let (area, object) = image_object(product).ok_or(Error::NoImage)?;
    let data_path = match text(area, &["File", "file_name"]) {
        "" => return Err(Error::KeywordMissing("file_name")),
        file_name => pair::data_file(label_path, file_name)?,
    };
    let label = keywords::translate(product, object);
    if name(object) == "Encoded_Image" {
        return Source::labelled_picture(&label, data_path);
    }
    let place = (layout(&label, object)?, whole_number(object, "offset")?);
    Ok(Source::raw("PDS4", (&label, label.top()), data_path, place))
}

/// An image array before any other array of two or three axes, and that before a picture.
fn image_object<'a, 'i>(product: Node<'a, 'i>) -> Option<(Node<'a, 'i>, Node<'a, 'i>)> {
    let areas = product.children().filter(|&node| name(node).starts_with("File_Area"));
    let objects = areas.flat_map(|area| area.children().map(move |object| (area, object)));
    let ranked = objects.filter_map(|(area, object)| {
        let preference = match name(object) {
            "Array_2D_Image" | "Array_3D_Image" => 0,
            kind if kind.starts_with("Array") && matches!(text(object, &["axes"]), "2" | "3") => 1,
            "Encoded_Image" => 2,
            _ => return None,
        };
        Some(((name(area).ends_with("Supplemental"), preference), (area, object)))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, found)| found)
}

fn layout(label: &Label, array: Node) -> Result<Layout, Error> {
    let sample_type = sample_type(text(array, &["Element_Array", "data_type"]))?;
    let axis = |axis| {
        let name = text(axis, &["axis_name"]).to_lowercase();
        Ok((whole_number(axis, "sequence_number")?, whole_number(axis, "elements")?, name))
    };
    let mut axes = children(array, "Axis_Array").map(axis).collect::<Result<Vec<_>, Error>>()?;
    axes.sort_by_key(|&(sequence, ..)| sequence);
    if !(1..).zip(&axes).all(|(expected, axis)| axis.0 == expected) {
        return Err(Error::LabelDamaged("its axes are not numbered from 1".into()));
    }
    let mut bands_lines_samples = match axes.len() {
        2 => {
            axes.insert(0, (0, 1, "band".into()));
            [0, 1, 2]
        }
        3 => [0, 1, 2],
        count => return Err(Error::LabelDamaged(format!("its image has {count} axes"))),
    };
    // Axes with other names are bands, lines and samples in that order.
    bands_lines_samples.sort_by_key(|&place| match axes[place].2.trim_end_matches('s') {
        "band" | "wavelength" | "channel" | "color" | "spectral" => 0,
        "line" | "row" => 2,
        "sample" | "column" => 3,
        _ => 1,
    });
    let mut counts = [0, 1, 2].map(|place| axes[place].1);
    // Only drafts of the standard had this order.
    if text(array, &["axis_index_order"]).to_lowercase().starts_with("first") {
        counts.reverse();
        bands_lines_samples = bands_lines_samples.map(|place| 2 - place);
    }
    Layout::packed(
        sample_type,
        counts,
        bands_lines_samples,
        meaning(label, label.top(), sample_type),
    )
}

fn whole_number(parent: Node, keyword: &'static str) -> Result<u64, Error> {
    text(parent, &[keyword]).parse().map_err(|_| {
        let mut block = Block::default();
        block.set(keyword, Vec::from_iter(child(parent, &[keyword]).map(item)));
        block.wrong(keyword, "a whole number")
    })
}

/// Such as `UnsignedByte`, `SignedMSB2` or `IEEE754LSBSingle`.
fn sample_type(name: &str) -> Result<SampleType, Error> {
    let kinds = [("Unsigned", Kind::Unsigned), ("Signed", Kind::Signed), ("IEEE754", Kind::Real)];
    let parse = |(prefix, kind)| {
        let rest: &str = name.strip_prefix::<&str>(prefix)?;
        let bits = match rest {
            "Byte" => 8,
            "MSB2" | "LSB2" => 16,
            "MSB4" | "LSB4" | "MSBSingle" | "LSBSingle" => 32,
            "MSB8" | "LSB8" | "MSBDouble" | "LSBDouble" => 64,
            _ => return None,
        };
        SampleType::new(kind, bits, rest.starts_with("MSB"))
    };
    kinds.into_iter().find_map(parse).ok_or_else(|| Error::SampleType(format!("\"{name:.60}\"")))
}
