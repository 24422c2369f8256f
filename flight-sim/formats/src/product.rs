//! An opened image file.

use crate::levels::{Range, Scale, has_eight_bits, passes_stated_depth};
use crate::raster::{Layout, Raster};
use crate::source::Source;
use crate::{Error, Frame, Samples, Shot, SolSource, View, names};
use dropstone_base::limits::{BANDS_MAX, FRAME_SIDE_MAX_PX};
use serde::Serialize;
use std::{fmt, path::Path};

/// Reads an image in any format. Either file of a label and data pair will do.
pub fn open(path: impl AsRef<Path>) -> Result<Product, Error> {
    let mut source = Source::locate(path.as_ref())?;
    let mut raster = source.read()?;
    if passes_stated_depth(&raster) {
        raster.layout.meaning.depth_bits = None;
        source.facts.warnings.push("SAMPLE_BIT_MASK is not used: the samples pass it".into());
    }
    Ok(Product { raster, source })
}

/// What an image's header says of its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The samples in a row.
    pub width_px: u32,
    /// The rows.
    pub height_px: u32,
    /// Without alpha. They may turn out to be all alike.
    pub bands: u32,
    /// Whether its flight pixels surely have 8 bits. Otherwise only its values can tell.
    pub has_eight_bits: bool,
}

impl Header {
    /// Reads no pixels, and refuses an image that is too large to become a frame.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let layout = Source::locate(path.as_ref())?.layout()?;
        check_limits(&layout)?;
        let [width_px, height_px, bands] =
            [layout.samples, layout.lines, layout.bands].map(|axis| axis.count as u32);
        Ok(Self { width_px, height_px, bands, has_eight_bits: has_eight_bits(&layout) })
    }
}

/// Whether an image is small enough to become flight pixels.
pub(crate) fn check_limits(layout: &Layout) -> Result<(), Error> {
    let (width_px, height_px) = (layout.samples.count, layout.lines.count);
    if width_px.max(height_px) > FRAME_SIDE_MAX_PX as usize {
        return Err(Error::FrameTooLarge { width_px, height_px });
    }
    Ok(())
}

/// An image as stored, with what its label says.
pub struct Product {
    source: Source,
    pub(crate) raster: Raster,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// Such as `PDS3` or `PNG`.
    pub format: &'static str,
    /// The bands, without alpha.
    pub bands: usize,
    /// The rows.
    pub lines: usize,
    /// The columns.
    pub samples: usize,
    /// Such as `u8` or `i16be`.
    pub sample_type: String,
    /// Of the finite stored samples, unscaled.
    pub sum: Number,
    /// The least of them.
    pub min: Option<Number>,
    /// The greatest of them.
    pub max: Option<Number>,
    /// The camera, by the label or the file's name.
    pub camera: Option<String>,
    /// The kind of model that the label states, even if `view` cannot use it.
    pub camera_model: Option<String>,
    /// From the label or the path.
    pub sol: Option<u32>,
    /// Which of them.
    pub sol_source: Option<SolSource>,
    /// The spacecraft clock, in whole seconds.
    pub clock: Option<u32>,
    /// Whether the label says that the scene is made up.
    pub synthetic: bool,
    /// The geometry that can be trusted.
    pub view: View,
    /// What was wrong with the label.
    pub warnings: Vec<String>,
}

/// A stored value or a sum of them, which prints without a fraction if samples are integers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Number {
    /// Of integer samples.
    Integer(i64),
    /// Of real samples.
    Real(f64),
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(formatter),
            Self::Real(value) => write!(formatter, "{value:?}"),
        }
    }
}

impl Product {
    /// Its size, statistics and label facts.
    pub fn summary(&self) -> Summary {
        let (raster, facts) = (&self.raster, &self.source.facts);
        let finite = raster.values().filter(|value| value.is_finite());
        let (sum, min, max) =
            finite.fold((0.0, f64::INFINITY, f64::NEG_INFINITY), |(sum, min, max), value| {
                (
                    sum + value,
                    if value < min { value } else { min },
                    if value > max { value } else { max },
                )
            });
        let real = raster.layout.sample_type.is_real();
        let number = |value: f64| {
            // Past this, a real no longer holds every integer.
            let exact = !real && value.abs() < 2f64.powi(53);
            if exact { Number::Integer(value as i64) } else { Number::Real(value) }
        };
        let when = names::when(&self.source);
        Summary {
            format: self.source.format,
            bands: raster.layout.bands.count,
            lines: raster.layout.lines.count,
            samples: raster.layout.samples.count,
            sample_type: raster.layout.sample_type.name(),
            sum: number(sum),
            min: (min <= max).then(|| number(min)),
            max: (min <= max).then(|| number(max)),
            camera: Shot::of(&self.source).camera,
            camera_model: facts.camera_model.clone(),
            sol: when.sol.map(|(sol, _)| sol),
            sol_source: when.sol.map(|(_, source)| source),
            clock: when.clock,
            synthetic: facts.synthetic,
            view: facts.view,
            warnings: facts.warnings.clone(),
        }
    }

    /// What was wrong with the label.
    pub fn warnings(&self) -> &[String] {
        &self.source.facts.warnings
    }

    /// The image as one grey band of flight pixels.
    pub fn frame(&self) -> Result<Frame, Error> {
        check_limits(&self.raster.layout)?;
        Ok(self.frame_of(self.scale().bands(&self.raster)).into_grey())
    }

    /// The image with all its bands, on one scale.
    pub fn all_bands(&self) -> Result<Frame, Error> {
        check_limits(&self.raster.layout)?;
        self.all_bands_on(self.scale())
    }

    /// Its width, height and bands.
    pub fn size(&self) -> [usize; 3] {
        let layout = &self.raster.layout;
        [layout.samples.count, layout.lines.count, layout.bands.count]
    }

    pub(crate) fn all_bands_on(&self, scale: Scale) -> Result<Frame, Error> {
        match self.raster.layout.bands.count {
            bands if bands > BANDS_MAX as usize => Err(Error::TooManyBands(bands)),
            _ => Ok(self.frame_of(scale.bands(&self.raster))),
        }
    }

    fn scale(&self) -> Scale {
        Scale::of(&self.raster.layout, Range::of(&self.raster))
    }

    fn frame_of(&self, samples: Samples) -> Frame {
        Frame {
            width_px: self.raster.layout.samples.count as u32,
            height_px: self.raster.layout.lines.count as u32,
            samples,
            view: self.source.facts.view,
        }
    }
}
