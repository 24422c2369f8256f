//! Every flight decoder on edited bytes: it refuses them or runs on them, and never panics.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[path = "../../fuzz/src/decoders.rs"]
mod decoders;

use decoders::DECODERS;

#[test]
fn good_contents_are_accepted_and_contents_cut_short_are_not() {
    for (name, accepts) in DECODERS {
        assert!(accepts(&[]), "{name}");
        assert!(!accepts(&[0xFF, 0xFF, 0xFF, 0, 0, 0]), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(600) })]

    #[test]
    fn edited_contents_are_refused_or_run(decoder in 0..DECODERS.len(), edits in prop::collection::vec(any::<u8>(), 6..48)) {
        DECODERS[decoder].1(&edits);
    }
}
