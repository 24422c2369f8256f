//! The most instructions that each piece of work may take, on any seed.

use flight_sim_replay::Cost;

use crate::Part;

/// Parts of a job, and the most that each may take.
pub type Ceilings = &'static [(Part, u64)];

/// Any one call of the library.
pub const STEP: u64 = 1_000_000;

/// A frame of 1024 x 1024.
pub const FRAME: Ceilings = &[(Part::SEGMENT, 50_000_000), (Part::Whole, 66_000_000)];
/// One tile through `mastcam-small`.
pub const SMALL_AUTOENCODER: Ceilings = &[(Part::Whole, 33_000_000)];
/// 100 trees on 992 rows of 9 values, and 58 scored.
pub const FOREST: Ceilings = &[(Part::Learn, 6_400_000), (Part::RANK, 370_000)];
/// RX on the same.
pub const RX: Ceilings = &[(Part::Learn, 520_000), (Part::RANK, 25_200)];
/// One crop.
pub const LOCAL_RX: Ceilings = &[(Part::RANK, 155_000)];
/// A sol of 16 crops, and one scored.
pub const PIXEL_PCA: Ceilings = &[(Part::Learn, 20_000_000), (Part::RANK, 110_000)];

/// Says which of `ceilings` the cost passes, and whether it passes [`STEP`].
pub fn passed(cost: &Cost, ceilings: &[(Part, u64)]) -> Vec<String> {
    let parts =
        ceilings.iter().map(|(part, most)| (part.name(), part.of(cost).instructions, *most));
    let all = parts.chain([("the longest step", cost.longest_step, STEP)]);
    all.filter(|(_, count, most)| count > most)
        .map(|(part, count, most)| {
            format!("{part} takes {count} instructions, past its ceiling of {most}")
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use dropstone::{Features, RankerKind};

    use super::*;
    use crate::inputs::Synthetic;
    use crate::ours::{Ours, pairing};

    #[test]
    fn a_count_fails_one_instruction_past_its_ceiling() {
        let (rx, rows) =
            (pairing(RankerKind::Rx, Features::Given), Synthetic { seed: 1 }.table_of(9, 2, 1));
        let mut cost = Ours::default().table(&rx, &rows).unwrap().cost;
        let count = Part::RANK.of(&cost).instructions;
        assert_eq!(
            [count, count - 1].map(|most| passed(&cost, &[(Part::RANK, most)]).len()),
            [0, 1]
        );
        cost.longest_step = STEP + 1;
        assert_eq!(passed(&cost, &[]).len(), 1);
    }
}
