//! A ranking against labels.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use dropstone::Features;
use flight_sim_evaluate::{Case, Confusion, Detection};
use flight_sim_formats::tables::{read_flags, read_kinds};
use flight_sim_replay::{Item, Ranked, Standing};
use serde::Serialize;

use super::alarm::percent;
use crate::show::{Page, text};

pub struct Labels {
    novel: BTreeMap<String, bool>,
    kinds: BTreeMap<String, String>,
}

/// How well each ranker's scores match the labels.
#[derive(Serialize)]
pub struct Agreement {
    #[serde(flatten)]
    first: Detection,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_rankers: Vec<Detection>,
}

impl Labels {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || anyhow::Ok(Self { novel: read_flags(path)?, kinds: read_kinds(path)? });
        read().with_context(|| format!("cannot use {}", path.display()))
    }

    /// Labels the items, and scores each ranker on them.
    pub fn apply(&self, ranked: &mut Ranked, false_alarm_rate: f64) -> Agreement {
        let of_files = ranked.rankers[0].features != Features::Given.name();
        let mut used = HashSet::new();
        for item in &mut ranked.items {
            if let Some((name, &novel)) = self.find(item, of_files) {
                (item.novel, item.kind) = (Some(novel), self.kinds.get(name).cloned());
                used.insert(name);
            }
        }
        if let Some(first) = self.novel.keys().find(|name| !used.contains(name)) {
            let count = self.novel.len() - used.len();
            ranked
                .notes
                .push(format!("of the labels, {count} name no ranked item, such as `{first}`"));
        }
        let detection = |ranker: usize| {
            let cases = ranked.items.iter().filter_map(|item| {
                let &Standing { score, rare: alarm, .. } = item.standings().nth(ranker)?;
                Some(Case {
                    score,
                    alarm,
                    novel: item.novel?,
                    kind: item.kind.as_deref(),
                    sol: item.sol,
                })
            });
            Detection::of(cases.collect(), false_alarm_rate)
        };
        Agreement {
            first: detection(0),
            other_rankers: (1..ranked.rankers.len()).map(detection).collect(),
        }
    }

    /// A file may be named with its folders or without, and with its ending or without.
    fn find(&self, item: &Item, is_file: bool) -> Option<(&String, &bool)> {
        let file = item.name.rsplit('/').next()?;
        let stem = file.rsplit_once('.').filter(|_| is_file).map_or(file, |(stem, _)| stem);
        [&item.name, file, stem].into_iter().find_map(|name| self.novel.get_key_value(name))
    }
}

impl Agreement {
    pub fn describe(&self, page: &mut Page, ranked: &Ranked) {
        let Detection { labelled, novel, auc, curves } = &self.first;
        let counts = format!("{labelled} items are labelled, {novel} as novel");
        let (Some(auc), Some(curves)) = (auc, curves) else {
            return page.line(format_args!("{counts}; an AUC needs both novel and typical items"));
        };
        let interval = curves.auc_interval.map_or(String::new(), |it| {
            format!(" (95% of resamplings of the {} sols: {:.3}-{:.3})", it.sols, it.low, it.high)
        });
        page.line(format_args!("{counts}; AUC {auc:.3}{interval}"));
        for (pairing, other) in ranked.rankers[1..].iter().zip(&self.other_rankers) {
            page.line(format_args!("  by {}: AUC {:.3}", pairing.name, other.auc.unwrap_or(0.5)));
        }
        let depths = curves.precision_at.iter().filter(|at| at.n >= 10 || at.n == *novel);
        let depths: Vec<_> = depths.map(|at| format!("{:.2} at {}", at.precision, at.n)).collect();
        page.line(format_args!(
            "Precision: {}; on average {:.3}",
            depths.join(", "),
            curves.average_precision
        ));

        page.line("\nthreshold\tscore\tfound\tmissed\tfalse alarms\tquiet\tprecision\tF1");
        let chosen = format!("for {} false alarms", percent(curves.false_alarm_rate));
        page.line(row("for the best F1", &curves.best_f1));
        page.line(row(&chosen, &curves.at_false_alarm_rate));
        if ranked.alarm.as_ref().is_some_and(|alarm| alarm.calibrated) {
            page.line(row("on board, without labels", &curves.on_board));
        }
        if !curves.kinds.is_empty() {
            page.line(format_args!("\nkind\titems\tAUC\tfound {chosen}"));
        }
        for it in &curves.kinds {
            let (kind, found) = (text(&it.kind), 100.0 * it.recall);
            page.line(format_args!("{kind}\t{}\t{:.3}\t{found:.0}%", it.count, it.auc));
        }
        page.line("");
    }
}

fn row(title: &str, it: &Confusion) -> String {
    let or_dash = |number: Option<f64>| number.map_or("-".into(), |number| format!("{number:.3}"));
    format!(
        "{title}\t{}\t{} ({:.0}%)\t{}\t{} ({:.1}%)\t{}\t{}\t{:.3}",
        or_dash(it.threshold),
        it.true_positives,
        100.0 * it.recall,
        it.false_negatives,
        it.false_positives,
        100.0 * it.false_alarm_rate,
        it.true_negatives,
        or_dash(it.precision),
        it.f1
    )
}
