//! Keeps a unit of work within bounds. Costs are generous estimates of PowerPC instructions.

/// Each unit costs the engine some 7,000 instructions, so they are few and long.
const UNIT_COST: usize = 750_000;

/// What one unit has cost so far.
#[derive(Default)]
pub(crate) struct Budget {
    spent: usize,
}

impl Budget {
    /// Pays for `setup` and for as many of `wanted` items as fit, and returns how many that is.
    /// A unit's first request gets one item or more.
    pub fn grant(&mut self, setup: usize, each: usize, wanted: usize) -> usize {
        let affordable = UNIT_COST.saturating_sub(self.spent + setup) / each.max(1);
        let granted = affordable.max(usize::from(self.spent == 0)).min(wanted);
        self.spent += setup + granted * each;
        granted
    }
}
