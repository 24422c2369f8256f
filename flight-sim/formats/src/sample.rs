//! How one sample is stored.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Real,
    /// VAX F or D floating point.
    VaxReal,
}

/// Integers take 1, 2, 4 or 8 bytes, IEEE reals 2, 4 or 8, and VAX reals 4 or 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampleType {
    pub kind: Kind,
    pub bytes: usize,
    pub big_endian: bool,
}

impl SampleType {
    /// `None` if there is no such type.
    pub fn new(kind: Kind, bits: u64, big_endian: bool) -> Option<Self> {
        let exists = match kind {
            Kind::Unsigned | Kind::Signed => matches!(bits, 8 | 16 | 32 | 64),
            Kind::Real => matches!(bits, 16 | 32 | 64),
            Kind::VaxReal => matches!(bits, 32 | 64),
        };
        let big_endian = big_endian && kind != Kind::VaxReal;
        exists.then_some(Self { kind, bytes: bits as usize / 8, big_endian })
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes as u32
    }

    pub fn is_real(self) -> bool {
        matches!(self.kind, Kind::Real | Kind::VaxReal)
    }

    /// Such as `u8`, `i16be` or `f32vax`.
    pub fn name(self) -> String {
        let letter = match self.kind {
            Kind::Unsigned => 'u',
            Kind::Signed => 'i',
            Kind::Real | Kind::VaxReal => 'f',
        };
        let order = match (self.kind, self.bytes, self.big_endian) {
            (Kind::VaxReal, ..) => "vax",
            (_, 1, _) => "",
            (.., true) => "be",
            (.., false) => "le",
        };
        format!("{letter}{}{order}", self.bits())
    }

    /// The number that a bit pattern stands for.
    #[inline(always)]
    pub fn value_of(self, word: u64) -> f64 {
        let spare = 64 - self.bits();
        match (self.kind, self.bytes) {
            (Kind::Unsigned, _) => word as f64,
            (Kind::Signed, _) => ((word << spare) as i64 >> spare) as f64,
            (Kind::Real, 2) => half::f16::from_bits(word as u16).into(),
            (Kind::Real, 4) => f32::from_bits(word as u32).into(),
            (Kind::Real, _) => f64::from_bits(word),
            (Kind::VaxReal, _) => vax_real(word),
        }
    }

    /// The nearest value that a sample of this type can hold, if it is a real.
    pub fn rounded(self, value: f64) -> f64 {
        if self.is_real() && self.bytes == 4 { f64::from(value as f32) } else { value }
    }

    /// The sample at the start of `bytes`.
    #[inline(always)]
    pub fn read(self, bytes: &[u8]) -> f64 {
        let word = match *bytes {
            [a, b, c, d, e, f, g, h, ..] if self.bytes == 8 => [a, b, c, d, e, f, g, h],
            [a, b, c, d, ..] if self.bytes == 4 => [a, b, c, d, 0, 0, 0, 0],
            [a, b, ..] if self.bytes == 2 => [a, b, 0, 0, 0, 0, 0, 0],
            _ => [bytes[0], 0, 0, 0, 0, 0, 0, 0],
        };
        self.value_of(if self.big_endian {
            u64::from_be_bytes(word) >> (64 - self.bits())
        } else {
            u64::from_le_bytes(word)
        })
    }
}

/// The 16-bit words come most significant first. They hold a sign, an exponent in excess 128, and
/// a fraction from a half to one without its leading bit.
fn vax_real(word: u64) -> f64 {
    let bits = (0..4).fold(0, |bits, index| bits << 16 | (word >> (16 * index)) & 0xFFFF);
    let (negative, exponent) = (bits >> 63 == 1, (bits >> 55 & 0xFF) as i32);
    let fraction = (bits & ((1 << 55) - 1) | 1 << 55) as f64 / (1u64 << 56) as f64;
    match (exponent, negative) {
        (0, false) => 0.0,
        (0, true) => f64::NAN,
        (_, false) => fraction * 2f64.powi(exponent - 128),
        (_, true) => -fraction * 2f64.powi(exponent - 128),
    }
}
