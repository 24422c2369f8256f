//! The checks made before a job begins.

use dropstone_base::Frame;

use crate::error::{Cause, Error};
use crate::job::Job;
use crate::pairing::Features;
use crate::plan::Plan;
use crate::stages::{TILE_SIDE_PX, tile_starts};

impl Job<'_> {
    pub(crate) fn check(&self, plan: &Plan) -> Result<(), Error> {
        let limits = plan.limits();
        Cause::TooManyTargets.unless_at_most(self.rows(plan), limits.targets_max as usize)?;
        match self {
            Self::Frame { frame, outlines, .. } => {
                if !plan.takes_frames() || outlines.is_none() && !plan.segments() {
                    return Err(Cause::NoFrames.into());
                }
                admit(plan, frame)?;
                if outlines.is_some_and(|outlines| outlines.boxes) && plan.uses(Features::Shape) {
                    return Err(Cause::BoxHasNoShape.into());
                }
                if let Some(given) = outlines {
                    limits.admit_outlines(given.point_counts.len(), given.points.len())?;
                }
                require_only(
                    plan,
                    &[
                        Features::Shape,
                        Features::Stats,
                        Features::Texture,
                        Features::Pixels,
                        Features::Spectral,
                    ],
                )
            }
            Self::Strip { strip, place, .. } => {
                admit(plan, strip)?;
                Cause::FrameHeight.unless_within(strip.height_px(), TILE_SIDE_PX, TILE_SIDE_PX)?;
                Cause::FrameWidth.unless_within(strip.width_px(), TILE_SIDE_PX, u32::MAX)?;
                Cause::FrameHeight.unless_within(
                    place.frame_height_px,
                    TILE_SIDE_PX,
                    u16::MAX.into(),
                )?;
                Cause::StripTop.unless_within(
                    place.top_px,
                    0,
                    place.frame_height_px - TILE_SIDE_PX,
                )?;
                let tiles = tile_starts(strip.width_px()).len();
                Cause::TooManyTargets.unless_at_most(tiles, limits.targets_max as usize)?;
                require_no_outline(plan)
            }
            Self::Vectors { values, .. } => {
                if self.rows(plan) * limits.given_dims as usize != values.len() {
                    return Err(Cause::PartialRow.with(values.len() as u32, limits.given_dims));
                }
                require_only(plan, &[Features::Given])
            }
            Self::Crops { sizes, pixels, .. } => {
                let mut needed = 0usize;
                for (index, size) in sizes.iter().enumerate() {
                    limits.admit(size.width_px, size.height_px).map_err(|e| e.about(index))?;
                    let samples = size.width_px * size.height_px * limits.bands;
                    needed = needed.saturating_add(samples as usize);
                }
                Cause::PixelsShort.unless_at_least(pixels.count(), needed)?;
                require_no_outline(plan)
            }
            Self::SavePrior(bytes) => {
                Cause::BufferShort.unless_at_least(bytes.len(), plan.saved_prior_bytes())
            }
            Self::SaveToSlots([first, second]) => Cause::BufferShort
                .unless_at_least(first.len().min(second.len()), plan.saved_prior_bytes()),
            Self::LoadAutoencoder(_) if !plan.params.has_autoencoder() => {
                Err(Cause::NoAutoencoder.into())
            }
            Self::Commit
            | Self::LoadPrior(_)
            | Self::LoadFromSlots(_)
            | Self::LoadAutoencoder(_) => Ok(()),
        }
    }
}

fn admit(plan: &Plan, frame: &Frame) -> Result<(), Error> {
    let limits = plan.limits();
    limits.admit(frame.width_px(), frame.height_px())?;
    Cause::FrameBands.unless_within(frame.bands(), limits.bands, limits.bands)
}

/// Crops and tiles have no outline, and those of several bands no grey.
fn require_no_outline(plan: &Plan) -> Result<(), Error> {
    let grey = [Features::Pixels, Features::Spectral, Features::Stats, Features::Texture];
    require_only(plan, if plan.limits().bands == 1 { &grey } else { &grey[..2] })
}

/// Refuses a job that cannot give every ranker the representation that it reads.
fn require_only(plan: &Plan, offered: &[Features]) -> Result<(), Error> {
    match Features::ALL.into_iter().find(|f| plan.uses(*f) && !offered.contains(f)) {
        Some(missing) => Err(Cause::FeaturesUnavailable.with(missing as u32, 0)),
        None => Ok(()),
    }
}
