//! Stored samples of any format: bytes, where each sample lies in them, and what it means.

use crate::Error;
use crate::sample::SampleType;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::Path;

/// The most bytes that one image may take, stored or decoded.
pub const RASTER_BYTES_MAX: u64 = 192 << 20;

/// Refuses an image by its claimed size, before anything is allocated for it.
pub fn check_size(bytes: u128, bytes_max: u64) -> Result<usize, Error> {
    if bytes > bytes_max.into() {
        Err(Error::TooLarge { bytes, bytes_max })
    } else {
        Ok(bytes as usize)
    }
}

/// One direction through an image.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub count: usize,
    pub stride_bytes: usize,
}

/// What stored values stand for, as far as the file says.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    /// The bits that count.
    pub depth_bits: Option<u32>,
    /// Stored values that stand for no data.
    pub missing: Vec<f64>,
    /// Stored values that stand for too much light.
    pub saturated: Vec<f64>,
    /// Stored values outside this stand for no data either.
    pub valid: Option<RangeInclusive<f64>>,
    /// A stored value times the first, plus the second, is a physical one.
    pub calibration: Option<(f64, f64)>,
    /// Whether the sample type was chosen for arithmetic, and so says nothing of the depth.
    pub is_array: bool,
}

/// Where each sample lies, from the first one on.
#[derive(Clone, Debug)]
pub struct Layout {
    pub sample_type: SampleType,
    pub bands: Axis,
    pub lines: Axis,
    pub samples: Axis,
    pub meaning: Meaning,
    length_bytes: usize,
}

impl Layout {
    /// Takes the count and the stride in bytes of bands, lines and samples.
    pub fn new(
        sample_type: SampleType,
        axes: [(u128, u128); 3],
        meaning: Meaning,
    ) -> Result<Self, Error> {
        let mut length = sample_type.bytes as u128;
        for (count, stride) in axes {
            let steps = count.checked_sub(1).ok_or(Error::NoPixels)?;
            length = length.saturating_add(steps.saturating_mul(stride));
        }
        let length_bytes = check_size(length, RASTER_BYTES_MAX)?;
        let [bands, lines, samples] = axes
            .map(|(count, stride)| Axis { count: count as usize, stride_bytes: stride as usize });
        Ok(Self { sample_type, bands, lines, samples, meaning, length_bytes })
    }

    /// Of samples without gaps. `counts` runs from the slowest axis to the fastest, and `places`
    /// says which of them are the bands, the lines and the samples.
    pub fn packed(
        sample_type: SampleType,
        counts: [u64; 3],
        places: [usize; 3],
        meaning: Meaning,
    ) -> Result<Self, Error> {
        let axis = |place: usize| {
            let faster = counts[place + 1..].iter().map(|&count| u128::from(count));
            (counts[place].into(), faster.fold(sample_type.bytes as u128, u128::saturating_mul))
        };
        Self::new(sample_type, places.map(axis), meaning)
    }

    /// The samples of all bands.
    pub fn sample_count(&self) -> usize {
        self.bands.count * self.lines.count * self.samples.count
    }

    /// Whether the file reaches the last sample, given where the first is.
    pub fn check_file(&self, path: &Path, start_byte: u64) -> Result<(), Error> {
        let needed_bytes = start_byte.saturating_add(self.length_bytes as u64);
        let given_bytes = fs::metadata(path)?.len();
        if given_bytes < needed_bytes {
            return Err(Error::Truncated { needed_bytes, given_bytes });
        }
        Ok(())
    }

    pub fn read(&self, path: &Path, start_byte: u64) -> Result<Raster, Error> {
        let (mut file, mut bytes) = (File::open(path)?, vec![0; self.length_bytes]);
        file.seek(SeekFrom::Start(start_byte))?;
        file.read_exact(&mut bytes)?;
        Ok(Raster { bytes, layout: self.clone() })
    }
}

/// An image as stored. `bytes` starts at the first sample and reaches the last.
#[derive(Debug)]
pub struct Raster {
    pub bytes: Vec<u8>,
    pub layout: Layout,
}

impl Raster {
    /// The bytes from the start of one line of one band on.
    fn row_bytes(&self, band: usize, line: usize) -> &[u8] {
        let Layout { bands, lines, .. } = self.layout;
        &self.bytes[band * bands.stride_bytes + line * lines.stride_bytes..]
    }

    /// One stored value.
    #[inline(always)]
    pub fn value(&self, band: usize, line: usize, sample: usize) -> f64 {
        let start = sample * self.layout.samples.stride_bytes;
        self.layout.sample_type.read(&self.row_bytes(band, line)[start..])
    }

    /// What `convert` makes of the `BYTES` bytes of each sample, band by band.
    pub fn map<const BYTES: usize, T>(&self, convert: impl Fn([u8; BYTES]) -> T) -> Vec<T> {
        let Axis { count, stride_bytes } = self.layout.samples;
        let mut converted = Vec::with_capacity(self.layout.sample_count());
        for row in self.rows().map(|(band, line)| self.row_bytes(band, line)) {
            if stride_bytes == BYTES {
                converted.extend(row.as_chunks().0[..count].iter().map(|&bytes| convert(bytes)));
            } else {
                let bytes = |sample| row[sample * stride_bytes..].as_chunks().0[0];
                converted.extend((0..count).map(|sample| convert(bytes(sample))));
            }
        }
        converted
    }

    /// Every `(band, line)`, band by band.
    pub fn rows(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let Layout { bands, lines, .. } = self.layout;
        (0..bands.count).flat_map(move |band| (0..lines.count).map(move |line| (band, line)))
    }

    /// Every stored value, band by band.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.rows().flat_map(move |(band, line)| {
            (0..self.layout.samples.count).map(move |sample| self.value(band, line, sample))
        })
    }
}
