//! A rendered sol, and its ground truth.

use dropstone_base::Point;
use flight_sim_formats::Frame;

/// One sol's frame and its ground truth.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The index plus one.
    pub sol: u32,
    /// MSL's spacecraft clock at midday of that sol.
    pub clock: u32,
    /// 12-bit brightness, the mean of the bands, with camera model and Sun.
    pub frame: Frame,
    /// Each band's 12-bit counts, row by row.
    pub bands: Vec<Vec<u16>>,
    /// Every stone that covers at least 100 pixels.
    pub rocks: Vec<Rock>,
}

/// A stone as the frame shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rock {
    /// Counts from 0 in each scene, from the top of the frame down.
    pub id: u32,
    /// Its outermost visible pixels, without its shadow.
    pub outline: Vec<Point>,
    /// What was planted in it.
    pub novelty: Option<Novelty>,
}

/// What sets a planted rock apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// Light-toned seams cross it.
    Vein,
    /// Thin beds stand out of it.
    Layering,
    /// It is darker than the sand.
    Dark,
    /// It is pitted and knobbly.
    Rough,
    /// It is grey-blue, and of ordinary brightness.
    Blue,
    /// It is purple, and of ordinary brightness.
    Purple,
    /// It is olive green, and of ordinary brightness.
    Green,
}

impl Novelty {
    pub(crate) const IN_GREY: &[Self] = &[Self::Dark, Self::Vein, Self::Layering, Self::Rough];
    pub(crate) const IN_COLOUR: &[Self] = &[Self::Blue, Self::Purple, Self::Green];

    /// One word in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vein => "vein",
            Self::Layering => "layering",
            Self::Dark => "dark",
            Self::Rough => "rough",
            Self::Blue => "blue",
            Self::Purple => "purple",
            Self::Green => "green",
        }
    }
}
