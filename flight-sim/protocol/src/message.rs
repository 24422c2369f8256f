//! Requests and replies, all in big-endian 32-bit words.
//!
//! A request is its [`Request::CODE`] and then its struct. A reply is a [`Outcome`] and then
//! whatever the request asks for. Bulk input is first uploaded to the flight computer's one buffer,
//! and a job says where in that buffer its lists lie.

use dropstone::{FrameInfo, Params, StripPlace};
use zerocopy::{FromBytes, Immutable, IntoBytes};

/// A struct of words that can be sent.
pub trait Request: FromBytes + IntoBytes + Immutable {
    /// The word that comes before it.
    const CODE: u32;
    /// Its name in the firmware's log.
    const NAME: &str;
}

macro_rules! requests {
    ($($(#[$doc:meta])* $name:ident = $code:literal { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable)]
        #[repr(C)]
        pub struct $name { $($(#[$field_doc])* pub $field: $type,)* }

        impl Request for $name {
            const CODE: u32 = $code;
            const NAME: &str = stringify!($name);
        }
    )*};
}

requests! {
    /// Takes the arena and the buffer from the heap, and starts the engine.
    Init = 1 {
        /// The engine's parameters.
        params: Params,
        /// The size of the buffer.
        buffer_bytes: u32,
        /// The credit of every step.
        credit: u32,
    }
    /// Copies the rest of the request, numbers of `unit_bytes` each, into the buffer.
    Upload = 2 {
        /// Where they go, in bytes.
        offset: u32,
        /// 1, 2 or 4.
        unit_bytes: u32,
    }
    /// Runs a frame.
    RunFrame = 3 {
        /// Its samples.
        samples: Span,
        /// 8 or 12.
        bits: u32,
        /// Its columns.
        width_px: u32,
        /// Its rows.
        height_px: u32,
        /// Its identity and geometry.
        info: FrameInfo,
        /// One of [`SEGMENT`], [`POLYGONS`] and [`BOXES`].
        source: u32,
        /// The vertices in each given outline.
        point_counts: Span,
        /// Those vertices.
        points: Span,
    }
    /// Runs a batch of vectors.
    RunVectors = 4 {
        /// Their values.
        values: Span,
        /// Their sol.
        sol: u32,
        /// A [`dropstone::Purpose`].
        purpose: u32,
    }
    /// Runs a batch of crops.
    RunCrops = 5 {
        /// Their samples.
        samples: Span,
        /// 8 or 12.
        bits: u32,
        /// Their sizes.
        sizes: Span,
        /// Their sol.
        sol: u32,
        /// A [`dropstone::Purpose`].
        purpose: u32,
    }
    /// Ends a sol.
    Commit = 6 {}
    /// Writes the prior to the buffer.
    SavePrior = 7 {
        /// Where it goes.
        bytes: Span,
    }
    /// Loads a prior from the buffer.
    LoadPrior = 8 {
        /// Where it lies.
        bytes: Span,
    }
    /// Loads a rock model from the buffer.
    LoadRockModel = 9 {
        /// Where it lies.
        bytes: Span,
    }
    /// Asks for a [`Part`], from `offset` on. A reply of [`READ_BYTES_MAX`] means that there is more.
    Read = 10 {
        /// Which part.
        part: u32,
        /// Whose ranking; for the buffer, how many bytes.
        which: u32,
        /// The bytes already read.
        offset: u32,
    }
    /// Asks for a [`MemoryUse`].
    Measure = 11 {}
    /// Runs a strip.
    RunStrip = 12 {
        /// Its samples.
        samples: Span,
        /// 8 or 12.
        bits: u32,
        /// Its columns.
        width_px: u32,
        /// Where it lies.
        place: StripPlace,
        /// A [`dropstone::Purpose`].
        purpose: u32,
    }
    /// Loads parameters from the buffer.
    LoadParams = 13 {
        /// Where they lie.
        bytes: Span,
    }
    /// Adds the finished job to the packet that is in the buffer, and asks for the packet's bytes.
    PackResults = 14 {
        /// Where it lies.
        bytes: Span,
    }
    /// Loads an autoencoder from the buffer.
    LoadAutoencoder = 15 {
        /// Where it lies.
        bytes: Span,
    }
    /// Flips one bit of the arena, as radiation would.
    Upset = 16 {
        /// The bit, counted from the start of the arena.
        bit: u32,
        /// Zero for now, or after this many steps of the next job, which may end first.
        after_steps: u32,
    }
}

/// The frame's rocks are to be found.
pub const SEGMENT: u32 = 0;
/// The frame's rocks are given as outlines.
pub const POLYGONS: u32 = 1;
/// Some of the frame's rocks are given only as boxes.
pub const BOXES: u32 = 2;

/// The most that one [`Read`] returns, or one [`Upload`] carries.
pub const READ_BYTES_MAX: usize = crate::MAILBOX_BYTES - 64;

/// A list in the buffer.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct Span {
    /// Where it starts, in bytes.
    pub offset: u32,
    /// Its items.
    pub count: u32,
}

/// What can be read.
#[derive(Clone, Copy, Debug, zerocopy::TryFromBytes)]
#[repr(u32)]
pub enum Part {
    /// The job's `Summary`.
    Summary,
    /// Its ranked `Target`s.
    Targets,
    /// The `Target`s left out.
    LeftOut,
    /// The `Point`s of both, as 16-bit numbers.
    Points,
    /// The `Point`s at the corners of a strip's tiles, likewise.
    Tiles,
    /// A ranker's `Verdict`s.
    Verdicts,
    /// Its explanations.
    Explanations,
    /// The vectors that it read.
    Values,
    /// Its error maps, as bytes.
    ErrorMaps,
    /// The start of the buffer, as bytes.
    Buffer,
}

/// The words that start a reply: the library's `Status`, or one of the codes below.
pub type Outcome = [u32; 4];

/// The request was malformed or came before [`Init`].
pub const BAD_REQUEST: u32 = 1000;
/// The heap has no room for the arena of `given` bytes and the buffer of `limit` bytes.
pub const HEAP_FULL: u32 = 1001;

/// What the flight computer has lent to the library.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub struct MemoryUse {
    /// The arena that the library asked for.
    pub arena_bytes: u32,
    /// The end of the last byte that it wrote, looked for beyond the arena too.
    pub arena_high_water_bytes: u32,
    /// The buffer for frames and other input.
    pub buffer_bytes: u32,
    /// The painted words on either side of the arena that have changed.
    pub stray_words: u32,
    /// The steps that the last job took.
    pub last_job_steps: u32,
}

/// Copies numbers of `unit_bytes` each, from this CPU's byte order to the wire's or back.
pub fn copy_units(to: &mut [u8], from: &[u8], unit_bytes: usize) {
    to.copy_from_slice(from);
    if cfg!(target_endian = "little") {
        match unit_bytes {
            2 => to.as_chunks_mut::<2>().0.iter_mut().for_each(|unit| unit.reverse()),
            4 => dropstone::wire::copy_words(to, from),
            _ => {}
        }
    }
}
