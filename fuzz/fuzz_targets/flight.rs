//! The flight code's decoders. `DECODER` names one; otherwise the first byte chooses.
#![no_main]

#[path = "../src/decoders.rs"]
mod decoders;

use std::sync::LazyLock;

use decoders::DECODERS;

static NAMED: LazyLock<Option<usize>> = LazyLock::new(|| {
    let name = std::env::var("DECODER").ok()?;
    Some(DECODERS.iter().position(|it| it.0 == name).expect("DECODER should name a decoder"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let [choice, edits @ ..] = bytes {
        DECODERS[NAMED.unwrap_or(usize::from(*choice) % DECODERS.len())].1(edits);
    }
});
