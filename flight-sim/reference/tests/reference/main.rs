//! The flight code against `f64`. The tests are one program, so that they compile and link once.

mod colour;
mod damaged_priors;
mod forest;
mod linear_crops;
mod linear_vectors;
mod local_rx;
mod nearest;
mod representations;

use std::path::Path;

use flight_sim_formats::tables::Features;

/// Reads the first paper's published tables by name; `None`, with a notice, without real data.
fn published() -> Option<impl Fn(&str) -> Features> {
    let Some(root) = std::env::var_os("DROPSTONE_DATA") else {
        eprintln!("skipped: DROPSTONE_DATA is not set");
        return None;
    };
    let folder = Path::new(&root).join("aegis/features");
    Some(move |name: &str| Features::read(folder.join(format!("{name}.csv"))).unwrap())
}
