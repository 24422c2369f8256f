//! The measures against cases small enough to work by hand.

use flight_sim_evaluate::{Case, Confusion, Curves, Detection};

fn case(score: f64, kind: &str) -> Case<'_> {
    Case { score, alarm: score > 8.0, novel: kind != "typical", kind: Some(kind), sol: None }
}

fn curves(cases: Vec<Case>, false_alarm_rate: f64) -> Curves {
    Detection::of(cases, false_alarm_rate).curves.unwrap()
}

fn matrix(of: Confusion) -> (Option<f64>, [usize; 4]) {
    (of.threshold, [of.true_positives, of.false_positives, of.false_negatives, of.true_negatives])
}

#[test]
fn a_threshold_takes_all_of_a_tie_or_none() {
    let typical = [7.0, 7.0, 3.0, 1.0].map(|score| case(score, "typical"));
    let cases =
        [&typical[..], &[case(9.0, "vein"), case(7.0, "vein"), case(2.0, "float")]].concat();
    let strict = curves(cases.clone(), 0.25);
    assert_eq!(matrix(strict.at_false_alarm_rate), (Some(9.0), [1, 0, 2, 4]));
    assert_eq!(matrix(curves(cases, 0.5).at_false_alarm_rate), (Some(7.0), [2, 2, 1, 2]));
    assert_eq!(matrix(strict.best_f1), (Some(2.0), [3, 3, 0, 1]));
    assert_eq!(matrix(strict.on_board), (None, [1, 0, 2, 4]));
    assert_eq!(strict.curve.len(), 5);
    assert!((strict.average_precision - 2.0 / 3.0).abs() < 1e-12);

    let depths: Vec<_> = strict.precision_at.iter().map(|at| (at.n, at.precision)).collect();
    for (found, expected) in depths.iter().zip([(1, 1.0), (2, 2.0 / 3.0), (3, 5.0 / 9.0), (5, 0.4)])
    {
        assert!(found.0 == expected.0 && (found.1 - expected.1).abs() < 1e-12, "{depths:?}");
    }
    let kinds: Vec<_> =
        strict.kinds.iter().map(|it| (&*it.kind, it.count, it.auc, it.recall)).collect();
    assert_eq!(kinds, [("float", 1, 0.25, 0.0), ("vein", 2, 0.875, 0.5)]);
}

#[test]
fn equal_scores_find_nothing_and_one_label_gives_no_curves() {
    let flat = curves(vec![case(1.0, "vein"), case(1.0, "typical")], 0.05);
    assert_eq!(matrix(flat.at_false_alarm_rate), (None, [0, 0, 1, 1]));
    assert_eq!((flat.at_false_alarm_rate.precision, flat.precision_at[0].precision), (None, 0.5));
    for cases in [vec![], vec![case(1.0, "vein")], vec![case(1.0, "typical")]] {
        assert!(Detection::of(cases, 0.05).curves.is_none());
    }
}

#[test]
fn a_long_curve_is_thinned_but_keeps_its_ends() {
    let cases =
        (0..20_000).map(|at| case(at.into(), if at % 97 == 17 { "vein" } else { "typical" }));
    let curve = curves(cases.collect(), 0.05).curve;
    let last = curve[curve.len() - 1];
    assert!((150..=200).contains(&curve.len()), "{}", curve.len());
    assert_eq!(
        (curve[0].threshold, last.recall, last.false_alarm_rate),
        (Some(19_999.0), 1.0, 1.0)
    );
}

#[test]
fn the_interval_widens_when_the_items_of_a_sol_agree() {
    let width = |sol_of: fn(u32) -> u32| {
        let item = |at: u32| {
            let (scene, kind) =
                (at / 20, if (at / 20).is_multiple_of(2) { "vein" } else { "typical" });
            let score = f64::from(scene * 7 % 10) + if kind == "vein" { 3.0 } else { 0.0 };
            Case { sol: Some(sol_of(at)), ..case(score, kind) }
        };
        let detection = Detection::of((0..400).map(item).collect(), 0.05);
        let interval = detection.curves.unwrap().auc_interval?;
        assert!((interval.low..=interval.high).contains(&detection.auc.unwrap()));
        Some(interval.high - interval.low)
    };
    assert!(width(|at| at / 20).unwrap() > 3.0 * width(|at| at).unwrap());
    assert_eq!(width(|at| at % 4), None);
}
