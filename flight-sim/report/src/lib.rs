//! What `--out` holds: pictures of frames and tiles.
#![forbid(unsafe_code)]

mod picture;
mod words;

pub use picture::{
    Bands, Closed, Mark, Status, Tile, crops, error_map, heat_map, ranked_frame, thumbnail,
};
