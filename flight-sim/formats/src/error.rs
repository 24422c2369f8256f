//! Why a file gives no frame.

use dropstone_base::limits::{BANDS_MAX, FRAME_SIDE_MAX_PX};

/// The formats of frames, for messages.
pub const FORMATS: &str = "PDS3, PDS4, VICAR, PNG, JPEG, TIFF or NumPy";

/// Why a file gives no frame. The message leaves the file's own name to the caller.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("the file is empty")]
    Empty,
    #[error("{0} files are not supported; flight-sim reads {FORMATS}")]
    Unsupported(&'static str),
    #[error("it is not {FORMATS}; bare pixels need their .LBL or .xml label file beside them")]
    Unrecognized,
    #[error("the image is compressed ({0:.60}); decompress it, or get an uncompressed product")]
    Compressed(String),
    #[error("it describes no image")]
    NoImage,
    #[error("its label is damaged: {0}")]
    LabelDamaged(String),
    #[error("its label is cut short or damaged: it has no IMAGE object and no END")]
    LabelUnfinished,
    #[error("its label lacks {0}")]
    KeywordMissing(&'static str),
    #[error("its label has {keyword} = {value}; expected {expected}")]
    KeywordValue { keyword: &'static str, value: String, expected: &'static str },
    #[error("its label points at {0}, which is not beside it")]
    DataMissing(String),
    #[error(
        "the file is cut short: the image ends at byte {needed_bytes}, the file at {given_bytes}"
    )]
    Truncated { needed_bytes: u64, given_bytes: u64 },
    #[error("the file is cut short: the JPEG has no end marker")]
    JpegUnfinished,
    #[error("the image takes {bytes} bytes; the limit is {bytes_max}")]
    TooLarge { bytes: u128, bytes_max: u64 },
    #[error("the frame is {width_px}x{height_px}; the limit is {0}x{0}", FRAME_SIDE_MAX_PX)]
    FrameTooLarge { width_px: usize, height_px: usize },
    #[error("the image has {0} bands; the limit is {BANDS_MAX}")]
    TooManyBands(usize),
    #[error("it cannot be decoded: {0}")]
    Decode(String),
    #[error("the image has no pixels")]
    NoPixels,
    #[error("the array's shape is {0:?}; expected (height, width) or (height, width, bands)")]
    ArrayShape(Vec<u64>),
    #[error("its samples are of type {0}; expected integers or reals")]
    SampleType(String),
    #[error("{name}: {cause}")]
    InStack { name: String, cause: Box<Self> },
    #[error("it is {}x{}, and the bands before it are {}x{}", given_px[0], given_px[1], expected_px[0], expected_px[1])]
    StackSize { given_px: [u32; 2], expected_px: [u32; 2] },
}

impl Error {
    pub(crate) fn decode(cause: impl ToString) -> Self {
        Self::Decode(cause.to_string())
    }
}
