//! An RGB picture that embedded-graphics can draw on.

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle, iso_8859_1::FONT_10X20};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use image::{Rgb, RgbImage};
use std::convert::Infallible;

const FONT: MonoFont<'static> = FONT_10X20;
pub const LETTER: Size = FONT.character_size;

/// For words that are not the caption.
pub const PALE: Rgb888 = Rgb888::new(200, 200, 200);

/// The last grey of a palette. The entries after it are inks.
const WHITE_INDEX: u8 = 239;

pub struct Canvas(pub RgbImage);

impl Canvas {
    /// All black.
    pub fn new(width_px: u32, height_px: u32) -> Self {
        Self(RgbImage::new(width_px, height_px))
    }

    /// Copies `image`, with each pixel `scale` times as wide and as tall. It must fit.
    pub fn enlarge(&mut self, image: &RgbImage, scale: u32, [left_px, top_px]: [u32; 2]) {
        let row_bytes = 3 * self.0.width() as usize;
        let mut rows = self.0.chunks_exact_mut(row_bytes).skip(top_px as usize);
        let mut wide = vec![[0; 3]; (image.width() * scale) as usize];
        for source in image.as_chunks::<3>().0.chunks_exact(image.width() as usize) {
            for (run, &pixel) in wide.chunks_exact_mut(scale as usize).zip(source) {
                run.fill(pixel);
            }
            for row in rows.by_ref().take(scale as usize) {
                row[3 * left_px as usize..][..3 * wide.len()].copy_from_slice(wide.as_flattened());
            }
        }
    }

    pub fn paint(&mut self, shape: impl Drawable<Color = Rgb888>) {
        let Ok(_) = shape.draw(self);
    }

    pub fn fill(&mut self, area: Rectangle, colour: Rgb888) {
        self.paint(area.into_styled(PrimitiveStyle::with_fill(colour)));
    }

    pub fn write(&mut self, text: &str, top_left: Point, colour: Rgb888) {
        let style = MonoTextStyle::new(&FONT, colour);
        self.paint(Text::with_baseline(text, top_left, style, Baseline::Top));
    }

    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.0.width(), self.0.height());
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Paeth);
        let indexed = self.indexed();
        encoder.set_color(png::ColorType::Rgb);
        if let Some((palette, _)) = &indexed {
            encoder.set_color(png::ColorType::Indexed);
            encoder.set_palette(palette.as_flattened());
        }
        let samples = indexed.as_ref().map_or(self.0.as_raw(), |(_, indices)| indices);
        (encoder.write_header().and_then(|mut writer| writer.write_image_data(samples)))
            .expect("a picture encodes into memory");
        file
    }

    /// A palette and its indices, if the picture is grey but for a few inks: a third of the bytes.
    fn indexed(&self) -> Option<(Vec<[u8; 3]>, Vec<u8>)> {
        let rescale =
            |level: u8, from: u16, to: u16| ((u16::from(level) * to + from / 2) / from) as u8;
        let mut palette: Vec<_> =
            (0..=WHITE_INDEX).map(|at| [rescale(at, WHITE_INDEX.into(), 255); 3]).collect();
        let mut indices = vec![0; self.0.len() / 3];
        for (index, &pixel) in indices.iter_mut().zip(self.0.as_chunks::<3>().0) {
            *index = if pixel[0] == pixel[1] && pixel[1] == pixel[2] {
                rescale(pixel[0], 255, WHITE_INDEX.into())
            } else {
                let known = palette.iter().rposition(|&ink| ink == pixel);
                u8::try_from(known.unwrap_or_else(|| {
                    palette.push(pixel);
                    palette.len() - 1
                }))
                .ok()?
            };
        }
        Some((palette, indices))
    }
}

pub fn text_width_px(text: &str) -> u32 {
    text.chars().count() as u32 * LETTER.width
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        self.0.dimensions().into()
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            if let Some(pixel) = self.0.get_pixel_mut_checked(at.x as u32, at.y as u32) {
                *pixel = Rgb([colour.r(), colour.g(), colour.b()]);
            }
        }
        Ok(())
    }
}
