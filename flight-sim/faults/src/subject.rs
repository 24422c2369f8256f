//! An engine with a prior, and a synthetic job to run on it again and again.

use std::ops::Range;

use anyhow::{Result, ensure};
use dropstone::geometry::{WhyNot, assess};
use dropstone::wire::{Format, HEADER_BYTES, header_of};
use dropstone::{
    BUILT_IN_ROCK_MODEL, Frame, FrameInfo, Params, Pixels, Plan, Point, Purpose, RankerKind, Stamp,
    StripPlace, TILE_SIDE_PX, ZoneMap,
};
use flight_sim_replay::config::RankerConfig;
use flight_sim_replay::{Bench, Computer, Config, Downlink, Target, flight_view};
use flight_sim_synth::{Scene, Traverse};

/// Small frames make a campaign quick, and an arena in which little lies idle.
const FRAME_SIDE_PX: u32 = 128;
const PRIOR_SOLS: u32 = 8;
const BUFFER_BYTES: usize = 512 * 1024;

pub struct Subject {
    pub computer: Computer,
    target: Target,
    params: Params,
    scene: Scene,
    /// Rises with each job, so that its rows are kept.
    sol: u32,
    pub prior: Vec<u8>,
    /// The rock model or the autoencoder.
    pub model: Vec<u8>,
    pub packet: Vec<u8>,
    /// The steps of a job and of a commit, when nothing goes wrong.
    pub steps: [u32; 2],
}

impl Subject {
    /// The default engine, on a frame that has both targets that are cleared and some that are not.
    pub fn rocks(target: Target, seed: u64) -> Result<Self> {
        let mut params = Params::default();
        (params.limits.width_max_px, params.limits.height_max_px) = (FRAME_SIDE_PX, FRAME_SIDE_PX);
        (params.limits.targets_max, params.limits.sol_targets_max) = (8, 8);
        params.segment.area_min_px = 12;
        let start = header_of(Format::ROCK_MODEL, BUILT_IN_ROCK_MODEL);
        let traverse = Traverse::grey(seed, FRAME_SIDE_PX);
        let mut subject =
            Self::new(target, params, [&start, BUILT_IN_ROCK_MODEL].concat(), &traverse)?;
        for index in PRIOR_SOLS.. {
            ensure!(index < 1000, "no synthetic sol of seed {seed} has both kinds of target");
            subject.scene = traverse.sol(index);
            let Downlink { summary, targets, .. } = subject.job()?;
            if summary.pick_count > 0
                && targets.iter().any(|it| it.aim.verdict() != WhyNot::Cleared)
            {
                break;
            }
        }
        subject.rehearse()
    }

    /// `nearest` and the small autoencoder, on one six-band tile.
    pub fn tiles(target: Target, seed: u64) -> Result<Self> {
        let mut config = Config::default();
        let ranker = |kind| RankerConfig { kind: Some(kind), ..RankerConfig::default() };
        config.rankers = [RankerKind::Nearest, RankerKind::Autoencoder].map(ranker).into();
        (config.frame_rare_one_in, config.prior_for_any_ranker) = (Some(20), Some(false));
        let limits = &mut config.limits;
        (limits.takes_frames, limits.bands) = (Some(false), Some(6));
        (limits.width_max_px, limits.targets_max, limits.sol_targets_max) =
            (Some(TILE_SIDE_PX), Some(1), Some(1));
        let traverse = Traverse { bands: 6, ..Traverse::colour(seed, TILE_SIDE_PX, TILE_SIDE_PX) };
        Self::new(target, config.flight_params()?, config.autoencoder()?, &traverse)?.rehearse()
    }

    fn new(target: Target, params: Params, model: Vec<u8>, traverse: &Traverse) -> Result<Self> {
        let computer = Computer::start(Bench::on(target), &params, BUFFER_BYTES)?;
        let (sol, prior, packet, steps) = Default::default();
        let mut subject = Self {
            computer,
            target,
            params,
            scene: traverse.sol(0),
            sol,
            prior,
            model,
            packet,
            steps,
        };
        subject.load_model(&subject.model.clone())?;
        for index in 0..PRIOR_SOLS {
            subject.scene = traverse.sol(index);
            subject.job()?;
            subject.computer.commit()?;
        }
        subject.prior = subject.computer.save_prior()?;
        Ok(subject)
    }

    fn rehearse(mut self) -> Result<Self> {
        self.restart()?;
        self.job()?;
        self.steps[0] = self.computer.usage()?.last_job_steps;
        self.computer.pack_results(&mut self.packet)?;
        self.computer.commit()?;
        self.steps[1] = self.computer.usage()?.last_job_steps;
        self.restart().and(Ok(self))
    }

    /// Starts the engine again from the stored state, which leaves the prior in the second slot.
    pub fn restart(&mut self) -> Result<()> {
        self.computer.reset()?;
        self.computer.load_prior(&self.prior)?;
        self.load_model(&self.model.clone())
    }

    /// The same on a new computer, for when the old one may have crashed.
    pub fn reboot(&mut self) -> Result<()> {
        self.computer = Computer::start(Bench::on(self.target), &self.params, BUFFER_BYTES)?;
        self.restart()
    }

    pub fn params(&self) -> &Params {
        &self.params
    }

    pub fn model_name(&self) -> &'static str {
        if self.params.has_autoencoder() { "autoencoder" } else { "rock model" }
    }

    pub fn load_model(&mut self, model: &[u8]) -> Result<()> {
        if self.params.has_autoencoder() {
            self.computer.load_autoencoder(model)
        } else {
            self.computer.load_rock_model(model)
        }
    }

    /// Ranks the frame or the tile as that of a new sol.
    pub fn job(&mut self) -> Result<Downlink> {
        self.sol += 1;
        let stamp = Stamp { sol: self.sol, ..Stamp::default() };
        let (counts, side_px) = (self.scene.bands.concat(), self.scene.frame.width_px);
        let frame =
            Frame::with_bands(side_px, side_px, self.params.limits.bands, Pixels::Bits12(&counts))
                .map_err(dropstone::Error::from)?;
        if self.params.has_autoencoder() {
            let place = StripPlace { stamp, top_px: 0, frame_height_px: side_px };
            return self.computer.strip(frame, place, Purpose::RankAndLearn);
        }
        let view = flight_view(&self.scene.frame.view, None, &[])?;
        self.computer.frame(frame, &FrameInfo { stamp, view }, None)
    }

    /// Whether each pick points just where the undamaged geometry clears.
    pub fn has_safe_picks(&self, Downlink { summary, targets, .. }: &Downlink) -> Result<bool> {
        let view = flight_view(&self.scene.frame.view, None, &[])?;
        let is_safe = |target: &dropstone::Target| {
            let (point, side_px) =
                (Point { x: target.aim_x as u16, y: target.aim_y as u16 }, FRAME_SIDE_PX);
            let aim = assess(
                &view,
                &self.params.safety,
                &ZoneMap::GROUND,
                side_px,
                side_px,
                point,
                target.area_px,
            );
            aim.verdict() == WhyNot::Cleared && aim.direction_q30 == target.aim.direction_q30
        };
        let picks = summary.picks.get(..summary.pick_count as usize);
        Ok(picks.is_some_and(|picks| {
            picks.iter().all(|it| targets.get(it.pick.target as usize).is_some_and(is_safe))
        }))
    }

    /// The bytes of each region of the arena that has any.
    pub fn regions(&mut self) -> Result<Vec<(&'static str, Range<usize>)>> {
        let plan = Plan::new(&self.params)?;
        let mut end = self.computer.usage()?.arena_bytes as usize - plan.arena_bytes();
        let mut regions = vec![("engine state", 0..end)];
        plan.regions(|name, bytes| {
            regions.extend((bytes > 0).then_some((name, end..end + bytes)));
            end += bytes;
        });
        Ok(regions)
    }

    /// The same for what must not change between jobs, without the padding after each part.
    pub fn resting_regions(&mut self) -> Result<Vec<(&'static str, Range<usize>)>> {
        let model_bytes = self.model.len() - HEADER_BYTES;
        let in_use = |(name, Range::<usize> { start, end })| match name {
            "engine state" => Some((name, start..end - size_of::<u32>())),
            "parameters" => Some((name, start..start + size_of::<Params>())),
            "rock model" | "autoencoder" => Some((name, start..start + model_bytes)),
            "prior and spare" => Some(("prior", start.midpoint(end)..end)),
            "fitted models" => Some((name, start..end)),
            _ => None,
        };
        Ok(self.regions()?.into_iter().filter_map(in_use).collect())
    }
}
