//! The one rule that turns stored values into flight pixels.

use crate::Samples;
use crate::raster::{Layout, Raster};
use crate::sample::Kind;

const LEVEL_MAX: f64 = 255.0;
const COUNT_MAX: f64 = 4095.0;
const WORD_MAX: f64 = 65535.0;

/// One sample in this many may be a hot pixel, which saturates and has no say in the scale.
const SAMPLES_PER_HOT_PIXEL: usize = 1000;

/// Negative values are measurements, not noise, once one sample in this many has one.
const SAMPLES_PER_NEGATIVE: usize = 100;

/// A larger image is judged by about this many of its samples, evenly spread.
const SAMPLES_JUDGED: usize = 1 << 16;

/// Writers mark missing reals with values past this, often without saying so.
const FILL_MAGNITUDE: f64 = 1e30;

/// The values that one image uses, or several.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    /// Zero, unless the values are signed.
    dark: f64,
    /// The greatest but for hot pixels.
    bright: f64,
    whole_numbers: bool,
}

impl Range {
    /// That of no image.
    pub const EMPTY: Self = Self { dark: 0.0, bright: 0.0, whole_numbers: true };

    /// Empty if the stated depth settles the scale.
    pub fn of(raster: &Raster) -> Self {
        let layout = &raster.layout;
        if stated_white(layout).is_some() {
            return Self::EMPTY;
        }
        let mut values = judged_values(raster, SAMPLES_JUDGED, |stored| measured(layout, stored));
        let whole_numbers = values.iter().all(|&value| value == value as i64 as f64);
        let greatest = values.iter().copied().fold(0.0, f64::max);
        let dark = darkest(&values);
        values.retain(|&value| value > 0.0);
        let hot = values.len() / SAMPLES_PER_HOT_PIXEL;
        let bright = if values.is_empty() || whole_numbers && greatest <= LEVEL_MAX {
            greatest
        } else {
            *values.select_nth_unstable_by(hot, |a, b| b.total_cmp(a)).1
        };
        // Counts that were only multiplied stay the counts that they are.
        let counts_top = match layout.meaning.calibration {
            Some((factor, 0.0)) if !layout.sample_type.is_real() => COUNT_MAX * factor,
            _ => 0.0,
        };
        Self { dark, bright: bright.max(counts_top), whole_numbers }
    }

    /// The range that holds both.
    pub fn join(self, other: Self) -> Self {
        Self {
            dark: self.dark.min(other.dark),
            bright: self.bright.max(other.bright),
            whole_numbers: self.whole_numbers && other.whole_numbers,
        }
    }
}

/// What `value_of` makes of about `count` samples, evenly spread.
fn judged_values(raster: &Raster, count: usize, value_of: impl Fn(f64) -> Option<f64>) -> Vec<f64> {
    let (layout, mut values) = (&raster.layout, Vec::with_capacity(count));
    let step = layout.sample_count().div_ceil(count);
    for (row, (band, line)) in raster.rows().enumerate() {
        let judged = (row % step..layout.samples.count).step_by(step);
        values.extend(judged.filter_map(|sample| value_of(raster.value(band, line, sample))));
    }
    values
}

/// Whether the label's bit mask is contradicted, as when it outlives a calibration.
pub fn passes_stated_depth(raster: &Raster) -> bool {
    const SAMPLES_PER_EXCESS: usize = 10;
    let layout = &raster.layout;
    let Some(white) = layout.meaning.depth_bits.and(stated_white(layout)) else { return false };
    let values = judged_values(raster, 1 << 14, |stored| is_data(layout, stored).then_some(stored));
    values.iter().filter(|&&value| value > white).count() * SAMPLES_PER_EXCESS > values.len()
}

/// The least value has no say, since it may be a fill value that the file does not declare.
fn darkest(values: &[f64]) -> f64 {
    let mut negatives: Vec<f64> = values.iter().copied().filter(|&value| value < 0.0).collect();
    let least = negatives.iter().copied().fold(0.0, f64::min);
    negatives.retain(|&value| value > least);
    if negatives.len() * SAMPLES_PER_NEGATIVE <= values.len() {
        return 0.0;
    }
    *negatives.select_nth_unstable_by(values.len() / SAMPLES_PER_HOT_PIXEL, f64::total_cmp).1
}

fn depth_bits(layout: &Layout) -> u32 {
    layout.meaning.depth_bits.unwrap_or(u32::MAX).min(layout.sample_type.bits())
}

/// The top of a camera's counts, if the file says that those are what it holds.
fn stated_white(layout: &Layout) -> Option<f64> {
    let is_masked = layout.meaning.depth_bits.is_some() && !layout.sample_type.is_real();
    let depth_bits = depth_bits(layout);
    (depth_bits <= 12 && (is_masked || layout.sample_type.kind == Kind::Unsigned))
        .then(|| f64::from((1 << depth_bits.max(8)) - 1))
}

/// Whether the file's header alone says that its samples become 8-bit levels.
pub fn has_eight_bits(layout: &Layout) -> bool {
    layout.sample_type.bytes == 1 && stated_white(layout).is_some()
}

#[inline(always)]
fn is_data(layout: &Layout, stored: f64) -> bool {
    let meaning = &layout.meaning;
    stored.abs() < FILL_MAGNITUDE
        && !is_among(&meaning.missing, stored)
        && !is_among(&meaning.saturated, stored)
        && meaning.valid.as_ref().is_none_or(|valid| valid.contains(&stored))
}

/// For the few constants of a label, `contains` spends far longer on setting out.
#[inline(always)]
#[expect(clippy::manual_contains)]
fn is_among(constants: &[f64], stored: f64) -> bool {
    constants.iter().any(|&constant| constant == stored)
}

/// The physical value of a sample that is not fill.
#[inline(always)]
fn measured(layout: &Layout, stored: f64) -> Option<f64> {
    let (factor, offset) = layout.meaning.calibration.unwrap_or((1.0, 0.0));
    Some(stored * factor + offset).filter(|value| value.is_finite() && is_data(layout, stored))
}

/// The values that become the lowest and the highest flight level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    black: f64,
    white: f64,
    eight_bits: bool,
    /// Whether those are physical values, not stored ones.
    physical: bool,
    rounding: f64,
}

impl Scale {
    /// For an image whose values, with those of any images that must match it, fill `range`.
    pub fn of(layout: &Layout, range: Range) -> Self {
        let plain =
            |white| Self { black: 0.0, white, eight_bits: false, physical: false, rounding: 0.5 };
        // The flight code rounds down to 8 bits, so a finer copy of an 8-bit image is rounded up.
        let copy = |white| Self { rounding: 0.999, ..plain(white) };
        if let Some(white) = stated_white(layout) {
            return Self { eight_bits: white == LEVEL_MAX, ..plain(white) };
        }
        let Range { dark, bright, whole_numbers } = range;
        let stretched = Self { black: dark, physical: true, ..plain(bright) };
        let (sample_type, depth_bits) = (layout.sample_type, depth_bits(layout));
        let has_no_depth = layout.meaning.is_array || sample_type.is_real() || depth_bits == 8;
        if dark < 0.0 || layout.meaning.calibration.is_some() {
            stretched
        } else if whole_numbers && bright <= LEVEL_MAX && has_no_depth {
            Self { eight_bits: true, ..plain(LEVEL_MAX) }
        } else if whole_numbers && bright <= COUNT_MAX {
            plain(COUNT_MAX)
        } else if sample_type.kind == Kind::Unsigned && depth_bits <= 16 {
            copy(f64::from((1 << depth_bits) - 1))
        } else {
            let holds = |white: &f64| (white / 16.0..=*white).contains(&bright);
            let usual = [1.0, LEVEL_MAX, COUNT_MAX, WORD_MAX].into_iter().find(holds);
            usual.filter(|_| layout.meaning.is_array).map_or(stretched, copy)
        }
    }

    /// All the bands, one after another.
    pub fn bands(&self, raster: &Raster) -> Samples {
        if self.eight_bits {
            Samples::Bits8(self.levels(raster, |level| level as u8))
        } else {
            Samples::Bits12(self.levels(raster, |level| level))
        }
    }

    fn levels<T: Copy>(&self, raster: &Raster, narrow: impl Fn(u16) -> T) -> Vec<T> {
        let (layout, sample_type) = (&raster.layout, raster.layout.sample_type);
        let level = |stored| narrow(self.level(self.share(layout, stored)));
        // Where there are fewer possible values than samples, each is worked out once.
        let table = || -> Vec<T> {
            (0..1 << sample_type.bits()).map(|word| level(sample_type.value_of(word))).collect()
        };
        match sample_type.bytes {
            1 => {
                let table = table();
                raster.map(|[byte]| table[usize::from(byte)])
            }
            2 if layout.sample_count() > 1 << 16 => {
                let (table, turn) = (table(), if sample_type.big_endian { 8 } else { 0 });
                raster.map(|pair| table[usize::from(u16::from_le_bytes(pair).rotate_left(turn))])
            }
            2 => raster.map(|bytes: [u8; 2]| level(sample_type.read(&bytes))),
            4 => raster.map(|bytes: [u8; 4]| level(sample_type.read(&bytes))),
            _ => raster.map(|bytes: [u8; 8]| level(sample_type.read(&bytes))),
        }
    }

    /// How far a value lies from black to white. Only missing data is at 0.
    #[inline(always)]
    fn share(&self, layout: &Layout, stored: f64) -> f64 {
        if is_among(&layout.meaning.saturated, stored) {
            return 1.0;
        }
        let value = if self.physical {
            measured(layout, stored)
        } else {
            is_data(layout, stored).then_some(stored)
        };
        value.filter(|&value| value > 0.0 || self.black < 0.0).map_or(0.0, |value| {
            ((value - self.black) / (self.white - self.black)).clamp(1e-9, 1.0)
        })
    }

    #[inline]
    fn level(&self, share: f64) -> u16 {
        let top = if self.eight_bits { LEVEL_MAX } else { COUNT_MAX };
        // A faint measurement must not pass for missing data.
        ((share * top + self.rounding) as u16).max(u16::from(share > 0.0))
    }
}
