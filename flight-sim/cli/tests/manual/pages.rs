//! The code in README.md and docs/, as docs/install.md says that it is treated.
#![allow(dead_code, reason = "parsing and running each use a part")]

use std::fs;
use std::path::{Path, PathBuf};

pub fn checkout() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

pub enum Code {
    /// A line of an `sh` block.
    Command(String),
    /// A block that is opened with a file's name.
    File { name: String, contents: String },
    /// Between backticks in the text.
    Mention(String),
}

/// Each page's name, and its code in order.
pub fn pages() -> Vec<(String, Vec<Code>)> {
    let docs = fs::read_dir(checkout().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let page = |path: PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        (name, code_of(&fs::read_to_string(path).unwrap()))
    };
    let is_page = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "md");
    docs.filter(is_page).chain([checkout().join("README.md")]).map(page).collect()
}

fn code_of(markdown: &str) -> Vec<Code> {
    let mut code = Vec::new();
    for (index, part) in markdown.split("```").enumerate() {
        let (opening, body) = part.split_once('\n').unwrap_or_default();
        match opening.split_whitespace().collect::<Vec<_>>()[..] {
            _ if index % 2 == 0 => {
                let spans = part.split('`').skip(1).step_by(2);
                code.extend(spans.map(|span| Code::Mention(span.replace('\n', " "))));
            }
            ["sh"] => {
                let lines = body.replace("\\\n", " ");
                code.extend(lines.lines().map(|line| Code::Command(line.trim().into())));
            }
            [_, name] => code.push(Code::File { name: name.into(), contents: body.into() }),
            _ => {}
        }
    }
    code
}

/// The words of the first command of a line, without quotes.
pub fn words(line: &str) -> Vec<&str> {
    let words = line.split_whitespace().take_while(|word| !word.starts_with(['#', '|', '>', '&']));
    words.map(|word| word.trim_matches(['"', '\''])).collect()
}

/// Such as `FRAMES`, `DIR/novel.csv` or `YOUR_PRIOR.csv`.
pub fn is_placeholder(word: &str) -> bool {
    let stem = word.split(['/', '.']).next().unwrap_or_default();
    stem.starts_with(|first: char| first.is_ascii_uppercase())
        && !stem.contains(|letter: char| letter.is_ascii_lowercase())
}
