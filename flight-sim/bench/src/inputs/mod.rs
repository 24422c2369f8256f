//! What the cases and the races run on: seeded synthetic inputs, or real ones of the same shapes.

mod real;
mod synthetic;

use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use dropstone::TILE_SIDE_PX;
use flight_sim_formats::tables::Features;
use flight_sim_formats::{Frame, Samples, View};

pub use self::real::Real;
pub use self::synthetic::Synthetic;
use crate::ours;

/// The crops that [`Inputs::crops`] has.
pub const CROPS: usize = 1024;

/// The tiles that [`Inputs::tiles`] has.
pub const TILES: usize = 320;

/// Rows to learn from, and rows to score.
#[derive(Clone, Debug)]
pub struct Table {
    /// To learn from.
    pub prior: Features,
    /// To score.
    pub scored: Features,
}

/// Where inputs come from.
pub trait Source: Send + Sync {
    /// What the names of its cases and sheets start with.
    fn prefix(&self) -> &'static str;

    /// The names of its grey frames of 1024 x 1024.
    fn frame_names(&self) -> Vec<String>;

    /// One of them.
    fn frame(&self, index: usize) -> Result<Frame>;

    /// Grey frames of earlier sols, with more than 2,048 rocks and [`CROPS`] tiles in all.
    fn earlier_frames(&self) -> Result<Vec<Frame>>;

    /// 992 rows of 9 values, and 58 to score.
    fn table(&self) -> Result<Table>;

    /// [`TILES`] tiles of six bands of 8 bits.
    fn tiles(&self) -> Result<Vec<Frame>>;
}

/// A source, and what is slow to make from it.
pub struct Inputs {
    /// The source.
    pub source: Box<dyn Source>,
    earlier_frames: Kept<Vec<Frame>>,
    prior: Kept<Vec<u8>>,
    crops: Kept<Vec<Frame>>,
    tiles: Kept<Vec<Frame>>,
}

impl Inputs {
    /// Nothing is read or made until it is asked for.
    pub fn new(source: impl Source + 'static) -> Self {
        Self {
            source: Box::new(source),
            earlier_frames: Kept::default(),
            prior: Kept::default(),
            crops: Kept::default(),
            tiles: Kept::default(),
        }
    }

    /// What the earlier frames leave with the default parameters, saved.
    pub fn prior(&self) -> Result<&Vec<u8>> {
        self.prior.get(|| ours::prior_of(self.earlier_frames()?))
    }

    /// [`CROPS`] grey squares of 64 x 64 and 8 bits, from all over the earlier frames.
    pub fn crops(&self) -> Result<&Vec<Frame>> {
        self.crops.get(|| {
            let frames = self.earlier_frames()?;
            let all = frames.iter().flat_map(|frame| cut(&frame.clone().into_eight_bits()));
            Ok(spread(&Vec::from_iter(all), CROPS)?.cloned().collect())
        })
    }

    /// The source's tiles.
    pub fn tiles(&self) -> Result<&Vec<Frame>> {
        self.tiles.get(|| self.source.tiles())
    }

    fn earlier_frames(&self) -> Result<&Vec<Frame>> {
        self.earlier_frames.get(|| self.source.earlier_frames())
    }
}

/// Made once, by the first thread that needs it.
#[derive(Default)]
struct Kept<T>(OnceLock<Result<T>>);

impl<T> Kept<T> {
    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        self.0.get_or_init(make).as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}

/// `count` of `all`, evenly spaced.
fn spread<T>(all: &[T], count: usize) -> Result<impl Iterator<Item = &T>> {
    anyhow::ensure!(all.len() >= count, "{count} images are needed, and there are {}", all.len());
    Ok((0..count).map(move |index| &all[index * all.len() / count]))
}

/// The whole tiles of a frame, row by row.
pub(crate) fn cut(frame: &Frame) -> Vec<Frame> {
    const SIDE: usize = TILE_SIDE_PX as usize;
    fn window<S: Copy>(all: &[S], [width, height]: [usize; 2], [x, y]: [usize; 2]) -> Vec<S> {
        let bands = all.chunks(width * height);
        let rows = bands.flat_map(|band| band.chunks(width).skip(y).take(SIDE));
        rows.map(|row| &row[x..][..SIDE]).collect::<Vec<_>>().concat()
    }
    let size = [frame.width_px, frame.height_px].map(|side| side as usize);
    let [across, down] = size.map(|side| side / SIDE);
    let tile = |index: usize| {
        let corner = [index % across * SIDE, index / across * SIDE];
        let samples = match &frame.samples {
            Samples::Bits8(all) => Samples::Bits8(window(all, size, corner)),
            Samples::Bits12(all) => Samples::Bits12(window(all, size, corner)),
        };
        Frame { width_px: TILE_SIDE_PX, height_px: TILE_SIDE_PX, samples, view: View::default() }
    };
    (0..across * down).map(tile).collect()
}
