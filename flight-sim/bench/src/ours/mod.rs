//! Our side of each case: a job through the C ABI on the PowerPC, with its outputs and its cost.

mod priors;

use anyhow::{Context, Result};
use dropstone::{
    CropSize, Features, FrameInfo, Outlines, Params, Point, Purpose, RankerKind, Stamp, StripPlace,
    TILE_SIDE_PX,
};
use flight_sim_formats::{Frame, Samples};
use flight_sim_replay::config::Input;
use flight_sim_replay::{
    Bench, Computer, Config, Cost, Downlink, Profile, Rows, Setup, Target, flight_view,
};

pub(crate) use self::priors::{prior_of, prior_of_crops};
use crate::inputs::Table;

/// Later than any sol of a prior.
const SOL: u32 = 9000;

/// What a job gave, and what it took.
#[derive(Clone, Debug)]
pub struct Run<T> {
    /// What it gave.
    pub output: T,
    /// By stage. [`Part::of`](crate::Part::of) takes figures from it.
    pub cost: Cost,
    /// By function, if that was asked for.
    pub profile: Option<Profile>,
}

impl<T> Run<T> {
    /// With the output changed.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Run<U> {
        Run { output: change(self.output), cost: self.cost, profile: self.profile }
    }
}

/// Images of 64 x 64, in three parts.
#[derive(Clone, Copy, Debug)]
pub struct Crops<'a> {
    /// Already in the prior, and not counted.
    pub earlier: &'a [Frame],
    /// Taken in and committed.
    pub sol: &'a [Frame],
    /// Scored after that.
    pub scored: &'a [Frame],
}

impl<'a> Crops<'a> {
    /// The first of `all` as the earlier ones and the sol, and the last as the scored ones.
    pub fn of(all: &'a [Frame], earlier: usize, sol: usize, scored: usize) -> Self {
        let (earlier, rest) = all.split_at(earlier);
        let (sol, rest) = rest.split_at(sol);
        Self { earlier, sol, scored: &rest[rest.len() - scored..] }
    }
}

/// One ranker with its default settings.
pub fn pairing(kind: RankerKind, features: Features) -> Config {
    let mut config = Config::default();
    config.rankers = vec![config.ranker(kind, Some(features))];
    config
}

/// The autoencoder with one of the built-in models.
pub fn autoencoder(model: &str) -> Config {
    let mut config = pairing(RankerKind::Autoencoder, Features::Pixels);
    config.model = Some(model.into());
    config
}

/// Runs jobs on the emulated PowerPC.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ours {
    /// Whether to count by function too.
    pub profile: bool,
}

impl Ours {
    /// One frame as a sol of its own: the refit, raw counts to picks, and the commit. Its rocks are
    /// found unless `outlines` are given.
    pub fn frame(
        self,
        config: &Config,
        prior: Option<&[u8]>,
        frame: &Frame,
        outlines: Option<&[Vec<Point>]>,
    ) -> Result<Run<Downlink>> {
        let point_counts = Vec::from_iter(outlines.into_iter().flatten().map(|it| it.len() as u32));
        let points = outlines.map(<[_]>::concat).unwrap_or_default();
        let mut params = params_for(config, Input::Outlines, frame)?;
        params.limits.given_points_max = points.len() as u32;
        let list_bytes =
            [bytes_of(frame), size_of_val(&point_counts[..]), size_of_val(&points[..])];
        let input_bytes = Computer::buffer_bytes_for(list_bytes);
        let given = Outlines { point_counts: &point_counts, points: &points, boxes: false };
        let info = FrameInfo { stamp: stamp(SOL), view: flight_view(&frame.view, None, &[])? };
        count(&mut self.start(config, prior, &params, input_bytes)?, |computer| {
            let downlink = computer.frame(frame.as_flight(), &info, outlines.map(|_| given))?;
            computer.commit().map(|()| downlink)
        })
    }

    /// One strip as a sol of its own, with the default ranker, after these earlier tiles.
    pub fn strip(self, earlier: &[Frame], strip: &Frame) -> Result<Run<Downlink>> {
        let config = Config::default();
        let params = params_for(&config, Input::Tiles, strip)?;
        let prior = prior_of_crops(&config, &params, earlier)?;
        let place = StripPlace { stamp: stamp(SOL), top_px: 0, frame_height_px: TILE_SIDE_PX };
        count(&mut self.start(&config, prior.as_deref(), &params, bytes_of(strip))?, |computer| {
            let downlink = computer.strip(strip.as_flight(), place, Purpose::RankAndLearn)?;
            computer.commit().map(|()| downlink)
        })
    }

    /// As `flight-sim rank` does it. The scores come in the order of the rows.
    pub fn table(self, config: &Config, table: &Table) -> Result<Run<Vec<f64>>> {
        let [prior, mut scored] = [&table.prior, &table.scored].map(Clone::clone);
        scored.names = (0..scored.names.len()).map(|row| format!("{row:09}")).collect();
        let (setup, prior) = (Setup::new(self.bench(), config.clone()), Rows::Table(prior));
        let mut ranked =
            flight_sim_replay::rank(&setup, Some(prior), Rows::Table(scored), |_, _| ())?;
        ranked.items.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Run {
            output: ranked.items.iter().map(|item| item.standing.score).collect(),
            cost: ranked.cost.context("it was not emulated")?.whole,
            profile: ranked.profile,
        })
    }

    /// Takes in a sol of crops or tiles, and scores others, in their order.
    pub fn crops(self, config: &Config, crops: Crops) -> Result<Run<Vec<f64>>> {
        let mut params = params_for(config, Input::Tiles, &crops.scored[0])?;
        let rows = crops.sol.len().max(crops.scored.len());
        (params.limits.targets_max, params.limits.sol_targets_max) = (rows as u32, rows as u32);
        let prior = prior_of_crops(config, &params, crops.earlier)?;
        let input_bytes = batch_bytes(&crops.scored[0], rows);
        count(&mut self.start(config, prior.as_deref(), &params, input_bytes)?, |computer| {
            if !crops.sol.is_empty() {
                learn(computer, crops.sol, SOL)?;
            }
            let downlink = send(computer, crops.scored, SOL + 1, Purpose::Rank)?;
            let verdicts = downlink.context("nothing was ranked")?.rankings.remove(0).verdicts;
            Ok(verdicts.iter().map(|verdict| verdict.scored.score().to_num()).collect())
        })
    }

    /// An engine with `prior` and any autoencoder loaded.
    pub(crate) fn start(
        self,
        config: &Config,
        prior: Option<&[u8]>,
        params: &Params,
        input_bytes: usize,
    ) -> Result<Computer> {
        Setup { prior: prior.map(Vec::from), ..Setup::new(self.bench(), config.clone()) }
            .start(params, input_bytes)
    }

    fn bench(self) -> Bench {
        Bench { profile: self.profile, ..Bench::on(Target::Ppc750) }
    }
}

/// Counts what `job` does, and nothing that came before.
pub(crate) fn count<T>(
    computer: &mut Computer,
    job: impl FnOnce(&mut Computer) -> Result<T>,
) -> Result<Run<T>> {
    let _earlier = (computer.take_cost(), computer.take_profile());
    let output = job(computer)?;
    let cost = computer.take_cost().context("it was not emulated")?;
    Ok(Run { output, cost, profile: computer.take_profile() })
}

/// For images like `image`. A prior of crops or tiles keeps only what its own ranker reads.
pub(crate) fn params_for(config: &Config, input: Input, image: &Frame) -> Result<Params> {
    let mut params = config.params_with_bands(input, image.bands())?;
    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px) = (image.width_px, image.height_px);
    limits.sol_targets_max = limits.targets_max;
    if input == Input::Tiles {
        params.prior_for_any_ranker = 0;
    }
    Ok(params)
}

fn learn(computer: &mut Computer, crops: &[Frame], sol: u32) -> Result<()> {
    send(computer, crops, sol, Purpose::Learn)?;
    computer.commit()
}

fn send(
    computer: &mut Computer,
    crops: &[Frame],
    sol: u32,
    purpose: Purpose,
) -> Result<Option<Downlink>> {
    let mut samples = Samples::Bits8(Vec::new());
    crops.iter().for_each(|crop| samples.append(&crop.samples));
    let sizes = vec![CropSize { width_px: TILE_SIDE_PX, height_px: TILE_SIDE_PX }; crops.len()];
    computer.crops(&sizes, samples.as_flight(), sol, purpose)
}

fn stamp(sol: u32) -> Stamp {
    Stamp { sol, ..Stamp::default() }
}

/// At 12 bits.
pub(crate) fn bytes_of(image: &Frame) -> usize {
    2 * image.samples.as_flight().count()
}

fn batch_bytes(crop: &Frame, count: usize) -> usize {
    Computer::buffer_bytes_for([count * bytes_of(crop), count * size_of::<CropSize>()])
}
