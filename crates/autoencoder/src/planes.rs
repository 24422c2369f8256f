//! Where a tensor's values lie in scratch memory.
//!
//! A value is stored plus its tensor's limit, so that it is unsigned. Samples are 16 bits, row
//! after row. Other values are bytes, with the padding in place: a margin of zeros before each row,
//! and a row of zeros and a last margin after each channel.

use dropstone_base::{ARENA_ALIGN, Carver};

use crate::format::KERNEL_MAX;
use crate::layer::Tensor;

pub(crate) const MARGIN_PX: usize = KERNEL_MAX as usize / 2;
pub(crate) const COLUMNS_AT_ONCE: usize = 4;
/// How far past its plane a strip may reach for values that no output depends on.
pub(crate) const OVERHANG: usize = 16;

impl Tensor<'_> {
    /// The values before each row.
    pub(crate) fn margin(&self) -> usize {
        if self.is_samples() { 0 } else { MARGIN_PX }
    }

    /// The values from one row to the next.
    pub(crate) fn pitch(&self) -> usize {
        self.side_px + self.margin()
    }

    /// The values from one channel to the next.
    pub(crate) fn plane_len(&self) -> usize {
        let rows = self.side_px + usize::from(!self.is_samples());
        rows * self.pitch() + self.margin()
    }

    pub(crate) fn bytes(&self) -> usize {
        let values = self.channels.len() * self.plane_len() + OVERHANG;
        (values << usize::from(self.is_samples())).next_multiple_of(ARENA_ALIGN)
    }

    /// Writes the padding of a plane of bytes, and returns the plane.
    #[inline(never)]
    pub(crate) fn padded<'a>(&self, planes: &'a mut [u8], channel: usize) -> Option<&'a mut [u8]> {
        let zero = (self.limit as u8).wrapping_add_signed(self.channels.get(channel)?.zero);
        let plane = planes.get_mut(channel * self.plane_len()..)?.get_mut(..self.plane_len())?;
        for row in 0..self.side_px {
            *plane.get_mut(row * self.pitch()..)?.first_chunk_mut()? = [zero; MARGIN_PX];
        }
        plane.get_mut(self.side_px * self.pitch()..)?.fill(zero);
        Some(plane)
    }
}

/// Scratch memory as one layer sees it. Input and output take turns at its two ends, so that it
/// need only be as large as the largest layer.
pub(crate) struct Ends<'a> {
    pub input: &'a mut [u8],
    pub between: Carver<'a>,
    pub output: &'a mut [u8],
}

impl<'a> Ends<'a> {
    /// `depth` counts the layers that the input has been through.
    pub fn new(scratch: &'a mut [u8], depth: u32, [input, output]: [usize; 2]) -> Option<Self> {
        let is_forward = depth.is_multiple_of(2);
        let (front, back) = if is_forward { (input, output) } else { (output, input) };
        let (front, rest) = scratch.split_at_mut_checked(front)?;
        let (between, back) = rest.split_at_mut_checked(rest.len().checked_sub(back)?)?;
        let (input, output) = if is_forward { (front, back) } else { (back, front) };
        Some(Self { input, between: Carver::new(between), output })
    }
}
