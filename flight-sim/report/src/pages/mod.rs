//! A page for each command, made from its JSON. Each reads only the fields that it shows.

pub mod budget;
mod cost;
mod detection;
mod frame;
pub mod rank;
pub mod replay;
mod run;
pub mod scan;
mod standing;
pub mod study;
pub mod train;
