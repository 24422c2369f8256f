//! The audit, on objects that keep and break its rules.

use std::fs;
use std::path::Path;

use flight_sim_audit::{Audit, Rule};
use flight_sim_cross::{Cross, Object, Result, System};

fn fixture(feature: &str) -> Result<Object> {
    let cross = Cross::open(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())?;
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixture/Cargo.toml");
    let (arguments, stem) = (["--quiet", "--features", feature], format!("fixture-{feature}"));
    cross.object(System::BareMetal, &manifest, "dropstone_fixture", &arguments, &stem)
}

fn audit(feature: &str) -> Audit {
    Audit::of(&fs::read(fixture(feature).unwrap().file).unwrap()).unwrap()
}

#[test]
fn a_sound_object_passes_and_exports_only_its_api() {
    let audit = audit("");
    assert_eq!(audit.breaches, []);
    assert_eq!(audit.exports, ["dropstone_sound"]);
    assert_eq!((audit.undefined.len(), audit.constant_bytes, audit.data_bytes), (0, 0, 0));
    assert!(audit.compiler.starts_with("rustc version"), "{}", audit.compiler);
}

#[test]
fn the_bound_follows_tail_calls_jump_tables_and_pointers() {
    let stack = audit("chain").stack.unwrap();
    let chain: Vec<_> = stack.chain.iter().map(|it| (it.function.as_str(), it.bytes)).collect();
    let expected = [
        ("dropstone_outer", 1024),
        ("dropstone_tail_caller", 0),
        ("dropstone_switcher", 512),
        ("dropstone_pointer_caller", 256),
        ("dropstone_pointee", 128),
    ];
    assert_eq!((stack.bytes, &chain[..], stack.indirect_calls), (1920, &expected[..], 1));
}

#[test]
fn each_broken_rule_is_named_with_its_function() {
    let audit = audit("faults");
    let text = audit.breaches.iter().map(|it| format!("{it}\n")).collect::<String>();
    for line in [
        "panic path (core::panicking::panic_bounds_check) in dropstone_index",
        "panic path (dropstone_panic_path_exists)",
        "panic path (trap) in dropstone_trap",
        "allocator (malloc)",
        "undefined symbol (tickGet)",
        "float routine (__mulsf3) in dropstone_multiply",
        "float routine (fmod) in dropstone_remainder",
        "float instruction (fadd) in dropstone_fpu",
        "not a 750 instruction (lwsync) in dropstone_fence",
        "not a 750 instruction (<illegal>) in dropstone_altivec",
        "recursion (it calls dropstone_recurse) in dropstone_recurse",
        "recursion (it calls dropstone_ping) in dropstone_pong",
        "(its frame is not of a constant size under 32 KiB) in dropstone_alloca",
        "(paths meet with different stacks) in dropstone_push_in_loop",
        "(it returns with its frame still pushed) in dropstone_push_in_loop",
        "(it uses memory below the stack pointer) in dropstone_red_zone",
        "unbounded stack (it calls tickGet, which is outside) in dropstone_clock",
    ] {
        assert!(text.contains(line), "{line:?} is not in:\n{text}");
    }
    assert!(!text.contains("dropstone_sound") && audit.stack.is_none(), "{text}");
}

#[test]
fn a_call_of_the_callers_own_function_has_no_bound() {
    let breaches: Vec<_> = audit("callback").breaches.iter().map(|it| it.to_string()).collect();
    let expected = "unbounded stack (it branches to an address from outside) in dropstone_callback";
    assert_eq!(breaches, [expected]);
}

#[test]
fn an_export_outside_the_api_is_a_breach() {
    let mut bytes = fs::read(fixture("").unwrap().file).unwrap();
    let name = bytes.windows(15).position(|name| name == b"dropstone_sound").unwrap();
    bytes[name..][..5].copy_from_slice(b"sqrt\0");
    let breaches = Audit::of(&bytes).unwrap().breaches;
    assert!(matches!(&breaches[..], [it] if it.rule == Rule::StrayExport && it.detail == "sqrt"));
}

#[test]
fn flight_code_that_uses_alloc_does_not_build() {
    eprintln!("the compiler is expected to say that it cannot find `alloc`");
    assert!(fixture("allocator").is_err());
}

#[test]
fn other_files_are_refused_and_damaged_ones_never_crash_it() {
    assert!(Audit::of(b"text").is_err());
    assert!(Audit::of(&fs::read(std::env::current_exe().unwrap()).unwrap()).is_err());
    let sound = fs::read(fixture("chain").unwrap().file).unwrap();
    for place in 0..sound.len() {
        let mut damaged = sound.clone();
        damaged[place] ^= 0xFF;
        // Whatever it makes of the file, it returns.
        drop(Audit::of(&damaged));
    }
}
