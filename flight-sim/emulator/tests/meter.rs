//! The meter and the cycle model, on loops whose cost can be worked out by hand.

use std::process::Command;

use flight_sim_emulator::{Drill, Emulator, Error, Options, StageCost, run_program};

/// Cycles at both ends, from those with every access a hit, the misses and the write-backs.
fn modelled([fast, slow]: [u64; 2], misses: u64, write_backs: u64) -> ([u64; 2], u64) {
    ([fast + 32 * misses, slow + 48 * (misses + write_backs)], misses)
}

#[test]
fn a_known_loop_is_counted_exactly() {
    let mut emulator = Emulator::start(Options::default()).unwrap();
    assert_eq!(emulator.take_cost().total(), StageCost::default());
    assert_eq!(emulator.footprint().stack_bytes, 0);

    for _ in 0..3 {
        emulator.drill(Drill::Calibrate).unwrap();
    }
    let cost = emulator.take_cost().stages[0];
    let counts = (cost.instructions, cost.intervals, cost.interval_instructions_max);
    assert_eq!(counts, (3 * 490_010, 3, 490_010));
    assert_eq!(emulator.footprint().stack_bytes, 1024 + 4096);
    assert_eq!(emulator.take_profile(), []);
}

/// The loops are in the firmware's `loops.s`. Each also fetches its own lines of code, and ends in a
/// branch to the marker.
#[test]
fn multiplies_and_caches_cost_what_they_do_by_hand() {
    let mut emulator = Emulator::start(Options::default()).unwrap();
    let loops = [
        ("multiply by a byte", modelled([1000 * 2, 1000 * (1 + 2 + 2) + 2], 1, 0)),
        ("multiply by a halfword", modelled([1000 * 2, 1000 * (3 + 2) + 2], 1, 0)),
        ("by words and by 1000", modelled([1000 * (2 + 2 + 3), 1000 * (5 + 6 + 3 + 2) + 2], 1, 0)),
        ("data that fits misses once", modelled([2048 * 3 / 2, 2048 * 6 + 2], 1 + 512, 0)),
        ("data that does not always misses", modelled([8192 * 3 / 2, 8192 * 6 + 2], 1 + 8192, 0)),
        ("eight lines share a set", modelled([100 * 8, 100 * 9 * 2 + 2], 2 + 8, 0)),
        ("nine do not", modelled([100 * 9, 100 * 10 * 2 + 2], 2 + 900, 0)),
        ("changed lines go back", modelled([1024 * 4, 1024 * 11 + 2], 1 + 2048, 1024)),
        ("code that does not fit", modelled([10 * 10238 / 2, 10 * 10242], 10 * 1280 + 1, 0)),
    ];
    // The second time shows that a request starts with empty caches.
    for _ in 0..2 {
        emulator.drill(Drill::Loops).unwrap();
        for ((name, by_hand), cost) in loops.into_iter().zip(emulator.take_cost().stages) {
            assert_eq!((cost.cycles, cost.cache_misses), by_hand, "{name}");
        }
    }
}

#[test]
fn a_linux_program_is_timed_with_its_fpu() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("floats");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/floats.s");
    let mut compiler = Command::new("powerpc-linux-gnu-gcc");
    assert!(
        compiler
            .args(["-static", "-nostdlib", source, "-o"])
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    let costs = match run_program(&program, &[]) {
        Err(error @ Error::NoUserModePlugins) => return eprintln!("skipped: {error}"),
        costs => costs.unwrap(),
    };
    let found: Vec<_> = costs.iter().map(|cost| (cost.cycles, cost.cache_misses)).collect();
    let by_hand = modelled([1000 * (1 + 2 + 17), 1000 * (2 + 3 + 4 + 17 + 2) + 2], 1 + 1, 0);
    assert_eq!(found, [by_hand; 2]);
    assert_eq!(costs[0].instructions, 1000 * 5 + 1);
}

#[test]
fn a_profile_names_the_function_that_ran() {
    let mut emulator = Emulator::start(Options { profile: true, ..Options::default() }).unwrap();
    emulator.drill(Drill::Calibrate).unwrap();
    let profile = emulator.take_profile();
    let lines: Vec<_> = profile.iter().map(|cost| (&*cost.function, cost.instructions)).collect();
    assert_eq!(lines, [("firmware::drill::calibrate", 490_010)]);
}

#[test]
fn the_log_is_decoded_and_the_heap_holds_the_largest_frame() {
    let mut emulator = Emulator::start(Options::default()).unwrap();
    let footprint = emulator.footprint();
    assert!(footprint.heap_cap_bytes > 2048 * 2048 * 2 + (5 << 20));
    assert!(footprint.heap_cap_bytes + footprint.code_bytes + footprint.constant_bytes < 16 << 20);
    assert!(footprint.code_bytes > 0 && footprint.constant_bytes > 0);
    assert_eq!(footprint.data_bytes, 0, "the library keeps all of its state in the arena");
    let boot = format!("INFO booted with {} bytes of heap", footprint.heap_cap_bytes);
    assert_eq!(emulator.take_log(), [boot]);

    let reply = emulator.call(&[0xEE; 5]).unwrap();
    let log = emulator.take_log();
    assert!(log[0].ends_with(&format!("5 bytes in, {} out", reply.len())), "{log:?}");
}
