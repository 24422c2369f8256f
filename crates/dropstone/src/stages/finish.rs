//! The last unit of every job, after which its results can be read.

use dropstone_base::{Frame, Point, Progress};
use dropstone_geometry::{View, WhyNot, assess};

use super::Context;
use super::store::Save;
use super::uplink::Uplink;
use crate::calibration::Scorer;
use crate::error::{Cause, Error};
use crate::guard::{Guarded, seal_of_results};
use crate::job::Job;
use crate::memory::part;
use crate::prior::{Slot, Tally};

#[inline(never)]
pub(super) fn finish(job: &mut Job, context: &mut Context) -> Result<Progress, Error> {
    if context.state.summary.pick_count > 0 && context.state.target_count() == 0 {
        return Err(Error::from(Cause::Damaged).about(Guarded::Results as usize));
    }
    match job {
        Job::Frame { frame, info, .. } => clear_picks_again(frame, &info.view, context)?,
        Job::SavePrior(_) | Job::SaveToSlots(_) => Save::finish(job, context)?,
        Job::LoadAutoencoder(bytes) => Uplink::finish(bytes, context)?,
        _ => {}
    }
    let (plan, ledger, summary) = (context.plan, &*context.ledger, &mut context.state.summary);
    let (active, _) = ledger.slots(&mut context.memory.priors);
    (summary.prior, summary.slot) = (Tally::of_slot(active), context.state.slot);
    let calibrations = Slot::of(plan, active).calibrations;
    let count = |index: usize| {
        let scorer = || Scorer::of(plan.params, index, ledger.autoencoder_checksum);
        calibrations.get(index).map_or(0, |calibration| calibration.count(&scorer()))
    };
    (summary.history_scores, summary.history_frames) =
        (count(0), count(plan.params.active_rankers().len()));
    let targets = part(context.memory.targets, 0, context.state.target_count());
    *context.ledger.seals.of(Guarded::Results) = seal_of_results(context.state.summary, targets);
    Ok(Progress::Done)
}

/// The targets have lain unsealed since they were cleared, so each pick's aim is worked out anew.
fn clear_picks_again(frame: &Frame, view: &View, context: &mut Context) -> Result<(), Error> {
    let (summary, memory) = (&context.state.summary, &mut context.memory);
    let targets = &*part(memory.targets, 0, summary.row_count as usize);
    let damaged = Error::from(Cause::Damaged).about(Guarded::Results as usize);
    for choice in summary.picks.get(..summary.pick_count as usize).ok_or(damaged)? {
        let target = targets.get(choice.pick.target as usize).ok_or(damaged)?;
        let (Ok(x), Ok(y)) = (target.aim_x.try_into(), target.aim_y.try_into()) else {
            return Err(damaged);
        };
        let (safety, width_px, height_px) =
            (&context.plan.params.safety, frame.width_px(), frame.height_px());
        let aim =
            assess(view, safety, memory.zones, width_px, height_px, Point { x, y }, target.area_px);
        if aim != target.aim || aim.verdict() != WhyNot::Cleared {
            return Err(damaged);
        }
    }
    Ok(())
}
