//! The C ABI as a C program meets it: the header, and the checks on what it is passed.

use std::io::Write;
use std::mem::MaybeUninit;
use std::path::Path;
use std::process::{Command, Stdio};
use std::ptr::{null, null_mut};

use dropstone::{Cause, FrameInfo, Params, Summary, Target, Verdict};
use dropstone_capi::*;

/// The files that define what crosses the boundary.
const SOURCES: &[&str] = &[
    "autoencoder/src/error.rs",
    "autoencoder/src/format.rs",
    "base/src/lib.rs",
    "capi/src/functions.rs",
    "capi/src/jobs.rs",
    "capi/src/types.rs",
    "dropstone/src/downlink.rs",
    "dropstone/src/error.rs",
    "dropstone/src/guard.rs",
    "dropstone/src/job.rs",
    "dropstone/src/pairing.rs",
    "dropstone/src/params.rs",
    "dropstone/src/prior.rs",
    "dropstone/src/results.rs",
    "dropstone/src/stages/mod.rs",
    "dropstone/src/stages/tiles.rs",
    "geometry/src/lib.rs",
    "pick/src/lib.rs",
    "ranker/src/lib.rs",
    "segment/src/params.rs",
    "signature/src/params.rs",
];

fn crates() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../crates"))
}

#[test]
fn the_header_is_what_the_source_generates() {
    let config = cbindgen::Config::from_file(crates().join("capi/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let builder =
        SOURCES.iter().fold(builder, |builder, source| builder.with_src(crates().join(source)));
    let changed =
        builder.generate().unwrap().write_to_file(crates().join("capi/include/dropstone.h"));
    assert!(!changed, "dropstone.h was stale, and has been written again: commit it");
}

#[test]
fn a_powerpc_c_compiler_lays_the_structs_out_as_rust_does() {
    let sizes = [
        ("Params", size_of::<Params>()),
        ("FrameInfo", size_of::<FrameInfo>()),
        ("Summary", size_of::<Summary>()),
        ("Target", size_of::<Target>()),
        ("Verdict", size_of::<Verdict>()),
    ];
    let asserts = sizes.map(|(name, bytes)| {
        format!("_Static_assert(sizeof(DROPSTONE_{name}) == {bytes}, \"{name}\");\n")
    });
    let mut gcc = Command::new("powerpc-linux-gnu-gcc")
        .args([
            "-std=c11",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-ffreestanding",
            "-fsyntax-only",
            "-xc",
            "-",
            "-include",
        ])
        .arg(crates().join("capi/include/dropstone.h"))
        .stdin(Stdio::piped())
        .spawn()
        .expect("`cargo xtask setup` installs the cross compiler");
    gcc.stdin.take().unwrap().write_all(asserts.concat().as_bytes()).unwrap();
    assert!(gcc.wait().unwrap().success());
}

#[test]
fn the_firmware_declares_the_functions_as_they_are_defined() {
    macro_rules! same {
        ($($name:ident)*) => {$(
            // The array compiles only if the signatures match.
            let [defined, declared] = [dropstone_capi::$name, flight_sim_protocol::abi::$name];
            assert_eq!(defined as usize, declared as usize);
        )*};
    }
    same!(dropstone_required_bytes dropstone_init dropstone_begin_frame dropstone_begin_vectors);
    same!(dropstone_begin_crops dropstone_begin_commit dropstone_begin_save_prior dropstone_step);
    same!(dropstone_begin_load_prior dropstone_load_rock_model dropstone_results dropstone_ranking);
    same!(dropstone_begin_strip dropstone_begin_save_to_slots dropstone_begin_load_from_slots);
    same!(dropstone_read_params dropstone_set_params dropstone_pack_results);
    same!(dropstone_begin_load_autoencoder);
}

#[test]
fn bad_pointers_lengths_and_call_orders_are_refused() {
    let cause = |status: Status| status.result().err().map(|error| error.cause);
    // SAFETY: every pointer is null, misaligned, or leads to what it claims.
    unsafe {
        let (mut params, mut bytes, mut engine) = (MaybeUninit::uninit(), 0, null_mut());
        assert_eq!(cause(dropstone_default_params(null_mut())), Some(Cause::NullPointer));
        assert_eq!(cause(dropstone_default_params(params.as_mut_ptr())), None);
        let params = params.as_ptr();
        assert_eq!(cause(dropstone_required_bytes(params, &mut bytes)), None);
        let mut memory = vec![0u64; bytes / 8 + 1];
        let arena = memory.as_mut_ptr().cast::<std::ffi::c_void>();
        assert_eq!(cause(dropstone_abort(arena.cast())), Some(Cause::NotAnEngine));
        assert_eq!(
            cause(dropstone_init(params, arena, bytes - 1, &mut engine)),
            Some(Cause::ArenaShort)
        );
        assert_eq!(
            cause(dropstone_init(params, arena.add(4), bytes, &mut engine)),
            Some(Cause::Misaligned)
        );
        assert_eq!(cause(dropstone_init(params, arena, bytes, &mut engine)), None);

        let (counts, info, mut report) =
            ([100u16; 65], FrameInfo::default(), StepReport::default());
        let good = Samples { start: counts.as_ptr().cast(), count: 64, bits: 12 };
        let begin = |samples: Samples, info| {
            cause(dropstone_begin_frame(engine, &samples, 8, 8, info, null()))
        };
        assert_eq!(begin(good, null()), Some(Cause::NullPointer));
        assert_eq!(begin(Samples { bits: 16, ..good }, &info), Some(Cause::SampleBits));
        assert_eq!(begin(Samples { count: 63, ..good }, &info), Some(Cause::PixelsShort));
        assert_eq!(
            begin(Samples { count: usize::MAX, ..good }, &info),
            Some(Cause::LengthImpossible)
        );
        assert_eq!(
            begin(Samples { start: good.start.add(1), ..good }, &info),
            Some(Cause::Misaligned)
        );
        assert_eq!(
            cause(dropstone_begin_vectors(engine, &1, 1, 0, 9)),
            Some(Cause::UnknownPurpose)
        );
        assert_eq!(
            cause(dropstone_begin_vectors(engine, &1, 1, 0, 0)),
            Some(Cause::FeaturesUnavailable)
        );
        assert_eq!(cause(dropstone_step(engine, 1, &mut report)), Some(Cause::NoJob));

        let (slot, inside) = (&mut [0u8; 64], arena.add(bytes - 8));
        let overlaps = [
            dropstone_begin_frame(engine, &Samples { start: inside, ..good }, 8, 8, &info, null()),
            dropstone_begin_save_prior(engine, inside.cast(), 8),
            dropstone_begin_save_to_slots(engine, &mut slot[0], &mut slot[31], 32),
            dropstone_step(engine, 1, inside.cast()),
        ];
        assert_eq!(overlaps.map(cause), [Some(Cause::Overlap); 4]);

        assert_eq!(begin(good, &info), None);
        assert_eq!(cause(dropstone_begin_commit(engine)), Some(Cause::Busy));
        assert_eq!(cause(dropstone_abort(engine)), None);
        assert_eq!(
            cause(dropstone_results(engine, &mut ResultsView::default())),
            Some(Cause::NoResults)
        );
        assert_eq!(cause(dropstone_take_back(engine)), Some(Cause::NothingToTakeBack));
    }
}
