//! Plain C on the FPU, for work that no library does.

use std::path::Path;

use anyhow::Result;

use crate::driver::Input;
use crate::workshop::Workshop;
use crate::{Crop, Scored};

/// Local RX with windows of 3 and 5.
pub fn local_rx(target: &Path, crops: &[Crop]) -> Result<Scored> {
    let mut shop = Workshop::open(target, "plain-c", &[])?;
    let source = include_str!("../drivers/local_rx.c");
    let program = shop.driver("local_rx.c", source, "-O3 -ffast-math -funroll-loops")?;
    let input = Input::default().words([crops.len()]).bytes(crops.as_flattened());
    let ([cost], scores) = input.run_for_scores(&program, crops.len())?;
    Ok(Scored { scores, cost })
}
