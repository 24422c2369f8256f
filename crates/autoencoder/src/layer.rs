//! One layer of a stored model.

use dropstone_base::limits::CROP_SIDE_PX;
use zerocopy::{FromBytes, Immutable, KnownLayout};

use crate::error::{Flaw, ModelError};
use crate::format::{
    ACTIVATION_MAX, CHANNELS_MAX, Channel, KERNEL_MAX, LayerHeader, SAMPLE_MAX, SIDE_MIN_PX,
    Sampling,
};

/// Takes records off the front of a model's bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'m> {
    pub rest: &'m [u8],
    pub model_bytes: u32,
}

impl<'m> Reader<'m> {
    pub fn take<T: FromBytes + Immutable + KnownLayout>(
        &mut self,
        count: usize,
    ) -> Result<&'m [T], ModelError> {
        let (records, rest) = <[T]>::ref_from_prefix_with_elems(self.rest, count)
            .map_err(|_| self.truncated(count * size_of::<T>()))?;
        self.rest = rest;
        Ok(records)
    }

    pub fn take_one<T: FromBytes + Immutable + KnownLayout>(
        &mut self,
    ) -> Result<&'m T, ModelError> {
        self.take(1)?.first().ok_or(self.truncated(size_of::<T>()))
    }

    fn truncated(&self, wanted_bytes: usize) -> ModelError {
        let read_bytes = self.model_bytes - self.rest.len() as u32;
        Flaw::Truncated.error(self.model_bytes, read_bytes + wanted_bytes as u32)
    }
}

/// What goes into a layer, or comes out of it: a square of values for each channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tensor<'m> {
    /// How each channel's values are made.
    pub channels: &'m [Channel],
    /// The side of the square.
    pub side_px: usize,
    /// The largest magnitude of a value.
    pub limit: u32,
}

impl Tensor<'_> {
    /// Whether the values are 16-bit samples, which no layer reads.
    pub(crate) fn is_samples(&self) -> bool {
        self.limit > ACTIVATION_MAX
    }
}

/// A convolution over an input padded with zeros, and what follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layer<'m> {
    /// What it reads.
    pub input: Tensor<'m>,
    /// What it writes.
    pub output: Tensor<'m>,
    /// The side of the kernel.
    pub kernel: usize,
    /// The stride, and whether it halves or doubles the side.
    pub sampling: Sampling,
    /// How many channels in are added up in 16 bits.
    pub group_channels: usize,
    /// In the order channel out, channel in, row, column.
    pub weights: &'m [i8],
}

/// The taps along one axis of a kernel that meet an input, for outputs of one parity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Taps {
    pub first: usize,
    pub spacing: usize,
    pub count: usize,
    /// How many inputs before the output's own the first tap reads.
    pub reach: usize,
}

impl<'m> Layer<'m> {
    /// Reads the layer that follows `input`, and checks its shape.
    #[inline(never)]
    pub(crate) fn read(
        reader: &mut Reader<'m>,
        input: Tensor<'m>,
        is_last: bool,
    ) -> Result<Self, ModelError> {
        let header: &LayerHeader = reader.take_one()?;
        let sampling = Sampling::from_code(header.sampling)
            .ok_or(Flaw::Sampling.error(header.sampling.into(), Sampling::Double as u32))?;
        let side_px = match sampling {
            Sampling::Same => input.side_px,
            Sampling::Halve => input.side_px / 2,
            Sampling::Double => input.side_px * 2,
        };
        Flaw::Side.unless_within(side_px as u32, SIDE_MIN_PX, CROP_SIDE_PX as u32)?;
        Flaw::Channels.unless_within(header.channels.into(), 1, CHANNELS_MAX)?;
        Flaw::Group.unless_within(header.group_channels.into(), 1, input.channels.len() as u32)?;
        if header.kernel.is_multiple_of(2) || u32::from(header.kernel) > KERNEL_MAX {
            return Err(Flaw::Kernel.error(header.kernel.into(), KERNEL_MAX));
        }
        let limit = header.limit.get().into();
        let (least, most) = if is_last { (SAMPLE_MAX, SAMPLE_MAX) } else { (1, ACTIVATION_MAX) };
        Flaw::Limit.unless_within(limit, least, most)?;

        let channels = reader.take(header.channels.into())?;
        let kernel = usize::from(header.kernel);
        Ok(Self {
            input,
            output: Tensor { channels, side_px, limit },
            kernel,
            sampling,
            group_channels: header.group_channels.into(),
            weights: reader.take(channels.len() * input.channels.len() * kernel * kernel)?,
        })
    }

    /// Multiply-adds of the plain convolution for one tile, those on the padding included.
    pub fn multiply_adds(&self) -> u32 {
        (self.weights.len() * self.grid_px() * self.grid_px()) as u32
    }

    /// The side of the outputs that share a kernel.
    pub(crate) fn grid_px(&self) -> usize {
        self.input.side_px.min(self.output.side_px)
    }

    pub(crate) fn groups(&self) -> usize {
        self.input.channels.len().div_ceil(self.group_channels.max(1))
    }

    /// From one output of a phase to the next.
    pub(crate) fn spread(&self) -> usize {
        1 + usize::from(self.sampling == Sampling::Double)
    }

    /// A doubling layer is four plain convolutions, one for each parity of row and column.
    pub(crate) fn phases(&self) -> usize {
        self.spread() * self.spread()
    }

    /// The rows and the columns of the kernel that `phase` uses.
    pub(crate) fn taps(&self, phase: usize) -> [Taps; 2] {
        let (kernel, padding) = (self.kernel, self.kernel / 2);
        [phase / 2, phase % 2].map(|parity| {
            if self.sampling != Sampling::Double {
                return Taps { first: 0, spacing: 1, count: kernel, reach: padding };
            }
            let first = (parity + padding) % 2;
            let reach = padding.saturating_sub(parity + first) / 2;
            Taps { first, spacing: 2, count: (kernel + 1 - first) / 2, reach }
        })
    }

    /// The kernels of a channel out: one for each channel in.
    pub(crate) fn kernels(&self, channel_out: usize) -> impl Iterator<Item = &'m [i8]> {
        let (area, channels) = (self.kernel * self.kernel, self.input.channels.len());
        let filter = self.weights.get(channel_out * channels * area..).unwrap_or_default();
        filter.chunks_exact(area.max(1)).take(channels)
    }
}

impl Taps {
    /// Where tap `index` lies along the kernel's side.
    pub fn at(&self, index: usize) -> usize {
        self.first + index * self.spacing
    }
}
