//! One module for each command.

pub mod budget;
pub mod demo;
pub mod faults;
pub mod inspect;
pub mod rank;
pub mod replay;
pub mod scan;
pub mod study;
pub mod synth;
pub mod train;
pub mod train_rocks;
pub mod uplink;

mod alarm;
mod frames;
mod frames_page;
mod rank_labels;
