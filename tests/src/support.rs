//! Inputs and limits that the tests share.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use dropstone::Stage;
use flight_sim_formats::{Entry, Frame, SolSource};
use flight_sim_replay::{Bench, Config, Memory, Mission, Replay, Setup, Target};
use flight_sim_synth::{Conditions, Traverse};

pub const MIB: u64 = 1 << 20;
pub const STEP_INSTRUCTIONS_MAX: u64 = 1_000_000;
pub const SEGMENT_INSTRUCTIONS_MAX: u64 = 50_000_000;
pub const FRAME_INSTRUCTIONS_MAX: u64 = 66_000_000;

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

/// A path in the real data; `None`, with a notice, if there is none.
pub fn real(path: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("DROPSTONE_DATA");
    if folder.is_none() {
        eprintln!("skipped: DROPSTONE_DATA is not set, so {path} is not there");
    }
    Some(PathBuf::from(folder?).join(path))
}

pub fn setup(target: Target, toml: &str) -> Setup {
    Setup::new(Bench::on(target), toml::from_str::<Config>(toml).unwrap())
}

pub fn run(setup: &Setup, mission: &Mission) -> Replay {
    flight_sim_replay::replay(setup, mission, |_| Ok(())).unwrap()
}

/// A mission of one frame a sol, from sol 1.
pub fn mission(frames: Vec<Frame>) -> Mission {
    let entry = |sol: u32| Entry {
        path: PathBuf::new(),
        name: format!("frame {sol}"),
        sol,
        shot: Default::default(),
        sol_source: SolSource::NameOrder,
        clock: None,
        synthetic: true,
    };
    let entries = (1..=frames.len() as u32).map(entry).collect();
    Mission::new(entries, move |entry| Ok(frames[entry.sol as usize - 1].clone()))
}

pub fn synthetic(seed: u64, sols: u32, size_px: u32) -> Vec<Frame> {
    let traverse = Traverse { conditions: Conditions::STEADY, ..Traverse::grey(seed, size_px) };
    (0..sols).map(|index| traverse.sol(index).frame).collect()
}

pub fn assert_memory(memory: Option<Memory>, total_bytes_max: u64) {
    let memory = memory.unwrap();
    assert!(memory.total_bytes <= total_bytes_max, "{memory:?}");
    assert!(memory.stack_bytes <= 8 * 1024, "{memory:?}");
    assert!((1..=memory.arena_bytes).contains(&memory.arena_high_water_bytes), "{memory:?}");
}

/// The default profile's ceilings, with `slack` times its instructions.
pub fn assert_within_budget(replay: &Replay, slack: u64) {
    assert_memory(replay.memory, 4 * MIB);
    for frame in &replay.frames {
        let (cost, file) = (frame.cost.unwrap(), &frame.file);
        assert!(
            cost.of_stage(Stage::Segment) <= slack * SEGMENT_INSTRUCTIONS_MAX,
            "{file}: {cost:?}"
        );
        assert!(cost.instructions() <= slack * FRAME_INSTRUCTIONS_MAX, "{file}: {cost:?}");
        assert!(cost.longest_step <= STEP_INSTRUCTIONS_MAX, "{file}: {cost:?}");
    }
}

/// The folder of Mastcam tiles, which is unpacked under `target/` once; `None` without real data.
pub fn mastcam() -> Option<PathBuf> {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let archive = real("mastcam.tar.xz")?;
    let unpack = || {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mastcam");
        if !folder.is_dir() {
            // Only a whole set gets the name, so an interrupted run leaves nothing to trust.
            let partial = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            let tar =
                Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(partial.path()).status();
            assert!(tar.unwrap().success(), "tar could not unpack {}", archive.display());
            std::fs::rename(partial.path().join("mastcam"), &folder).unwrap();
        }
        folder
    };
    Some(FOLDER.get_or_init(unpack).clone())
}
