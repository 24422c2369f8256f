//! Every refusal, as four words that fit one telemetry record.

use zerocopy::TryFromBytes;

/// What went wrong. The numbers are the C ABI's status codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TryFromBytes)]
#[repr(u32)]
pub enum Cause {
    /// A pointer is null.
    NullPointer = 1,
    /// A pointer is `given` bytes past a multiple of `limit`.
    Misaligned = 2,
    /// The pointer is not to an engine.
    NotAnEngine = 3,
    /// The arena is smaller than the parameters need.
    ArenaShort = 4,
    /// A job is running.
    Busy = 5,
    /// No job is running.
    NoJob = 6,
    /// No job has finished since the last one began.
    NoResults = 7,
    /// The job differs from the one that was begun.
    JobChanged = 8,
    /// No earlier prior is left to return to.
    NothingToTakeBack = 9,
    /// There is no ranker with that index.
    NoSuchRanker = 10,
    /// The engine's own memory is not as it left it; `subject` may be the `Guarded` part.
    Damaged = 11,
    /// A list is longer than the address space.
    LengthImpossible = 12,
    /// The new parameters need a new `init`: they change the limits or what the prior keeps.
    NeedsRestart = 13,
    /// A buffer overlaps the arena or another buffer.
    Overlap = 14,

    /// `width_max_px` is out of range.
    WidthMax = 20,
    /// `height_max_px` is out of range.
    HeightMax = 21,
    /// `targets_max` is out of range.
    TargetsMax = 22,
    /// `sol_targets_max` is out of range.
    SolTargetsMax = 23,
    /// `given_dims` is out of range.
    GivenDims = 24,
    /// `bands` is out of range.
    Bands = 25,
    /// `ranker_count` is out of range.
    RankerCount = 26,
    /// `rare_one_in` is out of range.
    RareOneIn = 27,
    /// The segmenter's `area_min_px` is out of range.
    AreaMin = 28,
    /// A safety limit is out of range.
    SafetyLimit = 29,
    /// Volume `subject` of the envelope is inside out.
    InvertedVolume = 30,
    /// The pick policy is unknown.
    PolicyKind = 31,
    /// The pick policy asks for no picks, or too many.
    PolicyCount = 32,
    /// The pick policy names ranker `given`, which is missing or named twice.
    PolicyRanker = 33,
    /// Another setting of the segmenter is out of range.
    SegmentSetting = 34,
    /// `frame_rare_one_in` is out of range.
    FrameRareOneIn = 35,
    /// `autoencoder_bytes_max` is out of range.
    AutoencoderBytes = 36,

    /// Ranker `subject` has an unknown kind.
    UnknownRanker = 40,
    /// Ranker `subject` has an unknown representation.
    UnknownFeatures = 41,
    /// Ranker `subject` takes only `pixels`.
    NeedsCrops = 42,
    /// Ranker `subject` does not take `pixels`.
    NeedsVectors = 43,
    /// Ranker `subject` takes only `shape`.
    NeedsShape = 44,
    /// Ranker `subject` takes only one band.
    OneBandOnly = 45,
    /// Ranker `subject` has too many components, or none.
    Components = 46,
    /// Ranker `subject` has an inner window of `given` and an outer one of `limit`.
    Windows = 47,
    /// Another setting of ranker `subject` is out of range.
    RankerSetting = 48,

    /// The frame or crop is too wide, or empty.
    FrameWidth = 60,
    /// The frame or crop is too tall, or empty.
    FrameHeight = 61,
    /// Samples have 8 or 12 bits.
    SampleBits = 62,
    /// There are fewer samples than the sizes call for.
    PixelsShort = 63,
    /// The frame or strip has other bands than `limits.bands`.
    FrameBands = 64,
    /// The job has more targets or rows than there is room for.
    TooManyTargets = 65,
    /// The given outlines have more vertices than there is room for.
    TooManyPoints = 66,
    /// Outline `subject` has too many vertices, or none.
    OutlinePoints = 67,
    /// Outline `subject` leaves the frame.
    OutlineOutside = 68,
    /// A ranker reads `shape`, but only boxes were given.
    BoxHasNoShape = 69,
    /// A ranker reads representation `given`, which this job does not have.
    FeaturesUnavailable = 70,
    /// The values do not fill whole rows.
    PartialRow = 71,
    /// The purpose is unknown.
    UnknownPurpose = 72,
    /// A side of the frame is zero, or longer than any parameters allow.
    FrameSide = 73,
    /// `takes_frames` is zero, or asks for outlines that were not given.
    NoFrames = 74,
    /// The strip does not lie inside its frame.
    StripTop = 75,

    /// The buffer is smaller than a saved prior or a packet.
    BufferShort = 80,
    /// The bytes do not start with an envelope.
    NotAnEnvelope = 81,
    /// The envelope holds another kind of thing.
    WrongKind = 82,
    /// The envelope holds another version of the format.
    WrongVersion = 83,
    /// The bytes end too soon.
    Truncated = 84,
    /// The checksum does not match.
    Checksum = 85,
    /// The saved prior has `given` values of representation `subject`, and the rankers read `limit`.
    PriorFeatures = 86,
    /// The saved prior keeps other things about representation `subject` than the rankers read.
    PriorParts = 87,
    /// The rock model is malformed.
    RockModel = 88,
    /// The contents are not as long as their format says.
    WrongLength = 89,
    /// Neither slot holds a whole prior.
    NoWholeSlot = 90,
    /// The packet holds sol `limit`, and the frame is of sol `given`.
    OtherSol = 91,
    /// The autoencoder is malformed, or does not suit the parameters. The low byte of `subject` is
    /// its `Flaw`, and the next is the layer, counted from 1, or zero.
    Autoencoder = 92,
    /// A ranker is an autoencoder and no model is loaded, or a model came and no ranker is one.
    NoAutoencoder = 93,
}

/// A refusal: its cause, with the value and the limit where there are any.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error {
    /// What went wrong.
    pub cause: Cause,
    /// The ranker, target or volume concerned.
    pub subject: u32,
    /// The value that was refused.
    pub given: u32,
    /// The nearest value that is allowed.
    pub limit: u32,
}

impl Cause {
    /// The cause with this number.
    pub fn from_code(code: u32) -> Option<Self> {
        zerocopy::try_transmute!(code).ok()
    }

    /// Whether an error's `subject` is the ranker that cannot run.
    pub fn is_about_a_ranker(self) -> bool {
        (Self::UnknownRanker as u32..=Self::RankerSetting as u32).contains(&(self as u32))
    }

    /// An error of this cause.
    pub fn with(self, given: u32, limit: u32) -> Error {
        Error { cause: self, subject: 0, given, limit }
    }

    pub(crate) fn unless_within(self, given: u32, least: u32, most: u32) -> Result<(), Error> {
        let nearest = given.max(least).min(most);
        if (least..=most).contains(&given) { Ok(()) } else { Err(self.with(given, nearest)) }
    }

    pub(crate) fn unless_at_most(self, given: usize, most: usize) -> Result<(), Error> {
        if given <= most { Ok(()) } else { Err(self.with(word(given), word(most))) }
    }

    /// An error of this cause if `given` is less than `least`.
    pub fn unless_at_least(self, given: usize, least: usize) -> Result<(), Error> {
        if given >= least { Ok(()) } else { Err(self.with(word(given), word(least))) }
    }
}

fn word(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

impl Error {
    pub(crate) fn about(self, subject: usize) -> Self {
        Self { subject: word(subject), ..self }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        cause.with(0, 0)
    }
}
