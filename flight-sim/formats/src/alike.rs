//! Several images on one scale, so that a dark tile stays darker than the rest.

use crate::levels::{Range, Scale};
use crate::product::check_limits;
use crate::raster::Layout;
use crate::{Error, Frame, open};
use std::path::Path;

/// The values that some images use between them, which set their scale.
#[derive(Clone, Copy, Debug)]
pub struct Gamut(Range);

impl Default for Gamut {
    fn default() -> Self {
        Self(Range::EMPTY)
    }
}

impl Gamut {
    /// One image's values, and all its bands on a scale of its own.
    pub fn of(path: impl AsRef<Path>) -> Result<(Self, Frame), Error> {
        let Alone { range, frame, .. } = Alone::read(path.as_ref(), Sides::Limited)?;
        Ok((Self(range), frame))
    }

    /// Takes in the values of more images.
    pub fn join(&mut self, more: Self) {
        self.0 = self.0.join(more.0);
    }

    /// Reads all the bands of one of the images, on the scale that they share.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Frame, Error> {
        let product = open(path)?;
        product.all_bands_on(Scale::of(&product.raster.layout, self.0))
    }
}

/// Reads every band of each image, all on one scale.
pub fn open_alike(paths: &[impl AsRef<Path>]) -> Vec<Result<Frame, Error>> {
    read_alike(paths, Sides::Limited)
}

/// Whether an image must fit the flight code whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sides {
    Limited,
    Any,
}

/// An image on its own scale.
struct Alone {
    frame: Frame,
    layout: Layout,
    range: Range,
}

impl Alone {
    fn read(path: &Path, sides: Sides) -> Result<Self, Error> {
        let product = open(path)?;
        let (layout, range) = (product.raster.layout.clone(), Range::of(&product.raster));
        if sides == Sides::Limited {
            check_limits(&layout)?;
        }
        Ok(Self { frame: product.all_bands_on(Scale::of(&layout, range))?, layout, range })
    }
}

pub(crate) fn read_alike(paths: &[impl AsRef<Path>], sides: Sides) -> Vec<Result<Frame, Error>> {
    let each = Vec::from_iter(paths.iter().map(|path| Alone::read(path.as_ref(), sides)));
    let joint = each.iter().flatten().map(|alone| alone.range).fold(Range::EMPTY, Range::join);
    // Stored samples can be eight times as large as pixels, so they are read again, not kept.
    let alike = |(alone, path): (Result<Alone, Error>, _)| {
        let Alone { frame, layout, range } = alone?;
        let is_on_scale = Scale::of(&layout, joint) == Scale::of(&layout, range);
        if is_on_scale { Ok(frame) } else { Gamut(joint).open(path) }
    };
    each.into_iter().zip(paths).map(alike).collect()
}
