//! `dropstone-math` against libm and micromath, function by function.

use std::array;
use std::path::Path;

use anyhow::Result;
use flight_sim_peers::math::{CALLS, Floats, Math, Pairs};
use flight_sim_synth::Chance;
use serde_json::json;

use super::heat::{Ratio, count_of};
use super::{Agreement, Line, Race};
use crate::Count;

pub const HEADER: [&str; 7] =
    ["Function", "Library", "Worst error", "FPU off", "Over ours", "FPU on", "Over ours"];

const LIBRARIES: [&str; 3] = ["dropstone", "libm", "micromath"];

struct Function {
    name: &'static str,
    /// From two draws between -1 and 1. Every library's type holds the arguments exactly.
    arguments: fn([f64; 2]) -> [f64; 2],
    exact: fn([f64; 2]) -> [f64; 2],
    /// What each of [`LIBRARIES`] may be off by.
    errors_max: [f64; 3],
}

const FUNCTIONS: [Function; 7] = [
    Function {
        name: "sqrt_u32",
        arguments: |[draw, _]| [whole(32.0, draw), 0.0],
        exact: |[x, _]| [x.sqrt(), 0.0],
        errors_max: [1.0, 0.002, 4e3],
    },
    Function {
        name: "sqrt_u64",
        arguments: |[draw, _]| [whole(64.0, draw), 0.0],
        exact: |[x, _]| [x.sqrt(), 0.0],
        errors_max: [1.0, 1e-6, 3e8],
    },
    Function {
        name: "sin_cos",
        arguments: |[draw, _]| [fraction(draw * std::f64::consts::PI), 0.0],
        exact: |[x, _]| x.sin_cos().into(),
        errors_max: [1e-8, 1e-7, 0.002],
    },
    Function {
        name: "atan2",
        arguments: |draws| draws.map(|draw| (draw * 1e7).round()),
        exact: |[y, x]| [y.atan2(x), 0.0],
        errors_max: [2e-8, 5e-7, 0.003],
    },
    Function {
        name: "exp2",
        arguments: |[draw, _]| [fraction(-4.0 * draw.abs()), 0.0],
        exact: |[x, _]| [x.exp2(), 0.0],
        errors_max: [1e-8, 1e-7, 0.002],
    },
    Function {
        name: "log2_q16",
        arguments: |[draw, _]| [whole(64.0, draw), 0.0],
        exact: |[x, _]| [x.log2(), 0.0],
        errors_max: [1e-5, 4e-6, 0.001],
    },
    Function {
        name: "log2_q8",
        arguments: |[draw, _]| [whole(12.0, draw), 0.0],
        exact: |[x, _]| [x.log2(), 0.0],
        errors_max: [0.02, 1e-6, 0.001],
    },
];

/// Of up to `bits`, with every length as likely.
fn whole(bits: f64, draw: f64) -> f64 {
    f64::from(((bits * draw.abs()).exp2() as f32).next_down()).floor().max(1.0)
}

fn fraction(number: f64) -> f64 {
    const STEPS: f64 = (1 << 22) as f64;
    (number * STEPS).round() / STEPS
}

pub fn races(target: &Path, seed: u64) -> Vec<Race<'_>> {
    let race = |function: &'static Function| {
        Race::new(function.name.into(), move || race(target, seed, function))
    };
    FUNCTIONS.iter().map(race).collect()
}

fn race(target: &Path, seed: u64, function: &Function) -> Result<Vec<Line>> {
    let mut chance = Chance::new(seed, 0);
    let mut draws = || [(); 2].map(|()| chance.between(-1.0, 1.0).into());
    let arguments: Pairs = array::from_fn(|_| (function.arguments)(draws()));
    let exact = arguments.map(function.exact);
    let (soft, fpu) = (Math::build(target, Floats::Soft)?, Math::build(target, Floats::Fpu)?);

    let mut lines = Vec::new();
    let mut first = None;
    for (library, error_max) in LIBRARIES.into_iter().zip(function.errors_max) {
        let (off, results_off) = soft.call(function.name, library, &arguments)?;
        let (on, results_on) = fpu.call(function.name, library, &arguments)?;
        let [results, exact] = [[results_off, results_on].concat(), exact.repeat(2)];
        let agreement =
            Agreement::of_results(results.as_flattened(), exact.as_flattened(), error_max);
        let counts = [off, on].map(count_of);
        let ours = *first.get_or_insert(counts[0]);
        let ratios = counts.map(|count| Ratio::of(count, ours));

        let mut cells = vec![library.into(), agreement.value()];
        for (count, ratio) in counts.into_iter().zip(ratios) {
            cells.extend([
                per_call(count),
                if lines.is_empty() { String::new() } else { ratio.cell() },
            ]);
        }
        let document = json!({
            "library": library, "calls": CALLS, "agreement": agreement,
            "fpu_off": { "count": counts[0], "ratio": ratios[0] },
            "fpu_on": { "count": counts[1], "ratio": ratios[1] },
        });
        lines.push(Line { library, cells, document, agreement });
    }
    Ok(lines)
}

fn per_call(count: Count) -> String {
    let [instructions, fast, slow] =
        [count.instructions, count.cycles[0], count.cycles[1]].map(|all| all as f64 / CALLS as f64);
    format!("{instructions:.0}, {fast:.0}-{slow:.0} cycles")
}
