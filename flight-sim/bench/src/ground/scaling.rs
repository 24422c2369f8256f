//! Each command on some work, and on several times that work.

use anyhow::{Context, Result};
use flight_sim_replay::COMPUTER_BYTES;
use flight_sim_synth::Chance;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Desk, Ground, Line, duration};
use crate::{Count, Sheet};

/// The larger input is other ground, on which the same work may cost a little more.
const ALLOWANCE: f64 = 1.1;

struct Pair {
    work: &'static str,
    times: usize,
    /// Whether the input itself needs more of the flight computer's memory.
    frame_grows: bool,
    /// Writes this many times the least input, and gives the command.
    prepare: fn(&Desk, usize) -> Result<&'static str>,
}

#[derive(Serialize)]
struct Side {
    #[serde(flatten)]
    count: Count,
    host_seconds: f64,
    qemu_seconds: f64,
    /// Without the stack, whose measured depth depends on the paths that ran.
    memory_bytes: u64,
}

pub(super) fn sheet(ground: &Ground) -> Result<Sheet> {
    let tenfold = |work, prepare| Pair { work, times: 10, frame_grows: false, prepare };
    let pairs = [
        ("frames", tenfold("4 frames, then 40", frames)),
        ("targets", tenfold("10 given targets a frame, then 100", targets)),
        ("tiles", tenfold("930 tiles learned and 43 scored, then ten times both", tiles)),
        ("scan", tenfold("4 colour frames of 36 tiles, then 40", scans)),
        ("rows", tenfold("2,000 rows learned and 2,000 scored, then ten times both", rows)),
        (
            "pixels",
            Pair {
                times: 4,
                frame_grows: true,
                ..tenfold("Frames of 1024 x 1024, then 2048 x 2048", pixels)
            },
        ),
    ];
    let header = ["Work", "Instructions", "Modelled", "Host", "QEMU", "Flight memory"];
    ground.sheet("scaling", &header, &pairs, measure)
}

fn frames(desk: &Desk, times: usize) -> Result<&'static str> {
    desk.write_sols("frames", 4 * times, 256, 1).map(|()| "replay frames")
}

fn targets(desk: &Desk, times: usize) -> Result<&'static str> {
    const SOLS: usize = 20;
    desk.write_sols("frames", SOLS, 512, 1)?;
    let (mut chance, mut table) = (Chance::new(desk.ground.synthetic.seed, 0), String::new());
    for (sol, id) in (1..=SOLS).flat_map(|sol| (0..10 * times).map(move |id| (sol, id))) {
        let [x, y, width, height] = [464, 400, 32, 32].map(|bound| chance.below(bound));
        table += &format!("{sol},{id},{x},{y},{},{}\n", 16 + width, 16 + height);
    }
    desk.write("boxes.csv", table).map(|()| "replay frames --targets boxes.csv")
}

fn tiles(desk: &Desk, times: usize) -> Result<&'static str> {
    desk.write_tiles(&[("prior", 930 * times), ("scored", 43 * times)])?;
    Ok("rank --prior prior --score scored")
}

fn scans(desk: &Desk, times: usize) -> Result<&'static str> {
    desk.write_sols("frames", 4 * times, 384, 3).map(|()| "scan frames")
}

fn rows(desk: &Desk, times: usize) -> Result<&'static str> {
    desk.write_tables(2000 * times, 9, 2000 * times)?;
    Ok("rank --prior prior.csv --score scored.csv")
}

fn pixels(desk: &Desk, times: usize) -> Result<&'static str> {
    desk.write_sols("frames", 2, 1024 * times.isqrt() as u32, 1).map(|()| "replay frames")
}

fn measure(desk: &Desk, pair: &Pair) -> Result<Line> {
    // The larger input's files replace the smaller's.
    let [small, large] = [Side::of(desk, pair, 1)?, Side::of(desk, pair, pair.times)?];
    let ratio = |figure: fn(&Side) -> f64| figure(&large) / figure(&small);
    let ratios = [
        ("instructions", ratio(|it| it.count.instructions as f64)),
        ("the time on the host", ratio(|it| it.host_seconds)),
        ("the time under QEMU", ratio(|it| it.qemu_seconds)),
    ];
    let ratio_max = ALLOWANCE * pair.times as f64;
    let too_fast = ratios.iter().filter(|it| it.1 > ratio_max);
    let mut failures = Vec::from_iter(too_fast.map(|(what, ratio)| {
        format!("{what} grew {ratio:.1} times, for {} times the work", pair.times)
    }));
    let bytes_max = if pair.frame_grows { COMPUTER_BYTES } else { small.memory_bytes };
    if large.memory_bytes > bytes_max {
        failures.push(format!("flight memory is {} bytes, past {bytes_max}", large.memory_bytes));
    }

    let both = |show: fn(&Side) -> String| format!("{}, {}", show(&small), show(&large));
    let cells = vec![
        pair.work.into(),
        format!("{}: x{:.1}", both(|it| crate::amount(it.count.instructions)), ratios[0].1),
        both(|it| it.count.time()),
        format!("{}: x{:.1}", both(|it| duration(it.host_seconds)), ratios[1].1),
        format!("{}: x{:.1}", both(|it| duration(it.qemu_seconds)), ratios[2].1),
        both(|it| format!("{} KiB", it.memory_bytes.div_ceil(1024))),
    ];
    Ok(Line { cells, document: json!({ "times": pair.times, "runs": [small, large] }), failures })
}

impl Side {
    fn of(desk: &Desk, pair: &Pair, times: usize) -> Result<Self> {
        let line = (pair.prepare)(desk, times)?;
        let (host, qemu) = (desk.time(&format!("{line} --target host"))?, desk.time(line)?);
        let number = |of: &Value, path: &str| {
            of.pointer(path).and_then(Value::as_u64).with_context(|| format!("there is no {path}"))
        };
        // A ranking has one cost; a replay or a scan has one for each frame.
        let jobs = qemu.json["frames"].as_array().map_or(std::slice::from_ref(&qemu.json), |it| it);
        let sum = |path| jobs.iter().map(|job| number(job, path)).sum::<Result<u64>>();
        let cycles = [sum("/cost/cycles/0")?, sum("/cost/cycles/1")?];
        Ok(Self {
            count: Count { instructions: sum("/cost/instructions")?, cycles },
            host_seconds: host.seconds,
            qemu_seconds: qemu.seconds,
            memory_bytes: number(&qemu.json, "/memory/total_bytes")?
                - number(&qemu.json, "/memory/stack_bytes")?,
        })
    }
}
