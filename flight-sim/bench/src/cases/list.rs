//! Which cases there are.

use dropstone::{Features, RankerKind, Stage};
use flight_sim_formats::Frame;
use flight_sim_replay::Config;
use flight_sim_replay::config::MEASURES;

use super::{Case, Group, stored};
use crate::Part;
use crate::ceilings::{FOREST, FRAME, LOCAL_RX, PIXEL_PCA, RX, SMALL_AUTOENCODER};
use crate::inputs::{Inputs, Synthetic, TILES, Table};
use crate::ours::{Crops, Ours, autoencoder, pairing};

const FRAME_STAGES: &[Part] = &[
    Part::Stage(Stage::Clearance),
    Part::SEGMENT,
    Part::Stage(Stage::Features),
    Part::Stage(Stage::Fit),
    Part::RANK,
    Part::Stage(Stage::Judge),
    Part::Stage(Stage::Pick),
    Part::Stage(Stage::Commit),
    Part::Stage(Stage::Guard),
    Part::Whole,
];
const RANKER_PARTS: &[Part] = &[Part::Learn, Part::RANK, Part::Whole];

const TABLE_RANKERS: [RankerKind; 6] = {
    use RankerKind::*;
    [Iforest, Rx, Pca, Demud, Nearest, Random]
};

/// Every case on synthetic inputs. `inputs` are those of `synthetic`.
pub fn of_seed(synthetic: Synthetic, inputs: &Inputs) -> Vec<Group<'_>> {
    let group = |name: &str, parts, cases| Group { name: name.into(), parts, cases };
    let mut groups = of_real_data(inputs);
    groups.insert(1, group("stages", FRAME_STAGES, stages(synthetic, inputs)));
    let features = &[Part::Stage(Stage::Features), Part::RANK, Part::Whole];
    groups.extend([
        group("sizes", RANKER_PARTS, other_sizes(synthetic, inputs)),
        group("outlines", features, outlines(synthetic)),
        group(
            "stored",
            &[Part::Stage(Stage::Store), Part::Whole],
            stored::cases(synthetic, inputs),
        ),
    ]);
    groups
}

/// The cases at the shapes of the real data, on whichever inputs.
pub fn of_real_data(inputs: &Inputs) -> Vec<Group<'_>> {
    let prefix = inputs.source.prefix();
    let groups = [
        ("frames", &[Part::SEGMENT, Part::Whole][..], frames(inputs)),
        ("rankers", RANKER_PARTS, rankers(inputs)),
    ];
    Vec::from(groups.map(|(name, parts, mut cases)| {
        cases.iter_mut().for_each(|case| case.name.insert_str(0, prefix));
        Group { name: format!("{prefix}{name}"), parts, cases }
    }))
}

fn frames(inputs: &Inputs) -> Vec<Case<'_>> {
    let case = |(index, name)| {
        let job = move |ours: Ours| {
            let frame = inputs.source.frame(index)?;
            ours.frame(&Config::default(), Some(inputs.prior()?), &frame, None)
        };
        Case::new(format!("frame/{name}"), job).within(FRAME)
    };
    inputs.source.frame_names().into_iter().enumerate().map(case).collect()
}

fn stages(synthetic: Synthetic, inputs: &Inputs) -> Vec<Case<'_>> {
    let frame = move |size, bands| synthetic.scene(0, size, bands).frame;
    let grey = |side: u32| {
        Case::new(format!("frame/{side}"), move |ours| {
            ours.frame(&Config::default(), Some(inputs.prior()?), &frame([side; 2], 1), None)
        })
    };
    let colour = Case::new("frame/512x3", move |ours| {
        ours.frame(&Config::default(), None, &frame([512; 2], 3), None)
    });
    let strip = |width: u32| {
        Case::new(format!("strip/{width}x6"), move |ours| {
            ours.strip(inputs.tiles()?, &frame([width, 64], 6))
        })
    };
    vec![grey(256), grey(1024).within(FRAME), colour, strip(128), strip(1344)]
}

fn rankers(inputs: &Inputs) -> Vec<Case<'_>> {
    use RankerKind::*;
    let mut cases = Vec::from(TABLE_RANKERS.map(|kind| {
        let ceilings = match kind {
            Iforest => FOREST,
            Rx => RX,
            _ => &[],
        };
        table(kind, [992, 9, 58], || inputs.source.table()).within(ceilings)
    }));
    cases.extend([
        crops(inputs, Pca, [976, 16, 1]).within(PIXEL_PCA),
        crops(inputs, Demud, [976, 16, 16]),
        crops(inputs, Iforest, [976, 16, 16]),
        crops(inputs, Lrx, [0, 0, 1]).within(LOCAL_RX),
        tiles(inputs, "nearest", pairing(Nearest, Features::Spectral), [TILES - 32, 16, 16]),
        tiles(inputs, "rx", pairing(Rx, Features::Pixels), [TILES - 32, 16, 16]),
        tiles(inputs, "lrx", pairing(Lrx, Features::Pixels), [0, 0, 1]),
        model(inputs, "mastcam-small", 1).within(SMALL_AUTOENCODER),
        model(inputs, "mastcam-deep", 1),
        model(inputs, "mastcam-vae", 1),
    ]);
    cases
}

fn other_sizes(synthetic: Synthetic, inputs: &Inputs) -> Vec<Case<'_>> {
    use RankerKind::*;
    let mut cases = Vec::new();
    for shape @ [prior, dims, scored] in [[32, 4, 8], [2000, 24, 100]] {
        let rows = move || Ok(synthetic.table_of(prior, dims, scored));
        cases.extend(TABLE_RANKERS.map(|kind| table(kind, shape, rows)));
    }
    cases.extend([Pca, Demud, Iforest, Random].map(|kind| crops(inputs, kind, [16, 4, 4])));
    cases.extend([
        crops(inputs, Lrx, [0, 0, 16]),
        tiles(inputs, "nearest", pairing(Nearest, Features::Spectral), [16, 4, 1]),
        tiles(inputs, "rx", pairing(Rx, Features::Pixels), [16, 4, 1]),
        model(inputs, "mastcam-small", 4),
    ]);
    for (name, measure) in MEASURES {
        let mut config = autoencoder("mastcam-vae");
        config.rankers[0].measure = Some(measure);
        // Its own measure is counted with the other models.
        if name != "outliers" {
            cases.push(tiles(inputs, &format!("mastcam-vae-{name}"), config, [0, 0, 1]));
        }
    }
    cases
}

/// Each representation of a scene's true rocks, under a ranker that needs no prior.
fn outlines<'a>(synthetic: Synthetic) -> Vec<Case<'a>> {
    use {Features::*, RankerKind::*};
    let case = |(kind, features): (RankerKind, Features), side: u32| {
        Case::new(format!("outlines/{}-{}/{side}", features.name(), kind.name()), move |ours| {
            let scene = synthetic.scene(0, [side; 2], if features == Spectral { 3 } else { 1 });
            let outlines = Vec::from_iter(scene.rocks.into_iter().take(100).map(|it| it.outline));
            ours.frame(&pairing(kind, features), None, &scene.frame, Some(&outlines))
        })
    };
    let pairings = [
        (Signature, Shape),
        (Random, Stats),
        (Random, Texture),
        (Random, Pixels),
        (Random, Spectral),
    ];
    pairings.into_iter().flat_map(|pairing| [256, 1024].map(|side| case(pairing, side))).collect()
}

fn table<'a>(
    kind: RankerKind,
    [prior, dims, scored]: [usize; 3],
    rows: impl Fn() -> anyhow::Result<Table> + Sync + 'a,
) -> Case<'a> {
    let name = format!("table/{}/{prior}x{dims}:{scored}", kind.name());
    Case::new(name, move |ours| ours.table(&pairing(kind, Features::Given), &rows()?))
}

fn crops(inputs: &Inputs, kind: RankerKind, counts: [usize; 3]) -> Case<'_> {
    let config = pairing(kind, Features::Pixels);
    images(&format!("crops/{}", kind.name()), config, counts, || inputs.crops())
}

fn tiles<'a>(inputs: &'a Inputs, name: &str, config: Config, counts: [usize; 3]) -> Case<'a> {
    images(&format!("tiles/{name}"), config, counts, || inputs.tiles())
}

fn model<'a>(inputs: &'a Inputs, name: &str, scored: usize) -> Case<'a> {
    tiles(inputs, name, autoencoder(name), [0, 0, scored])
}

fn images<'a>(
    name: &str,
    config: Config,
    [earlier, sol, scored]: [usize; 3],
    all: impl Fn() -> anyhow::Result<&'a Vec<Frame>> + Sync + 'a,
) -> Case<'a> {
    let learned = if sol == 0 { String::new() } else { format!("{earlier}+{sol}:") };
    Case::new(format!("{name}/{learned}{scored}"), move |ours| {
        ours.crops(&config, Crops::of(all()?, earlier, sol, scored))
    })
}
