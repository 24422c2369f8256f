//! The order of the stages within each kind of job.

mod brighten;
mod choose;
mod clear;
mod commit;
mod describe;
mod finish;
mod judge;
mod keep;
mod outline;
mod rank;
mod scan;
mod stage;
mod store;
mod sweep;
mod tiles;
mod uplink;

use dropstone_base::Progress;
use dropstone_geometry::ZoneCursor;

use self::clear::Clear;
use self::commit::{Build, Source};
pub(crate) use self::describe::Workbench;
pub(crate) use self::judge::Judge;
use self::rank::Rank;
pub use self::stage::Stage;
use self::store::Save;
use self::sweep::{Pass, Sweep};
pub use self::tiles::{TILE_SIDE_PX, tile_starts};
use crate::error::{Cause, Error};
use crate::job::{Job, Purpose};
use crate::job_state::JobState;
use crate::ledger::Ledger;
use crate::memory::Memory;
use crate::plan::Plan;
use crate::prior::Tally;

/// Everything that a stage may read or change.
pub(crate) struct Context<'s, 'a, 'm> {
    pub plan: &'s Plan<'s>,
    /// The ledger as it stands if the job is aborted.
    pub standing: &'s mut Ledger,
    /// The job's own copy.
    pub ledger: &'s mut Ledger,
    pub state: &'s mut JobState<'a>,
    pub memory: &'s mut Memory<'m>,
}

/// The running stage's cursor.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Work {
    Sweep(Sweep),
    Zones(ZoneCursor),
    Brighten(brighten::Brighten),
    Cut(tiles::Cut),
    Segment(dropstone_segment::Cursor),
    Adopt(outline::Adopt),
    Clear(Clear),
    Describe(describe::Describe),
    /// With no prior yet, the job's own rows stand in for one.
    StandIn(Build),
    Rank(Rank),
    Judge(Judge),
    Choose,
    Commit(Build),
    Survey(store::Survey),
    Save(Save),
    Load(store::Load),
    Uplink(uplink::Uplink),
    Finish,
}

/// Spends `credit` on `work`, stopping early where the stage changes.
pub(crate) fn run(
    work: &mut Work,
    job: &mut Job,
    credit: u32,
    context: &mut Context,
) -> Result<Progress, Error> {
    let stage = work.stage();
    for _ in 0..credit.max(1) {
        if work.advance(job, context)?.is_done() {
            let Some(next) = work.next(job, context) else { return Ok(Progress::Done) };
            *work = next;
        }
        if work.stage() != stage {
            break;
        }
    }
    Ok(Progress::Pending)
}

impl Work {
    pub fn first() -> Self {
        Self::Sweep(Sweep::of(Pass::CheckBefore))
    }

    pub fn stage(&self) -> Stage {
        match self {
            Self::Sweep(_) | Self::Finish => Stage::Guard,
            Self::Zones(_) | Self::Clear(_) => Stage::Clearance,
            Self::Brighten(_) | Self::Cut(_) | Self::Segment(_) | Self::Adopt(_) => Stage::Segment,
            Self::Describe(_) => Stage::Features,
            Self::StandIn(_) => Stage::Fit,
            Self::Rank(rank) => rank.stage(),
            Self::Judge(_) => Stage::Judge,
            Self::Choose => Stage::Pick,
            Self::Commit(_) => Stage::Commit,
            Self::Survey(_) | Self::Save(_) | Self::Load(_) | Self::Uplink(_) => Stage::Store,
        }
    }

    fn advance(&mut self, job: &mut Job, context: &mut Context) -> Result<Progress, Error> {
        match (self, job) {
            (Self::Sweep(sweep), job) => sweep.advance(job, context),
            (Self::Zones(cursor), Job::Frame { frame, info, .. }) => {
                let (safety, zones) = (&context.plan.params.safety, &mut *context.memory.zones);
                Ok(cursor.advance(&info.view, safety, frame.width_px(), frame.height_px(), zones))
            }
            (Self::Brighten(cursor), Job::Frame { frame, .. }) => {
                Ok(cursor.advance(frame, context.memory.brightness))
            }
            (Self::Cut(cut), Job::Strip { strip, place, .. }) => {
                Ok(cut.advance(strip, place.top_px, context))
            }
            (Self::Segment(cursor), Job::Frame { frame, .. }) => {
                outline::segment(cursor, frame, context)
            }
            (Self::Adopt(adopt), Job::Frame { frame, outlines: Some(outlines), .. }) => {
                adopt.advance(frame, outlines, context)
            }
            (Self::Clear(clear), Job::Frame { frame, info, .. }) => {
                Ok(clear.advance(frame, &info.view, context))
            }
            (Self::Describe(describe), job) => describe.advance(job, context),
            (Self::StandIn(build), _) => build.advance(Source::OwnRows, context),
            (Self::Rank(rank), _) => rank.advance(context),
            (Self::Judge(judge), _) => judge.advance(context),
            (Self::Choose, job) => Ok(choose(job, context)),
            (Self::Commit(build), Job::Commit) => build.advance(Source::Waiting, context),
            (Self::Survey(survey), job) => survey.advance(job, context),
            (Self::Save(save), job) => save.advance(job, context),
            (Self::Load(load), job) => load.advance(job, context),
            (Self::Uplink(uplink), Job::LoadAutoencoder(bytes)) => uplink.advance(bytes, context),
            (Self::Finish, job) => finish::finish(job, context),
            _ => Err(Cause::JobChanged.into()),
        }
    }

    /// What follows once this is done; `None` at the end of the job.
    fn next(&self, job: &Job, context: &mut Context) -> Option<Self> {
        let has_outlines = matches!(job, Job::Frame { outlines: Some(_), .. });
        let ranks = context.state.is_ranked && context.state.summary.row_count > 0;
        let has_prior = !context.plan.reads_prior() || context.prior_tally().targets > 0;
        let ranker_count = context.plan.params.active_rankers().len();
        Some(match self {
            Self::Sweep(Sweep { pass: Pass::CheckBefore, .. }) => Self::opening(job),
            Self::Zones(_) if context.plan.limits().bands > 1 => Self::Brighten(Default::default()),
            Self::Zones(_) | Self::Brighten(_) if has_outlines => Self::Adopt(Default::default()),
            Self::Zones(_) | Self::Brighten(_) => Self::Segment(Default::default()),
            Self::Segment(cursor) => Self::Clear(Clear::of(cursor.region_count())),
            Self::Adopt(adopt) => Self::Clear(Clear::of(adopt.count())),
            Self::Clear(_) | Self::Cut(_) => Self::Describe(Default::default()),
            Self::Describe(_) if !ranks => Self::Choose,
            Self::Describe(_) if !has_prior => Self::StandIn(Build::default()),
            Self::Describe(_) | Self::StandIn(_) => Self::Rank(Rank::of(0, context.ledger)),
            Self::Rank(rank) => Self::Judge(Judge::of(rank.ranker())),
            Self::Judge(judge) if judge.ranker() + 1 < ranker_count => {
                Self::Rank(Rank::of(judge.ranker() + 1, context.ledger))
            }
            Self::Judge(_) => {
                context.ledger.is_fitted = has_prior;
                Self::Choose
            }
            Self::Survey(survey) if matches!(job, Job::SaveToSlots(_)) => {
                Self::Save(Save::Start { sequence: survey.next_sequence() })
            }
            Self::Survey(_) => Self::Load(Default::default()),
            Self::Choose | Self::Commit(_) | Self::Save(_) | Self::Load(_) | Self::Uplink(_) => {
                Self::Sweep(Sweep::of(Pass::Seal))
            }
            Self::Sweep(Sweep { pass: Pass::Seal, .. }) => Self::Sweep(Sweep::of(Pass::CheckAfter)),
            Self::Sweep(Sweep { pass: Pass::CheckAfter, .. }) => Self::Finish,
            Self::Finish => return None,
        })
    }

    fn opening(job: &Job) -> Self {
        match job {
            Job::Frame { .. } => Self::Zones(ZoneCursor::default()),
            Job::Strip { .. } => Self::Cut(Default::default()),
            Job::Vectors { .. } | Job::Crops { .. } => Self::Describe(Default::default()),
            Job::Commit => Self::Commit(Build::default()),
            Job::SavePrior(_) => Self::Save(Save::Start { sequence: 0 }),
            Job::LoadPrior(_) => Self::Load(Default::default()),
            Job::LoadAutoencoder(_) => Self::Uplink(Default::default()),
            Job::SaveToSlots(_) | Job::LoadFromSlots(_) => Self::Survey(Default::default()),
        }
    }
}

fn choose(job: &Job, context: &mut Context) -> Progress {
    match job {
        Job::Frame { outlines, .. } => choose::pick(outlines.is_some(), context),
        Job::Strip { place, .. } if context.state.is_ranked => scan::add_strip(*place, context),
        _ => {}
    }
    if job.purpose() != Purpose::Rank {
        keep::keep(job, context);
    }
    Progress::Done
}

impl Context<'_, '_, '_> {
    fn prior_tally(&mut self) -> Tally {
        Tally::of_slot(self.ledger.slots(&mut self.memory.priors).0)
    }

    /// Before the spare slot is written. Not even an abort brings its prior back.
    fn spoil_spare(&mut self) {
        (self.standing.can_take_back, self.ledger.can_take_back) = (false, false);
    }

    /// Makes the spare slot the prior, for which nothing waits.
    fn switch_priors(&mut self) {
        self.ledger.switch();
        self.ledger.drop_waiting_rows();
        self.ledger.drop_waiting_scores();
    }
}
