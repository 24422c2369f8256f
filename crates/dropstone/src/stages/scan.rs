//! Adds a ranked strip to the account of its frame.

use dropstone_prior::ScoreKey;

use super::{Context, TILE_SIDE_PX};
use crate::calibration::Scorer;
use crate::job::StripPlace;
use crate::prior::Slot;
use crate::results::Scan;

#[inline(never)]
pub(super) fn add_strip(place: StripPlace, context: &mut Context) {
    let (plan, ledger, memory) = (context.plan, &mut *context.ledger, &mut context.memory);
    let (summary, mut scan) = (&mut context.state.summary, ledger.scan);
    let is_same_frame = place.top_px > 0 && place.stamp == scan.place.stamp;
    if !is_same_frame {
        scan = Scan::default();
    }
    // A strip that comes again is not counted again.
    if !is_same_frame || place.top_px > scan.place.top_px {
        let tiles =
            memory.verdicts.of(0).iter().zip(&*memory.tiles).take(summary.row_count as usize);
        for (verdict, corner) in tiles {
            if scan.tile_count == 0 || verdict.scored.score() > scan.worst.score() {
                (scan.worst, scan.worst_x, scan.worst_y) =
                    (verdict.scored, corner.x.into(), corner.y.into());
            }
            scan.tile_count += 1;
            scan.rare_count += u32::from(verdict.rare != 0);
        }
        scan.place = place;
        scan.complete = (place.top_px + TILE_SIDE_PX >= place.frame_height_px).into();
    }
    let of_frames = plan.params.active_rankers().len();
    let history = Slot::of(plan, ledger.slots(&mut memory.priors).0).calibrations.get(of_frames);
    scan.one_in = history.filter(|_| scan.tile_count > 0).map_or(1, |history| {
        let scorer = Scorer::of(plan.params, of_frames, ledger.autoencoder_checksum);
        history.one_in(&scorer, ScoreKey::new(scan.worst.score().to_bits()))
    });
    scan.rare = (plan.judges_frames() && scan.one_in >= plan.params.frame_rare_one_in).into();
    (summary.scan, ledger.scan) = (scan, scan);
}
