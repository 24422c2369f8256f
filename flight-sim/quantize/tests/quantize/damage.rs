//! Models that the flight code must refuse.

use dropstone_autoencoder::format::{BIAS_MAX, MODEL_BYTES_MAX};
use dropstone_autoencoder::{Flaw, Measure, Sampling};
use flight_sim_quantize::flight;
use flight_sim_quantize::testing::{Maker, Numbers, Stored};

fn model() -> Stored {
    let recipe = "bands = 2
        normalization = 'band'
        variational = true
        encoder = [{ channels = 3, kernel = 3, stride = 2 }, { channels = 1, stride = 2 }]
        decoder = [{ channels = 2, kernel = 3, stride = 2 }, { kernel = 3, stride = 2 }]";
    Maker::new(1).model(&recipe.parse().unwrap(), Numbers::Lively)
}

fn refusal(spoil: impl FnOnce(&mut Stored)) -> (Flaw, Option<u32>, u32, u32) {
    let mut model = model();
    spoil(&mut model);
    let error = flight::load(&model.contents()).unwrap_err();
    (error.flaw, error.layer, error.value, error.limit)
}

#[test]
fn a_refusal_names_the_flaw_the_layer_the_value_and_the_limit() {
    assert_eq!(refusal(|it| it.header.bands = 9), (Flaw::Bands, None, 9, 8));
    assert_eq!(refusal(|it| it.header.layers = 17), (Flaw::Layers, None, 17, 16));
    assert_eq!(refusal(|it| it.header.encoder_layers = 4), (Flaw::EncoderLayers, None, 4, 3));
    assert_eq!(refusal(|it| it.header.normalization = 4), (Flaw::Normalization, None, 4, 3));
    assert_eq!(refusal(|it| it.header.measure = 0), (Flaw::Measure, None, 0, 1));
    assert_eq!(refusal(|it| it.header.input_limit = 128), (Flaw::Limit, None, 128, 127));
    assert_eq!(refusal(|it| it.layers[1].limit = 0), (Flaw::Limit, Some(1), 0, 1));
    assert_eq!(refusal(|it| it.layers[1].shape.kernel = 4), (Flaw::Kernel, Some(1), 4, 7));
    assert_eq!(refusal(|it| it.layers[1].group_channels = 4), (Flaw::Group, Some(1), 4, 3));
    assert_eq!(
        refusal(|it| it.layers[2].shape.channels_out = 65),
        (Flaw::Channels, Some(2), 65, 64)
    );
    let sampled = |layer: usize, sampling| refusal(|it| it.layers[layer].shape.sampling = sampling);
    assert_eq!(sampled(0, Sampling::Double), (Flaw::Side, Some(0), 128, 64));
    assert_eq!(sampled(3, Sampling::Same), (Flaw::OutputSide, None, 32, 64));
    let limit = model().header.input_limit.into();
    assert_eq!(refusal(|it| it.bands[1].zero = -128), (Flaw::Zero, None, 128, limit));
    let biased = refusal(|it| it.layers[4].channels[0].bias = (-1 - BIAS_MAX as i32).into());
    assert_eq!(biased, (Flaw::Bias, Some(4), BIAS_MAX + 1, BIAS_MAX));
}

#[test]
fn a_group_may_reach_its_bound_but_not_pass_it() {
    let mut model = model();
    (model.layers[2].limit, model.layers[3].group_channels) = (127, 2);
    // The corners of a doubling 3x3 kernel share a sum; the centre has its own.
    let last = &mut model.layers[3].weights[18..];
    last.copy_from_slice(&[100, 0, 0, 0, 127, 0, 0, 0, -100, 0, 0, 0, 0, 127, 0, 58, 0, 0]);
    model.layers[3].weights[..18].fill(0);
    assert!(flight::load(&model.contents()).is_ok());
    model.layers[3].weights[35] = -1;
    assert_eq!(
        flight::load(&model.contents()).unwrap_err().to_string(),
        "layer 3: a sum could overflow: the most that a group can reach is 32893; \
         it must be at most 32767"
    );
}

#[test]
fn only_the_whole_length_is_accepted() {
    let mut contents = model().contents();
    let flaw = |contents: &[u8]| flight::load(contents).unwrap_err().flaw;
    for length in 0..contents.len() {
        assert_eq!(flaw(&contents[..length]), Flaw::Truncated, "{length} bytes");
    }
    contents.push(0);
    assert_eq!(flaw(&contents), Flaw::Trailing);
    contents.resize(MODEL_BYTES_MAX as usize + 1, 0);
    assert_eq!(flaw(&contents), Flaw::Oversized);
}

#[test]
fn a_model_refuses_what_it_cannot_score() {
    let mut stored = model();
    stored.layers.pop();
    (stored.header.encoder_layers, stored.latent_scalings) = (0, Vec::new());
    let contents = stored.contents();
    let model = flight::load(&contents).unwrap();
    let flaw = |bands, measure, bytes| model.suits(bands, measure, bytes).err().map(|it| it.flaw);
    let bytes = model.scratch_bytes();
    assert_eq!(flaw(2, Measure::Loss, bytes), None);
    assert_eq!(flaw(3, Measure::Loss, bytes), Some(Flaw::TileBands));
    assert_eq!(flaw(2, Measure::Latent, bytes), Some(Flaw::NoLatentStatistics));
    assert_eq!(flaw(2, Measure::Loss, bytes - 1), Some(Flaw::Scratch));
}

/// Overflow checks are on, so this also shows that no number of a model overflows anything.
#[test]
fn changed_bytes_are_refused_or_still_run() {
    let (stored, mut maker) = (model(), Maker::new(4));
    let (contents, tile) = (stored.contents(), maker.tile(2));
    let last = contents.len() - size_of_val(&stored.latent_scalings[2..]);
    let (mut refused, mut ran) = (0, 0);
    for case in 0..1500 {
        let mut changed = contents.clone();
        for _ in 0..=case % 4 {
            let byte = [0, 0x7f, 0x80, 0xff, maker.between(0, 255)][maker.between(0, 4) as usize];
            changed[maker.between(0, last as i32) as usize] = byte as u8;
        }
        let measure = Measure::from_code(1 + case / 4 % 4).unwrap();
        match flight::load(&changed).and_then(|model| flight::score(model, measure, &tile)) {
            Ok(_) => ran += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 200 && ran > 200, "{refused} refused, {ran} ran");
}
