//! Turns runs of blocks and calls of markers into events.

use flight_sim_board::{Event, Marker, Work};
use flight_sim_timing::{Block, Tally};

use crate::channel::Channel;
use crate::state::STATE;

/// What QEMU is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Guest {
    Firmware,
    /// A Linux program, with the addresses of its two markers. Each interval is a request of its own.
    Program {
        start: u32,
        stop: u32,
    },
}

pub struct Meter {
    guest: Guest,
    /// The blocks that have run since the last marker.
    active: Vec<&'static Block>,
    /// From the start of the request to the last marker.
    instructions: u64,
    instructions_max: u64,
    profile: bool,
    channel: Channel,
}

// SAFETY: as for `State`, only one thread ever uses the blocks.
unsafe impl Send for Meter {}

impl Meter {
    pub fn new(guest: Guest, instructions_max: u64, profile: bool) -> Self {
        let channel = Channel::open();
        Self { guest, active: Vec::new(), instructions: 0, instructions_max, profile, channel }
    }

    pub fn marker_at(&self, address: u32) -> Option<Marker> {
        match self.guest {
            Guest::Firmware => Marker::at(address),
            Guest::Program { start, .. } if address == start => Some(Marker::Start),
            Guest::Program { stop, .. } => (address == stop).then_some(Marker::Stop(0)),
        }
    }

    /// True on a block's first run since a marker, and on every 65,536th after it. The other runs
    /// are only counted; the sums wait for the next marker.
    pub fn is_due(block: &Block) -> bool {
        block.runs() as u16 == 1
    }

    /// To be called whenever [`Meter::is_due`].
    pub fn attend(&mut self, block: &'static Block) {
        let mut instructions = self.instructions;
        if block.runs() == 1 {
            self.active.push(block);
        } else {
            instructions += self.active.iter().map(|block| block.instructions()).sum::<u64>();
        }
        if instructions > self.instructions_max {
            self.hand_over(Event::Hung { address: block.address() });
        }
    }

    pub fn mark(&mut self, marker: Marker) {
        let work = self.collect(self.profile && matches!(marker, Marker::Stop(_)));
        let stack_bytes = STATE.take_stack_bytes();
        match marker {
            Marker::Start if self.guest == Guest::Firmware => {}
            Marker::Stop(stage) => self.channel.send(Event::Interval { stage, stack_bytes, work }),
            Marker::Start | Marker::Wait => self.hand_over(Event::Waiting),
            Marker::Panic => self.hand_over(Event::Panicked),
            Marker::Trap => self.hand_over(Event::Trapped),
        }
        // A program may end at any time after.
        if self.guest != Guest::Firmware {
            self.channel.flush();
        }
    }

    /// Sums and clears the runs since the last marker.
    fn collect(&mut self, send_blocks: bool) -> Work {
        let mut sum = Tally::default();
        while let Some(block) = self.active.pop() {
            let tally = block.take_tally();
            if send_blocks {
                self.channel.send(Event::Block { address: block.address(), work: work_of(&tally) });
            }
            sum.add(&tally, 1);
        }
        self.instructions += sum.instructions;
        work_of(&sum)
    }

    /// Ends a request. The next finds the caches empty.
    fn hand_over(&mut self, event: Event) {
        self.channel.hand_over(event);
        self.instructions = 0;
        STATE.processor.empty_caches();
    }
}

fn work_of(tally: &Tally) -> Work {
    Work { instructions: tally.instructions, cycles: tally.cycles(), cache_misses: tally.misses }
}
