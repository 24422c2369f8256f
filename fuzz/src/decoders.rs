//! Gives each of the flight code's decoders damaged contents under a correct checksum, and then
//! runs whatever it accepted. The fuzz targets and the property tests both call this.
//!
//! The input is a list of edits to good contents, since random bytes would never get far.

use std::sync::LazyLock;

use dropstone::downlink::{self, PACKET_BYTES};
use dropstone::wire::{Format, HEADER_BYTES, header_of};
use dropstone::{
    CropSize, Engine, Error, Features, Frame, FrameInfo, Job, Params, Pixels, Purpose, RankerKind,
    RankerParams,
};
use zerocopy::IntoBytes;

/// Takes the edits, and returns whether the edited bytes were accepted.
type Decoder = fn(&[u8]) -> bool;

/// Each decoder by name.
pub const DECODERS: [(&str, Decoder); 5] = [
    ("prior", prior),
    ("params", params),
    ("rock_model", rock_model),
    ("autoencoder", autoencoder),
    ("results", results),
];

const SIDE_PX: u32 = 64;
const AUTOENCODER: &[u8] = include_bytes!("../../tests/samples/autoencoder.v1");

/// Three bands of bright squares.
static PIXELS: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let level =
        |at: u32| 40 + (at * at % 23) as u8 + 120 * u8::from(at & 16 != 0 && at & 1024 != 0);
    (0..3 * SIDE_PX * SIDE_PX).map(level).collect()
});

/// Six bytes make an edit: where, how near the start, and the bytes to write there or a cut.
fn edited(format: Format, good: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut contents = good.to_vec();
    for &[high, low, how, a, b, c] in edits.as_chunks().0 {
        let at = usize::from(u16::from_be_bytes([high, low]) >> (how & 15)) % (contents.len() + 1);
        let new = &[a, b, c, c][..1 + usize::from(how >> 4 & 3)];
        match how {
            0xFF => contents.truncate(at),
            0xFE => contents.extend(new),
            _ => contents[at..].iter_mut().zip(new).for_each(|(byte, new)| *byte = *new),
        }
    }
    [&header_of(format, &contents), &contents[..]].concat()
}

fn small(rankers: &[(RankerKind, Features)]) -> Params {
    let mut params =
        Params { ranker_count: rankers.len() as u32, prior_for_any_ranker: 0, ..Params::default() };
    let limits = &mut params.limits;
    (limits.width_max_px, limits.height_max_px, limits.given_dims) = (SIDE_PX, SIDE_PX, 4);
    (limits.targets_max, limits.sol_targets_max) = (8, 8);
    for (place, &(kind, features)) in params.rankers.iter_mut().zip(rankers) {
        *place = RankerParams {
            trees: 2,
            tree_rows: 8,
            prototypes: 4,
            ..RankerParams::new(kind, features)
        };
    }
    params
}

/// `None` if the parameters are refused, or are too large to be quick.
fn with_engine<T>(params: &Params, work: impl FnOnce(&mut Engine) -> T) -> Option<T> {
    let bytes = Engine::required_bytes(params).ok().filter(|&bytes| bytes < 2 << 20)?;
    Some(work(&mut Engine::init(params, vec![0u64; bytes / 8].as_mut_bytes()).unwrap()))
}

fn frame(engine: &mut Engine) -> Result<(), Error> {
    let frame = Frame::new(SIDE_PX, SIDE_PX, Pixels::Bits8(&PIXELS))?;
    engine.run(&mut Job::Frame { frame, info: &FrameInfo::default(), outlines: None })
}

fn sol_of_rows(engine: &mut Engine) -> Result<(), Error> {
    let values = &Vec::from_iter((0..32).map(|at| at * at % 29));
    engine.run(&mut Job::Vectors { values, sol: 1, purpose: Purpose::RankAndLearn })?;
    engine.run(&mut Job::Commit)
}

fn tile(engine: &mut Engine) -> Result<(), Error> {
    let (sizes, pixels) =
        (&[CropSize { width_px: SIDE_PX, height_px: SIDE_PX }], Pixels::Bits8(&PIXELS));
    engine.run(&mut Job::Crops { sizes, pixels, sol: 1, purpose: Purpose::RankAndLearn })
}

fn prior(edits: &[u8]) -> bool {
    use RankerKind::{Demud, Iforest, Nearest, Rx};
    let params = small(&[Rx, Demud, Iforest, Nearest].map(|kind| (kind, Features::Given)));
    let outcome = with_engine(&params, |engine| {
        sol_of_rows(engine).unwrap();
        let mut good = vec![0; engine.plan().unwrap().saved_prior_bytes()];
        engine.run(&mut Job::SavePrior(&mut good)).unwrap();
        let bytes = edited(Format::PRIOR, &good[HEADER_BYTES..], edits);
        let accepted = engine.run(&mut Job::LoadPrior(&bytes)).is_ok();
        sol_of_rows(engine).unwrap();
        accepted
    });
    outcome.unwrap()
}

fn params(edits: &[u8]) -> bool {
    let good =
        small(&[(RankerKind::Iforest, Features::Texture), (RankerKind::Pca, Features::Stats)]);
    let bytes = edited(Format::PARAMS, &good.to_stored()[HEADER_BYTES..], edits);
    let Ok(params) = Params::from_stored(&bytes) else { return false };
    assert!(params.to_stored() == *bytes);
    let ran = with_engine(&params, |engine| {
        for job in [frame, tile, sol_of_rows] {
            let refusal = job(engine).and_then(|()| engine.run(&mut Job::Commit)).err();
            assert!(refusal.is_none_or(|error| error.cause != dropstone::Cause::Damaged));
        }
    });
    ran.is_some()
}

fn rock_model(edits: &[u8]) -> bool {
    let bytes = edited(Format::ROCK_MODEL, dropstone::BUILT_IN_ROCK_MODEL, edits);
    let outcome = with_engine(&small(&[(RankerKind::Random, Features::Shape)]), |engine| {
        engine.load_rock_model(&bytes).map(|()| frame(engine).unwrap()).is_ok()
    });
    outcome.unwrap()
}

fn autoencoder(edits: &[u8]) -> bool {
    let bytes = edited(Format::AUTOENCODER, &AUTOENCODER[HEADER_BYTES..], edits);
    let mut params = small(&[(RankerKind::Autoencoder, Features::Pixels)]);
    (params.limits.bands, params.limits.takes_frames) = (3, 0);
    let outcome = with_engine(&params, |engine| {
        engine.run(&mut Job::LoadAutoencoder(&bytes)).map(|()| tile(engine).unwrap()).is_ok()
    });
    outcome.unwrap()
}

fn results(edits: &[u8]) -> bool {
    let mut params = small(&[(RankerKind::Random, Features::Pixels)]);
    params.limits.takes_frames = 0;
    let outcome = with_engine(&params, |engine| {
        let mut strip_at = |clock_s, packet: &mut [u8]| {
            let strip = Frame::new(SIDE_PX, SIDE_PX, Pixels::Bits8(&PIXELS)).unwrap();
            let stamp = dropstone::Stamp { clock_s, ..Default::default() };
            let place = dropstone::StripPlace { stamp, top_px: 0, frame_height_px: SIDE_PX };
            engine.run(&mut Job::Strip { strip, place, purpose: Purpose::Rank }).unwrap();
            engine.pack_results(packet)
        };
        let mut good = [0; PACKET_BYTES];
        let used = strip_at(1, &mut good).unwrap();
        let mut packet = edited(Format::RESULTS, &good[HEADER_BYTES..used], edits);
        packet.resize(PACKET_BYTES.max(packet.len()), 0);
        let before = packet.clone();
        let added = strip_at(2, &mut packet);
        assert!(added.map_or(packet == before, |used| downlink::read(&packet[..used]).is_ok()));
        added.is_ok()
    });
    outcome.unwrap()
}
