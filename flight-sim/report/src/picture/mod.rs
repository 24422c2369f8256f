//! PNG pictures. Each carries its own legend, so that it can be used without the page.

mod backdrop;
mod canvas;
mod caption;
mod frame;
mod heat;
mod marks;
mod ramp;
mod tile;

pub use backdrop::Bands;
pub use frame::{Closed, Mark, Status, crops, ranked_frame};
pub use heat::{Tile, heat_map};
pub use tile::{error_map, thumbnail};
