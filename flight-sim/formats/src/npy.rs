//! NumPy's `.npy`.

use crate::Error;
use crate::raster::{Layout, Meaning};
use crate::sample::{Kind, SampleType};
use crate::source::Encoding;
use dropstone_base::limits::BANDS_MAX;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// `head` is the start of the file. An image's header is far shorter.
pub fn encoding(head: &[u8]) -> Result<Encoding, Error> {
    let header_bytes = checked_header(head)?;
    let header = NpyHeader::from_reader(header_bytes).map_err(Error::decode)?;
    let dtype = header.dtype();
    let sample_type = sample_type(&dtype).ok_or_else(|| Error::SampleType(dtype.descr()))?;
    let few = |count: u64| count <= BANDS_MAX.into();
    let (mut counts, mut places) = match *header.shape() {
        [height, width] => ([height, width, 1], [2, 0, 1]),
        [bands, height, width] | [1, bands, height, width] if few(bands) && !few(width) => {
            ([bands, height, width], [0, 1, 2])
        }
        [height, width, bands] | [1, height, width, bands] => ([height, width, bands], [2, 0, 1]),
        ref shape => return Err(Error::ArrayShape(shape.to_vec())),
    };
    if header.order() == Order::Fortran {
        counts.reverse();
        places = places.map(|place| 2 - place);
    }
    let meaning = Meaning { is_array: true, ..Meaning::default() };
    let layout = Layout::packed(sample_type, counts, places, meaning)?;
    Ok(Encoding::Raw { layout, start_byte: header_bytes.len() as u64 })
}

/// npyz allocates whatever length a header claims, recurses into its brackets, and multiplies its
/// numbers unchecked.
fn checked_header(head: &[u8]) -> Result<&[u8], Error> {
    const BRACKETS_MAX: usize = 4;
    const DIGITS_MAX: usize = 20;
    let (start, length) = match head[MAGIC.len()..] {
        [1, _, a, b, ..] => (10, u32::from_le_bytes([a, b, 0, 0])),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        _ => (10, 0),
    };
    let header = head.get(..(length as usize).saturating_add(start));
    let header =
        header.ok_or(Error::decode("its header is cut short, or too long for an image"))?;
    let count = |set: &[u8]| header[start..].iter().filter(|byte| set.contains(byte)).count();
    if count(b"([{") > BRACKETS_MAX || count(b"xX") > 0 {
        return Err(Error::decode("its header is not that of a plain array"));
    }
    if count(b"0123456789") > DIGITS_MAX {
        return Err(Error::decode("its header claims an array far past the limit"));
    }
    Ok(header)
}

fn sample_type(dtype: &DType) -> Option<SampleType> {
    let DType::Plain(plain) = dtype else { return None };
    let kind = match plain.type_char() {
        TypeChar::Uint | TypeChar::Bool => Kind::Unsigned,
        TypeChar::Int => Kind::Signed,
        TypeChar::Float => Kind::Real,
        _ => return None,
    };
    SampleType::new(kind, 8 * plain.size_field(), plain.endianness() == Endianness::Big)
}
