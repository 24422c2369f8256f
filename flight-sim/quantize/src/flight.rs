//! Runs the flight code on this computer.

use dropstone_autoencoder::{Autoencoder, Check, Measure, Model, ModelError};
use dropstone_base::{Batch, Carver, Layout};
use dropstone_ranker::{Cursor, Ranker, Scored};
use zerocopy::IntoBytes;

/// Reads a model's contents and checks all of it, as the engine does when it loads one.
pub fn load(contents: &[u8]) -> Result<Model<'_>, ModelError> {
    let (model, mut check) = (Model::new(contents)?, Check::default());
    while !check.advance(&model)?.is_done() {}
    Ok(model)
}

/// A tile's score and its error map.
pub fn score(model: Model, measure: Measure, tile: &[u8]) -> Result<(f64, Vec<u8>), ModelError> {
    // The engine's memory starts as garbage too.
    const GARBAGE: u64 = 0x96F1_A5C3_691F_DA3C;
    let (crops, scratch_bytes) = (tile.as_chunks().0, model.scratch_bytes());
    let bands = crops.len() as u32;
    model.suits(bands, measure, scratch_bytes)?;
    let ranker = Autoencoder { model: Some(model), measure, scratch_bytes };
    let [mut maps, mut scratch] =
        [tile.len(), scratch_bytes as usize].map(|bytes| vec![GARBAGE; bytes / 8]);
    let (mut lasting, mut scratch) = (Carver::of_words(&mut maps), Carver::of_words(&mut scratch));
    let memory = ranker.carve(Layout::Crop { bands }, 1, &mut lasting, &mut scratch);
    let mut memory = memory.expect("the memory is as large as the model asks");

    let (mut cursor, mut verdict) = (Cursor::default(), [Scored::default()]);
    let batch = Batch::Crops { bands, crops };
    while !ranker.advance(&mut cursor, batch, &mut memory, &mut verdict).is_done() {}
    assert_ne!(verdict[0].turn, Scored::REJECTED, "the model suits the tile");
    Ok((verdict[0].score().to_num(), maps.as_bytes().to_vec()))
}
