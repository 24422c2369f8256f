//! A file of each stored format, as version 1 wrote it. Every later release must open them whole,
//! so they are never made again. They come from synthetic sols.

use dropstone::{Features, Job, Params, RankerKind, downlink};

use crate::engines::*;

macro_rules! sample {
    ($name:literal) => {
        &include_bytes!(concat!("../samples/", $name, ".v1"))[..]
    };
}

#[test]
fn parameters_and_priors_come_back_byte_for_byte() {
    for (stored, prior, bands) in [
        (sample!("grey-params"), sample!("grey-prior"), 1),
        (sample!("colour-params"), sample!("colour-prior"), 3),
    ] {
        let params = Params::from_stored(stored).unwrap();
        assert!(params.to_stored() == *stored);
        assert_eq!(
            (params.limits.bands, params.safety.reach_m_q16, params.policy.count),
            (bands, 7 << 16, 2)
        );

        let mut engine = engine(&params);
        engine.run(&mut Job::LoadPrior(prior)).unwrap();
        let tally = engine.results().unwrap().summary.prior;
        assert_eq!((tally.frames, tally.newest.sol), (3, 3));
        assert!(prior.starts_with(&saved(&mut engine)));
    }
}

#[test]
fn models_load() {
    engine(&forest()).load_rock_model(sample!("rock-model")).unwrap();
    let mut params = params(&[(RankerKind::Autoencoder, Features::Pixels)]);
    params.limits.bands = 3;
    engine(&params).run(&mut Job::LoadAutoencoder(sample!("autoencoder"))).unwrap();
}

#[test]
fn results_read_as_they_were_written() {
    let (head, entries) = downlink::read(sample!("results")).unwrap();
    assert_eq!([head.sol, head.frames, head.targets, head.picks].map(|it| it.get()), [3, 1, 7, 2]);
    let first = entries.iter().find(|entry| entry.pick() == 1).unwrap();
    assert_eq!(
        [first.x, first.y, first.range_mm, first.rank].map(|it| it.get()),
        [216, 39, 3851, 2]
    );
}
