//! Gives frames the stamps that the rover would.
//!
//! The engine learns only frames that are newer than its last. An undated frame is therefore given a
//! later sol, which is taken back before the prior is saved: the real sol of that number is yet to come.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use dropstone::wire::{Format, HEADER_BYTES, copy_words};
use dropstone::{SavedPrior, Stamp, Summary, Tally};
use flight_sim_formats::{Entry, Frame, Samples};
use zerocopy::IntoBytes;

use crate::computer::Computer;
use crate::stored::sealed;

/// When a frame was taken, or is said to have been.
#[derive(Clone, Copy)]
pub(crate) struct Taken {
    pub stamp: Stamp,
    is_dated: bool,
}

/// The stamps of one engine.
#[derive(Default)]
pub(crate) struct Stamps {
    /// For each sol and second, the tick of each frame seen, by a hash of its pixels.
    ticks: HashMap<(u32, u32), HashMap<u64, u32>>,
    /// The prior before it learned an undated frame.
    dated: Option<Tally>,
    /// The sol of the last undated frame that it learned.
    pub last_undated_sol: Option<u32>,
}

impl Stamps {
    /// Frames of one second, or without a clock, are told apart by their order. A copy gets its
    /// original's stamp, so that the engine counts it once.
    pub fn of(&mut self, entry: &Entry, sol: u32, frame: &Frame) -> Taken {
        let (clock_s, mut hasher) = (entry.clock.unwrap_or(0), DefaultHasher::new());
        match &frame.samples {
            Samples::Bits8(levels) => levels.hash(&mut hasher),
            Samples::Bits12(counts) => counts.hash(&mut hasher),
        }
        let ticks = self.ticks.entry((sol, clock_s)).or_default();
        let next = ticks.len() as u32;
        let stamp = Stamp { sol, clock_s, tick: *ticks.entry(hasher.finish()).or_insert(next) };
        Taken { stamp, is_dated: entry.is_dated() }
    }

    /// To be told of each job that learns, before its commit.
    pub fn learned(&mut self, taken: Taken, summary: &Summary) {
        if !taken.is_dated {
            self.dated.get_or_insert(summary.prior);
            self.last_undated_sol = Some(taken.stamp.sol);
        }
    }

    /// Makes the last dated frame the prior's newest again. What was learned since stays.
    pub fn take_back_undated(&mut self, computer: &mut Computer) -> Result<()> {
        let Some(Tally { newest, newest_top_px, .. }) = self.dated.take() else { return Ok(()) };
        let saved = computer.save_prior()?;
        let mut start = SavedPrior::read(&saved)?;
        start.tally = Tally { newest, newest_top_px, ..start.tally };
        // The slot that follows begins with the tally again.
        let words = [start.as_bytes(), start.tally.as_bytes()].concat();
        let mut contents = saved[HEADER_BYTES..].to_vec();
        copy_words(&mut contents[..words.len()], &words);
        computer.load_prior(&sealed(Format::PRIOR, &contents))
    }
}
