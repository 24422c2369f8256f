//! How long a user waits, from the start of a command to its end.

use std::{fs, thread};

use anyhow::{Context, Result};
use flight_sim_formats::find;
use serde_json::json;

use super::{Desk, Ground, Line, duration};
use crate::Sheet;

/// What the input is, and the seconds that it took.
type Measure = fn(&Desk) -> Result<(&'static str, f64)>;

pub(super) fn sheet(ground: &Ground) -> Result<Sheet> {
    let cases: [(&str, (Measure, f64)); 4] = [
        ("frame-on-host", (|desk| full_frame(desk, "host"), 0.05)),
        ("frame-in-qemu", (|desk| full_frame(desk, "ppc750"), 1.0)),
        ("traverse-in-qemu", (traverse, 60.0)),
        ("tiles-in-qemu", (tiles, 60.0)),
    ];
    let header = ["Input", &format!("Wall time on {}", machine()), "Ceiling"];
    ground.sheet("ground", &header, &cases, |desk, &(measure, seconds_max)| {
        let (input, seconds) = measure(desk)?;
        let [taken, ceiling] = [seconds, seconds_max].map(duration);
        let failure = format!("it took {taken}, past its ceiling of {ceiling}");
        Ok(Line {
            cells: vec![input.into(), taken, ceiling],
            document: json!({ "input": input, "seconds": seconds, "ceiling_seconds": seconds_max }),
            failures: Vec::from_iter((seconds > seconds_max).then_some(failure)),
        })
    })
}

fn full_frame(desk: &Desk, target: &str) -> Result<(&'static str, f64)> {
    let time = |name: &str| Ok(desk.time(&format!("replay {name} --target {target}"))?.seconds);
    let Some(real) = desk.ground.real else {
        desk.write_sols("frame", 1, 1024, 1)?;
        return Ok(("Stand-in: a synthetic frame of 1024 x 1024", time("frame")?));
    };
    let each = find([real.path("aegis/frames")?]).frames.into_iter().map(|entry| {
        let name = format!("sol{}", entry.sol);
        desk.link(&name, &entry.path.with_file_name("")).and_then(|()| time(&name))
    });
    let slowest = each.collect::<Result<Vec<f64>>>()?.into_iter().reduce(f64::max);
    Ok(("The slowest AEGIS frame, alone", slowest.context("there is no AEGIS frame")?))
}

fn traverse(desk: &Desk) -> Result<(&'static str, f64)> {
    let input = match desk.ground.real {
        Some(real) => desk.link("frames", &real.path("traverse/images")?).map(|()| "The traverse"),
        None => desk
            .write_sols("frames", 700, 256, 1)
            .map(|()| "Stand-in: 700 synthetic frames of 256 x 256"),
    };
    Ok((input?, desk.time("replay frames")?.seconds))
}

/// One tile is scored, since a ranker is fitted only when it is first needed.
fn tiles(desk: &Desk) -> Result<(&'static str, f64)> {
    let input = if let Some(real) = desk.ground.real {
        let mastcam = real.mastcam()?;
        let tests = find([mastcam.join("test")]).frames;
        desk.link("train", &mastcam.join("train"))?;
        desk.write(
            "one/tile.npy",
            fs::read(&tests.first().context("there is no test tile")?.path)?,
        )?;
        "Fitting the Mastcam training tiles"
    } else {
        desk.write_tiles(&[("train", 9302), ("one", 1)])?;
        "Stand-in: fitting 9,302 synthetic tiles"
    };
    Ok((input, desk.time("rank --prior train --score one")?.seconds))
}

fn machine() -> String {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let name = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    format!("{cores} cores of {}", name.map_or(std::env::consts::ARCH, |it| it.1))
}
