//! What `--out` writes, on synthetic files.

mod browser;
mod folder;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::browser::Browser;

const MARKUP: &str = "=1+1\"'><img src=x onerror=alert(1)><script>alert(2)<b>&amp; #?%41";
const LABEL: &str = "@SUM(A1)</td></svg><iframe src=x>";

/// A working folder with some sols in `sols`.
struct Desk(TempDir);

impl Desk {
    fn with_sols(sols: u32) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.run(&format!("synth --out sols --size 256 --seed 3 --sols {sols}"));
        desk
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn attempt(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flight-sim"));
        command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        let output = self.attempt(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output
    }

    /// The cells of a CSV file's column.
    fn column(&self, name: &str, title: &str) -> Vec<String> {
        let mut table = csv::Reader::from_path(self.path(name)).unwrap();
        let column = table.headers().unwrap().iter().position(|it| it == title).expect(title);
        table.records().map(|row| row.unwrap()[column].into()).collect()
    }

    /// Writes `prior.csv` and `score.csv`, which is labelled in `labels.csv`.
    fn write_tables(&self) {
        let write = |name: &str, header: &[&str], rows: Vec<Vec<String>>| {
            let mut table = csv::Writer::from_path(self.path(name)).unwrap();
            table.write_record(header).unwrap();
            rows.iter().for_each(|row| table.write_record(row).unwrap());
        };
        let row = |name: &str, x: i32| vec![name.into(), x.to_string(), (x * x % 7).to_string()];
        let header = ["name", LABEL, "y"];
        write("prior.csv", &header, (0..40).map(|x| row(&format!("p{x}"), x)).collect());
        write("score.csv", &header, vec![row(MARKUP, -900), row("a", 20), row("b", 30)]);
        let labels = [[MARKUP, "1", LABEL], ["a", "0", ""], ["b", "0", ""]];
        write(
            "labels.csv",
            &["name", "novel", "kind"],
            labels.map(|it| it.map(String::from).into()).into(),
        );
    }
}

#[test]
fn a_browser_shows_hostile_names_as_text_and_needs_no_network() {
    let desk = Desk::with_sols(5);
    fs::rename(desk.path("sols/synthetic_sol0002.IMG"), desk.path(format!("sols/{MARKUP}.IMG")))
        .unwrap();
    desk.write_tables();
    let mut browser = Browser::start();
    let folder = format!("file://{}/", desk.path("out").display());
    for (command, words) in [
        ("replay sols", &[MARKUP, "Synthetic data", "Pick 1", "modelled", "16 MiB"][..]),
        (
            "rank --prior prior.csv --score score.csv --labels labels.csv --ranker rx",
            &[MARKUP, LABEL, "ROC"],
        ),
        (
            "study sols --labels sols/novel.csv --truth sols/targets.csv --target host",
            &["Agreement", "on the host"],
        ),
    ] {
        desk.run(&format!("{command} --out out"));
        let page = browser.open(&format!("{folder}index.html"));
        words.iter().for_each(|word| assert!(page.text.contains(word), "{command}: {word}"));
        assert_eq!((page.active_elements, page.broken_pictures), (0, 0), "{command}");
        assert_eq!(page.pictures > 3, command.starts_with("replay"));
        assert!(page.width_px <= browser::WIDTH_PX, "{command} is {} px wide", page.width_px);
        for address in page.addresses.iter().filter(|it| !it.starts_with("data:")) {
            let file = address.strip_prefix(&folder).expect(address).split('#').next().unwrap();
            assert!(desk.path("out").join(file).is_file(), "{address}");
        }
    }
}

#[test]
fn the_tables_hold_the_figures_of_the_json_and_no_formula() {
    let desk = Desk::with_sols(2);
    let printed = desk.run("replay sols --target host --json --out out").stdout;
    assert_eq!(desk.read("out/replay.json").as_bytes(), printed.trim_ascii_end());
    let document: Value = serde_json::from_slice(&printed).unwrap();
    let frames = document["frames"].as_array().unwrap();
    let targets = frames.iter().flat_map(|frame| frame["targets"].as_array().unwrap());
    let scores: Vec<_> = targets.map(|target| target["score"].to_string()).collect();
    assert!(scores.len() > 4);
    assert_eq!(desk.column("out/replay-targets.csv", "score"), scores);

    desk.write_tables();
    desk.run("rank --prior prior.csv --score score.csv --ranker rx --target host --out out");
    assert_eq!(desk.column("out/rank-items.csv", "name")[0], format!("'{MARKUP}"));
    let amount = &desk.column("out/rank-items.csv", &format!("explanation.{LABEL}"))[0];
    assert!(amount.parse::<f64>().unwrap() < 0.0);
}

#[test]
fn a_long_traverse_gets_pages_and_its_first_page_stays_light() {
    let desk = Desk::with_sols(1);
    fs::create_dir(desk.path("long")).unwrap();
    for copy in 0..26 {
        let name = desk.path(format!("long/{copy}.png"));
        image::GrayImage::from_fn(64, 8, |x, y| [(x * y + copy) as u8].into()).save(name).unwrap();
    }
    desk.run("replay long --target host --out out");
    let cards = |name| desk.read(name).matches("<article").count();
    let pages = ["out/index.html", "out/replay-frames-001.html", "out/replay-frames-002.html"];
    assert_eq!(pages.map(cards), [0, 25, 1]);
    assert!(desk.read("out/index.html").contains("href=\"replay-frames-002.html\""));
}
