//! What tables, crops and tiles have in common: batches go up, and standings come down.

use anyhow::{Result, ensure};
use dropstone::limits::BATCH_ROWS_MAX;
use dropstone::{Params, Purpose, RankerKind, SavedPrior};

use super::feed::{Feed, Room};
use super::lessons::Lessons;
use super::{Item, RankCost, Ranked};
use crate::ahead::ahead;
use crate::computer::Downlink;
use crate::record::{Alarm, Basis, Pairing, Per, Standing};
use crate::setup::Setup;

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
        let first_scored = self.prior_rows + self.typical_rows;
        let scored = Vec::from_iter(first_scored..first_scored + self.names.len());
        let room = self.room(feed, &scored, has_prior || !needs_prior)?;
        let limits = &mut self.params.limits;
        (limits.targets_max, limits.sol_targets_max) = (room.rows as u32, feed.room().rows as u32);
        limits.takes_frames = 0;
        self.params.prior_for_any_ranker = prior_for_any_ranker(setup);
        let mut computer = setup.start(&self.params, room.bytes)?;

        let wants_alarm = setup.config.rare_one_in.is_some() || self.of_tiles && needs_prior;
        let (prior, typical) = (0..self.prior_rows, self.prior_rows..first_scored);
        let lessons = Lessons::new(feed, &self.params, [prior, typical], wants_alarm);
        let all_rows = lessons.rows() + self.names.len();
        let [learning, calibrating] =
            lessons.teach(feed, &mut computer, |rows| on_rows(rows, all_rows))?;

        let rankers = Pairing::all_of(&self.params, &self.column_titles);
        let (mut items, mut summary) = (Vec::with_capacity(scored.len()), Default::default());
        let (batches, mut mapped) = (room.batches(feed, &scored), Vec::new());
        ahead(
            &batches,
            |rows| feed.batch(rows),
            |loaded| {
                for (rows, batch) in batches.iter().zip(loaded) {
                    let downlink = batch?.send(&mut computer, Purpose::Rank)?.expect("it ranks");
                    for (place, &row) in rows.iter().enumerate() {
                        let name = std::mem::take(&mut self.names[row - first_scored]);
                        items.push(item(name, feed.sol(row), &rankers, &downlink, place));
                    }
                    if self.params.has_autoencoder() && batches.len() > 1 {
                        mapped.extend(rows.iter().map(|row| row - first_scored));
                        keep_first_maps(&mut items, &mut mapped, setup.pictures);
                    }
                    summary = downlink.summary;
                    on_rows(rows.len(), all_rows);
                }
                anyhow::Ok(())
            },
        )?;
        if batches.len() > 1 {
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
            notes: setup.config.unused(&[self.params]),
            cost: cost.map(|scoring| RankCost::of(learning, calibrating, scoring, self.of_tiles)),
            profile: computer.take_profile(),
            saved_prior: setup.save_prior.then(|| computer.save_prior()).transpose()?,
            memory: computer.memory()?,
        })
    }

    fn room(&self, feed: &impl Feed, scored: &[usize], scores_stand_alone: bool) -> Result<Room> {
        let (usual, scored_rows) = (feed.room(), scored.len());
        let has_demud = self.params.active_rankers().iter().any(|it| it.is(RankerKind::Demud));
        if scores_stand_alone && !has_demud {
            return Ok(usual);
        }
        let why = if has_demud { "DEMUD picks" } else { "with an empty prior, items are ranked" };
        ensure!(
            scored_rows <= BATCH_ROWS_MAX as usize,
            "{why} among one batch of at most {BATCH_ROWS_MAX}, and there are {scored_rows}"
        );
        let scored_bytes = scored.iter().map(|&row| feed.bytes(row)).sum();
        Ok(Room { rows: usual.rows.max(scored_rows), bytes: usual.bytes.max(scored_bytes) })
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
    name: String,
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
        name,
        sol,
        standing: standings.next().expect("there is a ranker"),
        other_rankers: standings.collect(),
        errors: maps.map(map_of_row).unwrap_or_default(),
        ..Item::default()
    }
}

/// An error map is as large as its tile, so of the `mapped` items only the `count` that lead keep theirs.
fn keep_first_maps(items: &mut [Item], mapped: &mut Vec<usize>, count: usize) {
    mapped.sort_by(|&a, &b| items[b].standing.score.total_cmp(&items[a].standing.score));
    for place in mapped.drain(count.min(mapped.len())..) {
        items[place].errors = Vec::new();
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
