//! What tables, crops and tiles have in common: batches go up, and standings come down.

use anyhow::{Result, ensure};
use dropstone::limits::BATCH_ROWS_MAX;
use dropstone::{Params, Purpose, RankerKind, SavedPrior};

use super::lessons::Lessons;
use super::{Item, RankCost, Ranked};
use crate::computer::{Computer, Downlink};
use crate::record::{Alarm, Basis, Pairing, Per, Standing};
use crate::setup::Setup;

/// The prior's rows, then the typical ones, then the scored ones, to be sent a batch at a time.
pub(crate) trait Feed {
    /// The rows in a batch, unless all the scored ones must go together.
    fn batch_rows(&self) -> usize;

    /// The buffer that any batch of `rows` needs.
    fn input_bytes(&self, rows: usize) -> usize;

    fn sol(&self, _row: usize) -> Option<u32> {
        None
    }

    /// The batch is given the sol of its first row.
    fn send(
        &self,
        computer: &mut Computer,
        rows: &[usize],
        purpose: Purpose,
    ) -> Result<Option<Downlink>>;
}

pub(super) struct Task {
    pub params: Params,
    pub prior_rows: usize,
    pub typical_rows: usize,
    /// Of the scored rows.
    pub names: Vec<String>,
    pub column_titles: Vec<String>,
    pub of_tiles: bool,
}

impl Task {
    /// The items come back in the order of their rows.
    pub fn run(
        mut self,
        feed: &impl Feed,
        setup: &Setup,
        mut on_rows: impl FnMut(usize, usize),
    ) -> Result<Ranked> {
        ensure!(!self.names.is_empty(), "there is nothing to score");
        let needs_prior = needs_prior(&self.params);
        let has_prior = self.prior_rows > 0 || saved_rows(setup) > 0;
        ensure!(
            has_prior || !needs_prior || self.typical_rows == 0,
            "an alarm cannot be calibrated against an empty prior"
        );
        let batch_rows = self.batch_rows(feed, has_prior || !needs_prior)?;
        let limits = &mut self.params.limits;
        (limits.targets_max, limits.sol_targets_max) = (batch_rows as u32, batch_rows as u32);
        limits.takes_frames = 0;
        self.params.prior_for_any_ranker = prior_for_any_ranker(setup);
        let mut computer = setup.start(&self.params, feed.input_bytes(batch_rows))?;

        let first_scored = self.prior_rows + self.typical_rows;
        let wants_alarm = setup.config.rare_one_in.is_some() || self.of_tiles && needs_prior;
        let (prior, typical) = (0..self.prior_rows, self.prior_rows..first_scored);
        let lessons = Lessons::new(feed, &self.params, [prior, typical], wants_alarm);
        let all_rows = lessons.rows() + self.names.len();
        let [learning, calibrating] =
            lessons.teach(feed, &mut computer, |rows| on_rows(rows, all_rows))?;

        let rankers = Pairing::all_of(&self.params, &self.column_titles);
        let (mut items, mut summary) = (Vec::new(), Default::default());
        let scored = Vec::from_iter(first_scored..first_scored + self.names.len());
        for (rows, names) in scored.chunks(batch_rows).zip(self.names.chunks(batch_rows)) {
            let downlink = feed.send(&mut computer, rows, Purpose::Rank)?.expect("it ranks");
            for (place, (&row, name)) in rows.iter().zip(names).enumerate() {
                items.push(item(name, feed.sol(row), &rankers, &downlink, place));
            }
            summary = downlink.summary;
            on_rows(rows.len(), all_rows);
        }
        if items.len() > batch_rows {
            merge_ranks(&mut items);
        }

        let per = if self.of_tiles { Per::Tile } else { Per::Item };
        let cost = computer.take_cost();
        Ok(Ranked {
            target: setup.bench.target,
            rankers,
            ranked_against: if needs_prior {
                Basis::of(summary.prior.targets)
            } else {
                Basis::Model
            },
            prior_rows: summary.prior.targets,
            alarm: (wants_alarm || self.typical_rows > 0 || summary.history_scores > 0)
                .then(|| Alarm::new(per, self.params.rare_one_in, summary.history_scores)),
            items,
            skipped: Vec::new(),
            cost: cost.map(|scoring| RankCost::of(learning, calibrating, scoring, self.of_tiles)),
            profile: computer.take_profile(),
            saved_prior: setup.save_prior.then(|| computer.save_prior()).transpose()?,
            memory: computer.memory()?,
        })
    }

    fn batch_rows(&self, feed: &impl Feed, scores_stand_alone: bool) -> Result<usize> {
        let scored_rows = self.names.len();
        let usual = feed.batch_rows().min(scored_rows.max(self.prior_rows).max(self.typical_rows));
        let has_demud = self.params.active_rankers().iter().any(|it| it.is(RankerKind::Demud));
        if scores_stand_alone && !has_demud {
            return Ok(usual);
        }
        let why = if has_demud { "DEMUD picks" } else { "with an empty prior, items are ranked" };
        ensure!(
            scored_rows <= BATCH_ROWS_MAX as usize,
            "{why} among one batch of at most {BATCH_ROWS_MAX}, and there are {scored_rows}"
        );
        Ok(usual.max(scored_rows))
    }
}

/// Whether any ranker learns from earlier data. An autoencoder has its model instead.
pub(crate) fn needs_prior(params: &Params) -> bool {
    params.active_rankers().iter().any(|ranker| !ranker.is(RankerKind::Autoencoder))
}

/// Only a prior that outlasts the run need keep what other rankers would read.
pub(crate) fn prior_for_any_ranker(setup: &Setup) -> u32 {
    setup.config.prior_for_any_ranker.unwrap_or(setup.prior.is_some() || setup.save_prior).into()
}

fn saved_rows(setup: &Setup) -> u32 {
    let saved = setup.prior.as_ref().and_then(|saved| SavedPrior::read(saved).ok());
    saved.map_or(0, |saved| saved.tally.targets)
}

fn item(
    name: &str,
    sol: Option<u32>,
    rankers: &[Pairing],
    downlink: &Downlink,
    row: usize,
) -> Item {
    let mut standings = rankers
        .iter()
        .zip(&downlink.rankings)
        .map(|(pairing, ranking)| pairing.standing(ranking, row));
    let maps = downlink.rankings.iter().map(|it| &it.error_maps).find(|maps| !maps.is_empty());
    let map_of_row = |maps: &Vec<u8>| {
        let map_bytes = maps.len() / downlink.summary.row_count as usize;
        maps[row * map_bytes..][..map_bytes].to_vec()
    };
    Item {
        name: name.into(),
        sol,
        standing: standings.next().expect("there is a ranker"),
        other_rankers: standings.collect(),
        errors: maps.map(map_of_row).unwrap_or_default(),
        ..Item::default()
    }
}

/// Each batch was ranked by itself; this ranks across them.
fn merge_ranks(items: &mut [Item]) {
    for ranker in 0..=items[0].other_rankers.len() {
        let mut order: Vec<&mut Standing> = (items.iter_mut())
            .map(|item| match ranker {
                0 => &mut item.standing,
                _ => &mut item.other_rankers[ranker - 1],
            })
            .collect();
        order.sort_by(|a, b| b.score.total_cmp(&a.score));
        order.into_iter().zip(1..).for_each(|(standing, rank)| standing.rank = rank);
    }
}
