//! A layer in floating point, arranged as the flight code has it.

use dropstone_autoencoder::Sampling;
use nalgebra::DMatrix;

/// All of a layer but its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Channels in.
    pub channels_in: usize,
    /// Channels out.
    pub channels_out: usize,
    /// The side of the kernel.
    pub kernel: usize,
    /// The stride.
    pub sampling: Sampling,
    /// The side of the input.
    pub side_in: usize,
}

/// One product of an output's sum.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Term {
    /// Its weight's place among those of a channel out.
    pub index: usize,
    pub channel: usize,
    /// Rows and columns from the output's own input to this one.
    pub offset: [isize; 2],
}

impl Shape {
    pub(crate) fn of(layer: &flight_sim_network::Layer) -> Self {
        let sampling = match (layer.stride, layer.transposed) {
            (1, _) => Sampling::Same,
            (_, false) => Sampling::Halve,
            (_, true) => Sampling::Double,
        };
        let flight_sim_network::Layer { channels_in, channels_out, kernel, .. } = *layer;
        Self { channels_in, channels_out, kernel, sampling, side_in: layer.side_in_px }
    }

    /// The side of the output.
    pub fn side_out(&self) -> usize {
        self.side_in * self.spread() / self.stride()
    }

    /// The weights of one channel out.
    pub fn filter_len(&self) -> usize {
        self.channels_in * self.kernel * self.kernel
    }

    /// 2 if only the even rows and columns of the output are kept, else 1.
    pub fn stride(&self) -> usize {
        if self.sampling == Sampling::Halve { 2 } else { 1 }
    }

    /// 2 if the input is first spread over the even rows and columns, else 1.
    pub fn spread(&self) -> usize {
        if self.sampling == Sampling::Double { 2 } else { 1 }
    }

    /// The side of the outputs of one phase.
    fn grid(&self) -> usize {
        self.side_in / self.stride()
    }

    /// The terms of each phase: of all outputs, or in a doubling layer of those whose row and
    /// column have the same parities.
    pub(crate) fn phases(&self) -> Vec<Vec<Term>> {
        let (kernel, spread) = (self.kernel, self.spread());
        let offset = |parity: usize, tap: usize| {
            let offset = (parity + tap) as isize - (kernel / 2) as isize;
            (offset % spread as isize == 0).then_some(offset / spread as isize)
        };
        let term = |phase: usize, index: usize| {
            let offset =
                [offset(phase / 2, index / kernel % kernel)?, offset(phase % 2, index % kernel)?];
            Some(Term { index, channel: index / (kernel * kernel), offset })
        };
        let terms = |phase| (0..self.filter_len()).filter_map(|index| term(phase, index)).collect();
        (0..spread * spread).map(terms).collect()
    }

    /// The inputs of `terms`: a row for each output of the phase, and a column for each term.
    pub(crate) fn patches(&self, input: &[f32], terms: &[Term]) -> DMatrix<f32> {
        let (side, grid, stride) = (self.side_in, self.grid(), self.stride());
        let mut patches = DMatrix::zeros(grid * grid, terms.len());
        for (patch, term) in patches.as_mut_slice().chunks_mut(grid * grid).zip(terms) {
            let [down, right] = term.offset;
            let padded = ((-right).max(0) as usize).div_ceil(stride);
            let left = (padded * stride).wrapping_add_signed(right);
            for (y, row) in patch.chunks_mut(grid).enumerate() {
                let Some(y) = (y * stride).checked_add_signed(down).filter(|&y| y < side) else {
                    continue;
                };
                let source = &input[(term.channel * side + y) * side..][left..side];
                if stride == 1 {
                    dropstone_base::copy(&mut row[padded..], source);
                } else {
                    let sources = source.iter().step_by(stride);
                    row[padded..].iter_mut().zip(sources).for_each(|(to, from)| *to = *from);
                }
            }
        }
        patches
    }
}

/// A correlation padded by half its kernel, with batch normalization folded in.
#[derive(Clone, Debug)]
pub struct Convolution {
    /// Its sizes.
    pub shape: Shape,
    /// In the order channel out, channel in, row, column.
    pub weights: Vec<f32>,
    /// One for each channel out.
    pub biases: Vec<f32>,
    /// What a negative output is multiplied by.
    pub slope: f32,
}

impl Convolution {
    pub(crate) fn filters(&self) -> impl Iterator<Item = &[f32]> {
        self.weights.chunks(self.shape.filter_len())
    }

    pub(crate) fn apply(&self, input: &[f32]) -> Vec<f32> {
        self.apply_showing(input, |_, _| ())
    }

    /// Also shows the patches of each phase to `observe`.
    pub(crate) fn apply_showing(
        &self,
        input: &[f32],
        mut observe: impl FnMut(usize, &DMatrix<f32>),
    ) -> Vec<f32> {
        let shape = &self.shape;
        let (side, grid, spread) = (shape.side_out(), shape.grid(), shape.spread());
        let mut output = vec![0.0; shape.channels_out * side * side];
        for (phase, terms) in shape.phases().iter().enumerate() {
            let patches = shape.patches(input, terms);
            observe(phase, &patches);
            let weights = DMatrix::from_fn(terms.len(), shape.channels_out, |term, channel| {
                self.weights[channel * shape.filter_len() + terms[term].index]
            });
            let sums = patches * weights;
            for (row, sums) in sums.as_slice().chunks(grid).enumerate() {
                let start = (row * spread + phase / 2) * side + phase % 2;
                let bias = self.biases[row / grid];
                for (output, sum) in output[start..].iter_mut().step_by(spread).zip(sums) {
                    let value = sum + bias;
                    *output = if value < 0.0 { value * self.slope } else { value };
                }
            }
        }
        output
    }
}
