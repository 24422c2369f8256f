//! The counted cases: running them side by side, and laying their counts out.

mod list;
mod stored;

use anyhow::{Context, Result};
use flight_sim_replay::{Profile, ProfileLine};
use serde_json::{Map, Value, json};

pub use self::list::{of_real_data, of_seed};
use crate::ceilings::{self, Ceilings};
use crate::ours::{Ours, Run};
use crate::{Count, Filter, Part, Record, Sheet, amount};

const PROFILE_LINES: usize = 25;

type Job<'a> = Box<dyn Fn(Ours) -> Result<Run<()>> + Sync + 'a>;

/// One job on one input.
struct Case<'a> {
    name: String,
    job: Job<'a>,
    ceilings: Ceilings,
}

impl<'a> Case<'a> {
    fn new<T>(name: impl Into<String>, job: impl Fn(Ours) -> Result<Run<T>> + Sync + 'a) -> Self {
        let job = Box::new(move |ours| Ok(job(ours)?.map(drop)));
        Self { name: name.into(), job, ceilings: &[] }
    }

    fn within(self, ceilings: Ceilings) -> Self {
        Self { ceilings, ..self }
    }
}

/// Cases whose counts make one table.
pub struct Group<'a> {
    name: String,
    parts: &'static [Part],
    cases: Vec<Case<'a>>,
}

impl Group<'_> {
    /// Of its cases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().map(|case| &*case.name)
    }

    /// Runs the cases that `filter` takes, and gives their counts in both forms.
    pub fn run(&self, ours: Ours, filter: &Filter) -> Result<(Sheet, Record)> {
        let chosen = Vec::from_iter(self.cases.iter().filter(|case| filter.takes(&case.name)));
        let header = ["Case"].into_iter().chain(self.parts.iter().map(|part| part.name()));
        let mut sheet = Sheet::new(&self.name, &Vec::from_iter(header.chain(["Ceilings"])));
        let mut record = Record::default();
        sheet.is_partial = chosen.len() < self.cases.len();
        for (case, run) in chosen.iter().zip(run_all(&chosen, ours)?) {
            let counts = Vec::from_iter(self.parts.iter().map(|it| (it.name(), it.of(&run.cost))));
            sheet.rows.push(row(case, &counts));
            sheet.cases.push(document(case, &counts, &run));
            let passed = ceilings::passed(&run.cost, case.ceilings);
            sheet.failures.extend(passed.iter().map(|how| format!("{}: {how}", case.name)));
            sheet.notes.extend(run.profile.map(|profile| listing(&case.name, &profile)));
            let instructions = counts.iter().map(|(part, it)| (part.to_string(), it.instructions));
            record.0.insert(case.name.clone(), instructions.collect());
        }
        if chosen.iter().all(|case| case.ceilings.is_empty()) {
            sheet.rows.iter_mut().for_each(|row| drop(row.pop()));
        }
        if self.parts.len() > self.cases.len() {
            let column = |at: usize| sheet.rows.iter().map(|row| row[at].clone()).collect();
            sheet.rows = (0..sheet.rows[0].len()).map(column).collect();
        }
        Ok((sheet, record))
    }
}

/// On every core, since counts do not depend on what else runs.
fn run_all(cases: &[&Case], ours: Ours) -> Result<Vec<Run<()>>> {
    let run = |case: &&Case| {
        eprintln!("counting {}", case.name);
        (case.job)(ours).with_context(|| case.name.clone())
    };
    flight_sim_replay::all_at_once(cases, run).into_iter().collect()
}

fn row(case: &Case, counts: &[(&str, Count)]) -> Vec<String> {
    let cell = |(_, count): &(_, Count)| match count.instructions {
        0 => String::new(),
        _ => count.to_string(),
    };
    let ceiling = |(part, most): &(Part, u64)| format!("{} {}", part.name(), amount(*most));
    let ceilings = Vec::from_iter(case.ceilings.iter().map(ceiling)).join(", ");
    [case.name.clone()].into_iter().chain(counts.iter().map(cell)).chain([ceilings]).collect()
}

fn document(case: &Case, counts: &[(&str, Count)], run: &Run<()>) -> Value {
    let counts = Map::from_iter(counts.iter().map(|(part, it)| (part.to_string(), json!(it))));
    let ceilings = case.ceilings.iter().map(|(part, most)| (part.name().into(), json!(most)));
    json!({
        "name": case.name,
        "counts": counts,
        "ceilings": Map::from_iter(ceilings),
        "cost": run.cost,
        "profile": run.profile,
    })
}

fn listing(name: &str, Profile(functions): &Profile) -> String {
    let figures: [fn(&ProfileLine) -> u64; 3] =
        [|it| it.instructions, |it| it.slow_cycles, |it| it.cache_misses];
    let line = |line: &ProfileLine| {
        let cells = figures.map(|figure| {
            let all: u64 = functions.iter().map(figure).sum();
            format!("{:>8} {:5.1}%", amount(figure(line)), 100.0 * figure(line) as f64 / all as f64)
        });
        format!("{}  {}\n", cells.concat(), line.function)
    };
    let header = ["instructions", "slow cycles", "cache misses"].map(|it| format!("{it:>15}"));
    let lines = String::from_iter(functions.iter().take(PROFILE_LINES).map(line));
    format!("\n{}  {name}\n{lines}", header.concat())
}

#[cfg(test)]
mod tests {
    use dropstone::{RankerKind, Stage};

    use super::*;
    use crate::inputs::{Inputs, Synthetic};

    const SYNTHETIC: Synthetic = Synthetic { seed: 1 };

    #[test]
    fn every_stage_ranker_and_model_has_a_case() {
        let inputs = Inputs::new(SYNTHETIC);
        let groups = of_seed(SYNTHETIC, &inputs);
        let parts = Vec::from_iter(groups.iter().flat_map(|it| it.parts).map(|part| part.name()));
        assert!(Stage::NAMES.iter().all(|stage| parts.contains(stage)), "{parts:?}");
        let rankers = RankerKind::ALL.into_iter().filter(|&it| it != RankerKind::Autoencoder);
        for name in rankers.map(RankerKind::name).chain(flight_sim_models::NAMES.iter().copied()) {
            let mut cases = groups.iter().flat_map(Group::names);
            assert!(cases.any(|case| case.contains(&format!("{name}/"))), "{name}");
        }
    }
}
