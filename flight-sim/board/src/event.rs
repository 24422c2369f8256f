/// What some code did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// Counted exactly.
    pub instructions: u64,
    /// Modelled, at the fast end and the slow.
    pub cycles: [u64; 2],
    /// Modelled: lines of code or data fetched from memory.
    pub cache_misses: u64,
}

/// A message from the plugin to the emulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A measured interval ended.
    Interval {
        /// The stage that the firmware named.
        stage: u32,
        /// The deepest that the stack went below the frame that started the interval.
        stack_bytes: u32,
        /// What ran.
        work: Work,
    },
    /// One block of code's share of an interval. Sent only for a profile.
    Block {
        /// Where the block starts.
        address: u32,
        /// What its runs did.
        work: Work,
    },
    /// The firmware has replied, and stays still until the emulator sends a byte.
    Waiting,
    /// The firmware panicked.
    Panicked,
    /// The processor took an exception.
    Trapped,
    /// The request used up its instructions.
    Hung {
        /// The block that was running.
        address: u32,
    },
}

/// An event in transit. Both ends run on one machine, so the words are in its byte order.
type Record = [[u8; 8]; 7];

impl Event {
    /// The bytes to send.
    pub fn encode(self) -> Record {
        let none = Work::default();
        let (kind, first, second, work) = match self {
            Self::Interval { stage, stack_bytes, work } => (1, stage, stack_bytes, work),
            Self::Block { address, work } => (2, address, 0, work),
            Self::Waiting => (3, 0, 0, none),
            Self::Panicked => (4, 0, 0, none),
            Self::Trapped => (5, 0, 0, none),
            Self::Hung { address } => (6, address, 0, none),
        };
        let Work { instructions, cycles: [fast, slow], cache_misses } = work;
        [kind, first.into(), second.into(), instructions, fast, slow, cache_misses]
            .map(u64::to_ne_bytes)
    }

    /// The event that [`Event::encode`] turned into these bytes.
    pub fn decode(record: Record) -> Option<Self> {
        let [kind, first, second, instructions, fast, slow, cache_misses] =
            record.map(u64::from_ne_bytes);
        let (first, work) =
            (first as u32, Work { instructions, cycles: [fast, slow], cache_misses });
        Some(match kind {
            1 => Self::Interval { stage: first, stack_bytes: second as u32, work },
            2 => Self::Block { address: first, work },
            3 => Self::Waiting,
            4 => Self::Panicked,
            5 => Self::Trapped,
            6 => Self::Hung { address: first },
            _ => return None,
        })
    }
}
