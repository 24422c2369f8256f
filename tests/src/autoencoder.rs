//! The autoencoder through the engine, on the host and on the PowerPC.

use dropstone::autoencoder::{Measure, Model};
use dropstone::wire::{Format, HEADER_BYTES, header_of};
use dropstone::{CropSize, Features, Params, Pixels, Purpose, RankerKind, RankerParams};
use flight_sim_quantize::testing::{Maker, Numbers, Plain, Stored};
use flight_sim_replay::{Bench, Computer, Target};

const TARGETS: [Target; 2] = [Target::Host, Target::Ppc750];
const UNIT_INSTRUCTIONS_MAX: u64 = 800_000;

/// An engine with just the memory that `sealed` needs, which is not yet loaded.
fn computer(target: Target, sealed: &[u8], measure: Measure) -> Computer {
    let model = Model::new(&sealed[HEADER_BYTES..]).unwrap();
    let mut params = Params { ranker_count: 1, prior_for_any_ranker: 0, ..Params::default() };
    params.rankers[0] = RankerParams::new(RankerKind::Autoencoder, Features::Pixels);
    params.rankers[0].measure = measure as u32;
    let limits = &mut params.limits;
    (limits.bands, limits.takes_frames, limits.targets_max) = (model.bands(), 0, 1);
    limits.sol_targets_max = 1;
    limits.autoencoder_bytes_max = (sealed.len() - HEADER_BYTES) as u32;
    limits.autoencoder_scratch_bytes = model.scratch_bytes();
    Computer::start(Bench::on(target), &params, sealed.len() + (64 << 10)).unwrap()
}

/// The score, the error map and, on the PowerPC, the instructions.
fn score(target: Target, sealed: &[u8], measure: Measure, tile: &[u8]) -> (f64, Vec<u8>, u64) {
    let mut computer = computer(target, sealed, measure);
    computer.load_autoencoder(sealed).unwrap();
    let loading = computer.take_cost();
    let size = CropSize { width_px: 64, height_px: 64 };
    let downlink = computer.crops(&[size], Pixels::Bits8(tile), 1, Purpose::Rank).unwrap();
    let (ranking, scoring) = (downlink.unwrap().rankings.remove(0), computer.take_cost());
    for cost in loading.iter().chain(&scoring) {
        assert!(cost.longest_step <= UNIT_INSTRUCTIONS_MAX, "{cost:?}");
    }
    let instructions = scoring.map_or(0, |cost| cost.instructions());
    (ranking.verdicts[0].scored.score().to_num(), ranking.error_maps, instructions)
}

/// Scores by one of the model's measures, which `turn` chooses.
fn assert_plain(model: &Stored, tile: &[u8], turn: usize) {
    let (sealed, plain) = (model.sealed(), Plain::new(model, tile));
    let measure = plain.scores[turn % plain.scores.len()].0;
    let [host, ppc750] = TARGETS.map(|target| score(target, &sealed, measure, tile));
    assert!(plain.is(measure, ppc750.0, &ppc750.1), "turn {turn}: {measure:?} {}", ppc750.0);
    assert!((host.0, host.1) == (ppc750.0, ppc750.1), "turn {turn}: the host differs");
}

fn random_model(recipe: &str, numbers: Numbers) -> (Stored, Vec<u8>) {
    let (mut maker, recipe) = (Maker::new(1), recipe.parse().unwrap());
    (maker.model(&recipe, numbers), maker.tile(recipe.bands))
}

#[test]
fn the_kernel_equals_the_plain_loop() {
    let mut maker = Maker::new(7);
    let mut recipes = Vec::from([1, 3, 5, 7].map(Maker::every_sampling));
    recipes.extend((0..4).map(|_| maker.recipe()));
    for (turn, recipe) in recipes.iter().enumerate() {
        let tile = maker.tile(recipe.bands);
        assert_plain(&maker.model(recipe, Numbers::Lively), &tile, turn);
        assert_plain(&maker.model(recipe, Numbers::Extreme), &tile, 0);
    }
}

#[test]
fn the_widest_layer_keeps_to_the_bound_on_a_step() {
    let recipe = "bands = 8
        normalization = 'pixel'
        encoder = [{ channels = 1 }, { channels = 64, kernel = 1 }]
        decoder = [{ channels = 3, kernel = 7, stride = 2, transposed = false }, { stride = 2 }]";
    let (model, tile) = random_model(recipe, Numbers::Extreme);
    assert_plain(&model, &tile, 2);
}

/// With a 1x1 kernel, three phases of four have no weights, and must still stay in their memory.
#[test]
fn a_doubling_layer_of_one_tap_fills_every_channel() {
    let recipe = "bands = 3
        normalization = 'band'
        encoder = [{ channels = 2, kernel = 1, stride = 2 }]
        decoder = [{ kernel = 1, stride = 2 }]";
    let (model, tile) = random_model(recipe, Numbers::Lively);
    assert_plain(&model, &tile, 0);
}

/// One band and one layer, whose only weight is zero: every output is the bias times the gain.
fn constant_model(bias: [u8; 4], gain_q25: [u8; 4]) -> Vec<u8> {
    let header = [1, 1, 0, 0, 1, 127, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let (band, layer) = ([0; 13], [1, 1, 0, 1, 0x7f, 0xff]);
    let contents = [&header[..], &band, &layer, &bias, &gain_q25, &gain_q25, &[0, 0]].concat();
    [&header_of(Format::AUTOENCODER, &contents)[..], &contents].concat()
}

#[test]
fn numbers_are_big_endian_and_rounded_once() {
    const ONE: [u8; 4] = [2, 0, 0, 0];
    const QUARTER: [u8; 4] = [0, 0x80, 0, 0];
    let cases = [(1, ONE, 1.0), (1, QUARTER, 0.0), (2, QUARTER, 1.0), (5, QUARTER, 1.0)];
    for ((bias, gain, counts), target) in cases.iter().flat_map(|case| TARGETS.map(|on| (case, on)))
    {
        // A flat tile's samples are zero, so its 64 x 64 errors are the output, in 512ths.
        let l2 =
            score(target, &constant_model([0, 0, 0, *bias], *gain), Measure::L2, &[90; 4096]).0;
        assert_eq!(l2, counts * 64.0 / 512.0, "bias {bias} on {target:?}");
    }
}

#[test]
fn a_model_that_could_overflow_is_refused_on_board() {
    let recipe = "bands = 1\nencoder = [{ channels = 2 }]\ndecoder = [{}]";
    let (mut model, _) = random_model(recipe, Numbers::Lively);
    model.layers[1].weights.fill(-128);
    for target in TARGETS {
        let refusal =
            computer(target, &model.sealed(), Measure::L2).load_autoencoder(&model.sealed());
        let message = format!("{:#}", refusal.unwrap_err());
        assert!(message.contains("layer 1: a sum could overflow"), "{message}");
    }
}

#[test]
fn odd_widths_stay_under_the_cost_of_a_plain_loop() {
    for channels in [3, 7, 13] {
        let recipe = format!(
            "bands = 5
            encoder = [{{ channels = {channels} }}, {{ channels = 13, stride = 2 }}]
            decoder = [{{ channels = {channels}, stride = 2 }}, {{}}]"
        );
        let (mut model, tile) = random_model(&recipe, Numbers::Lively);
        // As the quantizer leaves most layers: small weights in one group.
        for layer in &mut model.layers {
            layer.weights.iter_mut().for_each(|weight| *weight = weight.signum() * (*weight & 1));
            layer.group_channels = layer.shape.channels_in;
        }
        let (contents, sealed) = (model.contents(), model.sealed());
        let multiply_adds: u32 =
            Model::new(&contents).unwrap().layers().map(|it| it.multiply_adds()).sum();
        let each =
            score(Target::Ppc750, &sealed, Measure::L2, &tile).2 as f64 / f64::from(multiply_adds);
        assert!(each < 1.7, "{each} instructions a multiply-add with {channels} channels");
    }
}
