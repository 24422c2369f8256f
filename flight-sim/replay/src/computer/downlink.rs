//! The results of a job, and how they are fetched.

use anyhow::Result;
use dropstone::{Params, Point, Purpose, RankerKind, Summary, Verdict};
use flight_sim_protocol::message::Part;

use super::link::Link;

/// Everything that a job left, exactly as the flight code made it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Downlink {
    /// Counts and picks.
    pub summary: Summary,
    /// A frame's ranked targets.
    pub targets: Vec<dropstone::Target>,
    /// What lies on the rover or in the sky.
    pub left_out: Vec<dropstone::Target>,
    /// The vertices of both.
    pub points: Vec<Point>,
    /// The top left corner in the frame of each tile that a strip kept.
    pub tiles: Vec<Point>,
    /// One for each ranker.
    pub rankings: Vec<Ranking>,
}

/// What one ranker made of a job's rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranking {
    /// One for each row.
    pub verdicts: Vec<Verdict>,
    /// Row by row, in Q16.16.
    pub explanations: Vec<i32>,
    /// Row by row, if the ranker reads vectors.
    pub values: Vec<i32>,
    /// From an autoencoder: for each row and band, 64 x 64 errors.
    pub error_maps: Vec<u8>,
}

/// The kind of job, which settles the parts that can hold anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    Frame,
    Strip(Purpose),
    Batch,
}

impl Downlink {
    /// Each part is a round trip to the emulator, so those that must be empty are not asked for.
    pub(super) fn read(link: &mut Link, params: &Params, job: Job) -> Result<Self> {
        let summary: Summary = link.read(Part::Summary, 0, 4)?[0];
        let (is_frame, has_rows) = (job == Job::Frame, summary.row_count > 0);
        let mut rankings = vec![Ranking::default(); params.active_rankers().len()];
        if has_rows && job != Job::Strip(Purpose::Learn) {
            for ((ranking, ranker), place) in rankings.iter_mut().zip(params.rankers).zip(0..) {
                ranking.verdicts = link.read(Part::Verdicts, place, 4)?;
                ranking.explanations = link.read(Part::Explanations, place, 4)?;
                ranking.values = link.read(Part::Values, place, 4)?;
                if ranker.is(RankerKind::Autoencoder) {
                    ranking.error_maps = link.read(Part::ErrorMaps, place, 1)?;
                }
            }
        }
        let has_left_out = summary.left_out_count > 0;
        Ok(Self {
            summary,
            rankings,
            targets: link.read_if(is_frame && has_rows, Part::Targets, 4)?,
            left_out: link.read_if(has_left_out, Part::LeftOut, 4)?,
            points: link.read_if(is_frame, Part::Points, 2)?,
            tiles: link.read_if(matches!(job, Job::Strip(_)), Part::Tiles, 2)?,
        })
    }
}
