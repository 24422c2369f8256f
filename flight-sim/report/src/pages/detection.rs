//! How well scores tell labelled novel items from typical ones.

use maud::{Markup, html};
use serde::Deserialize;
use serde_json::Value;

use super::run::Pairing;
use crate::chart::{self, Axis, BLUE, GREY, PALETTE, Pen, Series, VERMILION};
use crate::parts::{Column, name, panel, shaded, table};
use crate::sheet::{Sheet, list};
use crate::site::{Section, Site};
use crate::words::{number, or_dash, percent, whole};

#[derive(Deserialize)]
pub struct Detection {
    auc: f64,
    auc_interval: Option<Interval>,
    average_precision: f64,
    precision_at: Vec<PrecisionAt>,
    curve: Vec<Point>,
    best_f1: Point,
    false_alarm_rate: f64,
    at_false_alarm_rate: Point,
    on_board: Point,
    kinds: Vec<Kind>,
    #[serde(default)]
    other_rankers: Vec<Detection>,
}

#[derive(Deserialize)]
struct Interval {
    low: f64,
    high: f64,
    sols: usize,
}

#[derive(Deserialize)]
struct PrecisionAt {
    n: usize,
    precision: f64,
}

#[derive(Deserialize)]
struct Kind {
    kind: String,
    count: usize,
    auc: f64,
    recall: f64,
}

/// The outcome at one threshold.
#[derive(Deserialize)]
struct Point {
    threshold: Option<f64>,
    true_positives: usize,
    false_positives: usize,
    false_negatives: usize,
    true_negatives: usize,
    false_alarm_rate: f64,
    recall: f64,
    precision: Option<f64>,
    f1: f64,
}

impl Detection {
    pub fn figures(&self) -> [(String, String); 3] {
        let interval = self.auc_interval.as_ref().map(|Interval { low, high, sols }| {
            format!("; {low:.2} to {high:.2} on resampling {sols} sols")
        });
        let found =
            format!("of novel items found at {} false alarms", percent(self.false_alarm_rate));
        [
            (
                format!("{:.3}", self.auc),
                format!("area under the ROC curve{}", interval.unwrap_or_default()),
            ),
            (percent(self.at_false_alarm_rate.recall), found),
            (format!("{:.3}", self.best_f1.f1), "best F1".into()),
        ]
    }

    /// `labels` is what it was read from.
    pub fn section(&self, site: &mut Site, labels: &Value, rankers: &[Pairing]) -> Section {
        add_sheets(site, labels, rankers);
        let rate = percent(self.false_alarm_rate);
        let kinds = [
            Column::words("Kind", |it: &Kind| name(&it.kind)),
            Column::number("Items", |it: &Kind| whole(it.count)),
            Column::number("AUC", |it: &Kind| format!("{:.3}", it.auc)),
            Column::number("Found", |it: &Kind| percent(it.recall)),
        ];
        let firsts = [
            Column::number("First N", |it: &PrecisionAt| whole(it.n)),
            Column::number("Precision", |it: &PrecisionAt| percent(it.precision)),
        ];
        Section::new(
            "Against the labels",
            html! {
                div.columns { (self.curves(rankers)) }
                div.columns {
                    (self.best_f1.confusion("At the best F1", "chosen with the labels"))
                    (self.at_false_alarm_rate.confusion(&format!("At {rate} false alarms"), "chosen with the labels"))
                    (self.on_board.confusion("As flagged on board", "set without the labels"))
                }
                div.columns {
                    @if !self.kinds.is_empty() {
                        (panel("By kind of novelty", table(&self.kinds, kinds),
                            format!("Each kind against all typical items; found at {rate} false alarms.")))
                    }
                    (panel("Precision at N", table(&self.precision_at, firsts), "The share of the first N that is novel."))
                }
            },
        )
    }

    fn curves(&self, rankers: &[Pairing]) -> Markup {
        type Place = fn(&Point) -> Option<(f64, f64)>;
        let lines = |start: Option<(f64, f64)>, place: Place, figure: fn(&Self) -> String| {
            let all = [self].into_iter().chain(&self.other_rankers).zip(rankers);
            let line = |((own, ranker), &colour): ((&Self, _), _)| {
                let points = start.into_iter().chain(own.curve.iter().filter_map(place));
                Series::new(format!("{ranker}, {}", figure(own)), Pen::Line, colour, points)
            };
            all.zip(PALETTE.iter().cycle()).map(line).collect::<Vec<_>>()
        };
        let chance = |ends: [(f64, f64); 2]| Series::new("chance", Pen::Dashes, GREY, ends);

        let auc = |own: &Self| format!("AUC {:.3}", own.auc);
        let mut roc = lines(Some((0.0, 0.0)), |it| Some((it.false_alarm_rate, it.recall)), auc);
        roc.push(chance([(0.0, 0.0), (1.0, 1.0)]));

        let average = |own: &Self| format!("average precision {:.3}", own.average_precision);
        let mut precision = lines(None, |it| Some((it.recall, it.precision?)), average);
        let [novel, typical] = self.best_f1.classes().map(|count| count as f64);
        precision.push(chance([0.0, 1.0].map(|recall| (recall, novel / (novel + typical)))));

        let place: Place = |it| Some((it.threshold?, it.f1));
        let f1 = vec![
            Series::new("F1", Pen::Line, BLUE, self.curve.iter().filter_map(place)),
            Series::new(
                format!("best, {:.3}", self.best_f1.f1),
                Pen::Rings,
                VERMILION,
                place(&self.best_f1),
            ),
        ];
        let recall = Axis::Share("Recall (novel items found)");
        html! {
            (panel("ROC", chart::small([Axis::Share("False-alarm rate"), recall], roc), ""))
            (panel("Precision and recall", chart::small([recall, Axis::Share("Precision")], precision), ""))
            (panel("F1 against threshold", chart::small([Axis::Amount("Score threshold"), Axis::Share("F1")], f1), ""))
        }
    }
}

fn add_sheets(site: &mut Site, labels: &Value, rankers: &[Pairing]) {
    let [mut curves, mut confusion, mut kinds, mut firsts] = <[Sheet; 4]>::default();
    for (own, ranker) in [labels].into_iter().chain(list(labels, "other_rankers")).zip(rankers) {
        let ranker = ("ranker", &Value::from(ranker.to_string()));
        for (sheet, field) in
            [(&mut curves, "curve"), (&mut kinds, "kinds"), (&mut firsts, "precision_at")]
        {
            list(own, field).iter().for_each(|row| sheet.push(&[ranker], row, &[]));
        }
        for at in ["best_f1", "at_false_alarm_rate", "on_board"] {
            confusion.push(&[ranker, ("at", &at.into()), ("auc", &own["auc"])], &own[at], &[]);
        }
    }
    site.sheet("curves", "threshold of the ROC, precision-recall and F1 curves", curves);
    site.sheet("confusion", "confusion matrix", confusion);
    site.sheet("kinds", "kind of novelty", kinds);
    site.sheet("precision", "N of the precision at N", firsts);
}

impl Point {
    /// The novel items and the typical ones.
    fn classes(&self) -> [usize; 2] {
        [self.true_positives + self.false_negatives, self.false_positives + self.true_negatives]
    }

    fn confusion(&self, title: &str, how_set: &str) -> Markup {
        let row = |label: &str, counts: [usize; 2]| {
            html! {
                tr {
                    th { (label) }
                    @for count in counts { (shaded(whole(count), count as f64 / (counts[0] + counts[1]) as f64)) }
                }
            }
        };
        let matrix = html! { table.matrix {
            thead { tr { th {} th { "Flagged" } th { "Not flagged" } } }
            tbody {
                (row("Novel", [self.true_positives, self.false_negatives]))
                (row("Typical", [self.false_positives, self.true_negatives]))
            }
        } };
        panel(
            title,
            matrix,
            html! {
                "Recall " (percent(self.recall)) ", precision " (or_dash(self.precision, percent))
                ", false alarms " (percent(self.false_alarm_rate)) ", F1 " (format!("{:.3}", self.f1))
                ". The threshold " @if let Some(threshold) = self.threshold { "of " (number(threshold)) " " }
                "was " (how_set) "."
            },
        )
    }
}
