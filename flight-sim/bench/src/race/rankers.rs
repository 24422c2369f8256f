//! The rankers and the autoencoder, each against the library that does the same.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use dropstone::{Features, RankerKind};
use flight_sim_cross::workspace;
use flight_sim_formats::{Frame, Samples};
use flight_sim_network::{Measure, Recipe};
use flight_sim_peers::{Crop, Fitted, Rows, Scored, eigen, isotree, plain_c, xnnpack};
use flight_sim_quantize::Original;

use super::{Agreement, Line, Race, heat};
use crate::Part;
use crate::inputs::{Inputs, Synthetic, Table};
use crate::ours::{Crops, Ours, Run, autoencoder, pairing};

const MODEL: &str = "mastcam-small";

/// The peers are given our defaults.
const TREES: usize = 100;
const TREE_ROWS: usize = 256;
const COMPONENTS: usize = 10;

pub fn at_real_sizes<'a>(target: &'a Path, inputs: &'a Inputs) -> Vec<Race<'a>> {
    let [forest, rx] = tables(target, [992, 9, 58], || inputs.source.table());
    let network = Race::new(format!("{MODEL}/1"), || network(target, &inputs.tiles()?[..1]));
    vec![network, forest, local_rx(target, inputs, 1), pca(target, inputs, [976, 16, 1]), rx]
}

pub fn at_other_sizes<'a>(
    target: &'a Path,
    synthetic: Synthetic,
    inputs: &'a Inputs,
) -> Vec<Race<'a>> {
    let mut races = vec![local_rx(target, inputs, 16), pca(target, inputs, [32, 4, 16])];
    for shape @ [prior, dims, scored] in [[32, 4, 8], [2000, 24, 100]] {
        races.extend(tables(target, shape, move || Ok(synthetic.table_of(prior, dims, scored))));
    }
    races
}

fn network(target: &Path, tile: &[Frame]) -> Result<Vec<Line>> {
    let recipe: Recipe = flight_sim_models::recipe(MODEL).context(MODEL)?.parse()?;
    let weights =
        fs::read(workspace().join(format!("flight-sim/models/{MODEL}/weights.safetensors")))?;
    let bands = bands_of(tile)?;
    let original = Original::new(&recipe, &weights, bands.as_flattened())?;
    let theirs = xnnpack::autoencoder(target, original.layers(), &bands)?;
    // Rounding to integers moves a few tiles' scores by 5% or so, which takes a wide limit below. This
    // narrow one shows that the peer has run the very same network.
    let exact = Vec::from_iter(original.scores(bands.as_flattened()).by(Measure::L2));
    let same = Agreement::of_scores(&exact, &theirs.float.scores, 0.01);
    ensure!(same.holds, "XNNPACK f32 and the float network differ: {same}");
    let ours = Ours::default().crops(&autoencoder(MODEL), Crops::of(tile, 0, 0, 1))?;
    let line = |peer, theirs: Scored| {
        let agreement = Agreement::of_scores(&ours.output, &theirs.scores, 10.0);
        heat::line("whole tile", peer, Part::Whole.of(&ours.cost), theirs.cost, agreement)
    };
    Ok(vec![line("XNNPACK f32", theirs.float), line("XNNPACK int8", theirs.int8)])
}

/// The forest, and RX.
fn tables<'a>(
    target: &'a Path,
    [prior, dims, scored]: [usize; 3],
    table: impl Fn() -> Result<Table> + Copy + 'a,
) -> [Race<'a>; 2] {
    let ours = |kind, table: &Table| Ours::default().table(&pairing(kind, Features::Given), table);
    let forest = move || {
        let table = table()?;
        let theirs = isotree::forest(target, TREES, TREE_ROWS, rows_of(&table))?;
        let ours = ours(RankerKind::Iforest, &table)?;
        let agreement = Agreement::of_random_scores(&ours.output, &theirs.scored.scores, 0.6);
        Ok(fit_and_score("isotree", &ours, &theirs, agreement).into())
    };
    let rx = move || {
        let table = table()?;
        let theirs = eigen::rx(target, rows_of(&table))?;
        let ours = ours(RankerKind::Rx, &table)?;
        let agreement = Agreement::of_scores(&ours.output, &theirs.scored.scores, 0.1);
        Ok(fit_and_score("Eigen", &ours, &theirs, agreement).into())
    };
    let shape = format!("{prior}x{dims}:{scored}");
    [Race::new(format!("iforest/{shape}"), forest), Race::new(format!("rx/{shape}"), rx)]
}

fn local_rx<'a>(target: &'a Path, inputs: &'a Inputs, count: usize) -> Race<'a> {
    Race::new(format!("lrx/{count}"), move || {
        let crops = Crops::of(inputs.crops()?, 0, 0, count);
        let theirs = plain_c::local_rx(target, &bands_of(crops.scored)?)?;
        let ours = Ours::default().crops(&pairing(RankerKind::Lrx, Features::Pixels), crops)?;
        let agreement = Agreement::of_scores(&ours.output, &theirs.scores, 0.1);
        Ok(vec![heat::line("score", "plain C", Part::RANK.of(&ours.cost), theirs.cost, agreement)])
    })
}

fn pca<'a>(target: &'a Path, inputs: &'a Inputs, [earlier, sol, scored]: [usize; 3]) -> Race<'a> {
    Race::new(format!("pca/{earlier}+{sol}:{scored}"), move || {
        let crops = Crops::of(inputs.crops()?, earlier, sol, scored);
        let parts =
            [&bands_of(crops.earlier)?[..], &bands_of(crops.sol)?, &bands_of(crops.scored)?];
        let theirs = eigen::pca(target, COMPONENTS, parts)?;
        let ours = Ours::default().crops(&pairing(RankerKind::Pca, Features::Pixels), crops)?;
        let lines = |peer, theirs: &Fitted| {
            let agreement = Agreement::of_scores(&ours.output, &theirs.scored.scores, 5.0);
            fit_and_score(peer, &ours, theirs, agreement)
        };
        // Both ways score alike.
        let [refit, _] = lines("Eigen, refitting", &theirs.refit);
        Ok([refit].into_iter().chain(lines("Eigen, updating", &theirs.update)).collect())
    })
}

fn fit_and_score(
    peer: &'static str,
    ours: &Run<Vec<f64>>,
    theirs: &Fitted,
    agreement: Agreement,
) -> [Line; 2] {
    [("fit", Part::Learn, theirs.cost), ("score", Part::RANK, theirs.scored.cost)]
        .map(|(work, part, cost)| heat::line(work, peer, part.of(&ours.cost), cost, agreement))
}

fn rows_of(table: &Table) -> Rows<'_> {
    Rows { dims: table.prior.dims, prior: &table.prior.values, scored: &table.scored.values }
}

/// Every band of every image.
fn bands_of(images: &[Frame]) -> Result<Vec<Crop>> {
    let mut bands = Vec::new();
    for image in images {
        let Samples::Bits8(levels) = &image.samples else { bail!("the peers take 8-bit crops") };
        bands.extend(levels.as_chunks().0);
    }
    Ok(bands)
}
