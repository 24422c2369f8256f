//! The request that copies results out.

use core::slice;

use dropstone_capi::{RankingView, ResultsView};
use zerocopy::IntoBytes;

use super::{Answer, REFUSED, Server, call};
use crate::message::{Part, READ_BYTES_MAX, Read, copy_units};
use crate::{Meter, abi};

impl Server {
    pub(super) fn read(&mut self, read: Read, answer: &mut [u8], meter: &mut impl Meter) -> Answer {
        let part: Part = zerocopy::try_transmute!(read.part).map_err(|_| REFUSED)?;
        let (mut results, mut ranking) = (ResultsView::default(), RankingView::default());
        // SAFETY: the library points each view at as many items as it says, inside the arena.
        let (bytes, unit_bytes) = unsafe {
            match part {
                Part::Buffer => 0,
                Part::Verdicts | Part::Explanations | Part::Values | Part::ErrorMaps => {
                    call(meter, || abi::dropstone_ranking(self.engine, read.which, &mut ranking))?
                }
                _ => call(meter, || abi::dropstone_results(self.engine, &mut results))?,
            };
            match part {
                Part::Summary => (bytes_of(results.summary, 1), 4),
                Part::Targets => (bytes_of(results.targets, results.target_count), 4),
                Part::LeftOut => (bytes_of(results.left_out, results.left_out_count), 4),
                Part::Points => (bytes_of(results.points, results.point_count), 2),
                Part::Tiles => (bytes_of(results.tiles, results.tile_count), 2),
                Part::ErrorMaps => (bytes_of(ranking.error_maps, ranking.error_map_bytes), 1),
                Part::Verdicts => (bytes_of(ranking.verdicts, ranking.verdict_count), 4),
                Part::Explanations => {
                    (bytes_of(ranking.explanations, ranking.explanation_count), 4)
                }
                Part::Values => (bytes_of(ranking.values, ranking.value_count), 4),
                Part::Buffer => {
                    (self.buffer.as_bytes().get(..read.which as usize).ok_or(REFUSED)?, 1)
                }
            }
        };
        let rest = bytes.get(read.offset as usize..).ok_or(REFUSED)?;
        let count = rest.len().min(READ_BYTES_MAX);
        copy_units(&mut answer[..count], &rest[..count], unit_bytes);
        Ok(count)
    }
}

/// # Safety
/// `start` leads to `count` items without padding, which stay as they are while the bytes are used.
unsafe fn bytes_of<'a, T>(start: *const T, count: usize) -> &'a [u8] {
    // SAFETY: the caller's duty.
    unsafe { slice::from_raw_parts(start.cast(), count * size_of::<T>()) }
}
