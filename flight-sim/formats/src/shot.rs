//! Which camera took a frame, from its label or its name.

use crate::names::{engineering_camera_clock, leading_digits, science_camera_sol};
use crate::source::Source;

/// How a frame was taken. What is not known stays at its default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shot {
    /// Such as `Navcam`, `Hazcam` or `Mastcam`: one name for both eyes and both strings.
    pub camera: Option<String>,
    pub(crate) eye: Eye,
    pub(crate) thumbnail: bool,
    /// Shared by both eyes of a stereo pair, and by a frame and its thumbnail.
    pub(crate) exposure: Option<String>,
    /// What the files of one multispectral observation share, and this one's filter.
    pub(crate) filter: Option<(String, u32)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Eye {
    Left,
    Right,
    #[default]
    Only,
}

/// By the first of these that the label's `INSTRUMENT_ID` holds.
const CAMERAS: [(&str, &str); 10] = [
    ("NAV", "Navcam"),
    ("HAZ", "Hazcam"),
    ("MCZ", "Mastcam-Z"),
    ("MASTCAM-Z", "Mastcam-Z"),
    ("MASTCAMZ", "Mastcam-Z"),
    ("MAST", "Mastcam"),
    ("PANCAM", "Pancam"),
    ("MAHLI", "MAHLI"),
    ("MARDI", "MARDI"),
    ("CHEMCAM", "ChemCam"),
];

/// What an archive's file name says.
struct Named {
    instrument: String,
    thumbnail: bool,
    exposure: String,
}

impl Shot {
    pub(crate) fn of(source: &Source) -> Self {
        let facts = &source.facts;
        let stem =
            source.data_path.file_stem().unwrap_or_default().to_string_lossy().to_uppercase();
        let named = engineering(&stem).or_else(|| science(&stem)).or_else(|| mer(&stem));
        let ids = || facts.instrument.iter().chain(named.iter().map(|it| &it.instrument));
        let says = |mark: &str| ids().any(|id| id.contains(mark));
        let camera = CAMERAS.iter().find(|(mark, _)| says(mark));
        let eye = match (says("LEFT"), says("RIGHT")) {
            (true, false) => Eye::Left,
            (false, true) => Eye::Right,
            _ => Eye::Only,
        };
        // Front and rear Hazcams can fire in the same second.
        let by_clock = facts.clock.zip(ids().next()).map(|(clock, id)| format!("{id:.1}{clock}"));
        Self {
            camera: camera.map(|(_, name)| name.to_string()).or(ids().next().cloned()),
            eye,
            thumbnail: facts.thumbnail || named.as_ref().is_some_and(|it| it.thumbnail),
            filter: filter_by_label(source, &stem).or_else(|| filter_by_name(&stem)),
            exposure: named.map(|it| it.exposure).or(by_clock),
        }
    }
}

fn instrument(camera: &str, eye: u8) -> String {
    let eye = match eye {
        b'L' => "_LEFT",
        b'R' => "_RIGHT",
        _ => "",
    };
    format!("{camera}{eye}")
}

/// MSL's Navcam, Hazcams and ChemCam: `NLB_517071516EDR_T054...` is a thumbnail.
fn engineering(stem: &str) -> Option<Named> {
    let (clock, bytes) = (engineering_camera_clock(stem)?, stem.as_bytes());
    let instrument = match bytes[0] {
        b'N' => instrument("NAV", bytes[1]),
        b'C' => "CHEMCAM".into(),
        _ => instrument("HAZ", bytes[1]),
    };
    let thumbnail = matches!(bytes.get(16..18), Some([b'_' | b'L', b'T' | b'Y']));
    Some(Named { instrument, thumbnail, exposure: format!("{stem:.1}{clock}") })
}

/// Mastcam, MAHLI and MARDI: the letter after `0174MR0009350080201949` is the kind of product.
fn science(stem: &str) -> Option<Named> {
    science_camera_sol(stem)?;
    let instrument = match stem.as_bytes()[5] {
        b'H' => "MAHLI".into(),
        b'D' => "MARDI".into(),
        eye => instrument("MAST", eye),
    };
    let (exposure, product) = stem.split_at(6 + leading_digits(&stem[6..]).len());
    let thumbnail = product.starts_with(['G', 'H', 'I', 'O', 'P', 'Q', 'T', 'U']);
    Some(Named { instrument, thumbnail, exposure: exposure.into() })
}

/// Spirit and Opportunity: `2N292280938EFFB100P0703L0M1`.
fn mer(stem: &str) -> Option<Named> {
    let bytes: &[u8; 27] = stem.as_bytes().try_into().ok()?;
    let camera = match bytes {
        [b'1' | b'2', b'N', ..] => "NAV",
        [b'1' | b'2', b'F' | b'R', ..] => "HAZ",
        [b'1' | b'2', b'P', ..] => "PANCAM",
        _ => return None,
    };
    (leading_digits(&stem[2..]).len() == 9).then(|| Named {
        instrument: instrument(camera, bytes[23]),
        thumbnail: &bytes[11..14] == b"ETH",
        exposure: stem[1..11].into(),
    })
}

/// Mastcam's science filters: 0 is its colour mosaic alone, and 7 is for the Sun.
fn filter_by_label(source: &Source, stem: &str) -> Option<(String, u32)> {
    let facts = &source.facts;
    let instrument = facts.instrument.as_ref().filter(|id| id.starts_with("MAST"))?;
    let processing = science(stem).and(stem.rsplit('_').next()).unwrap_or_default();
    let series = format!("{instrument} {} {processing}", facts.sequence.as_ref()?);
    Some((series, facts.filter.filter(|filter| (1..=6).contains(filter))?))
}

/// `outcrop_L3`, `outcrop-filter3`, `band3_outcrop`.
fn filter_by_name(stem: &str) -> Option<(String, u32)> {
    let mut words: Vec<&str> = stem.split(['_', '-', ' ', '.']).collect();
    let (place, mark, filter) = words.iter().enumerate().rev().find_map(|(place, word)| {
        let mark = ["FILTER", "BAND", "L", "R"].into_iter().find(|mark| word.starts_with(mark))?;
        let digit = Some(&word[mark.len()..]).filter(|digit| digit.len() == 1)?;
        Some((place, mark, digit.parse().ok()?))
    })?;
    words[place] = mark;
    Some((words.join("_"), filter))
}
