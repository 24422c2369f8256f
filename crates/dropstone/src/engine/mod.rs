//! The engine's life cycle.

mod reading;

use dropstone_base::{ARENA_ALIGN, Carver, Progress, copy};
use dropstone_segment::{BUILT_IN_MODEL, Model};
use dropstone_wire::{Envelope, Format};
use zerocopy::IntoBytes;

use crate::error::{Cause, Error};
use crate::guard::{Guarded, Seal};
use crate::job::{Job, Purpose};
use crate::job_state::JobState;
use crate::ledger::Ledger;
use crate::memory::{Memory, part};
use crate::params::Params;
use crate::plan::{PARAMS_BYTES, Plan, SUMMARY_BYTES, Sizes};
use crate::stages::{Context, Stage, Work};
use crate::{rankers, stages};

/// What one call of [`Engine::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Step {
    /// The stage that it worked on. A step never crosses into another.
    pub stage: Stage,
    /// Whether the job is finished and its results can be read.
    pub done: bool,
}

/// Finds, ranks and picks targets, and keeps the prior, all inside one lent arena.
#[derive(Debug)]
pub struct Engine<'a> {
    params: &'a mut Params,
    /// What follows the parameters and the summary.
    arena: &'a mut [u8],
    sizes: Sizes,
    ledger: Ledger,
    /// The running job's stage, and its copy of the ledger.
    running: Option<(Work, Ledger)>,
    job: JobState<'a>,
}

impl<'a> Engine<'a> {
    /// The bytes of arena that `params` need, or what is wrong with them.
    pub fn required_bytes(params: &Params) -> Result<usize, Error> {
        Ok(Plan::new(params)?.arena_bytes())
    }

    /// Starts with an empty prior and the built-in rock model. The arena may hold anything, and
    /// must start on a multiple of [`ARENA_ALIGN`].
    pub fn init(params: &Params, arena: &'a mut [u8]) -> Result<Self, Error> {
        let offset = arena.as_ptr().addr() % ARENA_ALIGN;
        if offset != 0 {
            return Err(Cause::Misaligned.with(offset as u32, ARENA_ALIGN as u32));
        }
        let plan = Plan::new(params)?;
        Cause::ArenaShort.unless_at_least(arena.len(), plan.arena_bytes())?;
        let (start, arena) =
            arena.split_at_mut_checked(PARAMS_BYTES + SUMMARY_BYTES).ok_or(Cause::ArenaShort)?;
        let mut start = Carver::new(start);
        let (params, summary) = start.take_one().zip(start.take_one()).ok_or(Cause::ArenaShort)?;
        let mut engine = Self {
            params,
            arena,
            sizes: plan.sizes,
            ledger: Ledger::default(),
            running: None,
            job: JobState::new(summary),
        };
        engine.adopt(&plan)?;
        // The seal of zeros is zero, as the ledger has it.
        carve(engine.params, engine.sizes, engine.arena)?.priors[0].fill(0);
        engine.adopt_rock_model(BUILT_IN_MODEL)?;
        Ok(engine)
    }

    /// The plan that it runs by, unless the parameters are damaged.
    pub fn plan(&self) -> Result<Plan<'_>, Error> {
        let params = &*self.params;
        self.ledger.seals.check(Guarded::Params, Seal::of(params.as_bytes()))?;
        Ok(Plan { params, sizes: self.sizes })
    }

    /// Checks `job` and makes it the current one. A refusal changes nothing.
    pub fn begin(&mut self, job: &Job) -> Result<(), Error> {
        let plan = self.idle_plan()?;
        job.check(&plan)?;
        let is_ranked = job.purpose() != Purpose::Learn;
        if is_ranked && plan.params.has_autoencoder() && self.ledger.autoencoder_bytes == 0 {
            return Err(Cause::NoAutoencoder.into());
        }
        let row_count = job.rows(&plan) as u32;
        self.job.begin(job, row_count, self.ledger.waiting.targets);
        self.running = Some((Work::first(), self.ledger));
        Ok(())
    }

    /// Does up to `credit` units of the job that was begun, and at least one. No unit takes more
    /// than a million PowerPC instructions, and results do not depend on how credit is sliced.
    ///
    /// An error ends the job as [`abort`](Self::abort) does.
    pub fn step(&mut self, job: &mut Job, credit: u32) -> Result<Step, Error> {
        let (work, ledger) = self.running.as_mut().ok_or(Cause::NoJob)?;
        let stage = work.stage();
        let (plan, standing, state) =
            (&Plan { params: self.params, sizes: self.sizes }, &mut self.ledger, &mut self.job);
        // An upset in the count of rows must not lengthen the job.
        let has_room = state.summary.row_count <= plan.limits().targets_max;
        let outcome = match &mut Memory::carve(plan, self.arena) {
            Some(memory) if has_room => stages::run(
                work,
                job,
                credit,
                &mut Context { plan, standing, ledger, state, memory },
            ),
            _ => Err(Cause::Damaged.into()),
        };
        if outcome == Ok(Progress::Done) {
            (self.ledger, self.job.is_finished) = (*ledger, true);
        }
        if outcome != Ok(Progress::Pending) {
            self.running = None;
        }
        Ok(Step { stage, done: outcome?.is_done() })
    }

    /// Begins `job` and steps it to its end, for callers who have the time.
    pub fn run(&mut self, job: &mut Job) -> Result<(), Error> {
        self.begin(job)?;
        while !self.step(job, u32::MAX)?.done {}
        Ok(())
    }

    /// Drops the running job, if any. The prior and the waiting targets stay as they were.
    pub fn abort(&mut self) {
        self.running = None;
    }

    /// Returns to the prior from before the last commit or load. It works once, and only until
    /// the spare slot is needed again: for a commit, a load, or to rank with an empty prior.
    pub fn take_back(&mut self) -> Result<(), Error> {
        self.idle_plan()?;
        if !self.ledger.can_take_back {
            return Err(Cause::NothingToTakeBack.into());
        }
        self.ledger.switch();
        self.ledger.can_take_back = false;
        Ok(())
    }

    /// Checks `params` in full, then runs by them, with the prior and the waiting rows as they are.
    /// The limits, the number of rankers and what the prior keeps cannot change in this way.
    pub fn set_params(&mut self, params: &Params) -> Result<(), Error> {
        let (old, new) = (self.idle_plan()?, Plan::new(params)?);
        if !new.stores_as(&old) {
            return Err(Cause::NeedsRestart.into());
        }
        let scores_alike = (old.params.active_rankers(), &old.params.signature)
            == (params.active_rankers(), &params.signature);
        let loaded = carve(self.params, self.sizes, self.arena)?.autoencoder;
        if let loaded @ [_, ..] = part(loaded, 0, self.ledger.autoencoder_bytes as usize) {
            rankers::require_suited(params, loaded)?;
        }
        self.adopt(&new)?;
        if !scores_alike {
            self.ledger.drop_waiting_scores();
        }
        Ok(())
    }

    /// Checks an uplinked rock model in full, then replaces the current one. With no bytes, the
    /// built-in model comes back.
    pub fn load_rock_model(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if !self.idle_plan()?.takes_frames() {
            return Err(Cause::NoFrames.into());
        } else if bytes.is_empty() {
            return self.adopt_rock_model(BUILT_IN_MODEL);
        }
        // The model's own check bounds its length, and so the time that the checksum takes.
        Model::new(Envelope::unverified(Format::ROCK_MODEL, bytes)?.contents)?;
        self.adopt_rock_model(Envelope::open(Format::ROCK_MODEL, bytes)?.contents)
    }

    /// Writes checked parameters to the arena, if it has room for their plan.
    fn adopt(&mut self, plan: &Plan) -> Result<(), Error> {
        let given_bytes = PARAMS_BYTES + SUMMARY_BYTES + self.arena.len();
        Cause::ArenaShort.unless_at_least(given_bytes, plan.arena_bytes())?;
        *self.params = *plan.params;
        *self.ledger.seals.of(Guarded::Params) = Seal::of(plan.params.as_bytes());
        (self.sizes, self.ledger.is_fitted, self.job.is_finished) = (plan.sizes, false, false);
        Ok(())
    }

    fn adopt_rock_model(&mut self, contents: &[u8]) -> Result<(), Error> {
        let place = carve(self.params, self.sizes, self.arena)?.rock_model;
        copy(place, contents);
        *self.ledger.seals.of(Guarded::RockModel) = Seal::of(place);
        Ok(())
    }

    fn idle_plan(&self) -> Result<Plan<'_>, Error> {
        if self.running.is_some() { Err(Cause::Busy.into()) } else { self.plan() }
    }
}

fn carve<'m>(params: &Params, sizes: Sizes, arena: &'m mut [u8]) -> Result<Memory<'m>, Error> {
    Memory::carve(&Plan { params, sizes }, arena).ok_or(Cause::Damaged.into())
}
