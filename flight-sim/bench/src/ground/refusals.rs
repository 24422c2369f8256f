//! Inputs that are too large, each of which must be refused in words that name the limit.

use anyhow::Result;
use flight_sim_synth::npy;
use serde_json::json;

use super::{Desk, Ground, Line, duration};
use crate::Sheet;

/// What the message must hold, and what writes the input and gives the command.
type Case = (&'static str, fn(&Desk) -> Result<&'static str>);

pub(super) fn sheet(ground: &Ground) -> Result<Sheet> {
    const RANK: &str = "rank --prior prior.csv --score scored.csv --ranker demud";
    let cases: [(&str, Case); 4] = [
        ("4096x4096", ("16 M", |desk| frame(desk, [4096, 4096]))),
        ("4097-columns", ("4096", |desk| frame(desk, [64, 4097]))),
        ("65-values", ("64", |desk| desk.write_tables(100, 65, 10).map(|()| RANK))),
        ("4097-for-demud", ("4096", |desk| desk.write_tables(100, 9, 4097).map(|()| RANK))),
    ];
    ground.sheet("too-large", &["Refused after", "In these words"], &cases, measure)
}

fn frame(desk: &Desk, shape @ [height, width]: [usize; 2]) -> Result<&'static str> {
    desk.write("frame.npy", npy(&shape, &vec![90; height * width])).map(|()| "replay frame.npy")
}

fn measure(desk: &Desk, (limit, prepare): &Case) -> Result<Line> {
    let (output, seconds) = desk.run(prepare(desk)?)?;
    let said = String::from_utf8_lossy(&output.stderr);
    let message = said.lines().find(|line| line.contains(limit));
    let failure = match (output.status.code(), message) {
        (Some(1 | 2), Some(_)) => None,
        _ => Some(format!(
            "it should be refused with the limit of {limit}; {}: {said}",
            output.status
        )),
    };
    Ok(Line {
        cells: vec![duration(seconds), message.unwrap_or_default().into()],
        document: json!({ "seconds": seconds, "message": message }),
        failures: failure.into_iter().collect(),
    })
}
