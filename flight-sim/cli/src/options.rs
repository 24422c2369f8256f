//! The options that several commands share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dropstone::autoencoder::Measure;
use dropstone::{Features, RankerKind};
use flight_sim_replay::config::{MEASURES, POLICIES, RankerConfig, feature_names, ranker_names};
use flight_sim_replay::{Bench, Config, Setup, Target};

pub const TARGETS: [(&str, Target); 2] = [("ppc750", Target::Ppc750), ("host", Target::Host)];

pub fn one_of<T: Clone + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap checked the name").1.clone()
    })
}

/// Where and how the flight code runs.
#[derive(clap::Args)]
pub struct Flight {
    /// Run the measured PowerPC build under QEMU, or this machine's own
    #[arg(long, default_value = "ppc750", value_parser = one_of(TARGETS))]
    target: Target,
    /// Parameters in TOML; the other options override them
    #[arg(long, value_name = "FILE.toml")]
    config: Option<PathBuf>,
    /// The components that PCA and DEMUD keep
    #[arg(long)]
    k: Option<u32>,
    /// Seed every random choice
    #[arg(long)]
    seed: Option<u32>,
    /// The units of work granted to each step; results do not depend on it
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    credit: u32,
    /// Also count the instructions of each function
    #[arg(long)]
    profile: bool,
}

/// Which rankers run.
#[derive(clap::Args, Default)]
pub struct Rankers {
    /// One ranker or several; the first gives the ranks [default: the best for the input]
    #[arg(long, value_delimiter = ',', value_parser = one_of(ranker_names()))]
    ranker: Vec<RankerKind>,
    /// One representation, or one for each ranker [default: the best for the input]
    #[arg(long, value_delimiter = ',', value_parser = one_of(feature_names()))]
    features: Vec<Features>,
    /// The autoencoder: a file, mastcam-small, mastcam-deep or mastcam-vae [default: mastcam-small]
    #[arg(long, value_name = "NAME|FILE")]
    model: Option<String>,
    /// How the autoencoder scores [default: the model's own]
    #[arg(long, value_parser = one_of(MEASURES))]
    measure: Option<Measure>,
    /// Mark a target rare if at most one in N scores as high [default: 200]
    #[arg(long, value_name = "N")]
    rare_one_in: Option<u32>,
}

/// How ranks become picks.
#[derive(clap::Args)]
pub struct Picking {
    /// How to pick [default: novelty]
    #[arg(long, value_parser = one_of(POLICIES))]
    policy: Option<u32>,
}

impl Picking {
    pub fn apply(&self, setup: &mut Setup) {
        setup.config.picks.policy = self.policy.or(setup.config.picks.policy);
    }
}

impl Flight {
    pub fn setup(&self, rankers: &Rankers) -> Result<Setup> {
        let mut config = self.config.as_deref().map_or(Ok(Config::default()), Config::read)?;
        config.seed = self.seed.unwrap_or(config.seed);
        config.rare_one_in = rankers.rare_one_in.or(config.rare_one_in);
        let asked =
            |index: usize| rankers.features.get(index).or(rankers.features.first()).copied();
        if !rankers.ranker.is_empty() {
            let named = rankers.ranker.iter().enumerate();
            config.rankers =
                named.map(|(index, &kind)| config.ranker(kind, asked(index))).collect();
        }
        config.model = rankers.model.as_deref().map(Into::into).or(config.model);
        if config.rankers.is_empty() {
            let asks_autoencoder = config.model.is_some() || rankers.measure.is_some();
            let kind = asks_autoencoder.then_some(RankerKind::Autoencoder);
            config.rankers.push(RankerConfig { kind, ..RankerConfig::default() });
        }
        if self.profile && self.target == Target::Host {
            eprintln!("note: --profile is not used: only --target ppc750 counts instructions");
        }
        let (features, count) = (&rankers.features, config.rankers.len());
        ensure!(
            features.len() <= 1 || features.len() == count,
            "--features names {} representations for {count} rankers: give one, or one for each",
            features.len()
        );
        for (index, ranker) in config.rankers.iter_mut().enumerate() {
            ranker.features = asked(index).or(ranker.features);
            ranker.k = self.k.or(ranker.k);
            ranker.measure = rankers.measure.or(ranker.measure);
        }
        Ok(Setup::new(
            Bench { target: self.target, credit: self.credit, profile: self.profile },
            config,
        ))
    }
}
