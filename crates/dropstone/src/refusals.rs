//! The other crates' errors, as the engine's.

use dropstone_autoencoder as autoencoder;
use dropstone_base::FrameError;
use dropstone_base::limits::{BANDS_MAX, FRAME_SIDE_MAX_PX};
use dropstone_geometry::SafetyError;
use dropstone_pick::{PICKS_MAX, PolicyError};
use dropstone_ranker::Unsuited;
use dropstone_segment::{ModelError, SegmentParamsError};
use dropstone_wire::WireError;

use crate::error::{Cause, Error};

impl From<FrameError> for Error {
    fn from(error: FrameError) -> Self {
        match error {
            FrameError::Side { side_px } => Cause::FrameSide.with(side_px, FRAME_SIDE_MAX_PX),
            FrameError::Bands { bands } => Cause::Bands.with(bands, bands.clamp(1, BANDS_MAX)),
            FrameError::PixelsShort { given, needed } => Cause::PixelsShort.with(given, needed),
        }
    }
}

impl From<Unsuited> for Error {
    fn from(unsuited: Unsuited) -> Self {
        match unsuited {
            Unsuited::NeedsCrops => Cause::NeedsCrops.into(),
            Unsuited::NeedsVectors => Cause::NeedsVectors.into(),
            Unsuited::OneBandOnly { bands } => Cause::OneBandOnly.with(bands, 1),
            Unsuited::Components { k, k_max } => Cause::Components.with(k, k_max),
            Unsuited::Windows { inner_px, outer_px } => Cause::Windows.with(inner_px, outer_px),
            Unsuited::Setting { given, limit } => Cause::RankerSetting.with(given, limit),
        }
    }
}

impl From<WireError> for Error {
    fn from(error: WireError) -> Self {
        match error {
            WireError::NotAnEnvelope => Cause::NotAnEnvelope.into(),
            WireError::Format { found, wanted } if found.kind != wanted.kind => {
                Cause::WrongKind.with(found.kind.into(), wanted.kind.into())
            }
            WireError::Format { found, wanted } => {
                Cause::WrongVersion.with(found.version.into(), wanted.version.into())
            }
            WireError::Truncated { given_bytes, needed_bytes } => {
                Cause::Truncated.with(given_bytes, needed_bytes)
            }
            WireError::Checksum { computed, stored } => Cause::Checksum.with(computed, stored),
        }
    }
}

impl From<SegmentParamsError> for Error {
    fn from(error: SegmentParamsError) -> Self {
        match error {
            SegmentParamsError::AreaMin { area_min_px, sheet_area_px } => {
                Cause::AreaMin.with(area_min_px, area_min_px.min(sheet_area_px).max(1))
            }
            SegmentParamsError::Confidence { given_q4, max_q4 } => {
                Cause::SegmentSetting.with(given_q4, max_q4)
            }
        }
    }
}

impl From<ModelError> for Error {
    fn from(_: ModelError) -> Self {
        Cause::RockModel.into()
    }
}

impl From<autoencoder::ModelError> for Error {
    fn from(
        autoencoder::ModelError { flaw, layer, value, limit }: autoencoder::ModelError,
    ) -> Self {
        let subject = flaw as u32 | layer.map_or(0, |layer| layer.wrapping_add(1)) << 8;
        Self { cause: Cause::Autoencoder, subject, given: value, limit }
    }
}

impl From<SafetyError> for Error {
    fn from(error: SafetyError) -> Self {
        match error {
            SafetyError::TooLarge { given, max, .. } => Cause::SafetyLimit.with(given, max),
            SafetyError::InvertedVolume { index } => {
                Self::from(Cause::InvertedVolume).about(index as usize)
            }
        }
    }
}

impl From<PolicyError> for Error {
    fn from(error: PolicyError) -> Self {
        match error {
            PolicyError::Kind { kind } => Cause::PolicyKind.with(kind, 0),
            PolicyError::Count { count } => {
                Cause::PolicyCount.with(count, count.clamp(1, PICKS_MAX as u32))
            }
            PolicyError::NoSuchRanker { ranker, .. } | PolicyError::SameRanker { ranker } => {
                Cause::PolicyRanker.with(ranker, 0)
            }
        }
    }
}
