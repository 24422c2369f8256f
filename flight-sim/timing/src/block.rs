//! Blocks of code, and the processor that they run on.

use std::cell::Cell;

use powerpc::{Extensions, Ins};

use crate::access::{Access, accesses};
use crate::cache::{Cache, LINE_BYTES, Outcome, line_of};
use crate::class::{Class, Unit};
use crate::operand::{ANY_SIZES, Operands, Sizes};
use crate::tally::Tally;

/// A stretch of code that runs from start to end, and what its runs have met since they were last taken.
pub struct Block {
    runs: Cell<u64>,
    /// Bounds the registers at the start of all of those runs.
    sizes: Cell<Sizes>,
    /// [`Processor::code_changes`] when the block's lines were last looked up.
    code_changes: Cell<u64>,
    operands: Operands,
    misses: Cell<u64>,
    write_backs: Cell<u64>,
    address: u32,
    /// With every operand as small as it can be.
    one_run: Tally,
}

impl Block {
    /// The block of `words` at `address`, and the accesses to tell [`Processor::access`] of.
    pub fn new(address: u32, words: &[u32]) -> (Self, Vec<Access>) {
        let code: Vec<_> = words.iter().map(|&word| Ins::new(word, Extensions::none())).collect();
        let (operands, mut one_run) = (Operands::of(&code), Tally::default());
        code.iter().for_each(|&instruction| one_run.count(Class::of(instruction)));
        one_run.busy[Unit::Multiplier as usize] += operands.least;
        let [runs, sizes, code_changes, misses, write_backs] = Default::default();
        let block =
            Self { runs, sizes, code_changes, operands, misses, write_backs, address, one_run };
        (block, accesses(&code))
    }

    /// Where it starts.
    pub fn address(&self) -> u32 {
        self.address
    }

    /// How often it has run.
    #[inline]
    pub fn runs(&self) -> u64 {
        self.runs.get()
    }

    /// The instructions of those runs.
    pub fn instructions(&self) -> u64 {
        self.runs() * self.one_run.instructions
    }

    /// Sums its runs, and forgets them.
    pub fn take_tally(&self) -> Tally {
        let mut tally = Tally::default();
        (tally.misses, tally.write_backs) = (self.misses.take(), self.write_backs.take());
        let latency = self.one_run.latency + self.operands.most(self.sizes.take());
        tally.add(&Tally { latency, ..self.one_run }, self.runs.take());
        tally
    }

    /// Uses the lines from `first` to `last` of `cache`. True if any of them missed.
    #[inline(never)]
    fn touch(&self, cache: &Cache, [first, last]: [u32; 2], is_store: bool) -> bool {
        let before = self.misses.get();
        for further in 0..=last.wrapping_sub(first) / LINE_BYTES {
            let outcome = cache.touch(first.wrapping_add(further * LINE_BYTES), is_store);
            if outcome != Outcome::Hit {
                self.misses.update(|misses| misses + 1);
                self.write_backs.update(|lines| lines + u64::from(outcome == Outcome::WriteBack));
            }
        }
        self.misses.get() != before
    }
}

/// What one block leaves for the next: the two caches, and bounds on the registers.
pub struct Processor {
    sizes: Cell<Sizes>,
    /// Goes up whenever lines may have left the instruction cache.
    code_changes: Cell<u64>,
    code: Cache,
    data: Cache,
}

impl Processor {
    /// With empty caches.
    pub const fn cold() -> Self {
        let (sizes, code_changes) = (Cell::new(ANY_SIZES), Cell::new(1));
        Self { sizes, code_changes, code: Cache::new(), data: Cache::new() }
    }

    /// Empties both caches, as other software would by running for a while.
    pub fn empty_caches(&self) {
        self.code.empty();
        self.data.empty();
        self.code_changes.update(|changes| changes + 1);
    }

    /// Counts a run of `block`. False if [`Processor::fetch`] has to follow.
    #[inline]
    pub fn run(&self, block: &Block) -> bool {
        block.runs.update(|runs| runs + 1);
        let sizes = self.sizes.get();
        block.sizes.update(|earlier| earlier | sizes);
        self.sizes.set(block.operands.sizes_after(sizes));
        block.code_changes == self.code_changes
    }

    /// Looks up the block's own lines. They then stay in the cache at least until some other misses.
    pub fn fetch(&self, block: &Block) {
        let last = block.address + 4 * (block.one_run.instructions as u32 - 1);
        let has_missed = block.touch(&self.code, [block.address, last].map(line_of), false);
        self.code_changes.update(|changes| changes + u64::from(has_missed));
        block.code_changes.set(self.code_changes.get());
    }

    /// Counts one of the block's accesses, whose watched instruction has used `address`.
    #[inline]
    pub fn access(&self, block: &Block, access: &Access, address: u32) {
        let [first, last] = access.reach.map(|reach| line_of(address.wrapping_add_signed(reach)));
        if first != last || !self.data.is_settled(first, access.is_store) {
            block.touch(&self.data, [first, last], access.is_store);
        }
    }
}
