//! `rank` on tables and grey crops.

use super::*;

#[test]
fn rank_takes_tables_and_their_saved_priors() {
    let desk = Desk::new();
    let line: String = (-5..=5).map(|x| format!("p{x},{x},{x}\n")).collect();
    desk.write("prior.csv", format!("id,x,y\n{line}"));
    desk.write("score.csv", "id,y,x\nalong,4,4\noff,-1,1\n");
    desk.write("labels.csv", "id,novel\nalong,0\noff,1\n");
    let options = "--score score.csv --labels labels.csv --ranker pca --k 1 --json";
    let first = desk.run(&format!("rank --prior prior.csv --save-prior saved {options}")).json();
    assert_eq!((&first["items"][0]["name"], &first["labels"]["auc"]), (&"off".into(), &1.0.into()));
    assert!(first["items"][0]["explanation"]["y"].as_f64() < Some(0.0));
    assert_eq!(desk.run(&format!("rank --prior saved {options}")).json()["items"], first["items"]);
    desk.write("labels.csv", "id,novel\nalong,0\nof,1\n");
    let mistyped = desk.run(&format!("rank --prior saved {options} --target host")).errors;
    assert!(mistyped.contains("no ranked item, such as `of`"), "{mistyped}");
    for cell in ["", "NaN", "inf"] {
        desk.write("score.csv", format!("id,x,y\nfine,1,2\nbad,{cell},3\n"));
        desk.run("rank --prior prior.csv --score score.csv").assert_refused(&[
            "score.csv",
            "bad",
            "x",
        ]);
    }
}

#[test]
fn rank_takes_folders_of_crops() {
    let desk = Desk::new();
    desk.run("synth --out prior --size 96 --sols 40");
    desk.run("synth --out score --size 64 --sols 3 --seed 1");
    for pairing in ["pca", "demud", "lrx", "iforest", "rx --features stats"] {
        let ranked =
            desk.run(&format!("rank --prior prior --score score --json --ranker {pairing}")).json();
        assert_eq!((length(&ranked["items"]), &ranked["prior_rows"]), (3, &40.into()), "{pairing}");
        assert!(ranked["items"][0]["score"].as_f64() > Some(0.0), "{pairing}");
    }
    desk.run("rank --prior prior --score score --features shape").assert_refused(&["shape"]);
}
