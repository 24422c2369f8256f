//! Errors in words, for the ground. Flight code that never formats one links none of this.

use core::fmt::{self, Display, Formatter};

use dropstone_autoencoder::ModelError;

use crate::error::{Cause, Error};
use crate::guard::Guarded;
use crate::pairing::Features;

impl core::error::Error for Error {}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { cause, subject, given, limit } = *self;
        let features = |code| Features::from_code(code).map_or("unknown", Features::name);
        let mut range = |name: &str| {
            let side = if given > limit { "most" } else { "least" };
            write!(f, "{name} is {given}, but must be at {side} {limit}")
        };
        match cause {
            Cause::ArenaShort => range("the arena's size in bytes"),
            Cause::NoSuchRanker => range("the ranker's index"),
            Cause::WidthMax => range("width_max_px"),
            Cause::HeightMax => range("height_max_px"),
            Cause::TargetsMax => range("targets_max"),
            Cause::SolTargetsMax => range("sol_targets_max"),
            Cause::GivenDims => range("the number of columns"),
            Cause::Bands => range("the number of bands"),
            Cause::RankerCount => range("the number of rankers"),
            Cause::RareOneIn => range("rare_one_in"),
            Cause::FrameRareOneIn => range("frame_rare_one_in"),
            Cause::StripTop => range("the strip's top row"),
            Cause::AutoencoderBytes => range("autoencoder_bytes_max"),
            Cause::SegmentSetting => range("confidence_min_q4"),
            Cause::SafetyLimit => range("a safety limit, in its fixed point,"),
            Cause::AreaMin => range("area_min_px"),
            Cause::PolicyCount => range("the number of picks"),
            Cause::RankerSetting => range("a setting of the ranker"),
            Cause::FrameWidth => range("the width"),
            Cause::FrameHeight => range("the height"),
            Cause::PixelsShort => range("the number of samples"),
            Cause::TooManyTargets => range("the number of targets"),
            Cause::TooManyPoints => range("the number of given vertices (given_points_max)"),
            Cause::OutlinePoints => range("the number of vertices in an outline"),
            Cause::BufferShort => range("the buffer's size in bytes"),

            Cause::NullPointer => f.write_str("a pointer is null"),
            Cause::Misaligned => write!(f, "a pointer is {given} bytes past a multiple of {limit}"),
            Cause::NotAnEngine => f.write_str("the pointer is not to an engine"),
            Cause::LengthImpossible => f.write_str("a list is longer than the address space"),
            Cause::Busy => f.write_str("a job is running: step it to its end, or abort it"),
            Cause::NoJob => f.write_str("no job is running"),
            Cause::NoResults => f.write_str("no job has finished since the last one began"),
            Cause::JobChanged => f.write_str("the job differs from the one that was begun"),
            Cause::NothingToTakeBack => f.write_str("no earlier prior is left to return to"),
            Cause::Damaged => {
                let part = Guarded::from_code(subject).map_or("working memory", Guarded::name);
                write!(f, "the engine found damage in RAM, in its {part}")
            }
            Cause::NeedsRestart => f.write_str(
                "the new parameters change the limits, the number of rankers or what the prior \
                 keeps, so the engine must be started again with them",
            ),
            Cause::Overlap => f.write_str("a buffer overlaps the arena or another buffer"),
            Cause::NoFrames => f.write_str(
                "the engine is set to take no frames, or only outlined ones (takes_frames)",
            ),
            Cause::WrongLength => {
                write!(f, "its contents have {given} bytes, which its format does not allow")
            }
            Cause::NoWholeSlot => f.write_str("neither slot holds a whole prior"),
            Cause::OtherSol => {
                write!(f, "the packet is of sol {limit}, not {given}: send it, and zero it")
            }
            Cause::InvertedVolume => write!(f, "envelope volume {subject} has a min above its max"),
            Cause::PolicyKind => write!(f, "{given} is not a pick policy"),
            Cause::PolicyRanker => write!(
                f,
                "the pick policy needs rankers that are configured and differ; ranker {given}, \
                 counted from 0, is not such"
            ),
            Cause::UnknownRanker => write!(f, "{given} is not a kind of ranker"),
            Cause::UnknownFeatures => write!(f, "{given} is not a representation"),
            Cause::UnknownPurpose => write!(f, "{given} is not a purpose"),
            Cause::NeedsCrops => {
                f.write_str("it looks at each pixel among its neighbours, so it takes only pixels")
            }
            Cause::NeedsVectors => f.write_str(
                "it needs a short vector, or for rx two or more bands, not 4,096 pixel values",
            ),
            Cause::NeedsShape => {
                f.write_str("it weighs the values of shape, so it takes only shape")
            }
            Cause::OneBandOnly => write!(f, "it takes crops of one band, not {given}"),
            Cause::Components => write!(
                f,
                "k is {given}, but must be from 1 to {limit}: a vector must keep a residual to \
                 score, and only so many components of a crop are kept"
            ),
            Cause::Windows => write!(
                f,
                "windows of {given} and {limit} pixels: both must be odd, the inner one smaller, \
                 and the outer one inside the crop"
            ),
            Cause::FrameSide => {
                write!(f, "a side is {given} pixels, but must be from 1 to {limit}")
            }
            Cause::SampleBits => write!(f, "samples have 8 or 12 bits, not {given}"),
            Cause::FrameBands => {
                write!(f, "it has {given} bands, and the engine is set for {limit}")
            }
            Cause::OutlineOutside => {
                write!(f, "outline {subject}, counted from 0, leaves the frame")
            }
            Cause::BoxHasNoShape => f.write_str(
                "a box does not give a rock's shape: give polygons, or use stats or pixels",
            ),
            Cause::FeaturesUnavailable => {
                write!(f, "a ranker reads {}, which this input does not have", features(given))
            }
            Cause::PartialRow => write!(f, "{given} values do not fill rows of {limit}"),
            Cause::NotAnEnvelope => f.write_str("it is not a file that dropstone wrote"),
            Cause::WrongKind => write!(f, "it holds stored kind {given}, not kind {limit}"),
            Cause::WrongVersion => write!(f, "it has format version {given}; {limit} is read"),
            Cause::Truncated => write!(f, "it is cut short: {given} of {limit} bytes are there"),
            Cause::Checksum => write!(f, "it is damaged: checksum {given:08x}, not {limit:08x}"),
            Cause::PriorFeatures => {
                f.write_str("it was made with another representation: ")?;
                match (features(subject), given, limit) {
                    (name, 0, _) => write!(f, "it has no {name}, which these rankers read"),
                    (name, _, 0) => write!(f, "it has {name}, which these rankers do not read"),
                    (name, ..) => {
                        write!(f, "it has {given} values of {name}, and these rankers read {limit}")
                    }
                }
            }
            Cause::PriorParts => write!(
                f,
                "it keeps other things about {} than these rankers read: use the rankers that made it",
                features(subject)
            ),
            Cause::Autoencoder => match zerocopy::try_transmute!(subject & 0xFF) {
                Ok(flaw) => {
                    ModelError { flaw, layer: (subject >> 8).checked_sub(1), value: given, limit }
                        .fmt(f)
                }
                Err(_) => f.write_str("the autoencoder cannot be used"),
            },
            Cause::NoAutoencoder => {
                f.write_str("an autoencoder needs both a ranker of its kind and a loaded model")
            }
            Cause::RockModel => f.write_str("it is not a rock model that this version can use"),
        }
    }
}
