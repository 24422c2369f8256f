//! What `--out` holds: pictures of frames and tiles, and a command's JSON as pages and tables.
#![forbid(unsafe_code)]

mod chart;
mod document;
mod pages;
mod parts;
mod picture;
mod sheet;
mod site;
mod words;

pub use picture::{
    Bands, Closed, Mark, Status, Tile, crops, error_map, heat_map, ranked_frame, thumbnail,
};
pub use site::File;
pub use words::{count, size, time};

/// The files that report on `json`, the document of a `flight-sim` command, which lies beside them
/// as `json_name`. The last is the one to open; a command without a page has none.
/// `name` turns a stem and an ending into a file name that is free to use.
///
/// # Errors
/// If the document lacks a field that the command's pages show.
pub fn report(
    command: &str,
    json: &str,
    json_name: &str,
    name: &mut dyn FnMut(&str, &str) -> String,
) -> serde_json::Result<Vec<File>> {
    let page = match command {
        "budget" => pages::budget::page,
        "demo" | "replay" => pages::replay::page,
        "rank" => pages::rank::page,
        "scan" => pages::scan::page,
        "study" => pages::study::page,
        "train" | "quantize" => pages::train::page,
        _ => return Ok(Vec::new()),
    };
    let mut site = site::Site::new(command, json_name, name);
    let page = page(&mut site, &document::read(json)?)?;
    Ok(site.finish(page))
}
