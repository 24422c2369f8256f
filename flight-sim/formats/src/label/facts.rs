//! What a label says beside where the pixels are.

use super::{Block, Item, Label, geometry};
use crate::View;
use crate::names::leading_digits;
use crate::raster::Meaning;
use crate::sample::SampleType;

/// When, by what and how a frame was taken.
#[derive(Debug, Default)]
pub struct Facts {
    pub sol: Option<u32>,
    pub clock: Option<u32>,
    pub camera_model: Option<String>,
    pub view: View,
    pub instrument: Option<String>,
    pub thumbnail: bool,
    pub sequence: Option<String>,
    pub filter: Option<u32>,
    pub synthetic: bool,
    pub warnings: Vec<String>,
}

impl Facts {
    /// All but the geometry.
    pub fn of(label: &Label) -> Self {
        // A clock may have a partition before it and ticks after it: "2/853135167:38571".
        let seconds = |clock: String| leading_digits(clock.rsplit('/').next()?).parse().ok();
        let whole = |keyword| leading_digits(&label.text(keyword)?).parse().ok();
        Self {
            sol: whole("PLANET_DAY_NUMBER"),
            clock: label.text("SPACECRAFT_CLOCK_START_COUNT").and_then(seconds),
            camera_model: label.text("MODEL_TYPE").filter(|kind| kind != "NONE"),
            view: View::default(),
            instrument: label.text("INSTRUMENT_ID"),
            thumbnail: label.text("IMAGE_TYPE").is_some_and(|kind| kind == "THUMBNAIL"),
            sequence: label.text("SEQUENCE_ID"),
            filter: whole("FILTER_NUMBER"),
            synthetic: label.top().is("PRODUCT_TYPE", "SYNTHETIC"),
            warnings: label.warnings.clone(),
        }
    }

    /// With the geometry of an image of this width and height.
    pub fn with_view(label: &Label, image: &Block, size_px: [usize; 2]) -> Self {
        let mut facts = Self::of(label);
        facts.view = geometry::view(label, image, size_px, &mut facts.warnings);
        facts
    }
}

const MISSING: [&str; 14] = [
    "MISSING_CONSTANT",
    "INVALID_CONSTANT",
    "UNKNOWN_CONSTANT",
    "ERROR_CONSTANT",
    "NOT_APPLICABLE_CONSTANT",
    "NULL_CONSTANT",
    "MISSING",
    "NULL",
    "CORE_NULL",
    "NODATA",
    "LOW_INSTRUMENT_SATURATION",
    "LOW_REPRESENTATION_SATURATION",
    "CORE_LOW_INSTR_SATURATION",
    "CORE_LOW_REPR_SATURATION",
];

const SATURATED: [&str; 5] = [
    "SATURATED_CONSTANT",
    "HIGH_INSTRUMENT_SATURATION",
    "HIGH_REPRESENTATION_SATURATION",
    "CORE_HIGH_INSTR_SATURATION",
    "CORE_HIGH_REPR_SATURATION",
];

/// CRISM's products fill their reals with this, and their labels do not say so.
const CRISM_FILL: f64 = 65535.0;

/// What the samples of `image` stand for.
pub fn meaning(label: &Label, image: &Block, sample_type: SampleType) -> Meaning {
    let stored = |item: &Item| match item.based_integer() {
        Some(pattern) => Some(sample_type.value_of(pattern)),
        None => item.number().map(|value| sample_type.rounded(value)),
    };
    let constant = |keyword: &str| image.items(keyword).first().and_then(stored);
    let mut missing: Vec<f64> = MISSING.into_iter().filter_map(constant).collect();
    if sample_type.is_real() && label.text("INSTRUMENT_ID").is_some_and(|id| id == "CRISM") {
        missing.push(CRISM_FILL);
    }
    let calibration = calibration(label, image);
    // Labels differ on whether these bounds hold before scaling or after.
    let valid = match (constant("VALID_MINIMUM"), constant("VALID_MAXIMUM"), calibration) {
        (None, None, _) | (.., Some(_)) => None,
        (least, most, None) => Some(least.unwrap_or(f64::MIN)..=most.unwrap_or(f64::MAX)),
    };
    let mask = image.number("SAMPLE_BIT_MASK").and_then(|mask| (mask as u32).checked_ilog2());
    Meaning {
        depth_bits: mask.map(|highest_bit| highest_bit + 1),
        missing,
        saturated: SATURATED.into_iter().filter_map(constant).collect(),
        valid,
        calibration,
        is_array: false,
    }
}

/// The factor and the offset, if they change anything and all bands share them.
fn calibration(label: &Label, image: &Block) -> Option<(f64, f64)> {
    let shared = |block: &Block, keyword: &str, usual: f64| {
        let mut numbers = block.items(keyword).iter().filter_map(Item::number);
        let first = numbers.next().unwrap_or(usual);
        numbers.all(|number| number == first).then_some(first)
    };
    ["", "RADIANCE_", "MSL:RADIANCE_"].into_iter().find_map(|prefix| {
        let (factor, offset) = (format!("{prefix}SCALING_FACTOR"), format!("{prefix}OFFSET"));
        let block = if prefix.is_empty() { image } else { label.block_with(&factor)? };
        Some((shared(block, &factor, 1.0)?, shared(block, &offset, 0.0)?))
            .filter(|&(factor, offset)| factor != 0.0 && (factor, offset) != (1.0, 0.0))
    })
}
