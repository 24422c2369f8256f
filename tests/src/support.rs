//! Inputs and limits that the tests share.

use std::path::{Path, PathBuf};

pub use flight_sim_bench::ceilings::STEP as STEP_INSTRUCTIONS_MAX;
use flight_sim_bench::inputs::Real;
use flight_sim_formats::{Entry, Frame, SolSource};
use flight_sim_replay::{Bench, Config, Memory, Mission, Replay, Setup, Target};
use flight_sim_synth::{Conditions, Traverse};

pub const MIB: u64 = 1 << 20;

/// Every pairing of the first paper, and both baselines.
pub const EVERY_RANKER: &str = r#"
    ranker = [
        { kind = "iforest", features = "shape" },
        { kind = "pca", features = "shape" },
        { kind = "demud", features = "shape" },
        { kind = "rx", features = "shape" },
        { kind = "iforest", features = "stats" },
        { kind = "pca", features = "stats" },
        { kind = "demud", features = "stats" },
        { kind = "rx", features = "stats" },
        { kind = "iforest", features = "pixels" },
        { kind = "pca", features = "pixels" },
        { kind = "demud", features = "pixels" },
        { kind = "lrx" },
        { kind = "signature" },
        { kind = "random" },
    ]
"#;

/// `None`, with a notice, if there is no real data.
fn real_data(part: &str) -> Option<Real> {
    let data = Real::find(Path::new(env!("CARGO_TARGET_TMPDIR")));
    if data.is_none() {
        eprintln!("skipped: DROPSTONE_DATA is not set, so {part} is not there");
    }
    data
}

/// A path in the real data.
pub fn real(path: &str) -> Option<PathBuf> {
    Some(real_data(path)?.path(path).unwrap())
}

/// The folder of Mastcam tiles.
pub fn mastcam() -> Option<PathBuf> {
    Some(real_data("mastcam")?.mastcam().unwrap())
}

pub fn setup(target: Target, toml: &str) -> Setup {
    Setup::new(Bench::on(target), toml::from_str::<Config>(toml).unwrap())
}

pub fn run(setup: &Setup, mission: &Mission) -> Replay {
    flight_sim_replay::replay(setup, mission, |_| Ok(())).unwrap()
}

/// The one frame of a sol.
pub fn entry(sol: u32) -> Entry {
    Entry {
        path: PathBuf::new(),
        name: format!("frame {sol}"),
        sol,
        shot: Default::default(),
        sol_source: SolSource::NameOrder,
        clock: None,
        synthetic: true,
    }
}

/// A mission of one frame a sol, from sol 1.
pub fn mission(frames: Vec<Frame>) -> Mission {
    let entries = (1..=frames.len() as u32).map(entry).collect();
    Mission::new(entries, move |entry| Ok(frames[entry.sol as usize - 1].clone()))
}

pub fn synthetic(seed: u64, sols: u32, size_px: u32) -> Vec<Frame> {
    let traverse = Traverse { conditions: Conditions::STEADY, ..Traverse::grey(seed, size_px) };
    traverse.sols(0..sols).map(|scene| scene.frame).collect()
}

pub fn assert_memory(memory: Option<Memory>, total_bytes_max: u64) {
    let memory = memory.unwrap();
    assert!(memory.total_bytes <= total_bytes_max, "{memory:?}");
    assert!(memory.stack_bytes <= 8 * 1024, "{memory:?}");
    assert!((1..=memory.arena_bytes).contains(&memory.arena_high_water_bytes), "{memory:?}");
}

/// The same without the prior's slots, which are not RAM. A forest on crops has over 1 MiB in each.
pub fn assert_ram(memory: Option<Memory>, bytes_max: u64) {
    assert_memory(memory, bytes_max + memory.unwrap().slot_bytes);
}
